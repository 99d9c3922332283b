// Sums what is open of many directions at a point. A packet is one point's rays in close directions, so it is
// coherent however far apart the points lie.
#include "render/cpu/kernels/packets.hpp"

namespace glsl {

#include "render/cpu/kernels/sums.h"

namespace {

constexpr uint WIDEST_PACKET = 8;

// Halves the directions across their longest axis, again and again, as a k-d tree does.
void sort_directions(cpu_direction *first, uint count) {
    while (count > WIDEST_PACKET / 2) {
        vec3 lo(1), hi(-1);
        for (uint i = 0; i < count; i++) {
            lo = min(lo, first[i].toward);
            hi = max(hi, first[i].toward);
        }
        vec3 size = hi - lo;
        int axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
        uint half = WIDEST_PACKET / 2;
        while (2 * half < count)
            half *= 2;
        std::nth_element(first, first + half, first + count,
                         [axis](const auto &a, const auto &b) { return a.toward[axis] < b.toward[axis]; });
        sort_directions(first, half);
        first += half;
        count -= half;
    }
}

struct lift_query {
    const cpu_world *world;
    uint mask;
    vec3 position;
    float lift;
};

bool clear_triangle(RTCPointQueryFunctionArguments *arguments) {
    lift_query &q = *static_cast<lift_query *>(arguments->userPtr);
    uint index =
        q.world->members.at[q.world->first_members.at[arguments->context->instID[0]] + arguments->geomID];
    const mesh_instance &instance = q.world->instances.at[index];
    const caster_record &caster = q.world->casters.at[index];
    if ((caster.mask & q.mask) == 0)
        return false;
    std::array<vec4, 3> rows = placement_of(*q.world, index);
    uvec3 corners = instance.triangles.at[arguments->primID];
    triangle_point p = on_triangle(corners, positions_of(instance, corners), rows, caster.inverse_rows,
                                   abs(vec3(rows[0].w, rows[1].w, rows[2].w)) + abs(q.position));
    p.from_eye = p.to_camera = vec3(0);
    float offset = dot(ray_origin(p, vec3(0), max3(abs(q.position)), 0), p.normal);
    vec3 first = p.first - q.position, lo = first + min(min(p.edge1, p.edge2), 0),
         hi = first + max(max(p.edge1, p.edge2), 0);
    // The point may lie as far behind the triangle as its rays must start in front.
    if (max3(max(lo, -hi)) <= offset && abs(dot(p.normal, first)) <= offset)
        q.lift = max(q.lift, 2 * offset);
    return false;
}

// `lights` has red. The rays that met tinted glass are traced for green and blue, and then have their
// luminance there. Returns how many they are.
uint add_colors(const cpu_world &world, uint mask, uint count, shadow_rays &rays, const uint *met_tint,
                float *lights) {
    std::array<uint, MOST_RAYS> traced;
    uint kept = 0;
    for (uint i = 0; i < count; i++) {
        rays.set(kept, rays[i]);
        traced[kept] = i;
        kept += met_tint[i];
    }
    std::array<float, MOST_RAYS> greens, blues;
    trace_shadows(world, {mask, true, true, 1}, kept, rays, greens.data());
    trace_shadows(world, {mask, true, true, 2}, kept, rays, blues.data());
    for (uint i = 0; i < kept; i++)
        lights[traced[i]] = share_of_color(vec3(lights[traced[i]], greens[i], blues[i]));
    return kept;
}

// Multiplies the weights of some directions by the light that comes from them. Returns how many rays it
// traced.
uint dim_weights(const cpu_world &world, uint mask, const cpu_span &span, uint first, uint count, vec3 origin,
                 float *weights) {
    shadow_rays rays;
    std::array<float, MOST_RAYS> lights;
    std::array<uint, MOST_RAYS> met_tint;
    uint traced = 0;
    std::size_t padded = (count + RUN - 1) / RUN * RUN;
    VECTOR_LOOP for (std::size_t i = 0; i < padded; i++) {
        vec3 toward(span.x[first + i], span.y[first + i], span.z[first + i]);
        rays.set(i, {origin, toward, weights[i] > 0 ? INFINITY : -1});
        traced += weights[i] > 0 ? 1 : 0;
        met_tint[i] = 0;
    }
    // Embree takes no ray from so far away that the whole scene is a speck.
    if (traced == 0 || !is_valid_ray(origin * world.scale, vec3(1), 0, 0))
        return traced;
    if (trace_shadows(world, {mask, true, true, 0}, count, rays, lights.data(), met_tint.data()))
        traced += 2 * add_colors(world, mask, count, rays, met_tint.data(), lights.data());
    VECTOR_LOOP for (std::size_t i = 0; i < count; i++) weights[i] *= lights[i];
    return traced;
}

cpu_span_sum add_up(const cpu_span &span, const float *weights) {
    std::array<double, MOST_SPAN_DIRECTIONS> runs;
    std::fill_n(runs.begin(), span.run_count, 0);
    for (uint i = 0; i < span.count; i++)
        runs[span.directions[i].run] += double(weights[i]);
    cpu_span_sum sum = {0, INFINITY, 0};
    for (uint run = 0; run < span.run_count; run++) {
        sum.total += runs[run];
        sum.least = min(sum.least, float(runs[run]));
        sum.most = max(sum.most, float(runs[run]));
    }
    return sum;
}

} // namespace

void cpu_sort_span(cpu_span *span) {
    sort_directions(span->directions, span->count);
    for (uint i = 0; i < (span->count + RUN - 1) / RUN * RUN; i++) {
        const cpu_direction &d = span->directions[min(i, span->count - 1)];
        span->x[i] = d.toward.x;
        span->y[i] = d.toward.y;
        span->z[i] = d.toward.z;
        span->weights[i] = i < span->count ? d.weight : 0;
    }
}

void cpu_lift_point(const cpu_world *world, u32 mask, float placing_size, cpu_point *point) {
    lift_query q = {world, mask, point->position, 0};
    vec4 scaled = vec4(q.position, (max3(abs(q.position)) + placing_size) * 0x1p-19f) * world->scale;
    if (!is_valid_ray(scaled.xyz(), vec3(1), 0, 0))
        return;
    RTCPointQuery ball = {scaled.x, scaled.y, scaled.z, 0, scaled.w};
    RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    rtcPointQuery(scene_at(world->everything), &ball, &context, clear_triangle, &q);
    point->position += point->normal * q.lift;
}

uint64_t cpu_sum_span(const cpu_world *world, u32 mask, const cpu_span *span, u32 count,
                      const cpu_point *points, cpu_span_sum *sums) {
    std::array<float, MOST_SPAN_DIRECTIONS> weights;
    std::size_t padded = (span->count + RUN - 1) / RUN * RUN;
    float least_factor = span->weighs_by_cosine ? 0 : 1;
    uint64_t rays = 0;
    for (uint index = 0; index < count; index++) {
        const cpu_point point = points[index];
        VECTOR_LOOP for (std::size_t i = 0; i < padded; i++) {
            float cosine = dot(point.normal, vec3(span->x[i], span->y[i], span->z[i]));
            weights[i] = span->weights[i] * (cosine > 0 ? max(min(cosine, 1.0f), least_factor) : 0);
        }
        for (uint first = 0; first < span->count; first += MOST_RAYS)
            rays += dim_weights(*world, mask, *span, first, min(MOST_RAYS, span->count - first),
                                point.position, weights.data() + first);
        sums[index] = add_up(*span, weights.data());
    }
    return rays;
}

} // namespace glsl
