// Finds what each of a tile's samples shows: its nearest solid surface, and the layers of glass in front of
// that.
#include "render/cpu/kernels/tile.hpp"

namespace glsl {
namespace {

// A ray follows a wall's plane this many times as far as it may stray from it.
constexpr float MOST_SLANT = 16;

// Embree's rays have no negative distances, so an orthographic one starts on the near plane.
FORMULA sight sight_of(const tile &t, uvec2 pixel, uint sample) {
    const cpu_frame &f = *t.frame;
    view_ray ray = view_ray_through(f.camera, vec2(pixel) + sample_place(f.samples, sample));
    float start = is_orthographic(f.camera) ? f.near_plane : 0;
    return {f.camera.offset + (ray.origin + ray.direction * start), ray.direction, f.near_plane - start,
            f.far_plane - start};
}

sight sight_of(const tile &t, uint index) {
    return sight_of(t, pixel_of(t, index / t.frame->samples), index % t.frame->samples);
}

// Rounding grows with the distances of the eye from the anchor and of the wall from the eye.
peeling peeling_of(const tile &t, uint index, const sight &ray, hit after) {
    float wall = t.solids[index].depth;
    return {after, wall, DECAL_GAP * (wall + max3(abs(ray.origin)))};
}

void bring_decals_forward(tile &t) {
    const cpu_world &world = t.frame->world;
    uint count = 0;
    for (uint i = 0; i < TILE_PIXELS * t.frame->samples; i++) {
        if (t.solids[i].id.x == 0 || (world.casters.at[t.solids[i].id.x].flags & INSTANCE_FRINGED) != 0)
            continue;
        sight &ray = t.sights[count] = sight_of(t, i);
        const peeling &p = t.peelings[count] = peeling_of(t, i, ray, {});
        ray.near = max(p.wall - MOST_SLANT * p.slack, ray.near);
        ray.far = p.wall + MOST_SLANT * p.slack;
        t.traced[count++] = i;
    }
    trace_nearest(world, search::DECAL, count, t.sights.data(), t.peelings.data(), t.found.data());
    for (uint i = 0; i < count; i++)
        if (t.found[i].id.x != 0)
            t.solids[t.traced[i]] = t.found[i];
}

} // namespace

void trace_solids(tile &t) {
    uint count = 0;
    for (uint number = 0; number < TILE_PIXELS; number++) {
        uvec2 pixel = pixel_of(t, number);
        for (uint sample = 0; sample < t.frame->samples; sample++, count++) {
            t.sights[count] = sight_of(t, pixel, sample);
            t.sights[count].far = is_in_picture(t, pixel) ? t.sights[count].far : -1;
        }
    }
    trace_nearest(t.frame->world, search::SOLID, count, t.sights.data(), nullptr, t.solids.data());
    if (t.frame->world.has_fringes != 0)
        bring_decals_forward(t);
}

bool peel_layer(tile &t, bool is_first) {
    uint count = 0;
    for (uint i = 0; i < TILE_PIXELS * t.frame->samples; i++) {
        if (is_first)
            t.peeled[i] = {uvec2(0), 0};
        if (is_first ? !is_in_picture(t, pixel_of(t, i / t.frame->samples)) : t.peeled[i].id.x == 0)
            continue;
        sight &ray = t.sights[count] = sight_of(t, i);
        const peeling &p = t.peelings[count] = peeling_of(t, i, ray, t.peeled[i]);
        ray.near = max(p.after.depth, ray.near);
        ray.far = min(p.wall + MOST_SLANT * p.slack, ray.far);
        t.traced[count++] = i;
    }
    trace_nearest(t.frame->world, search::LAYER, count, t.sights.data(), t.peelings.data(), t.found.data());
    bool has_any = false;
    for (uint i = 0; i < count; i++) {
        t.peeled[t.traced[i]] = t.found[i];
        has_any |= t.found[i].id.x != 0;
    }
    return has_any;
}

} // namespace glsl
