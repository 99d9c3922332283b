// Sums what is open of many directions at a point. A packet is one point's rays in close directions, so it is
// coherent however far apart the points lie.
#include "render/cpu/kernels/blockers.hpp"
#include "render/cpu/kernels/packets.hpp"

namespace glsl {

#include "render/cpu/kernels/sums.h"

namespace {

constexpr uint PACKET = 8;

template <typename T> using per_ray = std::array<T, PACKET>;

// Halves the directions across their longest axis, again and again, as a k-d tree does.
void sort_directions(cpu_direction *first, uint count) {
    while (count > PACKET / 2) {
        vec3 lo(1), hi(-1);
        for (uint i = 0; i < count; i++) {
            lo = min(lo, first[i].toward);
            hi = max(hi, first[i].toward);
        }
        vec3 size = hi - lo;
        int axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
        uint half = PACKET / 2;
        while (2 * half < count)
            half *= 2;
        std::nth_element(first, first + half, first + count,
                         [axis](const auto &a, const auto &b) { return a.toward[axis] < b.toward[axis]; });
        sort_directions(first, half);
        first += half;
        count -= half;
    }
}

// A ray with no weight is not traced.
struct packet {
    per_ray<float> x, y, z, weights;
};

// Returns how many rays have a weight.
FORMULA uint aim_packet(const cpu_span &span, std::size_t first, vec3 normal, packet &p) {
    float least_factor = span.weighs_by_cosine ? 0 : 1;
    uint count = 0;
    VECTOR_LOOP for (std::size_t i = 0; i < PACKET; i++) {
        p.x[i] = span.x[first + i];
        p.y[i] = span.y[first + i];
        p.z[i] = span.z[first + i];
        float cosine = dot(normal, vec3(p.x[i], p.y[i], p.z[i]));
        p.weights[i] = span.weights[first + i] * (cosine > 0 ? max(min(cosine, 1.0f), least_factor) : 0);
        count += p.weights[i] > 0 ? 1 : 0;
    }
    return count;
}

// Returns whether known blockers stop all the rays. `found` gets those that stop any.
FORMULA bool is_blocked(const packet &p, wedge_cache &wedges, std::array<const blocker_list *, 2> known,
                        blocker_list &found) {
    per_ray<int> is_open;
    VECTOR_LOOP for (std::size_t i = 0; i < PACKET; i++) is_open[i] = int(p.weights[i] > 0);
    for (const blocker_list *list : known) {
        for (uint index = 0; index < list->count; index++) {
            const wedge w = wedges[list->ids[index]];
            int counts = 0; // The low byte counts the rays that it stops, and the next those that are left.
            VECTOR_LOOP for (std::size_t i = 0; i < PACKET; i++) {
                int stops = is_within(w, vec3(p.x[i], p.y[i], p.z[i])) & is_open[i];
                is_open[i] ^= stops;
                counts += stops + (is_open[i] << 8);
            }
            if ((counts & 0xff) != 0)
                add_blocker(found, list->ids[index]);
            if (counts >> 8 == 0)
                return true;
        }
    }
    return false;
}

// Multiplies the weights by the light that arrives, and returns how many channels it traced. It takes the
// whole packet, since the order in which a ray meets panes, and so their rounding, depends on the other rays.
uint trace_packet(const cpu_world &world, uint mask, vec3 origin, packet &p, blocker_list &found) {
    shadow_rays rays;
    VECTOR_LOOP for (std::size_t i = 0; i < PACKET; i++)
        rays.set(i, {origin, vec3(p.x[i], p.y[i], p.z[i]), p.weights[i] > 0 ? INFINITY : -1});
    per_ray<float> lights, greens, blues;
    per_ray<uvec2> blockers = {};
    bool is_tinted =
        trace_shadows(world, {mask, true, true, 0}, PACKET, rays, lights.data(), nullptr, blockers.data());
    if (is_tinted) {
        trace_shadows(world, {mask, true, true, 1}, PACKET, rays, greens.data());
        trace_shadows(world, {mask, true, true, 2}, PACKET, rays, blues.data());
        for (uint i = 0; i < PACKET; i++)
            lights[i] = share_of_color(vec3(lights[i], greens[i], blues[i]));
    }
    uint names = 0;
    VECTOR_LOOP for (std::size_t i = 0; i < PACKET; i++) {
        p.weights[i] *= lights[i];
        names |= blockers[i].x;
    }
    for (uint i = 0; i < PACKET && names != 0; i++)
        if (blockers[i].x != 0)
            add_blocker(found, blockers[i]);
    return is_tinted ? 3 : 1;
}

// Each run has a sum. A span with one run has a sum for each ray of a packet, so that no addition waits for
// the last.
using run_sums = std::array<double, MOST_SPAN_DIRECTIONS>;

FORMULA void add_packet(const cpu_span &span, std::size_t first, const packet &p, run_sums &sums) {
    if (span.run_count == 1)
        VECTOR_LOOP for (std::size_t i = 0; i < PACKET; i++) sums[i] += double(p.weights[i]);
    else
        for (std::size_t i = 0; i < PACKET; i++)
            sums[span.runs[first + i]] += double(p.weights[i]);
}

span_sum add_up(const cpu_span &span, run_sums &sums) {
    for (uint i = 1; i < PACKET && span.run_count == 1; i++)
        sums[0] += sums[i];
    span_sum sum = {0, INFINITY, 0};
    for (uint run = 0; run < span.run_count; run++) {
        sum.total += sums[run];
        sum.least = min(sum.least, float(sums[run]));
        sum.most = max(sum.most, float(sums[run]));
    }
    return sum;
}

// `earlier` has each packet's blockers at the point before, and gets this point's.
span_sum sum_at(const cpu_world &world, uint mask, const cpu_span &span, cpu_point point,
                blocker_list *earlier, float *terms, uint64_t &rays) {
    // Embree takes no ray from so far away that the whole scene is a speck.
    bool is_in_reach = is_valid_ray(point.position * world.scale, vec3(1), 0, 0);
    run_sums sums;
    std::fill_n(sums.begin(), max(span.run_count, PACKET), 0);
    wedge_cache wedges(world, point.position);
    const blocker_list none = {}, *beside = &none;
    for (uint first = 0; first < span.count; first += PACKET) {
        packet p;
        uint count = aim_packet(span, first, point.normal, p);
        if (count == 0)
            continue;
        blocker_list &own = earlier[first / PACKET], found = {};
        if (!is_in_reach || own.count + beside->count == 0 || !is_blocked(p, wedges, {&own, beside}, found)) {
            count *= is_in_reach ? trace_packet(world, mask, point.position, p, found) : 1;
            add_packet(span, first, p, sums);
        }
        own = found;
        beside = &own;
        rays += count;
    }
    span_sum sum = add_up(span, sums);
    for (uint run = 0; terms != nullptr && run < span.run_count; run++)
        terms[run] = float(sums[run]);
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
        span->runs[i] = d.run;
        span->weights[i] = i < span->count ? d.weight : 0;
    }
}

uint64_t cpu_sum_span(const cpu_world *world, u32 mask, const cpu_span *span, u32 count,
                      const cpu_point *points, span_sum *sums, float *const *terms,
                      bool (*goes_on)(void *user), void *user) {
    std::array<blocker_list, MOST_SPAN_DIRECTIONS / PACKET> earlier = {};
    uint64_t rays = 0;
    for (uint i = 0; i < count && goes_on(user); i++)
        sums[i] = sum_at(*world, mask, *span, points[i], earlier.data(),
                         terms != nullptr ? terms[i] : nullptr, rays);
    return rays;
}

} // namespace glsl
