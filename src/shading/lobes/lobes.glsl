// Layers the lobes of glTF's material extensions over brdf.glsl's base. From the top they are the clearcoat, the sheen, the
// specular lobe with its film and its anisotropy, and the diffuse base with its transmission.
//
// `kinds` is a set of LOBE_ bits. Mask it with a constant, so that a scene compiles only the lobes that it has.
#ifndef GNOMON_SHADING_LOBES_LOBES_GLSL
#define GNOMON_SHADING_LOBES_LOBES_GLSL

#include "shading/lobes/anisotropy.glsl"
#include "shading/lobes/clearcoat.glsl"
#include "shading/lobes/diffuse_transmission.glsl"
#include "shading/lobes/iridescence.glsl"
#include "shading/lobes/sheen.glsl"

// The lobes at one point, for one direction of view. One that the material lacks is all zero.
struct lobe_point {
    clearcoat_lobe coat;
    sheen_lobe sheen;
    anisotropic_lobe anisotropy;
    film_lobe film;
    backlit_lobe backlight;
};

lobe_point no_lobes() {
    return lobe_point(clearcoat_lobe(vec3(0), 0.0, 0.0, 0.0), sheen_lobe(vec3(0), vec3(0), 0.0, 0.0),
                      anisotropic_lobe(vec3(0), vec3(0), vec2(0), 0.0), film_lobe(vec3(0), 0.0, 0.0),
                      backlit_lobe(vec3(0), 0.0));
}

lobe_point lobes_at(surface_point point, material_point base, uint kinds, brdf_point p) {
    lobe_material m = lobe_material_at(point, kinds);
    lobe_point lobes = no_lobes();
    if ((kinds & LOBE_CLEARCOAT) != 0u)
        lobes.coat = clearcoat_at(m, p.to_eye);
    if ((kinds & LOBE_SHEEN) != 0u)
        lobes.sheen = sheen_at(m, p.n_dot_v);
    if ((kinds & LOBE_ANISOTROPY) != 0u)
        lobes.anisotropy = anisotropy_at(m, p);
    if ((kinds & LOBE_IRIDESCENCE) != 0u)
        lobes.film = film_at(m, base, p.n_dot_v);
    if ((kinds & LOBE_DIFFUSE_TRANSMISSION) != 0u)
        lobes.backlight = backlight_at(m, point, base);
    return lobes;
}

// These return the share of light that gets out from beneath the coat, and from beneath the sheen too.
float under_coat(lobe_point lobes) {
    return 1.0 - lobes.coat.weight;
}

float under_sheen(lobe_point lobes) {
    return under_coat(lobes) * (1.0 - max3(lobes.sheen.albedo));
}

// Does as `reflected` does, for light from either side.
vec3 scattered(brdf_point p, uint kinds, lobe_point lobes, vec3 to_light) {
    float n_dot_l = clamp(dot(p.normal, to_light), 0.0, 1.0);
    vec3 halfway = halfway_between(p.to_eye, to_light);
    float lobe = lobes.anisotropy.strength > 0.0 ? anisotropic_ggx_lobe(lobes.anisotropy, p, to_light, n_dot_l, halfway)
                                                 : ggx_lobe(p.alpha2, p.n_dot_v, n_dot_l, dot(p.normal, halfway));
    fresnel_split split = under_film(lobes.film, split_light(p, halfway));
    vec3 light = (p.diffuse * ((1.0 - lobes.backlight.share) * split.entering) + split.specular * lobe) *
                 (received_share(p.smooth_normal, to_light, n_dot_l) / PI);
    if ((kinds & LOBE_DIFFUSE_TRANSMISSION) != 0u)
        light += diffusely_transmitted(lobes.backlight, lobes.film, p, to_light);
    light *= under_sheen(lobes);
    if ((kinds & LOBE_SHEEN) != 0u)
        light += under_coat(lobes) * sheen_reflected(lobes.sheen, p, to_light, halfway);
    if ((kinds & LOBE_CLEARCOAT) != 0u)
        light += clearcoat_reflected(lobes.coat, p, to_light, halfway);
    return light;
}

// Returns the share of a uniform sky's light that reaches the diffuse base.
float entering_lobes(brdf_point p, lobe_point lobes) {
    return under_sheen(lobes) * under_film(lobes.film, split_sky(p)).entering;
}

// Does as response_to_sky does, but leaves out the coat's reflection and the light from behind. A sheen's lobe is so broad
// that it takes the diffuse light.
sky_response lobed_response_to_sky(brdf_point p, lobe_point lobes) {
    vec3 diffuse = p.diffuse * ((1.0 - lobes.backlight.share) * entering_lobes(p, lobes));
    return sky_response(diffuse + lobes.sheen.albedo * under_coat(lobes),
                        under_film(lobes.film, split_sky(p)).specular * under_sheen(lobes));
}

// Returns the factor by which the lobes change the transmittance of glass.
float through_lobes(brdf_point p, lobe_point lobes) {
    return entering_lobes(p, lobes) / max(split_sky(p).entering, 1e-4);
}

#endif
