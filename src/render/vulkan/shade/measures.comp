// Writes the shares and counts, which are measured from the shadows of each pixel's samples.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "render/vulkan/shade/supplied_light.glsl"

#include "render/vulkan/shade/light_batches.glsl"
#include "shading/cast_shadow.glsl"
#include "shading/show.glsl"

layout(local_size_x = PIXEL_GROUP, local_size_y = PIXEL_GROUP) in;
PUSH_CONSTANTS(shade_push)

struct measured_surface {
    float light, sky, shadow, lights, cost;
    float depth, share;
    uint instance, flags;
};

// Returns the sums of blocked_tinted_light, and the counts of lights and of steps, over the batches so far.
vec4 sum_lights(pixel_surface surface, surface_point point, supplied_sample supplied) {
    vec4 sum = resume_sum(push.layer, surface, vec4(0));
    punctual_lights records = PICTURE_OF(push.layer).lights;
    gn_lights lights = gn_lights_at(push.layer.mask, surface.pixel, surface.first);
    uint id;
    vec3 visibility;
    while (gn_next_light_color(lights, id, visibility)) {
        sum.xy += blocked_tinted_light(push.layer.camera, records, id, point.position, point.normal,
                                       visibility * with_supplied(supplied, id, 1.0));
        sum.z += 1.0;
    }
    sum.w += float(gn_cost(push.layer.mask, surface.pixel, surface.first));
    keep_sum(push.layer, surface, sum);
    return sum;
}

measured_surface measure(uint outputs, pixel_surface surface) {
    measured_surface m = measured_surface(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, surface.hit.x, 0u);
    m.share = float(bitCount(surface.samples)) / float(SAMPLES);
    if (surface.hit.x == 0u)
        return m;
    surface_point point = point_on(push.layer, surface);
    m.depth = dot(point.position, push.layer.camera.forward);
    m.flags = point.flags;
    supplied_sample supplied = supplied_at(push, surface);
    uint id = LOOK_OF(push.layer).shown_light;
    if ((outputs & SHOW_LIGHT) != 0u)
        m.light = with_supplied(supplied, id, gn_visibility(push.layer.mask, surface.pixel, surface.first, id));
    if ((outputs & SHOW_SKY) != 0u)
        m.sky = gn_openness_at(push.layer.mask, surface.pixel, surface.first).share;
    if ((outputs & (SHOW_SHADOW | SHOW_COUNTS)) != 0u) {
        vec4 sum = sum_lights(surface, point, supplied);
        m.shadow = cast_shadow(sum.xy);
        m.lights = sum.z;
        m.cost = sum.w;
    }
    return m;
}

float value_of(uint show, measured_surface m) {
    float count = show == SHOW_LIGHTS ? m.lights : m.cost;
    return show == SHOW_LIGHT ? m.light : show == SHOW_SKY ? m.sky : show == SHOW_SHADOW ? m.shadow : count;
}

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (!is_in_region(push.layer, pixel))
        return;
    look_record look = LOOK_OF(push.layer);
    plane_records planes = PICTURE_OF(push.layer).planes;
    uvec4 ids = surface_ids(push.layer, pixel);
    measured_surface surfaces[4];
    uint count = 0u;
    for (uint left = ALL_SAMPLES; left != 0u; count++)
        surfaces[count] = measure(look.outputs, next_surface(push.layer, pixel, ids, left));
    [[dont_unroll]] for (uint left = look.outputs; left != 0u; left &= left - 1u) {
        uint show = 1u << findLSB(left);
        shown_pixel shown = start_shown_pixel();
        [[dont_unroll]] for (uint i = 0u; i < count; i++) {
            measured_surface m = surfaces[i];
            if (m.instance == 0u)
                show_background(shown, look, show, m.share);
            else
                show_surface(shown, look, show, push.layer.camera, m.flags, vec3(value_of(show, m)), m.depth, m.share);
        }
        store_shown(planes, look, show, pixel, shown);
    }
}
