// Puts a layer of glass in front of the solid surfaces in a visibility buffer, where it is the first that is not clear.
// A workgroup takes a tile, which may hold several layers of one pixel. Those are taken from front to back.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "render/vulkan/shade/layer.glsl"

#include "shading/labels.glsl"

layout(local_size_x = LEAST_SHADE_GROUP) in;
PUSH_CONSTANTS(nearest_push)

#define PIXELS (SHADE_TILE * SHADE_TILE)

shared uint settled[PIXELS]; // Each pixel of the picture has a bit for each sample that has found its surface.

// A settled sample is emptied in the layer, so that no more are peeled from it.
void settle(uvec2 pixel, uint packing) {
    uvec2 shown = gn_packed_pixel(pixel, packing);
    uint number = shown.y % SHADE_TILE * SHADE_TILE + shown.x % SHADE_TILE;
    [[dont_unroll]] for (uint i = 0u; i < SAMPLES; i++) {
        uvec2 hit = hit_at(push.layer, pixel, i);
        if (hit.x == 0u)
            continue;
        view_ray ray = ray_in_pixel(push.layer, pixel, sample_place(SAMPLES, i));
        if ((settled[number] >> i & 1u) == 0u && is_a_surface(find_point(push.layer.camera, push.layer.instances, hit, ray))) {
            settled[number] |= 1u << i;
            push.nearest.at[sample_index(push.layer, shown, i)] = hit;
        }
        if ((settled[number] >> i & 1u) != 0u)
            uvec2s(uvec2(push.layer.visibility)).at[sample_index(push.layer, pixel, i)] = uvec2(0);
        else if ((gn_packed_unfinished(packing) >> i & 1u) != 0u)
            PICTURE_OF(push.layer).counts.at[0].has_clear_glass = 1u;
    }
}

void main() {
    for (uint number = gl_LocalInvocationIndex; number < PIXELS; number += LEAST_SHADE_GROUP)
        settled[number] = 0u;
    [[dont_unroll]] for (uint rank = 1u; rank <= GN_PACKED_RANKS; rank++) {
        barrier();
        [[dont_unroll]] for (uint number = gl_LocalInvocationIndex; number < PIXELS; number += LEAST_SHADE_GROUP) {
            uvec2 pixel = gl_WorkGroupID.xy * SHADE_TILE + pixel_in_tile(number);
            uint packing = is_in_region(push.layer, pixel) ? packing_at(push.layer, pixel) : 0u;
            if (gn_packed_rank(packing) == rank)
                settle(pixel, packing);
        }
    }
}
