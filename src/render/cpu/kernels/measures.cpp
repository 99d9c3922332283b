// Measures a layer's surfaces as its lights and its sky are traced, and writes a tile's shares and counts.
#include "render/cpu/kernels/tile.hpp"

namespace glsl {
namespace {

template <bool IN_COLOR> void add_blocked_light(tile &t, const punctual_light light) {
    const camera_record camera = t.frame->camera;
    measured_layer &m = t.measured;
    std::size_t count = t.shown.count;
    VECTOR_LOOP for (std::size_t i = 0; i < count; i++) {
        vec3 visibility = IN_COLOR ? t.color_shares[i] : vec3(t.shares[i]);
        m.blocked.set(i, m.blocked[i] + blocked_tinted_light(camera, {&light}, 0, m.positions[i],
                                                             m.normals[i], visibility));
    }
}

float value_of(const tile &t, uint show, uint index) {
    switch (show) {
    case SHOW_LIGHT:
        return t.measured.lights[index];
    case SHOW_SKY:
        return t.measured.skies[index];
    case SHOW_SHADOW:
        return cast_shadow(t.measured.blocked[index]);
    default:
        return float(t.light_count);
    }
}

shown_pixel measure_pixel(const tile &t, uint show, uint pixel) {
    const cpu_frame &f = *t.frame;
    shown_pixel shown = start_shown_pixel();
    show_background(shown, f.look, show, float(bitCount(open_samples(t, pixel))) / float(f.samples));
    for (uint i = t.shown.firsts[pixel]; i < t.shown.firsts[pixel + 1]; i++) {
        const pixel_surface &s = t.shown.surfaces[i];
        show_surface(shown, f.look, show, f.camera, f.world.instances.at[s.id.x].flags,
                     vec3(value_of(t, show, i)), s.depth, float(bitCount(s.samples)) / float(f.samples));
    }
    return shown;
}

} // namespace

void measure_sky(tile &t) {
    for (uint i = 0; i < t.shown.count; i++)
        t.measured.skies[i] = t.frame->shown_sky.count > 0 ? t.sky[i].share : 1;
}

void start_measures(tile &t) {
    measured_layer &m = t.measured;
    std::fill_n(m.lights.begin(), t.shown.count, 0.0f);
    for (uint i = 0; has_outputs(*t.frame, SHOW_SHADOW) && i < t.shown.count; i++) {
        surface_point point = point_at(*t.frame, t.shown.surfaces[i].id, t.shown.surfaces[i].place);
        m.positions.set(i, point.position);
        m.normals.set(i, point.normal);
        m.blocked.set(i, vec2(0));
    }
}

bool measures_light(const cpu_frame &f, uint id) {
    return has_outputs(f, SHOW_SHADOW) || (has_outputs(f, SHOW_LIGHT) && id == f.look.shown_light);
}

void measure_light(tile &t, uint id) {
    if (id == t.frame->look.shown_light)
        std::copy_n(t.shares.begin(), t.shown.count, t.measured.lights.begin());
    if (has_outputs(*t.frame, SHOW_SHADOW))
        (has_tints(*t.frame) ? add_blocked_light<true> : add_blocked_light<false>)(t, t.frame->lights.at[id]);
}

void store_measures(tile &t) {
    const cpu_frame &f = *t.frame;
    for (uint left = f.look.outputs & SHOW_MEASURES; left != 0; left &= left - 1) {
        uint show = 1u << findLSB(left);
        for (uint number = 0; number < TILE_PIXELS; number++)
            if (is_in_picture(t, pixel_of(t, number)))
                store_shown(f.planes, f.look, show, pixel_of(t, number), measure_pixel(t, show, number));
    }
}

} // namespace glsl
