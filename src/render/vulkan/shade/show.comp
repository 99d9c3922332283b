// Shows one of the quantities behind the picture, such as depth or one light's visibility, in its place.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "render/vulkan/shade/supplied_light.glsl"

#include "render/vulkan/shade/light_batches.glsl"
#include "shading/display.glsl"
#include "shading/false_color.glsl"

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
    } else if (show == SHOW_NORMALS) {
        value = material_at(point, HAS_TEXTURES, HAS_NORMAL_MAPS).normal;
    }
    // A light reads as 0 outside its own batch, so its visibility adds up as the counts do.
    if ((show & (SHOW_LIGHT | SHOW_LIGHTS | SHOW_COST)) != 0u) {
        value += resume_sum(push.layer, surface, vec4(0)).rgb;
        keep_sum(push.layer, surface, vec4(value, 0));
    }
    return value;
}

// `color` shows through only if the background is a colour.
vec4 over_color(vec4 premultiplied, uint background, vec3 color) {
    return background == BACKGROUND_COLOR ? vec4(premultiplied.rgb + color * (1.0 - premultiplied.a), 1)
                                          : premultiplied;
}

// The picture is the mean of the samples, and so is the linear output of a light's visibility. A mean of the other
// quantities would belong to no surface, so their linear output comes from the nearest sample. Without the sky, a
// shadow catcher keeps only the shown light's shadow.
void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (!is_in_region(push.layer, pixel))
        return;
    look_record look = LOOK_OF(push.layer);
    bool has_sky = look.background == BACKGROUND_SKY;
    vec4 mean = vec4(0), nearest = vec4(0); // The mean is premultiplied.
    float least_depth = HUGE;
    uvec4 ids = surface_ids(push.layer, pixel);
    for (uint left = ALL_SAMPLES; left != 0u;) {
        pixel_surface surface = next_surface(push.layer, pixel, ids, left);
        vec4 color = has_sky ? vec4(vec3(look.show == SHOW_LIGHT ? 1.0 : 0.0), 1) : vec4(0);
        if (surface.hit.x != 0u) {
            surface_point point = point_on(push.layer, surface);
            float depth = dot(point.position, push.layer.camera.forward);
            vec3 value = measure(look.show, surface, point, depth);
            if (has_sky || (point.flags & MESH_SHADOW_CATCHER) == 0u) {
                color = vec4(false_color(look.show, value, push.layer.camera, look.shown_depths), 1);
                nearest = depth < least_depth ? vec4(value, 1) : nearest;
                least_depth = min(least_depth, depth);
            } else if (look.show == SHOW_LIGHT) {
                color.a = 1.0 - value.x;
            }
        }
        mean += color * (float(bitCount(surface.samples)) / float(SAMPLES));
    }
    vec4 stored = over_color(mean, look.background, to_srgb(look.background_color));
    PIXEL_AT(push.layer, pixel) = packUnorm4x8(vec4(stored.rgb / max(stored.a, 1e-6), stored.a));
    if (!IS_NULL(PICTURE_OF(push.layer).linear))
        LINEAR_AT(push.layer, pixel) =
            look.show == SHOW_LIGHT ? over_color(mean, look.background, look.background_color) : nearest;
}
