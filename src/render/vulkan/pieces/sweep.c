#include "render/vulkan/pieces/sweep.h"

#include "base/integers.h"

uvec2 count_tiles_along(uvec2 size) {
    return (uvec2){divide_up(size.x, REGION_TILE), divide_up(size.y, REGION_TILE)};
}

static uvec2 end_of(rectangle r) {
    return (uvec2){r.corner.x + r.size.x, r.corner.y + r.size.y};
}

static rectangle clipped(uvec2 corner, uvec2 most, uvec2 end) {
    return (rectangle){corner, {min_u32(most.x, end.x - corner.x), min_u32(most.y, end.y - corner.y)}};
}

sweep sweep_begin(uvec2 size, uvec2 window_size) {
    return (sweep){
        .size = size, .window_size = window_size, .window = clipped((uvec2){0, 0}, window_size, size)};
}

rectangle sweep_peek(const sweep *s, uint32_t tiles) {
    uint32_t rows = s->next.x == s->window.corner.x ? tiles / count_tiles_along(s->window.size).x : 0;
    return clipped(s->next, (uvec2){tiles * REGION_TILE, max_u32(rows, 1) * REGION_TILE}, end_of(s->window));
}

// Returns the corner that follows a part of `whole` in reading order. After the last it is below `whole`.
static uvec2 corner_after(rectangle part, rectangle whole) {
    uvec2 end = end_of(part);
    return end.x < end_of(whole).x ? (uvec2){end.x, part.corner.y} : (uvec2){whole.corner.x, end.y};
}

void sweep_advance(sweep *s, rectangle region) {
    s->pixels_done += count_pixels(region.size);
    s->next = corner_after(region, s->window);
    if (s->next.y == end_of(s->window).y) {
        s->next = corner_after(s->window, (rectangle){.size = s->size});
        s->window = clipped(s->next, s->window_size, s->size);
    }
}
