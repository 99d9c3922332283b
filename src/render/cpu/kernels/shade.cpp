// Shades a layer's surfaces, and writes a tile of the picture.
#include "render/cpu/kernels/resolve.hpp"
#include "render/cpu/kernels/tile.hpp"

namespace glsl {
namespace {

// Inlined, it crowds its caller's registers.
[[gnu::noinline]] material_point material_of(const surface_point &point) {
    return material_at(point, true, true);
}

// The kind is a constant, so that the loop has no branches. Where there are shadow catchers and no tints, any
// surface is taken for one.
template <uint KIND, bool IN_COLOR> void add_to_sums(tile &t, punctual_light light) {
    light.kind = KIND;
    const camera_record camera = t.frame->camera;
    bool may_catch = has_catchers(t.frame->look, shows_sky(*t.frame));
    for (std::size_t first = 0; first < t.shown.count; first += RUN) {
        uint any = uint(may_catch);
        VECTOR_LOOP for (std::size_t i = first; i < first + RUN; i++) any |= floatBitsToUint(t.shares[i]);
        if (any == 0)
            continue;
        VECTOR_LOOP for (std::size_t i = first; i < first + RUN; i++) {
            light_sum sum = t.sums[i];
            if constexpr (IN_COLOR)
                add_tinted_light(sum, camera, {&light}, 0, t.color_shares[i], t.brdfs[i], 0, {},
                                 t.is_catcher[i] != 0);
            else
                add_light(sum, camera, {&light}, 0, t.shares[i], t.brdfs[i], 0, {}, may_catch);
            t.sums.set(i, sum);
        }
    }
}

template <bool IN_COLOR> void add_to_sums(tile &t, uint id) {
    const punctual_light &light = t.frame->lights.at[id];
    if (light.kind == PUNCTUAL_SUN)
        add_to_sums<PUNCTUAL_SUN, IN_COLOR>(t, light);
    else if (light.kind == PUNCTUAL_POINT)
        add_to_sums<PUNCTUAL_POINT, IN_COLOR>(t, light);
    else
        add_to_sums<PUNCTUAL_SPOT, IN_COLOR>(t, light);
}

shaded background_at(const tile &t, uint pixel, uint samples) {
    const cpu_frame &f = *t.frame;
    shaded s =
        shade_background(f.look, view_ray_through(f.camera, middle_of(t, pixel, samples)), shows_sky(f));
    s.color = limit_brightness(s.color);
    return s;
}

// Each sample may lie behind different glass.
void add_surface(const tile &t, pixel_sums &sums, uint pixel, uint samples, shaded s) {
    if (!t.has_glass)
        add_samples(sums, s, float(bitCount(samples)));
    for (uint left = samples; t.has_glass && left != 0; left &= left - 1)
        add_samples(sums,
                    glass_over_sample(t.glass[pixel * t.frame->samples + uint(findLSB(left))], s,
                                      t.frame->look.background_color),
                    1);
}

shaded resolve(const tile &t, uint pixel) {
    uint first = t.shown.firsts[pixel], end = t.shown.firsts[pixel + 1], open = open_samples(t, pixel);
    if (!t.has_glass && end == first + 1 && open == 0)
        return t.colors[first];
    pixel_sums sums = {vec4(0), vec3(0)};
    if (open != 0)
        add_surface(t, sums, pixel, open, background_at(t, pixel, open));
    for (uint i = first; i < end; i++)
        add_surface(t, sums, pixel, t.shown.surfaces[i].samples, t.colors[i]);
    return mean_of_samples(sums, float(t.frame->samples));
}

} // namespace

bool start_shading(tile &t, bool is_glass) {
    const cpu_frame &f = *t.frame;
    bool has_lit = false;
    t.lobed_count = 0;
    for (uint i = 0; i < t.shown.count; i++) {
        surface_point point = point_at(f, t.shown.surfaces[i].id, t.shown.surfaces[i].place);
        material_point material = material_of(point);
        t.colors[i] = shade_unlit(material, is_glass);
        lobe_point none;
        if (material.is_unlit)
            t.lit[i] = {};
        else if (lobes_of(point) != 0)
            start_lobed_surface(t, i, point, material, is_glass);
        else
            t.lit[i] = start_lighting(f.look, point, material, 0, is_glass, shows_sky(f), shadows_sky(f),
                                      t.sky[i], {}, none);
        if (is_glass && material.transmission > 0)
            t.lit[i].transmittance *= through_volume(point, material);
        t.is_catcher[i] = uint(t.lit[i].is_catcher);
        t.brdfs.set(i, t.lit[i].brdf);
        t.sums.set(i, t.lit[i].sum);
        has_lit |= !material.is_unlit;
    }
    return has_lit;
}

void shade_light(tile &t, uint id) {
    if (has_tints(*t.frame))
        add_to_sums<true>(t, id);
    else
        add_to_sums<false>(t, id);
    add_light_to_lobed(t, id);
}

void finish_shading(tile &t) {
    const cpu_frame &f = *t.frame;
    for (uint i = 0; i < t.lobed_count; i++)
        t.sums.set(t.lobed[i].index, t.lit[t.lobed[i].index].sum);
    for (uint i = 0; i < t.shown.count; i++) {
        t.lit[i].sum = t.sums[i];
        if (t.colors[i].unlit == 0)
            t.colors[i] = shade_lit(f.look, f.camera, t.colors[i], t.lit[i]);
        t.colors[i].color = limit_brightness(t.colors[i].color);
    }
}

void stack_glass(tile &t) {
    const cpu_frame &f = *t.frame;
    if (!t.has_glass)
        t.glass.fill({vec3(0), vec3(1), 0});
    t.has_glass = true;
    for (uint i = 0; i < t.shown.count; i++) {
        const pixel_surface &own = t.shown.surfaces[i];
        shaded s = t.colors[i];
        for (uint left = own.samples; left != 0; left &= left - 1) {
            uint sample = uint(findLSB(left)), index = own.pixel * f.samples + sample;
            if ((f.world.instances.at[own.id.x].flags & MESH_FRINGED) != 0)
                s.coverage =
                    fringe_coverage(point_at(f, t.peeled[index].id, middle_of(t, own.pixel, 1u << sample)));
            glass_stack &glass = t.glass[index];
            glass = glass_over_glass(glass, glass_layer(s, t.lit[i].transmittance));
            if (!is_clear(glass)) {
                glass.transmittance = vec3(0);
                t.peeled[index] = NO_HIT;
            }
        }
    }
}

void store_picture(tile &t) {
    const cpu_frame &f = *t.frame;
    const plane_record bytes = plane_of(f.planes, SHOW_PICTURE, FORMAT_SRGB8),
                       floats = plane_of(f.planes, SHOW_PICTURE, FORMAT_FLOAT);
    for (uint number = 0; number < TILE_PIXELS; number++) {
        uvec2 pixel = pixel_of(t, number);
        if (!is_in_picture(t, pixel))
            continue;
        shaded s = resolve(t, number);
        if (!IS_NULL(bytes.pixels))
            store_words(bytes, pixel, uvec4(displayed_pixel(f.look, s, !shows_sky(f))), 1);
        if (!IS_NULL(floats.pixels)) {
            vec4 linear = linear_pixel(f.look, s, !shows_sky(f));
            store_words(floats, pixel, uvec4(floatBitsToUint(linear.rgb()), floatBitsToUint(linear.a)), 4);
        }
    }
}

} // namespace glsl
