// The luminance that a point sends to the eye under the sky and the punctual lights.
#ifndef GNOMON_SHADING_LIGHTING_GLSL
#define GNOMON_SHADING_LIGHTING_GLSL

#include "shading/display.glsl"
#include "shading/lobes/lobes.glsl"
#include "shading/sky.glsl"

#define FAINT_SKY_SHADOW 0.15 // A caught shadow that takes less of the sky than this is faded.
#define NEARBY_ALBEDO 0.7     // What lies within the contact reach is taken to return this share of its light.

// Returns the unshadowed illuminance from one light, with the falloffs that KHR_lights_punctual recommends.
vec3 arriving_light(camera_record camera, punctual_lights lights, uint id, vec3 position, out vec3 to_light) {
    uint kind = lights.at[id].kind;
    to_light = lights.at[id].offset;
    float falloff = 1.0;
    if (kind != PUNCTUAL_SUN) {
        to_light = from_camera(camera, lights.at[id].anchor, to_light) - position;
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
    return lights.at[id].intensity * falloff;
}

// Returns the luminance that a point makes of that.
vec3 from_light(camera_record camera, punctual_lights lights, uint id, brdf_point p, uint kinds, lobe_point lobes) {
    vec3 to_light;
    vec3 light = arriving_light(camera, lights, id, p.position, to_light);
    return light * (kinds != 0u ? scattered(p, kinds, lobes, to_light) : reflected(p, to_light));
}

// What a point sees of the sky, as gn_openness has it.
struct sky_sight {
    float share, contact_share;
    vec3 direction, tint;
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

vec3 fill_at(sky_record sky, sky_sight sight) {
    return sky.fill * (1.0 + sky.falloff * (min(2.0 * sight.share, 0.8) - 0.65));
}

// The luminance from the sky, with nothing in its way and as it arrives.
struct sky_light {
    vec3 open, shadowed;
};

// Returns the diffuse light around a normal. What hides the sky from beyond the contact reach gives the fill, which out of
// doors is dimmer where the point sees little sky, as in an archway.
sky_light diffuse_sky(sky_record sky, vec3 normal, vec3 smooth_normal, bool is_shadowed, sky_sight sight) {
    vec3 mean = sky_mean(sky, normal);
    if (!is_shadowed)
        return sky_light(mean, mean);

    // The share is of the light, so the open direction gives only its hue. It leans toward the brightest part of the
    // sky even where all is open, so it counts only as far as light is blocked.
    vec3 bent = sky_mean(sky, unit(normal + (sight.direction - smooth_normal) * (1.0 - sight.share)));
    float gain = sky_gain(sky, sight.share);
    vec3 hue = bent * (1.0 / max(luminance(bent), 1e-37));
    if (sky.has_tints != 0u)
        hue *= sight.tint;
    return sky_light(mean, hue * (gain * sight.share * luminance(mean)) +
                               fill_at(sky, sight) * (sight.contact_share - sight.share));
}

// Returns the light that a GGX lobe gathers.
sky_light mirrored_sky(sky_record sky, vec3 mirrored, float alpha, bool is_shadowed, sky_sight sight) {
    vec3 seen = sky_reflection(sky, mirrored, alpha);
    if (!is_shadowed)
        return sky_light(seen, seen);
    float in_lobe = reflected_share(sight, mirrored, alpha);
    vec3 arriving = seen * sky_gain(sky, in_lobe);
    if (sky.has_tints != 0u)
        arriving *= min(sight.tint, 1.0 / max(in_lobe, 1e-6));
    return sky_light(seen, mix(fill_at(sky, sight) * sight.contact_share, arriving, in_lobe));
}

// Does the same for an anisotropic one.
sky_light brushed_sky(sky_record sky, brdf_point p, anisotropic_lobe lobe, bool is_shadowed, sky_sight sight) {
    vec3 open = vec3(0), shadowed = vec3(0);
    float total = 0.0;
    [[dont_unroll]] for (uint i = 0u; i < ANISOTROPIC_SKY_TAPS; i++) {
        vec4 tap = anisotropic_sky_tap(lobe, p, i);
        sky_light seen = mirrored_sky(sky, tap.xyz, sky_tap_alpha(lobe), is_shadowed, sight);
        open += tap.w * seen.open;
        shadowed += tap.w * seen.shadowed;
        total += tap.w;
    }
    return sky_light(open / total, shadowed / total);
}

// An occlusion texture holds what rays find within the contact reach, so only the darker of the two counts.
float unseen_occlusion(float occlusion, bool is_shadowed, sky_sight sight) {
    return is_shadowed ? min(occlusion / max(sight.contact_share, 1e-6), 1.0) : occlusion;
}

// What lies within the contact reach is lit as the point is, and returns some of that.
sky_light from_sky(sky_record sky, brdf_point p, uint kinds, lobe_point lobes, float occlusion, bool is_shadowed,
                   sky_sight sight) {
    sky_response r = kinds != 0u ? lobed_response_to_sky(p, lobes) : response_to_sky(p);
    sky_light around = diffuse_sky(sky, p.normal, p.smooth_normal, is_shadowed, sight);
    vec3 mirrored = dominant_direction(p.to_eye, p.normal, p.alpha2);
    sky_light seen = lobes.anisotropy.strength > 0.0
                         ? brushed_sky(sky, p, lobes.anisotropy, is_shadowed, sight)
                         : mirrored_sky(sky, mirrored, sqrt(p.alpha2), is_shadowed, sight);
    vec3 bounces = vec3(1);
    if (is_shadowed)
        bounces = 1.0 / (1.0 - NEARBY_ALBEDO * min(r.diffuse + r.specular, 1.0) * (1.0 - sight.contact_share));
    vec3 open = r.diffuse * around.open + r.specular * seen.open;
    vec3 shadowed = r.diffuse * around.shadowed * bounces + r.specular * seen.shadowed;
    if ((kinds & LOBE_CLEARCOAT) != 0u) {
        clearcoat_lobe coat = lobes.coat;
        seen = mirrored_sky(sky, dominant_direction(p.to_eye, coat.normal, coat.alpha2), sqrt(coat.alpha2), is_shadowed,
                            sight);
        open += coat.weight * seen.open;
        shadowed += coat.weight * seen.shadowed;
    }
    return sky_light(sky.ambient * occlusion * open,
                     sky.ambient * unseen_occlusion(occlusion, is_shadowed, sight) * shadowed);
}

// Returns the sky's diffuse light that arrives on the side that is seen, where `side` is 1, or on the other, where it is -1.
vec3 sky_on_side(sky_record sky, brdf_point p, float side, float occlusion, bool is_shadowed, sky_sight sight) {
    return diffuse_sky(sky, side * p.normal, side * p.smooth_normal, is_shadowed, sight).shadowed *
           (sky.ambient * unseen_occlusion(occlusion, is_shadowed, sight));
}

// Returns the sky's light that comes through a sheet. `far_sight` needs no direction. What lies close behind, such as a
// cup's inner face, returns some of the light that the sheet passes to it. Without that, such a wall would be black.
vec3 from_far_sky(sky_record sky, brdf_point p, lobe_point lobes, float occlusion, bool is_shadowed, sky_sight sight,
                  sky_sight far_sight) {
    far_sight.direction = -p.smooth_normal;
    vec3 through = lobes.backlight.color * entering_lobes(p, lobes);
    vec3 behind = sky_on_side(sky, p, -1.0, occlusion, is_shadowed, far_sight);
    if (is_shadowed)
        behind += through * sky_on_side(sky, p, 1.0, occlusion, true, sight) *
                  (NEARBY_ALBEDO * (1.0 - far_sight.contact_share));
    return through * behind;
}

// The running sum of the light that leaves a point toward the eye. In a scene with tints, a shadow catcher takes each
// light for white, so that its sum has only the colour of the glass.
struct light_sum {
    vec3 color;
    float blocked; // The luminance that shadows take away. It is complete only for a shadow catcher.
};

// Returns the luminance that a shadow catcher loses of the sky. That shadow never quite ends, so its faint tail is faded
// out, or the picture's border would show on a page.
float caught_from_sky(sky_light light) {
    float lost = max(luminance(light.open - light.shadowed), 0.0);
    return lost * smoothstep(0.0, FAINT_SKY_SHADOW, lost / max(luminance(light.open), 1e-37));
}

// Returns the colour, of luminance 1, that glass gives to the sky and the fill together. It fades as the shadow does.
vec3 caught_tint(sky_record sky, vec3 normal, sky_light light, sky_sight sight) {
    float direct = sky_gain(sky, sight.share) * sight.share * luminance(sky_mean(sky, normal));
    float fill = luminance(fill_at(sky, sight)) * (sight.contact_share - sight.share);
    vec3 chroma = (sight.tint - 1.0) * (direct / max(direct + fill, 1e-37));
    float lost = max(luminance(light.open - light.shadowed), 0.0) / max(luminance(light.open), 1e-37);
    return 1.0 + chroma * smoothstep(0.0, FAINT_SKY_SHADOW, lost - min3(chroma));
}

// Starts a sum with emission and the sky. Pass a constant for `is_shadowed`, without which `sight` is not read.
light_sum start_light_sum(sky_record sky, float emissive_luminance, material_point m, brdf_point p, uint kinds,
                          lobe_point lobes, bool is_shadowed, sky_sight sight, bool is_catcher) {
    bool catches_tints = sky.has_tints != 0u && is_catcher;
    sky_sight lighting = sight;
    if (catches_tints)
        lighting.tint = vec3(1);
    sky_light light = from_sky(sky, p, kinds, lobes, m.occlusion, is_shadowed, lighting);
    light_sum sum = light_sum(m.emissive * (emissive_luminance * under_coat(lobes)) + light.shadowed,
                              is_shadowed ? caught_from_sky(light) : 0.0);
    if (catches_tints)
        sum.color = luminance(sum.color) * (is_shadowed ? caught_tint(sky, p.normal, light, sight) : vec3(1));
    return sum;
}

// Only a shadow catcher has to evaluate a light that is fully blocked.
void add_light(inout light_sum sum, camera_record camera, punctual_lights lights, uint id, float visibility,
               brdf_point p, uint kinds, lobe_point lobes, bool is_catcher) {
    if (visibility > (is_catcher ? -1.0 : 0.0)) {
        vec3 light = from_light(camera, lights, id, p, kinds, lobes);
        sum.color += visibility * light;
        sum.blocked += (1.0 - visibility) * luminance(light);
    }
}

// This takes its place in a scene with tints.
void add_tinted_light(inout light_sum sum, camera_record camera, punctual_lights lights, uint id, vec3 visibility,
                      brdf_point p, uint kinds, lobe_point lobes, bool is_catcher) {
    if (max3(visibility) > (is_catcher ? -1.0 : 0.0)) {
        vec3 light = from_light(camera, lights, id, p, kinds, lobes);
        float whiteness = is_catcher ? 1.0 : 0.0;
        sum.color += visibility * (light * (1.0 - whiteness) + luminance(light) * whiteness);
        sum.blocked += (1.0 - share_of_color(visibility)) * luminance(light);
    }
}

// Returns the share of a shadow catcher's light that shadows take away.
float caught_shadow(light_sum sum) {
    return sum.blocked / max(luminance(sum.color) + sum.blocked, 1e-37);
}

// Does the same for each channel, in a scene with tints.
vec3 caught_colors(light_sum sum) {
    float whole = share_of_color(sum.color) + sum.blocked;
    return clamp((whole - sum.color) / max(whole, 1e-37), 0.0, 1.0);
}

#endif
