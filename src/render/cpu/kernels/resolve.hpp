// Sums the shaded samples of a pixel.
#pragma once

#include "render/cpu/kernels/formulas.hpp"

namespace glsl {

struct pixel_sums {
    vec4 weighted;
    vec3 shares; // These are the unlit share, the coverage and the caught shadow.
};

inline void add_samples(pixel_sums &sums, shaded s, float count) {
    sums.weighted += vec4(s.color, 1) * (count * weight_in_pixel(s));
    sums.shares += vec3(s.unlit * s.coverage, s.coverage, s.shadow) * count;
}

inline shaded mean_of_samples(const pixel_sums &sums, float count) {
    return {sums.weighted.rgb() / max(sums.weighted.a, 1e-30f), sums.shares.y / count, sums.shares.z / count,
            sums.shares.x / max(sums.shares.y, 1e-30f)};
}

} // namespace glsl
