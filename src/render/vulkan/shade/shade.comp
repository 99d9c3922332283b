// Shades each distinct surface of a pixel once, resolves the samples and tone-maps.
//
// A workgroup takes a tile. It shades every pixel's first surface, and then the few further surfaces of edge pixels
// from a list in shared memory, so that subgroups stay full. An edge pixel's samples are summed in fixed point, so
// the result does not depend on their order.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "render/vulkan/shade/lit_surface.glsl"

#include "render/vulkan/shade/glass_buffer.glsl"

layout(local_size_x_id = SPEC_GROUP) in;
#define GROUP gl_WorkGroupSize.x
PUSH_CONSTANTS(shade_push)

#define PIXELS (SHADE_TILE * SHADE_TILE)
#define FIXED_ONE 67108864.0 // This is 2^26, since a weighted channel is below 16 and a pixel has four samples.
#define SHARE_ONE 8192.0     // Four samples' shares then fit in 16 bits.

// An entry holds a pixel's number in the tile in its low byte, and above that a bit for each of a surface's samples.
// Outside glass, the first PIXELS entries are the pixels' first surfaces.
shared uint surface_list[PIXELS * SAMPLES];
shared uint surface_count;

// A pixel's sums are its weighted red, green and blue, the weights, and the unlit share. When compositing, one more
// has the coverage in its low half and the caught shadow in its high half.
const uint SUMS = COMPOSITES ? 6u : 5u;
shared uint sums[SUMS * PIXELS];
#define SUM(which, number) sums[(which)*PIXELS + (number)]

void list_surfaces(uvec2 pixel, uint number) {
    uint first = uint(is_in_region(push.layer, pixel));
    if (SAMPLES > 1u && first != 0u) {
        uvec4 ids = surface_ids(push.layer, pixel);
        first = samples_like(ids, 0u);
        [[unroll]] for (uint i = 1u; i < 4u; i++) {
            uint samples = samples_like(ids, i);
            if (findLSB(samples) == int(i))
                surface_list[atomicAdd(surface_count, 1u)] = number | samples << 8;
        }
    }
    [[unroll]] for (uint i = 0u; i < SUMS; i++) SUM(i, number) = 0u;
    surface_list[number] = number | first << 8;
}

// Glass is sparse, so only the surfaces that are there get an entry.
void list_glass(uvec2 pixel, uint number, uint rank) {
    if (is_in_region(push.layer, pixel) && gn_packed_rank(packing_at(push.layer, pixel)) == rank) {
        uvec4 ids = surface_ids(push.layer, pixel);
        [[unroll]] for (uint i = 0u; i < SAMPLES; i++) {
            uint samples = samples_like(ids, i);
            if (findLSB(samples) == int(i) && ids[i] != GN_NO_SURFACE)
                surface_list[atomicAdd(surface_count, 1u)] = number | samples << 8;
        }
    }
}

shaded shade(pixel_surface surface, out vec3 transmittance) {
    view_ray ray = ray_to(push.layer, surface);
    shaded s;
    transmittance = vec3(0);
    if (surface.hit.x == 0u) {
        s = shade_background(shading_look(push.layer), ray, shows_sky(push.layer));
    } else {
        surface_point point = find_point(push.layer.camera, push.layer.instances, surface.hit, ray);
        material_point material = material_at(point, HAS_TEXTURES, HAS_NORMAL_MAPS);
        s = shade_unlit(material, IS_GLASS);
        if (!material.is_unlit) {
            lit_surface lit = light_surface(push, surface, point, material);
            transmittance = lit.transmittance;
            s = shade_lit(shading_look(push.layer), push.layer.camera, s, lit);
        }
    }
    s.color = limit_brightness(s.color);
    return s;
}

void write_pixel(uvec2 pixel, shaded s) {
    PIXEL_AT(push.layer, pixel) = displayed_pixel(LOOK_OF(push.layer), s, COMPOSITES);
    if (!IS_NULL(PICTURE_OF(push.layer).linear))
        LINEAR_AT(push.layer, pixel) = linear_pixel(LOOK_OF(push.layer), s, COMPOSITES);
}

void add_samples(uint number, shaded s, float count) {
    uvec4 weighted = uvec4(vec4(s.color, 1) * (FIXED_ONE * count * weight_in_pixel(s)) + 0.5);
    uvec3 shares = uvec3(vec3(s.unlit * s.coverage, s.coverage, s.shadow) * (SHARE_ONE * count) + 0.5);
    [[unroll]] for (uint i = 0u; i < 4u; i++) atomicAdd(SUM(i, number), weighted[i]);
    atomicAdd(SUM(4u, number), shares.x);
    if (COMPOSITES)
        atomicAdd(SUM(SUMS - 1u, number), shares.y | shares.z << 16);
}

// Each sample may lie behind different glass.
void add_samples_behind_glass(uint number, pixel_surface surface, shaded s) {
    for (uint left = surface.samples; left != 0u; left &= left - 1u) {
        uint index = sample_index(push.layer, surface.pixel, uint(findLSB(left)));
        glass_stack glass = unpack_glass(PICTURE_OF(push.layer).glass.at[index]);
        add_samples(number, glass_over_sample(glass, s, LOOK_OF(push.layer).background_color), 1.0);
    }
}

void shade_entry(uvec2 corner, uint entry) {
    uint number = entry & 0xffu;
    pixel_surface surface = surface_of_sample(push.layer, corner + pixel_in_tile(number), entry >> 8);
    vec3 transmittance;
    shaded s = shade(surface, transmittance);
    if (IS_GLASS && !is_last_batch(push.layer))
        return; // A later batch overwrites a pixel, but it would add a layer of glass again.
    if (IS_GLASS)
        add_glass(push.layer, surface, s, transmittance);
    else if (COMPOSITES && !IS_NULL(PICTURE_OF(push.layer).glass))
        add_samples_behind_glass(number, surface, s);
    else if (COMPOSITES || surface.samples != ALL_SAMPLES)
        add_samples(number, s, float(bitCount(surface.samples)));
    else
        write_pixel(surface.pixel, s);
}

// Writes a pixel from its sums, unless shade_entry has written it already.
void resolve(uvec2 corner, uint number) {
    uint first = surface_list[number] >> 8;
    if (first == 0u || (!COMPOSITES && first == ALL_SAMPLES))
        return;
    float whole = SHARE_ONE * float(SAMPLES);
    uint both = SUM(SUMS - 1u, number);
    vec2 shares = COMPOSITES ? vec2(both & 0xffffu, both >> 16) : vec2(whole, 0);
    vec3 color = vec3(SUM(0u, number), SUM(1u, number), SUM(2u, number)) / max(float(SUM(3u, number)), 1.0);
    write_pixel(corner + pixel_in_tile(number),
                shaded(color, shares.x / whole, shares.y / whole, float(SUM(4u, number)) / max(shares.x, 1.0)));
}

// Returns how many entries there were.
uint shade_tile(uvec2 corner, uint rank) {
    uint lane = gl_LocalInvocationIndex;
    if (lane == 0u)
        surface_count = IS_GLASS ? 0u : PIXELS;
    barrier();
    for (uint number = lane; number < PIXELS; number += GROUP) {
        if (IS_GLASS)
            list_glass(corner + pixel_in_tile(number), number, rank);
        else
            list_surfaces(corner + pixel_in_tile(number), number);
    }
    barrier();
    uint count = surface_count;
    [[dont_unroll]] for (uint i = lane; i < count; i += GROUP) {
        uint entry = surface_list[i];
        if (entry > 0xffu)
            shade_entry(corner, entry);
    }
    if (IS_GLASS)
        memoryBarrierBuffer();
    barrier();
    return count;
}

// A tile of glass may hold several layers of one pixel, which are added from front to back.
void main() {
    uvec2 corner = gl_WorkGroupID.xy * SHADE_TILE;
    uint rank = 1u, count;
    do {
        count = shade_tile(corner, rank);
    } while (IS_GLASS && count > 0u && ++rank <= GN_PACKED_RANKS);
    if (!IS_GLASS && (COMPOSITES || SAMPLES > 1u))
        for (uint number = gl_LocalInvocationIndex; number < PIXELS; number += GROUP)
            resolve(corner, number);
}
