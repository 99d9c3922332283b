#version 460
#extension GL_GOOGLE_include_directive : require
// Lists the lights of a host's points. A tile is a run of them, and every light is a candidate.
#include "shadows/surfaces/packets.glsl"
#include "shadows/surfaces/load.glsl"

shared int packet_lo[3 * MAX_PACKETS], packet_hi[3 * MAX_PACKETS];

uint candidate_lights(uvec2 tile, uint packet_index, uint word, out capsule around) {
    vec3 lo, hi;
    [[unroll]] for (uint axis = 0; axis < 3; axis++) {
        lo[axis] = unordered(packet_lo[3 * packet_index + axis]);
        hi[axis] = unordered(packet_hi[3 * packet_index + axis]);
    }
    around = capsule((lo + hi) / 2, vec3(0), length(hi - lo) / 2 + max3(abs(lo) + abs(hi)) / 65536.0);
    uint count = FRAME.header.entry_count - min(FRAME.header.entry_count, 32 * word);
    return lo.x > hi.x ? 0 : count >= 32 ? ~0u : (1u << count) - 1;
}

void main() {
    uint first = flat_workgroup() * GNI_TILE_PIXELS, count = push.width - min(push.width, first);
    clear_packets();
    if (THREAD < 3 * MAX_PACKETS) {
        packet_lo[THREAD] = ordered(1e18);
        packet_hi[THREAD] = ordered(-1e18);
    }
    barrier();
    uint index = min(first + THREAD, push.width - 1);
    if (THREAD < count && is_surface(index)) {
        vec3 origin = load_surface(index).origin;
        [[unroll]] for (uint axis = 0; axis < 3; axis++) {
            atomicMin(packet_lo[3 * (THREAD >> push.packet_shift) + axis], ordered(origin[axis]));
            atomicMax(packet_hi[3 * (THREAD >> push.packet_shift) + axis], ordered(origin[axis]));
        }
    }
    barrier();
    make_packets(uvec2(flat_workgroup(), 0), first, min(count, GNI_TILE_PIXELS));
}
