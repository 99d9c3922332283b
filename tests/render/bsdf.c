#include "bsdf.h"

#include "base/srgb.h"
#include "scene/material.h"

static double mix(double a, double b, double share) {
    return a + (b - a) * share;
}

static double square(double x) {
    return x * x;
}

static double schlick(double f0, double cosine) {
    return mix(f0, 1, pow(1 - fabs(cosine), 5));
}

static dvec3 halfway(dvec3 a, dvec3 b) {
    return dvec3_normalize(dvec3_add(a, b));
}

// Returns D times V. `alpha_t` is the alpha along `tangent`.
static double ggx(dvec3 n, dvec3 tangent, double alpha_t, double alpha_b, dvec3 v, dvec3 l) {
    dvec3 b = dvec3_normalize(dvec3_cross(n, tangent)), t = dvec3_cross(b, n), h = halfway(v, l);
    double d = 1 / (PI * alpha_t * alpha_b *
                    square(square(dvec3_dot(h, t) / alpha_t) + square(dvec3_dot(h, b) / alpha_b) +
                           square(dvec3_dot(h, n))));
    double lambdas = 0;
    for (int i = 0; i < 2; i++) {
        dvec3 w = i == 0 ? v : l;
        double slopes = square(alpha_t * dvec3_dot(w, t)) + square(alpha_b * dvec3_dot(w, b));
        lambdas += (sqrt(1 + slopes / square(dvec3_dot(w, n))) - 1) / 2;
    }
    return d / (1 + lambdas) / (4 * fabs(dvec3_dot(n, v) * dvec3_dot(n, l)));
}

static double sheen_fit(double x, double alpha) {
    double t = square(1 - alpha);
    return mix(21.5473, 25.3245, t) / (1 + mix(3.82987, 3.32435, t) * pow(x, mix(0.19823, 0.16801, t))) +
           mix(-1.97760, -1.27393, t) * x + mix(-4.32054, -4.85967, t);
}

static double sheen_lambda(double cosine, double alpha) {
    return exp(cosine < 0.5 ? sheen_fit(cosine, alpha)
                            : 2 * sheen_fit(0.5, alpha) - sheen_fit(1 - cosine, alpha));
}

static double sheen_brdf(double roughness, dvec3 n, dvec3 v, dvec3 l) {
    double alpha = square(roughness), n_v = dvec3_dot(n, v), n_l = dvec3_dot(n, l);
    double d =
        (2 + 1 / alpha) * pow(fmax(1 - square(dvec3_dot(n, halfway(v, l))), 0), 0.5 / alpha) / (2 * PI);
    return d / ((1 + sheen_lambda(n_v, alpha) + sheen_lambda(n_l, alpha)) * 4 * n_v * n_l);
}

// The steps crowd toward the horizon, where the lobe lies.
static double integrate_sheen(double roughness, double n_v) {
    enum {
        STEPS = 24
    };
    dvec3 v = {sqrt(1 - n_v * n_v), 0, n_v};
    double sum = 0;
    for (int i = 0; i < STEPS; i++) {
        double root = (i + 0.5) / STEPS, z = root * root, across = sqrt(1 - z * z);
        for (int j = 0; j < STEPS; j++) {
            double turn = PI * (j + 0.5) / STEPS;
            dvec3 l = {across * cos(turn), across * sin(turn), z};
            sum += sheen_brdf(roughness, (dvec3){0, 0, 1}, v, l) * z * 2 * root;
        }
    }
    return sum * 2 * PI / (STEPS * STEPS);
}

// `path` is in metres.
static double sensitivity(double path, const double shifts[3], int channel) {
    static const double gaussians[4][3] = {{5.4856e-13, 1.6810e6, 4.3278e9},
                                           {4.4201e-13, 1.7953e6, 9.3046e9},
                                           {5.2481e-13, 2.2084e6, 6.6121e9},
                                           {9.7470e-14, 2.2399e6, 4.5282e9}};
    static const double rgb_from_xyz[3][3] = {{3.2404542, -1.5371385, -0.4985314},
                                              {-0.9692660, 1.8760108, 0.0415560},
                                              {0.0556434, -0.2040259, 1.0572252}};
    double phase = 2 * PI * path, sum = 0;
    for (int i = 0; i < 4; i++) {
        const double *g = gaussians[i];
        sum += rgb_from_xyz[channel][i % 3] * g[0] * sqrt(2 * PI * g[2]) * cos(g[1] * phase + shifts[i % 3]) *
               exp(-square(phase) * g[2]);
    }
    return sum / 1.0685e-7;
}

static double ior_of(double f0) {
    return (1 + sqrt(fmin(f0, 0.9999))) / (1 - sqrt(fmin(f0, 0.9999)));
}

static double f0_between(double ior, double other) {
    return square((ior - other) / (ior + other));
}

static double film_fresnel(const scene_material *m, const float base_f0[3], double cosine, int channel) {
    double ior = m->iridescence_ior, inner = sqrt(1 - (1 - square(cosine)) / square(ior));
    double r12 = schlick(f0_between(ior, 1), cosine), t121 = 1 - r12;
    double r23 = schlick(f0_between(ior_of(base_f0[channel]), ior), inner), r123 = r12 * r23;
    double rs = square(t121) * r23 / (1 - r123), sum = r12 + rs;
    for (int order = 1; order <= 2; order++) {
        double shifts[3], path = order * 2 * ior * m->iridescence_thickness_max * 1e-9 * inner;
        for (int i = 0; i < 3; i++)
            shifts[i] = order * (PI + (ior_of(base_f0[i]) < ior ? PI : 0));
        sum += (rs - t121) * pow(r123, order / 2.0) * 2 * sensitivity(path, shifts, channel);
    }
    return fmin(fmax(sum, 0), 1);
}

// Puts a dielectric's Fresnel term, and any film, between `base` and `specular`.
static double dielectric(const bsdf *b, double v_h, double base, double specular, int channel) {
    const scene_material *m = &b->m;
    double f0 = f0_between(m->ior, 1), bare = mix(base, specular, m->specular * schlick(f0, v_h));
    if (m->iridescence == 0)
        return bare;
    float weighted = (float)(m->specular * f0), film[3];
    for (int i = 0; i < 3; i++)
        film[i] = (float)film_fresnel(m, (float[]){weighted, weighted, weighted},
                                      dvec3_dot(b->normal, b->to_eye), i);
    return mix(bare, (1 - strongest_channel(film)) * base + film[channel] * specular, m->iridescence);
}

static double base_bsdf(const bsdf *b, dvec3 l, int channel) {
    const scene_material *m = &b->m;
    dvec3 n = b->normal, v = b->to_eye;
    if (dvec3_dot(n, l) <= 0) {
        dvec3 mirrored = dvec3_sub(l, dvec3_scale(n, 2 * dvec3_dot(n, l)));
        double btdf = m->diffuse_transmission * m->diffuse_transmission_color[channel] / PI *
                      powf(m->attenuation_color[channel], m->thickness / m->attenuation_distance);
        return (1 - m->metallic) * dielectric(b, dvec3_dot(v, halfway(v, mirrored)), btdf, 0, channel);
    }
    double alpha = square(m->roughness), v_h = dvec3_dot(v, halfway(v, l));
    dvec3 tangent = {cosf(m->anisotropy_rotation), sinf(m->anisotropy_rotation), 0};
    double specular = ggx(n, tangent, mix(alpha, 1, square(m->anisotropy)), alpha, v, l);
    double conductor = schlick(m->base_color[channel], v_h);
    if (m->iridescence > 0)
        conductor = mix(conductor, film_fresnel(m, m->base_color, dvec3_dot(n, v), channel), m->iridescence);
    double diffuse = (1 - m->diffuse_transmission) * m->base_color[channel] / PI;
    return mix(dielectric(b, v_h, diffuse, specular, channel), conductor * specular, m->metallic);
}

double bsdf_coat_weight(const bsdf *b) {
    return b->m.clearcoat * schlick(0.04, dvec3_dot(b->coat_normal, b->to_eye));
}

double bsdf_scattered(const bsdf *b, dvec3 to_light, int channel) {
    const scene_material *m = &b->m;
    double n_l = dvec3_dot(b->normal, to_light), coat_l = dvec3_dot(b->coat_normal, to_light);
    double under =
        base_bsdf(b, to_light, channel) * (1 - strongest_channel(m->sheen_color) * b->sheen_albedo);
    if (n_l > 0 && b->sheen_albedo > 0)
        under += m->sheen_color[channel] * sheen_brdf(m->sheen_roughness, b->normal, b->to_eye, to_light);
    double alpha = square(m->clearcoat_roughness), coat = 0;
    if (coat_l > 0 && m->clearcoat > 0)
        coat = ggx(b->coat_normal, (dvec3){1, 0, 0}, alpha, alpha, b->to_eye, to_light) * coat_l;
    return mix(under * fabs(n_l), coat, bsdf_coat_weight(b));
}

// An empty slot is white.
static float texel(const scene *s, const scene_material *m, scene_slot slot, int channel) {
    uint32_t image = m->textures[slot].image;
    return image == SCENE_NONE ? 1 : (float)s->images[image].pixels[channel] / 255;
}

static dvec3 texel_vector(const scene *s, const scene_material *m, scene_slot slot) {
    return (dvec3){2 * texel(s, m, slot, 0) - 1, 2 * texel(s, m, slot, 1) - 1, 2 * texel(s, m, slot, 2) - 1};
}

static dvec3 texel_normal(const scene *s, const scene_material *m, scene_slot slot, double scale) {
    if (m->textures[slot].image == SCENE_NONE)
        return (dvec3){0, 0, 1};
    return dvec3_normalize(dvec3_multiply(texel_vector(s, m, slot), (dvec3){scale, scale, 1}));
}

bsdf bsdf_of(const scene *s, const scene_material *m, dvec3 to_eye) {
    bsdf b = {.m = *m,
              .to_eye = to_eye,
              .normal = texel_normal(s, m, SCENE_SLOT_NORMAL, m->normal_scale),
              .coat_normal = texel_normal(s, m, SCENE_SLOT_CLEARCOAT_NORMAL, m->clearcoat_normal_scale)};
    b.m.clearcoat *= texel(s, m, SCENE_SLOT_CLEARCOAT, 0);
    b.m.clearcoat_roughness *= texel(s, m, SCENE_SLOT_CLEARCOAT_ROUGHNESS, 1);
    b.m.sheen_roughness *= texel(s, m, SCENE_SLOT_SHEEN_ROUGHNESS, 3);
    b.m.anisotropy *= texel(s, m, SCENE_SLOT_ANISOTROPY, 2);
    b.m.iridescence *= texel(s, m, SCENE_SLOT_IRIDESCENCE, 0);
    b.m.iridescence_thickness_max = (float)mix(m->iridescence_thickness_min, m->iridescence_thickness_max,
                                               texel(s, m, SCENE_SLOT_IRIDESCENCE_THICKNESS, 1));
    b.m.diffuse_transmission *= texel(s, m, SCENE_SLOT_DIFFUSE_TRANSMISSION, 3);
    for (int i = 0; i < 3; i++) {
        b.m.sheen_color[i] *= (float)srgb_to_linear(texel(s, m, SCENE_SLOT_SHEEN_COLOR, i));
        b.m.diffuse_transmission_color[i] *=
            (float)srgb_to_linear(texel(s, m, SCENE_SLOT_DIFFUSE_TRANSMISSION_COLOR, i));
    }
    if (m->textures[SCENE_SLOT_ANISOTROPY].image != SCENE_NONE) {
        dvec3 grain = texel_vector(s, m, SCENE_SLOT_ANISOTROPY);
        b.m.anisotropy_rotation += (float)atan2(grain.y, grain.x);
    }
    if (strongest_channel(m->sheen_color) > 0)
        b.sheen_albedo = integrate_sheen(b.m.sheen_roughness, dvec3_dot(b.normal, to_eye));
    return b;
}
