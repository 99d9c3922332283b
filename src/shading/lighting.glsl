// The luminance that a point sends to the eye under the sky and the punctual lights.
#ifndef GNOMON_SHADING_LIGHTING_GLSL
#define GNOMON_SHADING_LIGHTING_GLSL

#include "shading/brdf.glsl"
#include "shading/display.glsl"
#include "shading/sky.glsl"

// Returns the unshadowed luminance from one light, with the falloffs that KHR_lights_punctual recommends.
vec3 from_light(camera_record camera, punctual_lights lights, uint id, brdf_point p) {
    uint kind = lights.at[id].kind;
    vec3 to_light = lights.at[id].offset;
    float falloff = 1.0;
    if (kind != PUNCTUAL_SUN) {
        to_light = from_camera(camera, lights.at[id].anchor, to_light) - p.position;
        float squared = max(dot(to_light, to_light), 1e-30), nearness = inversesqrt(squared);
        float reach = squared * lights.at[id].inverse_range * lights.at[id].inverse_range;
        to_light *= nearness;
        falloff = max(1.0 - reach * reach, 0.0) * nearness * nearness;
    }
    if (kind == PUNCTUAL_SPOT) {
        float inside = -dot(lights.at[id].axis, to_light) - lights.at[id].cone_cosine;
        inside = clamp(inside * lights.at[id].cone_scale, 0.0, 1.0);
        falloff *= inside * inside;
    }
    return lights.at[id].intensity * falloff * reflected(p, to_light);
}

// What a point sees of the sky, as gn_openness has it.
struct sky_sight {
    float share, contact_share;
    vec3 direction;
};

// Returns how much of a reflection is open. The open directions are taken for a cone, and the rougher the lobe, the
// more it sees of all of them.
float reflected_share(sky_sight sight, vec3 mirrored, float alpha) {
    float within = dot(mirrored, sight.direction) - sqrt(1.0 - sight.share), cubed = sight.share * sight.share * sight.share;
    float in_cone = clamp(smoothstep(-0.3, 0.3, within), cubed, min(4.0 * sight.share, 1.0));
    return mix(in_cone, sight.share, min(1.5 * alpha, 1.0));
}

// The boost that suits a room would burn out what lies beyond its window, so a wide open share gets at most 2.5.
float sky_gain(sky_record sky, float share) {
    float gain = 1.0 + sky.boost;
    return gain / (1.0 + share * max(0.4 * gain - 1.0, 0.0));
}

// The luminance from the sky, with nothing in its way and as it arrives.
struct sky_light {
    vec3 open, shadowed;
};

// The specular lobe is compensated for multiple scattering (Turquin 2019), so a white metal vanishes in a uniform sky.
// An occlusion texture holds what rays find within the contact reach, so only the darker of the two counts. What lies
// that near is lit as the point is, and returns some of that. What lies beyond it gives the fill, which out of doors
// is dimmer where the point sees little sky, as in an archway.
sky_light from_sky(sky_record sky, brdf_point p, float occlusion, bool is_shadowed, sky_sight sight) {
    float alpha = sqrt(p.alpha2);
    vec2 shares = lobe_albedo(sqrt(alpha), p.n_dot_v);
    vec3 specular = (p.f0 * shares.x + p.f90 * shares.y) * (1.0 + p.f0 * (1.0 / (shares.x + shares.y) - 1.0));
    vec3 diffuse = p.diffuse * (1.0 - dot(p.dielectric, shares));
    vec3 mirrored = unit(mix(reflect(-p.to_eye, p.normal), p.normal, p.alpha2));
    vec3 seen = sky_reflection(sky, mirrored, alpha);
    vec3 mean = sky_mean(sky, p.normal), open = sky.ambient * occlusion * (diffuse * mean + specular * seen);
    if (!is_shadowed)
        return sky_light(open, open);

    // The share is of the light, so the open direction gives only its hue. It leans toward the brightest part of the
    // sky even where all is open, so it counts only as far as light is blocked.
    vec3 bent = sky_mean(sky, unit(p.normal + (sight.direction - p.smooth_normal) * (1.0 - sight.share)));
    float gain = sky_gain(sky, sight.share);
    vec3 fill = sky.fill * (1.0 + sky.falloff * (min(2.0 * sight.share, 0.8) - 0.65));
    vec3 hue = bent * (1.0 / max(luminance(bent), 1e-37));
    vec3 arriving = hue * (gain * sight.share * luminance(mean)) + fill * (sight.contact_share - sight.share);
    float in_lobe = reflected_share(sight, mirrored, alpha);
    vec3 reflection = mix(fill * sight.contact_share, seen * sky_gain(sky, in_lobe), in_lobe);
    vec3 bounces = 1.0 / (1.0 - 0.7 * min(diffuse + specular, 1.0) * (1.0 - sight.contact_share));
    float unseen = min(occlusion / max(sight.contact_share, 1e-6), 1.0);
    return sky_light(open, sky.ambient * unseen * (diffuse * arriving * bounces + specular * reflection));
}

// The running sum of the light that leaves a point toward the eye.
struct light_sum {
    vec3 color;
    float blocked; // The luminance that shadows take away. It is complete only for a shadow catcher.
};

// Returns the luminance that a shadow catcher loses of the sky. That shadow never quite ends, so its faint tail is faded
// out, or the picture's border would show on a page.
float caught_from_sky(sky_light light) {
    float lost = max(luminance(light.open - light.shadowed), 0.0);
    return lost * smoothstep(0.0, 0.15, lost / max(luminance(light.open), 1e-37));
}

// Starts a sum with emission and the sky. Pass a constant for `is_shadowed`, without which `sight` is not read.
light_sum start_light_sum(sky_record sky, float emissive_luminance, material_point m, brdf_point p, bool is_shadowed,
                          sky_sight sight) {
    sky_light light = from_sky(sky, p, m.occlusion, is_shadowed, sight);
    return light_sum(m.emissive * emissive_luminance + light.shadowed, is_shadowed ? caught_from_sky(light) : 0.0);
}

// Only a shadow catcher has to evaluate a light that is fully blocked.
void add_light(inout light_sum sum, camera_record camera, punctual_lights lights, uint id, float visibility,
               brdf_point p, bool is_catcher) {
    if (visibility > (is_catcher ? -1.0 : 0.0)) {
        vec3 light = from_light(camera, lights, id, p);
        sum.color += visibility * light;
        sum.blocked += (1.0 - visibility) * luminance(light);
    }
}

// Returns the share of a shadow catcher's light that shadows take away.
float caught_shadow(light_sum sum) {
    return sum.blocked / max(luminance(sum.color) + sum.blocked, 1e-37);
}

#endif
