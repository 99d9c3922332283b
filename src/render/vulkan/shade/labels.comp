// Writes the labels, from a layer that has one sample at the centre of each pixel.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "render/vulkan/shade/layer.glsl"

#include "shading/labels.glsl"

layout(local_size_x = PIXEL_GROUP, local_size_y = PIXEL_GROUP) in;
PUSH_CONSTANTS(shade_push)

shared uint covered;

void main() {
    if (gl_LocalInvocationIndex == 0u)
        covered = 0u;
    barrier();
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (is_in_region(push.layer, pixel)) {
        uvec2 hit = hit_at(push.layer, pixel, 0u);
        view_ray ray = view_ray_through(push.layer.camera, picture_place(push.layer, pixel) + 0.5);
        plane_records planes = PICTURE_OF(push.layer).planes;
        store_labels(planes, LOOK_OF(push.layer), push.layer.camera, push.layer.instances, pixel, hit, ray, HAS_TEXTURES,
                     HAS_NORMAL_MAPS);
        atomicAdd(covered, min(hit.x, 1u));
    }
    barrier();
    if (gl_LocalInvocationIndex == 0u && covered > 0u)
        atomicAdd(PICTURE_OF(push.layer).counts.at[0].covered_centres, covered);
}
