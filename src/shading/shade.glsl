// Shades a surface around its sum over the lights, and makes a pixel of its samples.
#ifndef GNOMON_SHADING_SHADE_GLSL
#define GNOMON_SHADING_SHADE_GLSL

#include "shading/composite.glsl"
#include "shading/lighting.glsl"

#define SHADOW_FADE 0.1 // A black shadow fades out over this share of the picture's shorter side.

struct lit_surface {
    brdf_point brdf;
    vec3 transmittance; // It is 0 except in a layer of glass.
    bool is_catcher;
    light_sum sum;
};

// A shadow catcher is plain ground under a gradient. Over anything else, only its shadows show.
bool has_catchers(look_record look, bool shows_sky) {
    return has_picture(look.sky.map) ? true : !shows_sky;
}

// A studio's lights fill in the very shadow that shows a model to stand on the ground, so it is deepened.
sky_sight with_deeper_contact(sky_sight sight, float depth) {
    float kept = 1.0 - depth * (1.0 - sight.contact_share);
    return sky_sight(sight.share * kept, sight.contact_share * kept, sight.direction, sight.tint);
}

// The sum starts with emission and the sky. `kinds` is as in lobes.glsl.
lit_surface start_lighting(look_record look, surface_point point, material_point material, uint kinds, bool is_glass,
                           bool shows_sky, bool shadows_sky, sky_sight sight, sky_sight far_sight, out lobe_point lobes) {
    lit_surface lit;
    lit.is_catcher = has_catchers(look, shows_sky) && (point.flags & MESH_SHADOW_CATCHER) != 0u;
    lit.brdf = brdf_at(point, material);
    lobes = no_lobes();
    if (kinds != 0u)
        lobes = lobes_at(point, material, kinds, lit.brdf);
    lit.transmittance = vec3(0);
    if (is_glass)
        lit.transmittance = transmit(lit.brdf, material.transmission);
    if (is_glass && kinds != 0u)
        lit.transmittance *= through_lobes(lit.brdf, lobes);
    if (shadows_sky && lit.is_catcher)
        sight = with_deeper_contact(sight, look.contact_depth);
    lit.sum = start_light_sum(look.sky, look.emissive_luminance, material, lit.brdf, kinds, lobes, shadows_sky, sight,
                              lit.is_catcher);
    if ((kinds & LOBE_DIFFUSE_TRANSMISSION) != 0u)
        lit.sum.color += from_far_sky(look.sky, lit.brdf, lobes, material.occlusion, shadows_sky, sight, far_sight);
    return lit;
}

// These three leave their colours to limit_brightness.
shaded shade_background(look_record look, view_ray ray, bool shows_sky) {
    return shaded(sky_background(look.sky, normalize(ray.direction)) * look.exposure, shows_sky ? 1.0 : 0.0, 0.0, 0.0);
}

shaded shade_unlit(material_point material, bool is_glass) {
    return shaded(material.base_color.rgb, is_glass ? material.base_color.a : 1.0, 0.0, material.is_unlit ? 1.0 : 0.0);
}

// Returns the share of a caught shadow that is left at a point, so that the picture's edge does not cut it off. A
// faint shadow starts to fade twice as far in, which hides the frame's shape, and spares the dark one at a model's foot.
float left_of_shadow(look_record look, camera_record camera, vec3 position, float darkness) {
    vec2 across = vec2(dot(position, camera.right), dot(position, camera.down));
    vec2 pixel =
        pixel_sides_of(camera) * look.downsampling * (is_orthographic(camera) ? 1.0 : dot(position, camera.forward));
    vec2 size = vec2(unpack_halves(look.finished_size));
    vec2 axis = (camera.principal_point + vec2(unpack_halves(look.crop_corner))) / look.downsampling - 0.5 * size;
    // Whole pixels are counted, so that the outermost has none, and the number of samples does not matter.
    vec2 room = floor(0.5 * size - abs(axis + across / pixel));
    float width = SHADOW_FADE * min(size.x, size.y) * (2.0 - darkness);
    return smoothstep(0.0, width, room.x) * smoothstep(0.0, width, room.y);
}

// A single alpha cannot tint, so what a coloured shadow leaves of the background beyond its grey becomes coverage. Like
// the background, it is not tone-mapped.
shaded shade_tinted_catcher(look_record look, camera_record camera, lit_surface lit) {
    vec3 lost = caught_colors(lit.sum);
    if (has_picture(look.sky.map))
        return shaded(sky_background(look.sky, -lit.brdf.to_eye) * (1.0 - lost) * look.exposure, 1.0, 0.0, 0.0);
    lost *= left_of_shadow(look, camera, lit.brdf.position, share_of_color(lost));
    float coverage = max3(lost) - min3(lost);
    return shaded((max3(lost) - lost) * look.background_color / max(coverage, 1e-6), coverage, min3(lost), 1.0);
}

// `unlit` is what shade_unlit gave for the surface.
shaded shade_lit(look_record look, camera_record camera, shaded unlit, lit_surface lit) {
    if (look.sky.has_tints != 0u && lit.is_catcher)
        return shade_tinted_catcher(look, camera, lit);
    if (has_picture(look.sky.map) && lit.is_catcher)
        return shaded(sky_background(look.sky, -lit.brdf.to_eye) * (look.exposure * (1.0 - caught_shadow(lit.sum))), 1.0,
                      0.0, 0.0);
    float shadow = 0.0;
    if (lit.is_catcher) {
        shadow = caught_shadow(lit.sum);
        shadow *= left_of_shadow(look, camera, lit.brdf.position, shadow);
    }
    return shaded(lit.sum.color * look.exposure, lit.is_catcher ? 0.0 : unlit.coverage, shadow, 0.0);
}

// A pixel's colour is the mean of its samples' with this weight, which keeps one bright sample from swamping an edge.
float weight_in_pixel(shaded s) {
    return s.coverage / (1.0 + luminance(s.color));
}

// A subpixel keeps all of `s` for downsampling. This is its word, and the rest is in its linear value.
uint pack_subpixel(shaded s) {
    return packSnorm2x16(vec2(s.shadow, s.unlit));
}

shaded unpack_subpixel(uint word, vec4 linear) {
    vec2 shares = unpackSnorm2x16(word);
    return shaded(linear.rgb, linear.a, shares.x, shares.y);
}

// Without `composites`, a pixel must be covered whole.
uint displayed_pixel(look_record look, shaded s, bool composites) {
    if (look.draws_subpixels != 0u)
        return pack_subpixel(s);
    vec3 color = look.is_tone_mapped != 0u ? tone_mapped(s) : s.color;
    return to_srgb_bytes(composites ? over_background(color, s, look.background, look.background_color)
                                    : vec4(color, 1));
}

vec4 linear_pixel(look_record look, shaded s, bool composites) {
    if (look.draws_subpixels != 0u)
        return vec4(s.color, s.coverage);
    return composites ? linear_over_background(s, look.background, look.background_color) : vec4(s.color, 1);
}

#endif
