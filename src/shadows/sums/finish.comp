#version 460
#extension GL_GOOGLE_include_directive : require
// Turns one tile's tallies into the answers that gnomon.glsl reads, in place, and merges their classes on the way.
#include "shadows/sums/items.glsl"
#include "shadows/sums/merge.glsl"

layout(local_size_x = GNI_TILE_PIXELS) in;
#define THREAD gl_LocalInvocationID.x

// A pixel's main surface stands for it. Its own sums come first, and then those merged along its row.
shared vec3 tap_origins[GNI_TILE_PIXELS];
shared uint tap_normals[GNI_TILE_PIXELS];
shared uvec4 tap_sums[2][GNI_TILE_PIXELS];
const uint CHROMA_TAPS = HAS_TINTS ? GNI_TILE_PIXELS : 1;
shared uint tap_chromas[2][CHROMA_TAPS];

// Halves keep the taps within the least shared memory that a device may have. Weights are scaled up, so that a dim class
// does not underflow.
#define HALF_SCALE 256.0

void share_tap(uint stage, merged m) {
    vec3 weights = m.sums.weights * HALF_SCALE, toward = m.sums.toward * HALF_SCALE;
    tap_sums[stage][THREAD] = uvec4(packHalf2x16(weights.xy), packHalf2x16(vec2(weights.z, toward.x)),
                                    packHalf2x16(toward.yz), floatBitsToUint(m.classes));
    if (HAS_TINTS)
        tap_chromas[stage][THREAD] = packHalf2x16(m.sums.chroma * HALF_SCALE);
}

merged shared_tap(uint stage, uint pixel) {
    uvec4 bits = tap_sums[stage][pixel];
    vec2 chroma = HAS_TINTS ? unpackHalf2x16(tap_chromas[stage][pixel]) : vec2(0);
    vec2 first = unpackHalf2x16(bits.x), second = unpackHalf2x16(bits.y), third = unpackHalf2x16(bits.z);
    return merged(open_sums(vec3(first, second.x) / HALF_SCALE, vec3(second.y, third) / HALF_SCALE, chroma / HALF_SCALE),
                  uintBitsToFloat(bits.w));
}

open_sums traced_sums(uint index) {
    return sums_of(TALLY(index), HAS_TINTS ? CHROMA(index) : 0);
}

struct centre {
    vec3 origin, normal;
    float pixel_size;
};

centre centre_at(uint index) {
    surface s = load_summed_surface(index);
    return centre(s.origin, smooth_normal_of(s), pixel_size_at(distance_along_axis(s.origin - CAMERA.eye)));
}

merged tap_like(centre c, uint stage, uint other) {
    merged tap = shared_tap(stage, other);
    bool is_alike = are_alike(c.origin, c.normal, tap_origins[other], unpackSnorm4x8(tap_normals[other]).xyz, c.pixel_size);
    tap.classes = is_alike ? tap.classes : 0;
    return tap;
}

// `own` stands for the surface's own pixel, if it is known.
merged tap_at(centre c, merged own, uint axis, int place) {
    uint other = axis == 0 ? THREAD / GNI_TILE * GNI_TILE + place : place * GNI_TILE + THREAD % GNI_TILE;
    merged tap = tap_like(c, axis, other);
    if (other == THREAD && own.classes > 0)
        return own;
    return tap;
}

merged merge_along(centre c, merged own, uint axis) {
    int place = int(axis == 0 ? THREAD % GNI_TILE : THREAD / GNI_TILE);
    merged total = no_classes();
    [[unroll]] for (int step = 0; step < CLASS_SIDE; step++) {
        int first = first_of_pair(place, step);
        add_pair(total, tap_at(c, own, axis, first), tap_at(c, own, axis, first + int(CLASS_SIDE)), place - first, has_many_rays(SUM));
    }
    return mean_of(total);
}

void store_answer(uint index, open_sums sums, vec3 normal) {
    float sum = max(sums.weights.x, 0.0) * SUM.total_weight;
    TALLY(index) = uvec4(floatBitsToUint(vec3(open_share(sums), contact_share(sums), sum)),
                         packSnorm2x16(gni_octahedral(open_direction(sums, normal))));
    if (HAS_TINTS)
        CHROMA(index) = packSnorm2x16(open_chroma(sums) / GNI_CHROMA_RANGE);
}

void finish_surface(uint index, centre c, merged own, merged in_row) {
    float contrast = 0;
    [[dont_unroll]] for (int i = 0; i < (has_many_rays(SUM) ? 4 : 0); i++) {
        ivec2 step = step_to_kin(ivec2(THREAD % GNI_TILE, THREAD / GNI_TILE), i);
        contrast = max(contrast, contrast_with_kin(own, tap_like(c, 0, THREAD + step.y * GNI_TILE + step.x)));
    }
    merged around = merge_along(c, in_row, 1);
    store_answer(index, final_sums(own, around, shared_tap(1, THREAD), contrast, SUM.count), c.normal);
}

// Takes the lowest of some surfaces' numbers out of them.
uint take_number(inout uvec4 numbers) {
    uint number = min(min(numbers.x, numbers.y), min(numbers.z, numbers.w));
    numbers = mix(numbers, uvec4(GN_NO_SURFACE), equal(numbers, uvec4(number)));
    return number;
}

void merge_classes(uint first, uvec4 numbers) {
    uint number = numbers[main_sample(numbers, GN_NO_SURFACE)];
    centre c = centre(vec3(0), vec3(0), 0);
    merged own = no_classes();
    if (number != GN_NO_SURFACE) {
        c = centre_at(first + number);
        own = merged(traced_sums(first + number), 1);
    }
    tap_origins[THREAD] = c.origin;
    tap_normals[THREAD] = packSnorm4x8(vec4(c.normal, 0));
    share_tap(0, own);
    barrier();
    merged in_row = merge_along(c, own, 0);
    share_tap(1, in_row);
    barrier();
    if (number != GN_NO_SURFACE)
        finish_surface(first + number, c, own, in_row);
    numbers = mix(numbers, uvec4(GN_NO_SURFACE), equal(numbers, uvec4(number)));
    while (SAMPLES > 1 && (number = take_number(numbers)) != GN_NO_SURFACE) {
        c = centre_at(first + number);
        own = SUM.traces_every_surface != 0 ? merged(traced_sums(first + number), 1) : no_classes();
        finish_surface(first + number, c, own, merge_along(c, own, 0));
    }
}

void main() {
    uint tile = flat_workgroup(), first = tile * TILE_SAMPLES;
    if (tile >= push.group_count)
        return;
    uvec4 numbers = uvec4(GN_NO_SURFACE);
    if (INPUT != INPUT_POINTS)
        numbers = surfaces_at(tile_at(tile) * GNI_TILE + uvec2(THREAD % GNI_TILE, THREAD / GNI_TILE));
    else if (first + THREAD < push.width)
        numbers.x = THREAD;
    if (has_classes()) {
        merge_classes(first, numbers);
        return;
    }
    for (uint number = take_number(numbers); number != GN_NO_SURFACE; number = take_number(numbers))
        store_answer(first + number, traced_sums(first + number), smooth_normal_of(load_summed_surface(first + number)));
}
