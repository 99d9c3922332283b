// Lights the surfaces whose materials have further lobes. They go one at a time, and keep their sums in
// `lit`, so the loops over ordinary surfaces know nothing of them.
#include "render/cpu/kernels/tile.hpp"

namespace glsl {

void start_lobed_surface(tile &t, uint index, surface_point point, material_point material, bool is_glass) {
    const cpu_frame &f = *t.frame;
    lobed_surface &own = t.lobed[t.lobed_count++];
    own.index = index;
    own.kinds = lobes_of(point);
    t.lit[index] = start_lighting(f.look, point, material, own.kinds, is_glass, shows_sky(f), shadows_sky(f),
                                  t.sky[index], t.far_sky[index], own.lobes);
}

void add_light_to_lobed(tile &t, uint id) {
    const cpu_frame &f = *t.frame;
    for (uint i = 0; i < t.lobed_count; i++) {
        const lobed_surface &own = t.lobed[i];
        lit_surface &lit = t.lit[own.index];
        if (has_tints(f))
            add_tinted_light(lit.sum, f.camera, f.lights, id, t.color_shares[own.index], lit.brdf, own.kinds,
                             own.lobes, lit.is_catcher);
        else
            add_light(lit.sum, f.camera, f.lights, id, t.shares[own.index], lit.brdf, own.kinds, own.lobes,
                      lit.is_catcher);
    }
}

} // namespace glsl
