// Shades each distinct surface of a pixel once, resolves the samples and tone-maps.
//
// A small workgroup takes a tile. It shades every pixel's first surface, then the few further ones of edge
// pixels from a shared list, so that lanes stay full. Edge pixels are summed in fixed point, in any order.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require

#include "gpu/types.h"

#include "gnomon/gnomon.glsl"

#include "render/display.glsl"
#include "render/lighting.glsl"
#include "render/shade.h"

layout(local_size_x = SHADE_GROUP) in;
PUSH_CONSTANTS(shade_push)

layout(constant_id = 2) const uint SAMPLES = 4u;
layout(constant_id = 3) const bool IN_TURNS = false;
const uint TILE = IN_TURNS ? TURN_TILE : SHADE_TILE;
const uint PIXELS = TILE * TILE;
const uint ALL_SAMPLES = (1u << SAMPLES) - 1u;

#define LOOK push.look.at[0]
#define BRIGHTEST 4096.0    // of an exposed colour
#define FIXED_ONE 67108864.0 // 2^26: a weighted channel is below 16, and there are four
#define UNLIT_SHIFT 29      // above the sum of weights, the count of unlit samples

#if defined(FROM_IMAGE_4)
layout(binding = 0) uniform utexture2DMS visibility_image;
#elif defined(FROM_IMAGE_1)
layout(binding = 0) uniform utexture2D visibility_image;
#endif

struct progress_record {
    vec3 sum;
    gn_lights lights;
};
ARRAY(progress_records, progress_record, 4)

// A job is a pixel's number in the tile, and above it a bit for each of a surface's samples.
shared uint jobs[SHADE_TILE * SHADE_TILE * SAMPLES];
shared uint job_count;
shared uint sums[4][SHADE_TILE * SHADE_TILE];
shared bool is_pending;

uvec2 visible(uvec2 pixel, uint index) {
#if defined(FROM_IMAGE_4) || defined(FROM_IMAGE_1)
    return texelFetch(visibility_image, ivec2(pixel), SAMPLES == 1u ? 0 : int(index)).xy;
#else
    return push.visibility.at[(pixel.y * push.camera.size.x + pixel.x) * SAMPLES + index];
#endif
}

// The samples of a pixel that show the same surface as sample `index`.
uint samples_like(uvec4 surfaces, uint index) {
    uvec4 bits = mix(uvec4(0), uvec4(1, 2, 4, 8), equal(surfaces, uvec4(surfaces[index])));
    return bits.x | bits.y | bits.z | bits.w;
}

void list_surfaces(uvec2 pixel, uint number) {
    uint first = uint(all(lessThan(pixel, push.camera.size)));
    if (SAMPLES > 1u && first != 0u) {
        uvec4 surfaces;
        [[unroll]] for (uint i = 0u; i < 4u; i++) surfaces[i] = gn_surface(push.mask, pixel, i);
        first = samples_like(surfaces, 0u);
        [[unroll]] for (uint i = 1u; i < 4u; i++) {
            uint samples = samples_like(surfaces, i);
            if (findLSB(samples) == int(i))
                jobs[atomicAdd(job_count, 1u)] = number | samples << 8;
        }
        sums[0][number] = sums[1][number] = sums[2][number] = 0u;
    }
    sums[3][number] = 0u;
    jobs[number] = number | first << 8;
}

// The middle of the samples that show one triangle is inside that triangle, as the pixel's centre may not be.
vec2 middle_of(uvec2 pixel, uint samples, uvec2 seen) {
    vec3 sum = vec3(0);
    [[unroll]] for (uint i = 0u; i < SAMPLES; i++) {
        bool is_same = visible(pixel, i) == seen;
        sum += is_same && (samples >> i & 1u) != 0u ? vec3(sample_place(SAMPLES, i), 1) : vec3(0);
    }
    return vec2(pixel) + sum.xy / sum.z;
}

vec3 add_lights(lit_point point, vec3 sum, uvec2 pixel, uint index, uint number) {
    gn_lights lights = gn_lights_at(push.mask, pixel, index);
    uint slot = (flat_workgroup() * PIXELS + number) * SAMPLES + index;
    if (IN_TURNS && push.turn > 0u) {
        progress_record progress = progress_records(LOOK.progress).at[slot];
        sum = progress.sum;
        lights = progress.lights;
    }
    uint id, count = 0u;
    float visibility;
    while (gn_next_light(lights, id, visibility)) {
        if (visibility > 0.0)
            sum += visibility * from_light(push.camera, push.lights, id, point);
        if (IN_TURNS && ++count == LIGHTS_A_TURN) {
            is_pending = true;
            break;
        }
    }
    if (IN_TURNS)
        progress_records(LOOK.progress).at[slot] = progress_record(sum, lights);
    return sum;
}

// An exposed colour, or for an unlit surface a displayed one.
vec3 shade(uvec2 pixel, uint samples, uint number, out bool is_unlit) {
    uint index = uint(findLSB(samples));
    uvec2 seen = visible(pixel, index);
    camera_ray ray = ray_through(push.camera, middle_of(pixel, samples, seen));
    vec3 color;
    is_unlit = false;
    if (seen.x == 0u) {
        color = sky_luminance(LOOK.sky, normalize(ray.direction), 0.0) * LOOK.sky.ambient;
    } else {
        surface_point point = find_point(push.camera, push.instances, seen, ray);
        material_point material = material_at(point);
        is_unlit = material.is_unlit;
        color = material.base_color.rgb;
        if (!is_unlit) {
            lit_point lit = prepare_lighting(point, material);
            color = add_lights(lit, material.emissive + material.occlusion * from_sky(LOOK.sky, lit), pixel, index, number);
        }
    }
    color = clamp(is_unlit ? color : color * LOOK.exposure, 0.0, 1e30);
    return color * (BRIGHTEST / max(max3(color), BRIGHTEST));
}

void write_pixel(uvec2 pixel, vec3 color, float unlit_share) {
    vec3 toned = LOOK.is_neutral != 0u ? mix(neutral_tone(color), min(color, 1.0), unlit_share) : color;
    words picture = LOOK.picture;
    picture.at[pixel.y * push.camera.size.x + pixel.x] = to_srgb_bytes(toned);
}

void run_job(uvec2 corner, uint job) {
    uint number = job & 0xffu, samples = job >> 8;
    uvec2 pixel = corner + pixel_in_tile(number);
    bool is_unlit;
    vec3 color = shade(pixel, samples, number, is_unlit);
    if (SAMPLES == 1u || samples == ALL_SAMPLES) {
        write_pixel(pixel, color, float(is_unlit));
    } else {
        uint count = uint(bitCount(samples));
        uvec4 share = uvec4(vec4(color, 1) * (FIXED_ONE * float(count) / (1.0 + luminance(color))) + 0.5);
        share.w += is_unlit ? count << UNLIT_SHIFT : 0u;
        [[unroll]] for (uint i = 0u; i < 4u; i++) atomicAdd(sums[i][number], share[i]);
    }
}

void resolve(uvec2 corner, uint number) {
    uint weights = bitfieldExtract(sums[3][number], 0, UNLIT_SHIFT);
    if (weights != 0u)
        write_pixel(corner + pixel_in_tile(number), vec3(sums[0][number], sums[1][number], sums[2][number]) / float(weights),
                    float(sums[3][number] >> UNLIT_SHIFT) / float(SAMPLES));
}

// Once a driver has stopped the loops, each runs only once.
void end_turn() {
    uint rounds = 0u;
    for (uint bits = push.camera.size.x | 3u; bits != 0u; bits &= bits - 1u)
        rounds++;
    if (rounds < 2u)
        atomicAdd(counts_pointer(uvec2(LOOK.counts)).at[0].unfinished_tiles, 1u);
    if (gl_LocalInvocationIndex == 0u)
        words(uvec2(LOOK.tiles_pending)).at[flat_workgroup()] = uint(is_pending);
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    uint tile = push.first_tile + flat_workgroup(), across = (push.camera.size.x + TILE - 1u) / TILE;
    uvec2 corner = uvec2(tile % across, tile / across) * TILE;
    bool is_done = IN_TURNS && push.turn > 0u && words(uvec2(LOOK.tiles_pending)).at[flat_workgroup()] == 0u;
    uint pixels = is_done ? 0u : PIXELS;
    if (lane == 0u) {
        job_count = pixels;
        is_pending = false;
    }
    barrier();
    for (uint number = lane; number < pixels; number += SHADE_GROUP)
        list_surfaces(corner + pixel_in_tile(number), number);
    barrier();
    [[dont_unroll]] for (uint i = lane, count = job_count; i < count; i += SHADE_GROUP) {
        uint job = jobs[i];
        if (job > 0xffu)
            run_job(corner, job);
    }
    barrier();
    for (uint number = lane; SAMPLES > 1u && number < pixels; number += SHADE_GROUP)
        resolve(corner, number);
    if (IN_TURNS)
        end_turn();
}
