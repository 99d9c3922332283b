// Shows one of the quantities behind the picture, in its place.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "render/vulkan/shade/layer.glsl"

#include "shading/display.glsl"
#include "shading/material.glsl"

layout(local_size_x = PIXEL_GROUP, local_size_y = PIXEL_GROUP) in;

// Where the heat maps end.
#define MOST_LIGHTS 64.0
#define MOST_STEPS 16384.0

// Black, violet, red, yellow and white, by the logarithm: lighter is always more.
vec3 heat(float value, float most) {
    float t = 4.0 * log2(1.0 + value) / log2(1.0 + most);
    vec3 color = mix(vec3(0), vec3(0.30, 0.08, 0.52), clamp(t, 0.0, 1.0));
    color = mix(color, vec3(0.84, 0.26, 0.28), clamp(t - 1.0, 0.0, 1.0));
    color = mix(color, vec3(0.99, 0.76, 0.15), clamp(t - 2.0, 0.0, 1.0));
    return mix(color, vec3(1), clamp(t - 3.0, 0.0, 1.0));
}

float count_lights(uvec2 pixel, uint index) {
    gn_lights lights = gn_lights_at(push.mask, pixel, index);
    uint id, count = 0u;
    float visibility;
    while (gn_next_light(lights, id, visibility))
        count++;
    return float(count);
}

vec3 measure(uvec2 pixel, uint index, surface_point point, float depth) {
    vec3 value = vec3(depth);
    if (LOOK.show == SHOW_LIGHT) {
        float mapped = LOOK.shown_light == LOOK.mapped_light ? mapped_visibility(pixel, index) : 1.0;
        value = vec3(mapped * gn_visibility(push.mask, pixel, index, LOOK.shown_light));
    } else if (LOOK.show == SHOW_LIGHTS) {
        value = vec3(count_lights(pixel, index));
    } else if (LOOK.show == SHOW_COST) {
        value = vec3(gn_cost(push.mask, pixel, index));
    } else if (LOOK.show == SHOW_NORMALS) {
        value = material_at(point).normal;
    }
    return value;
}

// As stored in the picture, with no sRGB curve.
vec3 displayed(vec3 value) {
    vec2 ends = LOOK.shown_depths;
    float far = is_orthographic(push.camera) ? (value.x - ends.x) / (ends.y - ends.x)
                                             : log2(max(value.x / ends.x, 1.0)) / log2(ends.y / ends.x);
    vec3 color = LOOK.show == SHOW_DEPTH ? vec3(1.0 - 0.9 * far) : value;
    color = LOOK.show == SHOW_NORMALS ? 0.5 + 0.5 * value : color;
    color = LOOK.show == SHOW_LIGHTS ? heat(value.x, MOST_LIGHTS) : color;
    return clamp(LOOK.show == SHOW_COST ? heat(value.x, MOST_STEPS) : color, 0.0, 1.0);
}

// `color` shows only if the background is a colour.
vec4 over_backdrop(vec4 premultiplied, vec3 color) {
    return LOOK.background == BACKGROUND_COLOR ? vec4(premultiplied.rgb + color * (1.0 - premultiplied.a), 1) : premultiplied;
}

// The picture is the samples' mean, and so is a linear visibility. A mean of the other values would belong to no
// surface, so the nearest gives them. Without the sky, a catcher keeps only the shown light's shadow.
void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(pixel, push.camera.size)))
        return;
    uvec4 surfaces = surfaces_in(pixel);
    bool has_sky = LOOK.background == BACKGROUND_SKY;
    vec4 mean = vec4(0), nearest = vec4(0); // the mean's alpha is premultiplied
    float least_depth = HUGE;
    for (uint left = ALL_SAMPLES; left != 0u;) {
        uint index = uint(findLSB(left)), samples = samples_like(surfaces, index);
        uvec2 seen = visible(pixel, index);
        vec4 color = has_sky ? vec4(vec3(LOOK.show == SHOW_LIGHT ? 1.0 : 0.0), 1) : vec4(0);
        if (seen.x != 0u) {
            surface_point point = find_point(push.camera, push.instances, seen, ray_to(pixel, samples, seen));
            float depth = dot(point.position, push.camera.forward);
            vec3 value = measure(pixel, index, point, depth);
            if (has_sky || (point.flags & PLACED_CATCHER) == 0u) {
                color = vec4(displayed(value), 1);
                nearest = depth < least_depth ? vec4(value, 1) : nearest;
                least_depth = min(least_depth, depth);
            } else if (LOOK.show == SHOW_LIGHT) {
                color.a = 1.0 - value.x;
            }
        }
        mean += color * (float(bitCount(samples)) / float(SAMPLES));
        left &= ~samples;
    }
    vec4 stored = over_backdrop(mean, to_srgb(LOOK.background_color));
    LOOK.picture.at[pixel_number(pixel)] = packUnorm4x8(vec4(stored.rgb / max(stored.a, 1e-6), stored.a));
    if (!IS_NULL(LOOK.linear))
        LOOK.linear.at[pixel_number(pixel)] = LOOK.show == SHOW_LIGHT ? over_backdrop(mean, LOOK.background_color) : nearest;
    report_stopped_loops();
}
