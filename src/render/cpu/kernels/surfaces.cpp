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

// What the rule for a ray's origin needs of a surface. They are gathered one at a time, and worked out in
// runs.
struct loaded_surface {
    vec3 first, edge1, edge2, normal, rounding;
    vec2 place;
    mat3 normals, inverse_rows;
};

constexpr uint MOST_LOADED = 64;

struct loaded_surfaces {
    uint count;
    columns<loaded_surface, MOST_LOADED> each;
};

float view_width_of(const camera_record &camera) {
    return is_orthographic(camera)
               ? pixel_size_at(camera, 1) * float(max(size_of(camera).x, size_of(camera).y))
               : 0;
}

void find_origins(const tile &t, loaded_surfaces &loaded, ray_starts &starts) {
    const camera_record camera = t.frame->camera;
    float view_width = view_width_of(camera);
    std::size_t count = loaded.count, first = starts.count - count;
    VECTOR_LOOP for (std::size_t i = 0; i < count; i++) {
        loaded_surface l = loaded.each[i];
        triangle_point p;
        p.first = l.first;
        p.edge1 = l.edge1;
        p.edge2 = l.edge2;
        p.normal = l.normal;
        p.rounding = l.rounding;
        view_ray ray = view_ray_through(camera, l.place);
        meet_ray(p, ray.origin, ray.direction);
        keep_within(p, camera.offset);
        vec3 normal, lift;
        smooth_surface(p, l.normals,
                       {vec4(l.inverse_rows[0], 0), vec4(l.inverse_rows[1], 0), vec4(l.inverse_rows[2], 0)},
                       normal, lift);
        surface s = make_surface(ray_origin(p, camera.offset, view_width, 0), lift, normal, p.normal);
        float depth = dot(p.from_eye, camera.forward);
        float is_clear = lift_along(s, p.to_camera, pixel_size_at(camera, depth)) ? 1 : 0;
        starts.depths[first + i] = depth;
        starts.has_clear_lift[first + i] = uint(int(is_clear));
        starts.origins.set(first + i, s);
    }
    loaded.count = 0;
}

void add_thin_start(const camera_record &camera, triangle_point p, vec2 place, ray_starts &starts) {
    view_ray ray = view_ray_through(camera, place);
    meet_ray(p, ray.origin, ray.direction);
    keep_within(p, camera.offset);
    float view_width = view_width_of(camera);
    starts.thin[starts.thin_count++] = {starts.count, ray_origin(p, camera.offset, view_width, 0),
                                        origin_behind(p, camera.offset, view_width, 0), p.normal};
}

// A mesh with no normals has those of length 0, which leave the surface flat.
void add_start(const tile &t, uint instance, const triangle_point &p, vec2 place, loaded_surfaces &loaded,
               ray_starts &starts) {
    const caster_record &caster = t.frame->world.casters.at[instance];
    const vec3 *normals = caster.normals.at;
    if ((caster.flags & INSTANCE_THIN) != 0)
        add_thin_start(t.frame->camera, p, place, starts);
    loaded.each.set(
        loaded.count++,
        {p.first, p.edge1, p.edge2, p.normal, p.rounding, place,
         normals != nullptr ? mat3(normals[p.corners.x], normals[p.corners.y], normals[p.corners.z])
                            : mat3(0),
         mat3(caster.inverse_rows[0].xyz(), caster.inverse_rows[1].xyz(), caster.inverse_rows[2].xyz())});
    starts.count++;
    if (loaded.count == MOST_LOADED)
        find_origins(t, loaded, starts);
}

void add_surface(tile &t, const pixel_surface &added, const triangle_point &p, loaded_surfaces &loaded) {
    t.shown.surfaces[t.shown.count] = added;
    add_start(t, added.id.x, p, added.place, loaded, t.shown);
}

void add_pixel(tile &t, uint pixel, const hit *hits, triangle_cache &cache, loaded_surfaces &loaded) {
    const cpu_frame &f = *t.frame;
    std::array<seen_triangle, 4> seen;
    uint first = t.shown.count, all = (1u << f.samples) - 1;
    for (uint left = all; left != 0;) {
        uvec2 id = hits[findLSB(left)].id;
        uint twins = 0;
        for (uint sample = 0; sample < f.samples; sample++)
            twins |= uint(hits[sample].id == id) << sample;
        left &= ~twins;
        if (id.x == 0)
            continue;
        vec2 place = middle_of(t, pixel, twins);
        const triangle_point &p = load_triangle(f, id, cache);
        if (twins == all) {
            add_surface(t, {pixel, twins, id, place, 0}, p, loaded);
            return;
        }
        triangle_point met = p;
        view_ray ray = view_ray_through(f.camera, place);
        meet_ray(met, ray.origin, ray.direction);
        uint own = t.shown.count - first, other = 0;
        seen[own] = see_triangle(id, met, !IS_NULL(f.world.casters.at[id.x].normals));
        while (other < own && !are_one_surface(seen[other], seen[own]))
            other++;
        if (other < own)
            t.shown.surfaces[first + other].samples |= twins;
        else
            add_surface(t, {pixel, twins, id, place, 0}, p, loaded);
    }
}

} // namespace

void find_surfaces(tile &t, const per_sample<hit> &hits) {
    triangle_cache cache;
    cache.ids.fill(uvec2(0));
    loaded_surfaces loaded;
    loaded.count = t.shown.count = t.shown.thin_count = 0;
    t.shown.hits = &hits;
    t.shown.has_neighbours = t.shown.has_leads = false;
    for (uint pixel = 0; pixel < TILE_PIXELS; pixel++) {
        t.shown.firsts[pixel] = t.shown.count;
        add_pixel(t, pixel, &hits[pixel * t.frame->samples], cache, loaded);
    }
    find_origins(t, loaded, t.shown);
    for (uint i = 0; i < t.shown.count; i++)
        t.shown.surfaces[i].depth = t.shown.depths[i];
    t.shown.firsts[TILE_PIXELS] = t.shown.count;
}

void load_samples(const tile &t, const per_sample<uint> &samples, ray_starts &starts) {
    triangle_cache cache;
    cache.ids.fill(uvec2(0));
    loaded_surfaces loaded;
    uint count = starts.count;
    loaded.count = starts.count = starts.thin_count = 0;
    for (uint i = 0; i < count; i++) {
        uvec2 id = (*t.shown.hits)[samples[i]].id;
        add_start(t, id.x, load_triangle(*t.frame, id, cache), vec2(t.corner) + t.sample_places[samples[i]],
                  loaded, starts);
    }
    find_origins(t, loaded, starts);
}

void turn_thin_start(const thin_start &thin, bool to_far_side, ray_starts &starts) {
    vec3 normal = to_far_side ? -thin.normal : thin.normal;
    starts.origins.set(thin.index,
                       make_surface(to_far_side ? thin.far_origin : thin.origin, vec3(0), normal, normal));
}

} // namespace glsl
