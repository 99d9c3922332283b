// KHR_materials_iridescence: the Fresnel term of a thin film, integrated over the spectrum as in Belcour and Barla 2017,
// "A Practical Extension to Microfacet Theory for the Modeling of Varying Iridescence", with the specification's
// approximations. It is taken once for a point, at the angle of view. Lengths are in nanometres.
#ifndef GNOMON_SHADING_LOBES_IRIDESCENCE_GLSL
#define GNOMON_SHADING_LOBES_IRIDESCENCE_GLSL

#include "shading/brdf.glsl"
#include "shading/lobes/lobe_material.glsl"

struct film_lobe {
    vec3 reflectance;
    float entering; // The share of light that reaches the diffuse base.
    float strength;
};

// Returns the Fourier transform of the eye's sensitivity at a difference in optical path. Each of X, Y and Z is a Gaussian
// in the wavenumber, and X has a second. `signs` are -1 where the reflections shift the phase by half a turn.
vec3 fringe_color(float path, vec3 signs) {
    const vec4 areas = vec4(0.846590, 1.000222, 1.001122, 0.153868);
    const vec4 wavenumbers = vec4(1.6810e-3, 1.7953e-3, 2.2084e-3, 2.2399e-3);
    const vec4 variances = vec4(4.3278e-9, 9.3046e-9, 6.6121e-9, 4.5282e-9);
    // Vulkan's cosine is exact only within half a turn of 0.
    vec4 waves = -cos(2.0 * PI * (fract(wavenumbers * path) - 0.5));
    vec4 terms = areas * waves * exp(variances * (-4.0 * PI * PI * path * path));
    const mat3 rgb_from_xyz =
        mat3(3.2404542, -0.9692660, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314, 0.0415560, 1.0572252);
    return rgb_from_xyz * (vec3(terms.x + terms.w, terms.y, terms.z) * signs);
}

// Returns the reflectance of the film over a base whose own F0 is `base_f0`. The film's index is at least that of air.
vec3 film_fresnel(lobe_material m, vec3 base_f0, float n_dot_v) {
    float ior = m.iridescence_ior, inner_cosine = sqrt(max(1.0 - (1.0 - n_dot_v * n_dot_v) / (ior * ior), 0.0));
    float top_amplitude = (ior - 1.0) / (ior + 1.0);
    float top = mix(top_amplitude * top_amplitude, 1.0, schlick_weight(n_dot_v)), entering = 1.0 - top;
    vec3 root = sqrt(clamp(base_f0, 0.0, 0.9999)), base_ior = (1.0 + root) / (1.0 - root);
    vec3 bottom_amplitude = (base_ior - ior) / (base_ior + ior);
    vec3 bottom = mix(bottom_amplitude * bottom_amplitude, vec3(1), schlick_weight(inner_cosine));

    vec3 round_trip = clamp(top * bottom, 1e-5, 0.9999), returned = entering * entering * bottom / (1.0 - round_trip);
    vec3 signs = mix(vec3(1), vec3(-1), greaterThanEqual(base_ior, vec3(ior)));
    float path = 2.0 * ior * m.film_thickness * inner_cosine;
    vec3 fringes = sqrt(round_trip) * fringe_color(path, signs) + round_trip * fringe_color(2.0 * path, vec3(1));
    return clamp(top + returned + 2.0 * (returned - entering) * fringes, 0.0, 1.0);
}

film_lobe film_at(lobe_material m, material_point base, float n_dot_v) {
    vec3 on_dielectric = vec3(0), on_metal = vec3(0);
    if (base.metallic < 1.0)
        on_dielectric = film_fresnel(m, dielectric_f0(base), n_dot_v);
    if (base.metallic > 0.0)
        on_metal = film_fresnel(m, base.base_color.rgb, n_dot_v);
    return film_lobe(mix(on_dielectric, on_metal, base.metallic), 1.0 - max3(on_dielectric),
                     m.film_thickness > 0.0 ? m.iridescence : 0.0);
}

// Replaces the film's share of the base's Fresnel terms.
fresnel_split under_film(film_lobe film, fresnel_split bare) {
    return fresnel_split(mix(bare.specular, film.reflectance, film.strength),
                         mix(bare.entering, film.entering, film.strength));
}

#endif
