// Finds the distinct surfaces of each pixel, and where their shadow rays start.
#include "render/cpu/kernels/tile.hpp"

namespace glsl {
namespace {

// Neighbouring pixels mostly show the same few triangles.
struct triangle_cache {
    static constexpr uint SIZE = 16;
    std::array<uvec2, SIZE> ids;
    std::array<triangle_point, SIZE> points;
};

const triangle_point &load_triangle(const cpu_frame &f, uvec2 id, triangle_cache &cache) {
    uint slot = (id.y + 5 * id.x) % triangle_cache::SIZE;
    if (cache.ids[slot] != id) {
        const mesh_instance &instance = f.world.instances.at[id.x];
        uvec3 corners = instance.triangles.at[id.y];
        std::array<vec4, 3> rows = placement_of(f.world, id.x);
        vec3 origin(rows[0].w, rows[1].w, rows[2].w);
        for (uint i = 0; i < 3; i++)
            rows[i].w -= f.camera.offset[int(i)];
        cache.ids[slot] = id;
        cache.points[slot] = on_triangle(corners, positions_of(instance, corners), rows,
                                         f.world.casters.at[id.x].inverse_rows, origin);
    }
    return cache.points[slot];
}

void add_surface(tile &t, pixel_surface added, triangle_point &p) {
    const camera_record &camera = t.frame->camera;
    const caster_record &caster = t.frame->world.casters.at[added.id.x];
    keep_within(p, camera.offset);
    vec3 normal = p.normal, lift(0);
    if (!IS_NULL(caster.normals)) {
        const vec3 *normals = caster.normals.at;
        smooth_surface(p, mat3(normals[p.corners.x], normals[p.corners.y], normals[p.corners.z]),
                       caster.inverse_rows, normal, lift);
    }
    float view_width =
        is_orthographic(camera) ? camera.pixel_size * float(max(camera.size.x, camera.size.y)) : 0;
    surface s = make_surface(ray_origin(p, camera.offset, view_width, 0), lift, normal, p.normal);
    added.depth = dot(p.from_eye, camera.forward);
    t.shown.has_clear_lift[t.shown.count] =
        uint(lift != vec3(0) && lift_along(s, p.to_camera, pixel_size_at(camera, added.depth)));
    t.shown.surfaces[t.shown.count] = added;
    t.shown.origins.set(t.shown.count++, s);
}

void add_pixel(tile &t, uint pixel, const hit *hits, triangle_cache &cache) {
    const cpu_frame &f = *t.frame;
    std::array<seen_triangle, 4> seen;
    uint first = t.shown.count;
    for (uint left = (1u << f.samples) - 1; left != 0;) {
        uvec2 id = hits[findLSB(left)].id;
        uint twins = 0;
        for (uint sample = 0; sample < f.samples; sample++)
            twins |= uint(hits[sample].id == id) << sample;
        left &= ~twins;
        if (id.x == 0)
            continue;
        vec2 place = middle_of(t, pixel, twins);
        view_ray ray = view_ray_through(f.camera, place);
        triangle_point p = load_triangle(f, id, cache);
        meet_ray(p, ray.origin, ray.direction);
        uint own = t.shown.count - first, other = 0;
        seen[own] = see_triangle(id, p, !IS_NULL(f.world.casters.at[id.x].normals));
        while (other < own && !are_one_surface(seen[other], seen[own]))
            other++;
        if (other < own)
            t.shown.surfaces[first + other].samples |= twins;
        else
            add_surface(t, {pixel, twins, id, place, 0}, p);
    }
}

} // namespace

void find_surfaces(tile &t, const per_sample<hit> &hits) {
    triangle_cache cache;
    cache.ids.fill(uvec2(0));
    t.shown.count = 0;
    t.shown.has_neighbours = false;
    for (uint pixel = 0; pixel < TILE_PIXELS; pixel++) {
        t.shown.firsts[pixel] = t.shown.count;
        add_pixel(t, pixel, &hits[pixel * t.frame->samples], cache);
    }
    t.shown.firsts[TILE_PIXELS] = t.shown.count;
}

} // namespace glsl
