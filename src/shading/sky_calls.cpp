#include "shading/glsl.hpp"

namespace glsl {

#include "translated/shading/sky.glsl.hpp"

#include "shading/sky_calls.h"

void shading_sample_sky(const sky_record *sky, const vec3 *direction, float alpha, vec3 *luminance) {
    *luminance = sky_gradient(*sky, *direction, 0) * filtered_map(sky->map, *direction, alpha);
}

void shading_unpack_rgbe(const u32 *texels, u32 count, float *colors) {
    for (std::size_t i = 0; i < count; i++) {
        vec3 color = unpack_rgbe(texels[i]);
        std::memcpy(colors + 3 * i, &color.x, sizeof color);
    }
}

} // namespace glsl
