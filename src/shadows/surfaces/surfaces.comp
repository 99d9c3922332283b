#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require
// A workgroup finds the distinct surfaces of one tile, orders them so that each packet of them lies close together,
// and lists each packet's lights. The build makes a variant for each kind of input, since their images differ in type.
#include "shadows/lights/light_lists.glsl"
#include "shadows/surfaces/packets.glsl"

// Both files define `seen_sample`, sample_key, see_sample, are_one_surface and keep_surface.
#ifdef FROM_GBUFFER
#include "shadows/surfaces/from_gbuffer.glsl"
#else
#include "shadows/surfaces/from_visibility.glsl"
#endif

#define EACH_SAMPLE [[unroll]] for (uint s = 0; s < SAMPLES; s++)

#define BUCKETS 8u         // A tile's surfaces are sorted into this many buckets of depth.
#define BUCKET_PIXELS 12.0 // the least depth of a bucket, in widths of a pixel
#define NONE 0xffffffffu

// Distances are not negative, so their bits sort as they do.
shared uint tile_near, tile_far, covered_pixels;
shared uint packet_near[MAX_PACKETS], packet_far[MAX_PACKETS];

// The marks have a bit for each bucket, pixel and sample. A surface's number is the count of the bits before its own.
shared uint marks[GNI_TILE_PIXELS], marks_before[GNI_TILE_PIXELS], row_counts[16];
shared uint staged_samples[2 * GNI_TILE_PIXELS];

// This array has a variable index, so it lies in memory. In registers it would cost a GPU a third of its workgroups.
seen_sample seen[SAMPLES];

struct pixel_samples {
    float distances[4];
    uint owners[4]; // the sample that stands for each one's surface
    uint twins[4];  // the set of samples that have the same key
};

void clear_shared() {
    marks[THREAD] = staged_samples[THREAD] = staged_samples[GNI_TILE_PIXELS + THREAD] = 0;
    if (THREAD < MAX_PACKETS) {
        packet_near[THREAD] = NONE;
        packet_far[THREAD] = 0;
    }
    if (THREAD == 0) {
        tile_near = NONE;
        tile_far = covered_pixels = 0;
    }
    clear_packets();
}

// Most pixels have one key, so a loop over the distinct ones usually runs once, where four branches would each be taken
// by some lane. Returns the set of samples that show a surface.
uint see_samples(inout pixel_samples p, uvec2 pixel, uvec2 keys[4], uint wanted) {
    uint found = 0;
    for (; wanted != 0; wanted &= wanted - 1) {
        uint index = uint(findLSB(wanted)) % SAMPLES;
        uvec2 key = keys[0];
        EACH_SAMPLE key = s == index ? keys[s] : key;
        seen_sample own;
        found |= uint(see_sample(pixel, index, key, own)) << index;
        seen[index] = own;
        EACH_SAMPLE p.distances[s] = s == index ? (own.t > 0 ? min(own.t, 1e19) : 0) : p.distances[s];
    }
    return found;
}

// Nested loops would not be unrolled, and the arrays would go to memory.
#define EACH_PAIR(statement) PAIR(1, 0, statement) PAIR(2, 0, statement) PAIR(2, 1, statement) \
    PAIR(3, 0, statement) PAIR(3, 1, statement) PAIR(3, 2, statement)
#define PAIR(later, earlier, statement) if (SAMPLES > 1) { const uint s = later, other = earlier; statement; }

pixel_samples find_surfaces(uvec2 pixel) {
    pixel_samples p;
    uvec2 keys[4];
    EACH_SAMPLE {
        keys[s] = is_in_view(pixel) ? sample_key(pixel, s) : uvec2(0);
        p.twins[s] = 1u << s;
    }
    EACH_PAIR(p.twins[s] |= uint(keys[s] == keys[other]) << other; p.twins[other] |= uint(keys[s] == keys[other]) << s)
    uint distinct = 0;
    EACH_SAMPLE distinct |= uint(keys[s].x != 0) * uint(findLSB(p.twins[s]) == s) << s;
    uint found = see_samples(p, pixel, keys, distinct), near = NONE, far = 0;
    EACH_SAMPLE {
        bool is_found = (found >> s & 1u) != 0;
        p.owners[s] = is_found ? s : NONE;
        near = is_found ? min(near, floatBitsToUint(p.distances[s])) : near;
        far = is_found ? max(far, floatBitsToUint(p.distances[s])) : far;
    }
    if (bitCount(found) > 1) {
        EACH_PAIR(if (p.owners[s] == s && p.owners[other] == other &&
                      are_one_surface(seen[other % SAMPLES], seen[s % SAMPLES]))
                      p.owners[s] = other)
    }
    EACH_PAIR(p.owners[s] = keys[s] == keys[other] ? p.owners[other] : p.owners[s])
    if (near != NONE) {
        atomicMin(tile_near, near);
        atomicMax(tile_far, far);
        atomicAdd(covered_pixels, 1);
    }
    return p;
}

// Returns where the buckets start, and how many there are in a unit of depth_measure.
vec2 choose_buckets() {
    float near = depth_measure(uintBitsToFloat(tile_near)), far = depth_measure(uintBitsToFloat(tile_far));
    return vec2(near, 1 / max((far - near) / BUCKETS,
                              BUCKET_PIXELS * CAMERA.pixel_size * (IS_ORTHOGRAPHIC ? 1 : 1.44)));
}

uint mark_of(vec2 buckets, float t, uint sample_index) {
    uint bucket = uint(clamp((depth_measure(t) - buckets.x) * buckets.y, 0.0, BUCKETS - 1.0));
    return (bucket * GNI_TILE_PIXELS + THREAD) * 4 + sample_index;
}

// Counts in two steps, along rows of 16 words and then across the rows. The loads do not depend on the conditions, so
// that a compiler can merge them.
void count_marks() {
    uint count = 0;
    [[unroll]] for (uint i = 0; i < 16; i++) {
        uint in_word = uint(bitCount(marks[THREAD / 16 * 16 + i]));
        count += i < THREAD % 16 ? in_word : 0;
    }
    if (THREAD % 16 == 15)
        row_counts[THREAD / 16] = count + uint(bitCount(marks[THREAD]));
    barrier();
    [[unroll]] for (uint i = 0; i < 16; i++) {
        uint in_row = row_counts[i];
        count += i < THREAD / 16 ? in_row : 0;
    }
    marks_before[THREAD] = count;
}

void number_surfaces(pixel_samples p, uvec2 pixel, uint first_index, uint own_marks[SAMPLES]) {
    uint numbers[4] = uint[4](GN_NO_SURFACE, GN_NO_SURFACE, GN_NO_SURFACE, GN_NO_SURFACE);
    EACH_SAMPLE {
        if (p.owners[s] == s) {
            uint word = own_marks[s] / 32;
            uint number = marks_before[word] + uint(bitCount(marks[word] & ((1u << own_marks[s] % 32) - 1)));
            numbers[s] = number;
            atomicOr(staged_samples[number / 2], (p.twins[s] << 10 | THREAD * 4 + s) << (number % 2 * 16));
            atomicMin(packet_near[number >> push.packet_shift], floatBitsToUint(p.distances[s]));
            atomicMax(packet_far[number >> push.packet_shift], floatBitsToUint(p.distances[s]));
            if (!IS_GATHERED_BY_SAMPLE)
                keep_surface(seen[s], first_index + number);
        }
        if (IS_GATHERED_BY_SAMPLE && p.owners[s] != NONE)
            keep_surface(seen[findLSB(p.twins[s]) & 3], sample_number(pixel, s));
    }
    EACH_PAIR(numbers[s] = p.owners[s] == other ? numbers[other] : numbers[s])
    uint index = pixel.y * push.width + pixel.x;
    if (is_in_view(pixel) && SAMPLES == 1)
        ELEMENT(words, FRAME.header.surfaces, index) = numbers[0];
    else if (is_in_view(pixel))
        ELEMENT(uvec2s, FRAME.header.surfaces, index) =
            uvec2(numbers[0] | numbers[1] << 16, numbers[2] | numbers[3] << 16);
}

uint candidate_lights(uvec2 tile, uint packet_index, uint word, out capsule around) {
    vec2 stretch = uintBitsToFloat(uvec2(packet_near[packet_index], packet_far[packet_index]));
    around = capsule_around(tile, stretch);
    return froxel_word(tile, stretch, word);
}

void main() {
    uvec2 tile = gl_WorkGroupID.xy, pixel = tile * GNI_TILE + pixel_in_tile(THREAD);
    uint first_index = (tile.y * push.tiles_across + tile.x) * TILE_SAMPLES;
    clear_shared();
    barrier();
    pixel_samples p = find_surfaces(pixel);
    barrier();
    uint own_marks[SAMPLES];
    vec2 buckets = choose_buckets();
    EACH_SAMPLE {
        own_marks[s] = p.owners[s] == s ? mark_of(buckets, p.distances[s], s) : 0;
        if (p.owners[s] == s)
            atomicOr(marks[own_marks[s] / 32], 1u << own_marks[s] % 32);
    }
    barrier();
    count_marks();
    barrier();
    number_surfaces(p, pixel, first_index, own_marks);
    barrier();

    uint count = marks_before[GNI_TILE_PIXELS - 1] + uint(bitCount(marks[GNI_TILE_PIXELS - 1]));
    for (uint i = THREAD; i < (count + 1) / 2; i += GNI_TILE_PIXELS)
        ELEMENT(words, FRAME.surface_samples, first_index / 2 + i) = staged_samples[i];
    if (THREAD == 0 && count > 0)
        atomicAdd(COUNTERS.covered_pixels, covered_pixels);
    make_packets(tile, first_index, count);
}
