// Subgroup operations, for a kernel whose workgroup is made of full subgroups.
//
// Every subgroup operation must stand where a compiler can prove that all lanes arrive together: under conditions made
// of votes, ballots and loads from one address. One under any other, even in a ?:, makes NVIDIA's compiler guard each
// of them at run time, and the kernel takes four times as long.
//
// That driver also runs only as many subgroups at once as fit 48 KiB of shared memory, so a kernel keeps under 3 KiB.
// Only the soft one takes more, where its light may cross glass.
#ifndef GNOMON_SHADOWS_BEAM_LANES_GLSL
#define GNOMON_SHADOWS_BEAM_LANES_GLSL

#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require

#include "shadows/frame.glsl"

layout(local_size_x_id = CONSTANT_GROUP) in;
layout(constant_id = CONSTANT_GROUP) const uint GROUP_SIZE = 1;
const uint GROUP_TEAMS = GROUP_SIZE / LANES;
#define LANE gl_SubgroupInvocationID

// A workgroup's subgroups share nothing. Each shared variable is an array, with an element for each of them.
uint own_team = 0;

// A kernel with several subgroups in a workgroup calls this first. It returns this one's number in the dispatch.
uint join_team() {
    own_team = subgroupBroadcastFirst(gl_SubgroupID) * uint(GROUP_TEAMS > 1);
    return flat_workgroup() * GROUP_TEAMS + own_team;
}

// These run a statement for each `step` of 1, 2, 4 and so on below LANES. Loops that hold a subgroup operation are
// written out, here and elsewhere, because NVIDIA's compiler never unrolls them.
#define AT_STEP(size, statement) if (size < LANES) { const uint step = size; statement; }
#define LATER_STEPS(statement) \
    AT_STEP(2, statement) AT_STEP(4, statement) AT_STEP(8, statement) AT_STEP(16, statement) \
    AT_STEP(32, statement) AT_STEP(64, statement)
#define EACH_STEP(statement) AT_STEP(1, statement) LATER_STEPS(statement)

// This runs a statement for each `lane` of a set, which the statement may empty. The smallest subgroups take the most
// steps through a BVH, and with a loop in each step they would reach lavapipe's limit too soon.
#define AT_LANE(number, lanes, statement) if ((lanes >> number & 1u) != 0) { const uint lane = number; statement; }
#define EACH_LANE_OF(lanes, statement) \
    if (LANES == 4) { \
        AT_LANE(0, lanes, statement) AT_LANE(1, lanes, statement) \
        AT_LANE(2, lanes, statement) AT_LANE(3, lanes, statement) \
    } else do { \
        uint lane = uint(findLSB(lanes)) % LANES; \
        statement; \
        lanes &= lanes - 1; \
    } while (lanes != 0);

// lavapipe makes each ballot and vote a scalar loop over the lanes, but a shuffle one instruction.
#define VOTES_BY_SHUFFLE (IS_LAVAPIPE && LANES <= 16)

uint bits_of_all(uint bits) {
    EACH_STEP(bits |= subgroupShuffleXor(bits, step))
    return subgroupBroadcastFirst(bits);
}

// Returns the set of those lanes, among the first 32, in which a condition holds.
uint lanes_with(bool condition) {
    if (VOTES_BY_SHUFFLE)
        return bits_of_all(uint(condition) << LANE);
    return subgroupBallot(condition).x;
}

uint first_lane_with(bool condition) {
    if (VOTES_BY_SHUFFLE)
        return uint(findLSB(lanes_with(condition)));
    return subgroupBallotFindLSB(subgroupBallot(condition));
}

bool in_any_lane(bool condition) {
    if (VOTES_BY_SHUFFLE)
        return bits_of_all(uint(condition)) != 0;
    return subgroupAny(condition);
}

bool in_all_lanes(bool condition) {
    if (VOTES_BY_SHUFFLE)
        return !in_any_lane(!condition);
    return subgroupAll(condition);
}

bool is_first_lane() {
    return LANE == 0;
}

uint of_first_lane(uint value) {
    return subgroupShuffle(value, 0);
}

// This is subgroupMin written out. NVIDIA's driver 580 miscompiles one of integers when it moves it into a subroutine,
// and compiles one of floats to these shuffles with more tests.
float least(float value) {
    EACH_STEP(value = min(value, subgroupShuffleXor(value, step)))
    return value;
}

// Returns the range that holds every lane's. Half the lanes reduce each end, and then they swap.
vec2 widest(float lo, float hi) {
    bool is_odd = (LANE & 1u) != 0;
    float value = min(is_odd ? -hi : lo, subgroupShuffleXor(is_odd ? lo : -hi, 1));
    LATER_STEPS(value = min(value, subgroupShuffleXor(value, step)))
    float other = subgroupShuffleXor(value, 1);
    return is_odd ? vec2(other, -value) : vec2(value, -other);
}

// Widens every lane's box to hold all of them.
void merge_boxes(inout vec3 lo, inout vec3 hi) {
    mat2x3 ends = transpose(mat3x2(widest(lo.x, hi.x), widest(lo.y, hi.y), widest(lo.z, hi.z)));
    lo = ends[0];
    hi = ends[1];
}

bool is_among(uint lanes) {
    return (LANES <= 32 || LANE < 32) && (lanes >> LANE % 32 & 1u) != 0;
}

// Returns how many of some lanes have a greater key than this one.
uint count_greater(uint key, uint lanes) {
    uint count = 0;
    if (IS_LAVAPIPE) {
        [[unroll]] for (uint lane = 0; lane < min(LANES, 32); lane++)
            count += uint(subgroupShuffle(key, lane) > key) & lanes >> lane;
    } else {
        for (uint left = lanes; left != 0; left &= left - 1)
            count += uint(subgroupShuffle(key, findLSB(left)) > key);
    }
    return count;
}

mat3 of_lane(mat3 m, uint lane) {
    return mat3(subgroupShuffle(m[0], lane), subgroupShuffle(m[1], lane), subgroupShuffle(m[2], lane));
}

// Lets every lane read what the others have written to shared memory. lavapipe's lanes are one vector and never part,
// but a full barrier would make the kernel a coroutine, which keeps its variables in memory.
void share() {
    if (IS_LAVAPIPE)
        subgroupMemoryBarrierShared();
    else
        subgroupBarrier();
}

#endif
