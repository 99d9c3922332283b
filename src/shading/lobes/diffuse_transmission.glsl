// KHR_materials_diffuse_transmission: a share of the Lambertian base scatters light to the far side of a thin sheet.
#ifndef GNOMON_SHADING_LOBES_DIFFUSE_TRANSMISSION_GLSL
#define GNOMON_SHADING_LOBES_DIFFUSE_TRANSMISSION_GLSL

#include "shading/lobes/iridescence.glsl"

struct backlit_lobe {
    vec3 color;  // The albedo for light from behind, before the Fresnel term.
    float share; // The diffuse reflection loses this much.
};

// A metal has no diffuse base, and KHR_materials_transmission takes its share first.
backlit_lobe backlight_at(lobe_material m, surface_point point, material_point base) {
    float share = m.diffuse_transmission;
    vec3 color = m.diffuse_transmission_color * through_volume(point, base);
    return backlit_lobe(color * (share * (1.0 - base.metallic) * (1.0 - base.transmission)), share);
}

// Returns the BTDF times the cosine of incidence. The Fresnel term is that of the light's mirror image, so the lobe gains
// just what the reflection loses.
vec3 diffusely_transmitted(backlit_lobe lobe, film_lobe film, brdf_point p, vec3 to_light) {
    float n_dot_l = clamp(-dot(p.normal, to_light), 0.0, 1.0);
    fresnel_split split = under_film(film, split_light(p, halfway_between(p.to_eye, reflect(to_light, p.normal))));
    return lobe.color * (split.entering * received_share(-p.smooth_normal, to_light, n_dot_l) / PI);
}

#endif
