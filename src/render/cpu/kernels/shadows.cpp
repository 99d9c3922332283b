// Lists the lights of a layer, chooses each one's rays, and traces those of a hard light.
#include "render/cpu/kernels/tile.hpp"

namespace glsl {
namespace {

// A lift must stop short of any geometry, or it would carry a ray through a nearby wall. `traced` lists the
// surfaces.
void shorten_lifts(tile &t, uint count) {
    for (uint i = 0; i < count; i++) {
        const surface &s = t.shown.origins[t.traced[i]];
        vec3 direction = unit(s.detour);
        t.sights[i] = {s.origin, direction, 0, dot(s.detour, direction) * LIFT_OVERSHOOT};
    }
    trace_nearest(t.frame->world, search::LIFT, count, t.sights.data(), nullptr, t.found.data());
    for (uint i = 0; i < count; i++) {
        t.shown.origins[t.traced[i]].detour *= min(t.found[i].depth / t.sights[i].far, 1);
        t.shown.surfaces[t.traced[i]].has_clear_lift = true;
    }
}

void choose_rays(tile &t, const light_record light) {
    uint count = 0, detour_count = 0, lift_count = 0;
    per_surface<uint> detoured;
    for (uint i = 0; i < t.shown.count; i++) {
        const surface &s = t.shown.origins[i];
        vec3 direction;
        if (!is_in_reach(light, s.origin, direction))
            continue;
        vec2 cosine = cosines(s, direction);
        if (!needs_ray(cosine))
            continue;
        if (needs_detour(s, cosine)) {
            detoured[detour_count++] = count;
            if (!t.shown.surfaces[i].has_clear_lift)
                t.traced[lift_count++] = i;
        }
        t.rays.owners[count] = i;
        t.rays.origins[count++] = s.origin;
    }
    t.rays.count = count;
    shorten_lifts(t, lift_count);
    for (uint i = 0; i < detour_count; i++)
        t.rays.origins[detoured[i]] += t.shown.origins[t.rays.owners[detoured[i]]].detour;
}

void trace_hard_light(tile &t, const light_record light) {
    for (uint i = 0; i < t.rays.count; i++)
        t.shadow_rays[i] = ray_to_centre(light, t.rays.origins[i]);
    trace_shadows(t.frame->world, {light.mask, true, true}, t.rays.count, t.shadow_rays.data(),
                  t.rays.shares.data());
    t.tally->shadow_rays += t.rays.count;
}

// Returns the plane of a block's side, relative to the camera, with its normal toward `inward`.
vec4 side_plane(const camera_record &camera, uvec2 place, vec3 along, vec3 inward) {
    view_ray ray = view_ray_through(camera, vec2(place));
    vec3 normal = normalize(cross(ray.direction, along));
    normal *= sign(dot(normal, inward));
    return {normal, -dot(normal, ray.origin)};
}

} // namespace

void list_block_lights(tile &t, uvec2 corner, uint side) {
    const cpu_frame &f = *t.frame;
    const camera_record &camera = f.camera;
    mat4 sides = transpose(mat4(side_plane(camera, corner, camera.down, camera.right),
                                side_plane(camera, corner, camera.right, camera.down),
                                side_plane(camera, corner + side, camera.down, -camera.right),
                                side_plane(camera, corner + side, camera.right, -camera.down)));
    uint count = 0;
    for (uint id = 0; id < f.light_count; id++) {
        vec4 sphere = f.light_spheres.at[id], heights = sides * vec4(sphere.xyz(), 1);
        if (f.has_light_lists == 0 || min(min3(heights.xyz()), heights.w) >= -sphere.w)
            t.block_lights[count++] = id;
    }
    t.block_light_count = count;
}

void list_lights(tile &t) {
    const cpu_frame &f = *t.frame;
    vec2 stretch(HUGE, -HUGE);
    for (uint i = 0; i < t.shown.count; i++)
        stretch = vec2(min(t.shown.surfaces[i].depth, stretch.x), max(t.shown.surfaces[i].depth, stretch.y));
    view_ray ray = view_ray_through(f.camera, vec2(t.corner + TILE_SIDE / 2));
    capsule around = capsule_along(f.camera.offset + ray.origin, ray.direction, stretch,
                                   pixel_size_at(f.camera, stretch.y) * (TILE_SIDE * 0.75f + 1));
    t.light_count = 0;
    for (uint i = 0; i < t.block_light_count && t.shown.count > 0; i++)
        if (f.has_light_lists == 0 || may_reach(f.emitters.at[t.block_lights[i]], around))
            t.lights[t.light_count++] = t.block_lights[i];
}

void shadow_light(tile &t, uint id) {
    const light_record &light = t.frame->emitters.at[id];
    if (light.mask == 0) {
        t.rays.count = t.shown.count;
        for (uint i = 0; i < t.rays.count; i++) {
            t.rays.owners[i] = i;
            t.rays.shares[i] = 1;
        }
        return;
    }
    choose_rays(t, light);
    if (has_size(light) && t.rays.count > 0)
        trace_soft_light(t, light);
    else
        trace_hard_light(t, light);
}

} // namespace glsl
