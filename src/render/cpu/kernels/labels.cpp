// Writes a tile's labels: depth, normals, albedo and ids.
#include "render/cpu/kernels/tile.hpp"

namespace glsl {

uint label_pixels(tile &t, const per_sample<hit> &hits) {
    const cpu_frame &f = *t.frame;
    uint covered = 0;
    for (uint number = 0; number < TILE_PIXELS; number++) {
        uvec2 pixel = pixel_of(t, number);
        if (!is_in_picture(t, pixel))
            continue;
        store_labels(f.planes, f.look, f.camera, f.world.instances, pixel, hits[number].id,
                     view_ray_through(f.camera, vec2(pixel) + 0.5f), true, true);
        covered += uint(hits[number].id.x != 0);
    }
    return covered;
}

} // namespace glsl
