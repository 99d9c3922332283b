// Lists the lights of a layer, chooses each one's rays, and traces those of a hard light.
#include "render/cpu/kernels/tile.hpp"

namespace glsl {
namespace {

// A lift must stop short of any geometry, or it would carry a ray through a nearby wall.
void shorten_lifts(tile &t, ray_starts &starts, const per_surface<uint> &is_unsure) {
    uint count = 0;
    for (uint i = 0; i < starts.count; i++) {
        if (is_unsure[i] == 0)
            continue;
        surface s = starts.origins[i];
        vec3 direction = unit(s.detour);
        t.short_rays.set(count, {s.origin, direction, 0, dot(s.detour, direction) * LIFT_OVERSHOOT});
        t.traced[count++] = i;
    }
    trace_nearest(t.frame->world, search::LIFT, count, t.short_rays, {}, t.found.data());
    for (uint i = 0; i < count; i++) {
        surface s = starts.origins[t.traced[i]];
        s.detour *= min(t.found[i].depth / t.short_rays[i].far, 1);
        starts.origins.set(t.traced[i], s);
        starts.has_clear_lift[t.traced[i]] = 1;
    }
}

struct aim {
    uint ray_count, unsure_count; // The second counts the rays whose lifts have not been traced.
};

// Fills `to_light` with each surface's ray to a light's centre.
aim aim_rays(tile &t, const light_record light, const ray_starts &starts, per_surface<uint> &is_unsure) {
    uint ray_count = 0, unsure_count = 0;
    std::size_t count = starts.count;
    VECTOR_LOOP for (std::size_t i = 0; i < count; i++) {
        surface s = starts.origins[i];
        vec3 direction;
        float has_ray = is_in_reach(light, s.origin, direction) ? 1 : 0;
        vec2 cosine = cosines(s, direction);
        has_ray *= needs_ray(cosine) ? 1.0f : 0.0f;
        float is_lifted = needs_detour(s, cosine) ? has_ray : 0;
        shadow_ray ray = ray_to_centre(light, s.origin + s.detour * is_lifted);
        ray.reach = has_ray > 0 ? ray.reach : -1;
        t.to_light.set(i, ray);
        is_unsure[i] = uint(int(is_lifted)) & ~starts.has_clear_lift[i];
        ray_count += uint(int(has_ray));
        unsure_count += is_unsure[i];
    }
    return {ray_count, unsure_count};
}

// Does the same, with thin surfaces turned to the light and every lift made safe. Returns how many rays there
// are.
uint aim_rays(tile &t, const light_record &light, ray_starts &starts) {
    for (uint i = 0; i < starts.thin_count; i++) {
        const thin_start &thin = starts.thin[i];
        turn_thin_start(thin, dot(thin.normal, toward(light, (thin.origin + thin.far_origin) / 2)) < 0,
                        starts);
        t.shown.has_neighbours = false;
    }
    per_surface<uint> is_unsure;
    aim aimed = aim_rays(t, light, starts, is_unsure);
    if (aimed.unsure_count > 0) {
        shorten_lifts(t, starts, is_unsure);
        aim_rays(t, light, starts, is_unsure);
    }
    return aimed.ray_count;
}

void shadow_soft_light(tile &t, const light_record &light) {
    aim_rays(t, light, t.shown);
    t.rays.count = 0;
    for (uint i = 0; i < t.shown.count; i++) {
        shadow_ray ray = t.to_light[i];
        t.rays.owners[t.rays.count] = i;
        t.rays.origins[t.rays.count] = ray.origin;
        t.rays.count += uint(ray.reach >= 0);
        t.shares[i] = 0;
    }
    if (t.rays.count > 0)
        trace_soft_light(t, light);
    for (uint ray = 0; ray < t.rays.count; ray++)
        t.shares[t.rays.owners[ray]] = t.rays.shares[ray];
}

void shadow_channel(tile &t, const light_record &light, uint channel) {
    t.channel = channel;
    if (light.mask == 0)
        std::fill_n(t.shares.begin(), t.shown.count, 1.0f);
    else if (has_size(light))
        shadow_soft_light(t, light);
    else if (t.frame->has_edges != 0)
        antialias_hard_light(t, light);
    else
        trace_hard_light(t, light, t.shown, t.shares);
}

// Red is in `shares`. Only a tile in which one of its rays met tinted glass traces green and blue.
void add_colors(tile &t, const light_record &light) {
    std::size_t count = t.shown.count;
    VECTOR_LOOP for (std::size_t i = 0; i < count; i++) t.color_shares.set(i, vec3(t.shares[i]));
    if (!t.has_met_tint)
        return;
    per_surface<float> greens;
    shadow_channel(t, light, 1);
    std::copy_n(t.shares.begin(), count, greens.begin());
    shadow_channel(t, light, 2);
    VECTOR_LOOP for (std::size_t i = 0; i < count; i++) {
        vec3 color(t.color_shares[i].x, greens[i], t.shares[i]);
        t.color_shares.set(i, color);
        t.shares[i] = share_of_color(color);
    }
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

void trace_hard_light(tile &t, const light_record &light, ray_starts &starts, per_surface<float> &shares) {
    t.tally->shadow_rays += aim_rays(t, light, starts);
    t.has_met_tint |= trace_shadows(t.frame->world, {light.mask, true, true, t.channel}, starts.count,
                                    t.to_light, shares.data());
}

void shadow_light(tile &t, uint id) {
    const light_record &light = t.frame->emitters.at[id];
    t.has_met_tint = false;
    shadow_channel(t, light, 0);
    if (has_tints(*t.frame))
        add_colors(t, light);
}

} // namespace glsl
