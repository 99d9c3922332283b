// Writes the mask's answers. Only this file knows how each kind of answer is written. answers.c chooses the kinds,
// and gnomon.glsl reads them.
#ifndef GNOMON_SHADOWS_ANSWERS_ANSWERS_GLSL
#define GNOMON_SHADOWS_ANSWERS_ANSWERS_GLSL

#include "shadows/answers/share.glsl"
#include "shadows/tracers/tracer.glsl"

#define ANSWERS(entry) words(gni_answers_of(uvec2(push.frames), (entry).x))

// The entry's index stands in place of its address, which is read only when it is needed.
uvec4 entry_at(uint index) {
    uvec4 entry = gni_entries(FRAME.header.entries).at[index];
    entry.x = index;
    return entry;
}

bool has_answers(uvec4 entry) {
    return GNI_ENTRY_BITS(entry) != GNI_ANSWER_NONE;
}

// Returns the answer of a surface, by its number in the tile.
float read_share(uint entry_index, uvec2 tile, uint number) {
    return gni_entry_visibility(gni_lights_of(uvec2(push.frames), tile, number), entry_index);
}

// Returns a soft light's answers for the aligned run of four surfaces that holds one.
vec4 read_block_of_shares(uvec4 entry, uvec2 tile, uint number) {
    return unpackUnorm4x8(ANSWERS(entry).at[gni_answer_place(entry, tile, SAMPLES, number).x]);
}

// Stores only set bits, so a packet's answers must start at zero.
void clear_answers(uvec4 entry, uvec2 tile, uint packet_in_tile) {
    uint first = gni_answer_place(entry, tile, SAMPLES, packet_in_tile << push.packet_shift).x;
    for (uint i = 0; i < GNI_ENTRY_BITS(entry) << (push.packet_shift - 5); i++)
        ANSWERS(entry).at[first + i] = 0;
}

uvec2 answer_place(packet p, uvec4 entry, uint number) {
    return gni_answer_place(entry, p.tile, SAMPLES, surface_of_item(p.work.first + number) % TILE_SAMPLES);
}

void store_bits(packet p, uvec4 entry, float shares[RAYS]) {
    uint lit = 0;
    EACH_RAY lit |= uint(shares[k] != 0) << k;
    uvec2 place = answer_place(p, entry, 0);
    uint bits = gather_rays(lit);
    if (bits != 0)
        atomicOr(ANSWERS(entry).at[place.x + own_lane()], bits << place.y);
}

void store_byte(uvec4 entry, uvec2 place, float share) {
    if (share > 0)
        atomicOr(ANSWERS(entry).at[place.x], byte_of(min(share, 1.0)) << place.y);
}

// Each pass rounds its share at a point of its own, so that full light sums to exactly 255.
void add_to_byte(uvec4 entry, uvec2 place, float share, uint pass) {
    uint steps = uint(min(share, 1.0) * 255 + 0.5 + float(pass)) / push.jobs.passes;
    if (steps > 0)
        atomicAdd(ANSWERS(entry).at[place.x], steps << place.y);
}

// The constants rule out the kinds that a kernel cannot meet, so most kernels hold the code for only one.
bool holds_bytes(uvec4 entry) {
    return IS_SOFT || ((HAS_TRANSLUCENCY || HAS_INSIDE_RAYS) && GNI_ENTRY_BITS(entry) == GNI_ANSWER_BYTE);
}

// Stores one share of a hard light, where the answer is still 0.
void store_share(uvec4 entry, uvec2 place, float share) {
    if (holds_bytes(entry))
        store_byte(entry, place, share);
    else if (share > 0)
        atomicOr(ANSWERS(entry).at[place.x], 1u << place.y);
}

// Stores the share of a light that reaches each of a lane's surfaces.
void store_shares(packet p, uvec4 entry, float shares[RAYS]) {
    if (holds_bytes(entry)) {
        EACH_RAY {
            uvec2 place = answer_place(p, entry, ray_number(k));
            if (IS_SOFT && p.work.has_one_pass)
                add_to_byte(entry, place, shares[k], p.work.first_pass);
            else
                store_byte(entry, place, shares[k]);
        }
    } else {
        store_bits(p, entry, shares);
    }
}

// Changes a soft light's answer without touching its neighbours in the same word.
void replace_share(uint entry_index, uvec2 tile, uint number, float before, float after) {
    uvec4 entry = entry_at(entry_index);
    uvec2 place = gni_answer_place(entry, tile, SAMPLES, number);
    uint change = byte_of(before) ^ byte_of(after);
    if (change != 0)
        atomicXor(ANSWERS(entry).at[place.x], change << place.y);
}

#endif
