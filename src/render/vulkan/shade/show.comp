// Shows one of the quantities behind the picture, such as depth or one light's visibility, in its place.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "render/vulkan/shade/supplied_light.glsl"

#include "render/vulkan/shade/light_batches.glsl"
#include "shading/show.glsl"

layout(local_size_x = PIXEL_GROUP, local_size_y = PIXEL_GROUP) in;
PUSH_CONSTANTS(shade_push)

float count_lights(pixel_surface surface) {
    gn_lights lights = gn_lights_at(push.layer.mask, surface.pixel, surface.first);
    uint id, count = 0u;
    float visibility;
    while (gn_next_light(lights, id, visibility))
        count++;
    return float(count);
}

vec3 measure(uint show, pixel_surface surface, surface_point point, float depth) {
    vec3 value = vec3(depth);
    if (show == SHOW_LIGHT) {
        uint id = LOOK_OF(push.layer).shown_light;
        float visibility = gn_visibility(push.layer.mask, surface.pixel, surface.first, id);
        value = vec3(with_supplied(supplied_at(push, surface), id, visibility));
    } else if (show == SHOW_LIGHTS) {
        value = vec3(count_lights(surface));
    } else if (show == SHOW_COST) {
        value = vec3(gn_cost(push.layer.mask, surface.pixel, surface.first));
    } else if (show == SHOW_SKY) {
        // Only the first batch of lights has the sky.
        value = vec3(IS_NULL(PICTURE_OF(push.layer).earlier_sums)
                         ? gn_openness_at(push.layer.mask, surface.pixel, surface.first).share : 0.0);
    } else if (show == SHOW_NORMALS) {
        value = material_at(point, HAS_TEXTURES, HAS_NORMAL_MAPS).normal;
    }
    // A light reads as 0 outside its own batch, so its visibility adds up as the counts do.
    if ((show & (SHOW_LIGHT | SHOW_LIGHTS | SHOW_COST | SHOW_SKY)) != 0u) {
        value += resume_sum(push.layer, surface, vec4(0)).rgb;
        keep_sum(push.layer, surface, vec4(value, 0));
    }
    return value;
}

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (!is_in_region(push.layer, pixel))
        return;
    look_record look = LOOK_OF(push.layer);
    shown_pixel shown = start_shown_pixel();
    uvec4 ids = surface_ids(push.layer, pixel);
    for (uint left = ALL_SAMPLES; left != 0u;) {
        pixel_surface surface = next_surface(push.layer, pixel, ids, left);
        float share = float(bitCount(surface.samples)) / float(SAMPLES);
        if (surface.hit.x == 0u) {
            show_background(shown, look, look.outputs, share);
        } else {
            surface_point point = point_on(push.layer, surface);
            float depth = dot(point.position, push.layer.camera.forward);
            show_surface(shown, look, look.outputs, push.layer.camera, point.flags, measure(look.outputs, surface, point, depth), depth,
                         share);
        }
    }
    PIXEL_AT(push.layer, pixel) = displayed_pixel(look, shown);
    if (!IS_NULL(PICTURE_OF(push.layer).linear))
        LINEAR_AT(push.layer, pixel) = linear_pixel(look, look.outputs, shown);
}
