// Finds what each of a tile's samples shows: its nearest solid surface, and the layers of glass in front of
// that.
#include "render/cpu/kernels/tile.hpp"

namespace glsl {
namespace {

// A ray follows a wall's plane this many times as far as it may stray from it.
constexpr float MOST_SLANT = 16;

// Embree's rays have no negative distances, so an orthographic one starts on the near plane.
void aim_camera_rays(tile &t, const ray_places &places) {
    const camera_record camera = t.frame->camera;
    float start = is_orthographic(camera) ? t.frame->near_plane : 0;
    float near = t.frame->near_plane - start, far = t.frame->far_plane - start;
    vec2 corner(t.corner), size(size_of(camera));
    std::size_t count = t.camera_ray_count;
    VECTOR_LOOP for (std::size_t i = 0; i < count; i++) {
        vec2 place = corner + places[i];
        view_ray ray = view_ray_through(camera, place);
        t.camera_rays.set(i, {camera.offset + (ray.origin + ray.direction * start), ray.direction, near,
                              max(place.x - size.x, place.y - size.y) < 0 ? far : -1});
    }
}

void bring_decals_forward(tile &t) {
    const cpu_world &world = t.frame->world;
    std::size_t count = t.camera_ray_count;
    per_sample<float> walls;
    for (std::size_t i = 0; i < count; i++)
        walls[i] =
            (world.casters.at[t.solids[i].id.x].flags & INSTANCE_FRINGED) != 0 ? INFINITY : t.solids[i].depth;
    VECTOR_LOOP for (std::size_t i = 0; i < count; i++) {
        sight ray = t.camera_rays[i];
        float margin = MOST_SLANT * slack_of_wall(ray.origin, walls[i]);
        t.short_rays.set(i, {ray.origin, ray.direction, max(walls[i] - margin, ray.near),
                             walls[i] < HUGE ? walls[i] + margin : -1});
    }
    trace_nearest(world, search::DECAL, uint(count), t.short_rays, {t.solids.data(), nullptr},
                  t.found.data());
    for (std::size_t i = 0; i < count; i++)
        if (t.found[i].id.x != 0)
            t.solids[i] = t.found[i];
}

} // namespace

void place_samples(uint samples, ray_places &places) {
    for (uint pixel = 0; pixel < TILE_PIXELS; pixel++)
        for (uint sample = 0; sample < samples; sample++)
            places.set(pixel * samples + sample, vec2(pixel_in_tile(pixel)) + sample_place(samples, sample));
}

void trace_solids(tile &t, uint samples, const ray_places &places) {
    t.camera_ray_count = TILE_PIXELS * samples;
    aim_camera_rays(t, places);
    trace_nearest(t.frame->world, search::SOLID, t.camera_ray_count, t.camera_rays, {}, t.solids.data());
    if (t.frame->world.has_fringes != 0)
        bring_decals_forward(t);
}

// A sample with no hit has an infinite depth, so its ray ends before it starts.
bool peel_layer(tile &t, bool is_first) {
    std::size_t count = t.camera_ray_count;
    per_sample<vec2> stretches;
    for (std::size_t i = 0; i < count; i++)
        stretches[i] = vec2(is_first ? 0 : t.peeled[i].depth, t.solids[i].depth);
    VECTOR_LOOP for (std::size_t i = 0; i < count; i++) {
        sight ray = t.camera_rays[i];
        float wall = stretches[i].y, end = min(wall + MOST_SLANT * slack_of_wall(ray.origin, wall), HUGE);
        t.short_rays.set(i, {ray.origin, ray.direction, max(stretches[i].x, ray.near), min(end, ray.far)});
    }
    trace_nearest(t.frame->world, search::LAYER, uint(count), t.short_rays,
                  {t.solids.data(), is_first ? nullptr : t.peeled.data()}, t.found.data());
    std::copy_n(t.found.begin(), count, t.peeled.begin());
    return std::any_of(t.peeled.data(), t.peeled.data() + count, [](const hit &h) { return h.id.x != 0; });
}

const per_sample<hit> &find_nearest(tile &t, const ray_places &places) {
    const cpu_frame &f = *t.frame;
    if (f.counts_glass == 0 || IS_NULL(f.world.glass))
        return t.solids;
    std::copy_n(t.solids.begin(), t.camera_ray_count, t.nearest.begin());
    bool has_glass = false;
    for (bool is_first = true; peel_layer(t, is_first); is_first = false) {
        for (uint i = 0; i < t.camera_ray_count; i++) {
            if (t.peeled[i].id.x != 0 &&
                is_a_surface(point_at(f, t.peeled[i].id, vec2(t.corner) + places[i]))) {
                t.nearest[i] = std::exchange(t.peeled[i], NO_HIT);
                has_glass = true;
            }
        }
    }
    return has_glass ? t.nearest : t.solids;
}

} // namespace glsl
