// Traces shadow rays, and finds the soft lamps that nothing comes near.
#include "render/cpu/kernels/shared_edges.hpp"

namespace glsl {
namespace {

struct shadow_query {
    embree_context context;
    const cpu_world *world;
    shadow_kind kind;
    const shadow_rays *rays;
    float *light;
    uint *met_tint;
    uvec2 *blockers;
    bool has_met_tint;

    // These are of the current packet. The rays may have different octants in the world and in an instance.
    const int *valid;
    bool is_dimmed, may_repeat;
};

// Returns whether a packet's valid rays all point into one octant.
bool share_an_octant(RTCRayN *rays, uint width, const int *valid) {
    uint octants = 0;
    for (uint lane = 0; lane < width; lane++)
        octants |= uint(valid[lane] != 0) << (uint(RTCRayN_dir_x(rays, width, lane) < 0) +
                                              2 * uint(RTCRayN_dir_y(rays, width, lane) < 0) +
                                              4 * uint(RTCRayN_dir_z(rays, width, lane) < 0));
    return bitCount(octants) <= 1;
}

template <typename Packet, uint WIDTH>
FORMULA void trace_packet(shadow_query &q, uint first, uint count, bool is_coherent) {
    const shadow_rays &rays = *q.rays;
    float scale = q.world->scale, *light = q.light + first;
    uint mask = q.kind.mask;
    Packet packet;
    alignas(Packet) int valid[WIDTH];
    VECTOR_LOOP for (uint lane = 0; lane < WIDTH; lane++) {
        shadow_ray ray = rays[std::size_t(first) + lane];
        ray.origin *= scale;
        ray.reach *= scale;
        set_ray(packet, lane, first + lane, ray.origin, ray.direction, 0, ray.reach, mask);
        valid[lane] =
            -int(is_valid_ray(ray.origin, ray.direction, 0, ray.reach)) & -int(first + lane < count);
        light[lane] = valid[lane] != 0 ? 1 : 0;
    }
    q.valid = valid;
    q.is_dimmed = q.may_repeat = false;
    if (!has_valid_ray<WIDTH>(valid))
        return;
    occlude(valid, scene_at(q.world->everything), q.context, is_coherent, packet);
    q.may_repeat =
        q.may_repeat || (q.is_dimmed && !share_an_octant(reinterpret_cast<RTCRayN *>(&packet), WIDTH, valid));
    VECTOR_LOOP for (uint lane = 0; lane < WIDTH; lane++) light[lane] =
        packet.tfar[lane] < 0 ? 0 : light[lane];
}

// Embree takes a coherent packet's octants in turn, and gives each leaf all the rays again. Glass would dim
// them each time, so such a packet is traced once more, as incoherent.
template <typename Packet, uint WIDTH> void trace_packets(shadow_query &q, uint count) {
    for (uint first = 0; first < count; first += WIDTH) {
        trace_packet<Packet, WIDTH>(q, first, count, q.kind.is_coherent);
        if (q.may_repeat && q.kind.is_coherent)
            trace_packet<Packet, WIDTH>(q, first, count, false);
    }
}

// Returns the transmittances of a triangle's vertices.
mat3 vertex_tints_of(const cpu_world &world, uvec2 id) {
    const alpha_source &source = *world.casters.at[id.x].alpha.at;
    uvec3 corners = world.instances.at[id.x].triangles.at[id.y];
    mat3 tints(vec3(1), vec3(1), vec3(1));
    for (int i = 0; i < 3 && (source.record.flags & ALPHA_TINTED_VERTICES) != 0; i++) {
        vec3 color = clamp(source.colors.at[corners[i]].rgb(), 0, 1);
        tints[i] = source.halves_colors != 0 ? glm::sqrt(color) : color;
    }
    return tints;
}

struct clearance_query {
    const cpu_world *world;
    uint mask;
    vec3 centre;
    float radius;
    bool is_clear;
};

// Shrinking the query to nothing ends it.
bool check_clearance(RTCPointQueryFunctionArguments *arguments) {
    clearance_query &q = *static_cast<clearance_query *>(arguments->userPtr);
    uint index = queried_instance(*q.world, *arguments);
    const mesh_instance &instance = q.world->instances.at[index];
    const caster_record &caster = q.world->casters.at[index];
    std::array<vec4, 3> rows = placement_of(*q.world, index);
    uvec3 corners = instance.triangles.at[arguments->primID];
    triangle_point p =
        on_triangle(corners, positions_of(instance, corners), rows, caster.inverse_rows, vec3(0));
    vec3 first = p.first - q.centre, lo = first + min(min(p.edge1, p.edge2), 0),
         hi = first + max(max(p.edge1, p.edge2), 0);
    if ((caster.mask & q.mask) == 0 || !may_touch_disc(lo, hi, dot(p.normal, first), q.radius))
        return false;
    q.is_clear = false;
    arguments->query->radius = 0;
    return true;
}

} // namespace

void cpu_filter_shadows(const RTCFilterFunctionNArguments *arguments) {
    const RTCFilterFunctionNArguments a = *arguments;
    shadow_query &q = *reinterpret_cast<shadow_query *>(a.context);
    if (!q.kind.reads_alpha)
        return;
    uvec2 id = filtered_triangle(*q.world, a);
    alpha_corners corners = alpha_corners_of(*q.world, id);
    const alpha_record &record = q.world->casters.at[id.x].alpha.at->record;
    bool is_tinted = (q.world->casters.at[id.x].flags & INSTANCE_TINTED) != 0, has_dimmed = false;
    mat3 tints = is_tinted ? vertex_tints_of(*q.world, id) : mat3(0);
    for (uint lane = 0; lane < a.N; lane++) {
        if (a.valid[lane] == 0)
            continue;
        uint ray = RTCRayN_id(a.ray, a.N, lane);
        vec3 weights = weights_of_hit(a, lane);
        float opacity = opacity_at(record, corners, weights);
        if (is_tinted && opacity > 0) {
            opacity *=
                1 - transmittance_at(record, corners.uvs * weights, tints * weights)[int(q.kind.channel)];
            q.has_met_tint = true;
            if (q.met_tint != nullptr)
                q.met_tint[ray] = 1;
        }
        passage p = start_passage(-1);
        p.light = q.light[ray];
        bool counts =
            opacity >= 1 || (opacity > 0 && owns_hit(*q.world, a, lane, id, (*q.rays)[ray].direction));
        a.valid[lane] = -int(counts && cross_face(p, opacity, 0, false));
        q.light[ray] = p.light;
        has_dimmed |= counts && opacity < 1;
    }
    q.is_dimmed |= has_dimmed;
    q.may_repeat |= has_dimmed && !share_an_octant(a.ray, a.N, q.valid);
}

void cpu_name_blockers(const RTCFilterFunctionNArguments *arguments) {
    const RTCFilterFunctionNArguments a = *arguments;
    const shadow_query &q = *reinterpret_cast<shadow_query *>(a.context);
    if (q.blockers == nullptr)
        return;
    uvec2 id = filtered_triangle(*q.world, a);
    for (uint lane = 0; lane < a.N; lane++)
        if (a.valid[lane] != 0)
            q.blockers[RTCRayN_id(a.ray, a.N, lane)] = id;
}

bool trace_shadows(const cpu_world &world, shadow_kind kind, uint count, const shadow_rays &rays,
                   float *light, uint *met_tint, uvec2 *blockers) {
    shadow_query q = {{}, &world, kind, &rays, nullptr, nullptr, blockers, false, nullptr, false, false};
    q.light = light;
    q.met_tint = met_tint;
    if (world.packet_width == 8)
        trace_packets<RTCRay8, 8>(q, count);
    else
        trace_packets<RTCRay4, 4>(q, count);
    return q.has_met_tint;
}

void cpu_find_clearance(const cpu_world *world, light_record *light) {
    clearance_query q = {world, light->mask, vec3(0), 0, true};
    if (!bound_disc(*light, q.centre, q.radius))
        return;
    vec4 scaled = vec4(q.centre, q.radius) * world->scale;
    RTCPointQuery ball = {scaled.x, scaled.y, scaled.z, 0, scaled.w};
    RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    rtcPointQuery(scene_at(world->everything), &ball, &context, check_clearance, &q);
    light->clearance = q.is_clear ? q.radius : 0;
}

} // namespace glsl
