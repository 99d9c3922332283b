// The passes of a tile, in order. Each layer of glass goes through them from front to back, and then what
// lies behind all the glass.
#include "render/cpu/kernels/tile.hpp"

#include <new>

namespace glsl {
namespace {

void prepare_layer(tile &t, const per_sample<hit> &hits) {
    lap(t, t.tally->visibility_seconds);
    find_surfaces(t, hits);
    list_lights(t);
    lap(t, t.tally->list_seconds);
    if (shadows_sky(*t.frame)) {
        if (t.shown.thin_count > 0 && t.frame->look.outputs == SHOW_PICTURE)
            trace_far_sky(t);
        trace_sky(t);
        lap(t, t.tally->sky_seconds);
    }
}

void draw_tile(tile &t) {
    bool is_picture = t.frame->look.outputs == SHOW_PICTURE;
    trace_solids(t);
    t.has_glass = false;
    for (uint layers = 1; is_picture && !IS_NULL(t.frame->world.glass) && peel_layer(t, layers == 1);
         layers++) {
        prepare_layer(t, t.peeled);
        shade_glass(t);
        lap(t, t.tally->shading_seconds);
        t.tally->glass_layers = layers > t.tally->glass_layers ? layers : t.tally->glass_layers;
    }
    prepare_layer(t, t.solids);
    if (is_picture)
        shade_picture(t);
    else
        show_quantity(t);
    for (uint pixel = 0; pixel < TILE_PIXELS; pixel++)
        t.tally->covered_pixels += uint(t.shown.firsts[pixel] < t.shown.firsts[pixel + 1]);
    lap(t, t.tally->shading_seconds);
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
    start_spiral(t);
    place_samples(t);
    list_block_lights(t, uvec2(x, y), side);
    lap(t, tally->list_seconds);
    for (uint number = 0; number < side * side / TILE_PIXELS; number++) {
        t.corner = uvec2(x, y) + pixel_in_tile(number) * TILE_SIDE;
        if (is_in_picture(t, t.corner))
            draw_tile(t);
    }
}

} // namespace glsl
