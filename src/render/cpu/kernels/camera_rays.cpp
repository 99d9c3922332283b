// Finds nearest hits. The filter keeps each ray's best hit itself, so that ties do not depend on the BVH.
#include "render/cpu/kernels/shared_edges.hpp"

namespace glsl {
namespace {

struct nearest_query {
    embree_context context;
    const cpu_world *world;
    search kind;
    const sights *rays;
    peeling peeled;
    hit *found;
};

bool is_before(hit a, hit b) {
    return a.depth < b.depth || (a.depth == b.depth && comes_first(a.id.x, a.id.y, b.id.x, b.id.y));
}

bool lies_in_wall(const nearest_query &q, uint ray, float depth, crossing c) {
    float wall = q.peeled.walls[ray].depth;
    return abs((depth - wall) * dot(unit(c.normal), unit(c.direction))) <=
           slack_of_wall((*q.rays)[ray].origin, wall);
}

// Takes a hit on a triangle that is not opaque.
bool passes_alpha(const nearest_query &q, const RTCFilterFunctionNArguments &arguments, uint lane, hit h,
                  const alpha_corners &corners) {
    const caster_record &caster = q.world->casters.at[h.id.x];
    uint ray = RTCRayN_id(arguments.ray, arguments.N, lane);
    vec3 weights = weights_of_hit(arguments, lane);
    if (q.kind == search::SOLID)
        return opacity_at(caster.alpha.at->record, corners, weights) >= SOLID_ALPHA;

    bool is_fringed = (caster.flags & INSTANCE_FRINGED) != 0;
    float opacity = is_fringed ? opacity_at(caster.alpha.at->record, corners, weights) : 0;
    if (q.kind == search::DECAL)
        return opacity >= SOLID_ALPHA && lies_in_wall(q, ray, h.depth, crossing_of(arguments, lane));
    const hit *after = q.peeled.after;
    return (!is_fringed || (opacity > 0 && opacity < SOLID_ALPHA)) &&
           (after == nullptr || (h.id != after[ray].id && is_before(after[ray], h))) &&
           (h.depth <= q.peeled.walls[ray].depth ||
            lies_in_wall(q, ray, h.depth, crossing_of(arguments, lane))) &&
           owns_hit(*q.world, arguments, lane, h.id, (*q.rays)[ray].direction);
}

template <typename Packet, uint WIDTH>
void trace_packets(nearest_query &q, RTCScene scene, uint mask, uint count) {
    const sights &rays = *q.rays;
    float scale = q.world->scale;
    for (uint first = 0; first < count; first += WIDTH) {
        Packet packet;
        alignas(Packet) int valid[WIDTH];
        VECTOR_LOOP for (uint lane = 0; lane < WIDTH; lane++) {
            sight ray = rays[std::size_t(first) + lane];
            ray = {ray.origin * scale, ray.direction, ray.near * scale, ray.far * scale};
            set_ray(packet.ray, lane, first + lane, ray.origin, ray.direction, ray.near, ray.far, mask);
            valid[lane] =
                -int(is_valid_ray(ray.origin, ray.direction, ray.near, ray.far)) & -int(first + lane < count);
            packet.hit.geomID[lane] = packet.hit.instID[0][lane] = RTC_INVALID_GEOMETRY_ID;
        }
        if (has_valid_ray<WIDTH>(valid))
            intersect(valid, scene, q.context, packet);
    }
}

} // namespace

void cpu_filter_nearest(const RTCFilterFunctionNArguments *arguments) {
    const RTCFilterFunctionNArguments a = *arguments;
    const nearest_query &q = *reinterpret_cast<const nearest_query *>(a.context);
    uvec2 id = filtered_triangle(*q.world, a);
    const caster_record &caster = q.world->casters.at[id.x];
    float culled_side = q.kind == search::LIFT ? 0 : caster.culled_side;
    float unscale = 1 / q.world->scale;
    bool reads_alpha = q.kind != search::LIFT && !IS_NULL(caster.alpha);
    alpha_corners corners = reads_alpha ? alpha_corners_of(*q.world, id) : alpha_corners{};
    for (uint lane = 0; lane < a.N; lane++) {
        if (a.valid[lane] == 0)
            continue;
        crossing c = crossing_of(a, lane);
        hit h = {id, RTCRayN_tfar(a.ray, a.N, lane) * unscale}, &best = q.found[RTCRayN_id(a.ray, a.N, lane)];
        if (dot(c.normal, c.direction) * culled_side <= 0 && is_before(h, best) &&
            (!reads_alpha || passes_alpha(q, a, lane, h, corners))) {
            best = h;
            // A hit may round to just short of its own box, and Embree would then skip those that tie with
            // it.
            RTCRayN_tfar(a.ray, a.N, lane) *= 1 + DECAL_GAP;
        } else {
            a.valid[lane] = 0;
        }
    }
}

void trace_nearest(const cpu_world &world, search kind, uint count, const sights &rays, peeling peeled,
                   hit *found) {
    for (uint i = 0; i < count; i++)
        found[i] = NO_HIT;
    nearest_query q = {{}, &world, kind, &rays, peeled, found};
    bool is_in_glass = kind == search::LAYER || kind == search::DECAL;
    RTCScene scene = scene_at(is_in_glass ? world.glass : world.everything);
    uint mask = kind == search::LIFT    ? MASK_OF_LIGHTS
                : kind == search::LAYER ? MASK_OF_GLASS
                                        : MASK_OF_SOLIDS;
    if (world.packet_width == 8)
        trace_packets<RTCRayHit8, 8>(q, scene, mask, count);
    else
        trace_packets<RTCRayHit4, 4>(q, scene, mask, count);
}

} // namespace glsl
