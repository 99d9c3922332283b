// Shades a layer's surfaces, and writes a tile's pixels.
#include "render/cpu/kernels/resolve.hpp"
#include "render/cpu/kernels/tile.hpp"

namespace glsl {
namespace {

surface_point point_at(const cpu_frame &f, uvec2 id, vec2 place) {
    return find_point(f.camera, f.world.instances, id, view_ray_through(f.camera, place));
}

material_point material_of(const surface_point &point) {
    return material_at(point, true, true);
}

// Returns whether any surface is lit.
bool start_surfaces(tile &t, bool is_glass) {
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

// Fills `colors`. The lights are added in rising order of id.
void shade_surfaces(tile &t, bool is_glass) {
    const cpu_frame &f = *t.frame;
    bool has_lit = start_surfaces(t, is_glass);
    for (uint i = 0; has_lit && i < t.light_count; i++) {
        lap(t, t.tally->shading_seconds);
        shadow_light(t, t.lights[i]);
        lap(t, t.tally->shadow_seconds);
        if (has_tints(f))
            add_to_sums<true>(t, t.lights[i]);
        else
            add_to_sums<false>(t, t.lights[i]);
        add_light_to_lobed(t, t.lights[i]);
    }
    for (uint i = 0; i < t.lobed_count; i++)
        t.sums.set(t.lobed[i].index, t.lit[t.lobed[i].index].sum);
    for (uint i = 0; i < t.shown.count; i++) {
        t.lit[i].sum = t.sums[i];
        if (t.colors[i].unlit == 0)
            t.colors[i] = shade_lit(f.look, f.camera, t.colors[i], t.lit[i]);
        t.colors[i].color = limit_brightness(t.colors[i].color);
    }
}

// Returns the samples of a pixel that show no surface.
uint open_samples(const tile &t, uint pixel) {
    uint open = (1u << t.frame->samples) - 1;
    for (uint i = t.shown.firsts[pixel]; i < t.shown.firsts[pixel + 1]; i++)
        open &= ~t.shown.surfaces[i].samples;
    return open;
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

std::size_t index_of(const cpu_frame &f, uvec2 pixel) {
    return std::size_t(pixel.y) * size_of(f.camera).x + pixel.x;
}

// Gives each surface the value that is shown for it.
void measure(tile &t, per_surface<vec3> &values) {
    const cpu_frame &f = *t.frame;
    for (uint i = 0; i < t.shown.count; i++) {
        const pixel_surface &s = t.shown.surfaces[i];
        values[i] = vec3(f.look.outputs == SHOW_DEPTH    ? s.depth
                         : f.look.outputs == SHOW_LIGHTS ? float(t.light_count)
                                                         : 0);
        if (f.look.outputs == SHOW_SKY)
            values[i] = vec3(shadows_sky(f) ? t.sky[i].share : 1);
        if (f.look.outputs == SHOW_NORMALS)
            values[i] = material_of(point_at(f, s.id, s.place)).normal;
    }
    for (uint i = 0; f.look.outputs == SHOW_LIGHT && i < t.light_count; i++) {
        if (t.lights[i] != f.look.shown_light)
            continue;
        shadow_light(t, t.lights[i]);
        for (uint own = 0; own < t.shown.count; own++)
            values[own] = vec3(t.shares[own]);
        lap(t, t.tally->shadow_seconds);
    }
}

} // namespace

void shade_glass(tile &t) {
    const cpu_frame &f = *t.frame;
    if (!t.has_glass)
        t.glass.fill({vec3(0), vec3(1), 0});
    t.has_glass = true;
    shade_surfaces(t, true);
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

void shade_picture(tile &t) {
    const cpu_frame &f = *t.frame;
    shade_surfaces(t, false);
    for (uint number = 0; number < TILE_PIXELS; number++) {
        uvec2 pixel = pixel_of(t, number);
        if (!is_in_picture(t, pixel))
            continue;
        shaded s = resolve(t, number);
        f.pixels.at[index_of(f, pixel)] = displayed_pixel(f.look, s, !shows_sky(f));
        if (!IS_NULL(f.linear))
            f.linear.at[index_of(f, pixel)] = linear_pixel(f.look, s, !shows_sky(f));
    }
}

void show_quantity(tile &t) {
    const cpu_frame &f = *t.frame;
    per_surface<vec3> values;
    measure(t, values);
    for (uint number = 0; number < TILE_PIXELS; number++) {
        uvec2 pixel = pixel_of(t, number);
        if (!is_in_picture(t, pixel))
            continue;
        shown_pixel shown = start_shown_pixel();
        show_background(shown, f.look, f.look.outputs,
                        float(bitCount(open_samples(t, number))) / float(f.samples));
        for (uint i = t.shown.firsts[number]; i < t.shown.firsts[number + 1]; i++) {
            const pixel_surface &s = t.shown.surfaces[i];
            show_surface(shown, f.look, f.look.outputs, f.camera, f.world.instances.at[s.id.x].flags,
                         values[i], s.depth, float(bitCount(s.samples)) / float(f.samples));
        }
        f.pixels.at[index_of(f, pixel)] = displayed_pixel(f.look, shown);
        if (!IS_NULL(f.linear))
            f.linear.at[index_of(f, pixel)] = linear_pixel(f.look, f.look.outputs, shown);
    }
}

} // namespace glsl
