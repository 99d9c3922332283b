// The passes of a tile, in order. Each layer of glass goes through them from front to back, and then what
// lies behind all the glass. The picture and the measures share a layer's rays. Labels need only a camera's.
#include "render/cpu/kernels/tile.hpp"

#include <new>

namespace glsl {
namespace {

// What a layer is traced for.
struct purpose {
    bool is_shaded, is_glass, is_measured;
};

void trace_skies(tile &t, purpose p) {
    const cpu_frame &f = *t.frame;
    bool shares_rays = p.is_shaded && f.has_even_sky != 0;
    if (p.is_measured && !shares_rays) {
        if (f.shown_sky.count > 0)
            trace_sky(t, f.shown_sky);
        measure_sky(t);
    }
    if (p.is_shaded && shadows_sky(f)) {
        if (t.shown.thin_count > 0)
            trace_far_sky(t);
        trace_sky(t, f.sky);
    }
    if (p.is_measured && shares_rays)
        measure_sky(t);
}

void trace_lights(tile &t, bool is_lit, bool is_measured) {
    for (uint i = 0; i < t.light_count; i++) {
        uint id = t.lights[i];
        if (!is_lit && !(is_measured && measures_light(*t.frame, id)))
            continue;
        lap(t, t.tally->shading_seconds);
        shadow_light(t, id);
        lap(t, t.tally->shadow_seconds);
        if (is_lit)
            shade_light(t, id);
        if (is_measured)
            measure_light(t, id);
    }
}

void draw_layer(tile &t, const per_sample<hit> &hits, purpose p) {
    lap(t, t.tally->visibility_seconds);
    find_surfaces(t, hits);
    list_lights(t);
    lap(t, t.tally->list_seconds);
    trace_skies(t, p);
    if (shadows_sky(*t.frame) || t.frame->shown_sky.count > 0)
        lap(t, t.tally->sky_seconds);
    if (p.is_measured)
        start_measures(t);
    trace_lights(t, p.is_shaded && start_shading(t, p.is_glass), p.is_measured);
    if (p.is_measured)
        store_measures(t);
    if (p.is_shaded) {
        finish_shading(t);
        (p.is_glass ? stack_glass : store_picture)(t);
    }
    lap(t, t.tally->shading_seconds);
}

void draw_picture(tile &t, bool is_measured) {
    t.has_glass = false;
    for (uint layers = 1; !IS_NULL(t.frame->world.glass) && peel_layer(t, layers == 1); layers++) {
        draw_layer(t, t.peeled, {true, true, false});
        t.tally->glass_layers = layers > t.tally->glass_layers ? layers : t.tally->glass_layers;
    }
    draw_layer(t, t.solids, {true, false, is_measured});
}

// Glass that counts is mixed with the solids around it, which is no layer of the picture's.
void draw_samples(tile &t) {
    bool is_shaded = has_outputs(*t.frame, SHOW_PICTURE), is_measured = has_outputs(*t.frame, SHOW_MEASURES);
    const per_sample<hit> &nearest = is_measured ? find_nearest(t, t.sample_places) : t.solids;
    bool shares_layer = is_shaded && &nearest == &t.solids;
    if (!shares_layer)
        draw_layer(t, nearest, {false, false, true});
    if (is_shaded)
        draw_picture(t, is_measured && shares_layer);
    for (uint pixel = 0; pixel < TILE_PIXELS; pixel++)
        t.tally->covered_pixels += uint(t.shown.firsts[pixel] < t.shown.firsts[pixel + 1]);
}

// Returns how many pixels are covered.
uint draw_labels(tile &t) {
    trace_solids(t, 1, t.centres);
    const per_sample<hit> &nearest = find_nearest(t, t.centres);
    lap(t, t.tally->visibility_seconds);
    uint covered = label_pixels(t, nearest);
    lap(t, t.tally->shading_seconds);
    return covered;
}

void draw_tile(tile &t) {
    const cpu_frame &f = *t.frame;
    bool has_labels = has_outputs(f, SHOW_LABELS);
    uint labelled = has_labels ? draw_labels(t) : 0;
    if (!has_outputs(f, ~SHOW_LABELS)) {
        t.tally->covered_pixels += labelled;
        return;
    }
    // A single sample is the centre, which the labels have traced.
    if (!has_labels || f.samples > 1)
        trace_solids(t, f.samples, t.sample_places);
    draw_samples(t);
}

} // namespace

size_t cpu_scratch_size(u32 light_count) {
    return sizeof(tile) + 2 * sizeof(uint) * light_count;
}

void cpu_draw_block(const cpu_frame *frame, u32 x, u32 y, u32 side, void *scratch, cpu_tally *tally) {
    tile &t = *new (scratch) tile;
    t.frame = frame;
    t.tally = tally;
    t.lap_start = seconds_now();
    t.block_lights = reinterpret_cast<uint *>(&t + 1);
    t.lights = t.block_lights + frame->light_count;
    if (has_outputs(*frame, SHOW_LABELS))
        place_samples(1, t.centres);
    if (has_outputs(*frame, ~SHOW_LABELS)) {
        start_spiral(t);
        place_samples(frame->samples, t.sample_places);
        list_block_lights(t, uvec2(x, y), side);
    }
    lap(t, tally->list_seconds);
    for (uint number = 0; number < side * side / TILE_PIXELS; number++) {
        t.corner = uvec2(x, y) + pixel_in_tile(number) * TILE_SIDE;
        if (is_in_picture(t, t.corner))
            draw_tile(t);
    }
}

} // namespace glsl
