// Traces a soft light in rounds, as the driver's tracers do, and filters the answers. docs/shadows.md
// explains both. Every pass has the whole spiral, so with fewer than 32 rays a surface takes only the start
// of its order.
#include "render/cpu/kernels/tile.hpp"

namespace glsl {
namespace {

constexpr int WINDOW_SIDE = 2 * FILTER_RADIUS + 1, GRID_SIDE = TILE_SIDE + 2 * FILTER_RADIUS;
constexpr float NO_ANSWER = -1;

// Past this tangent, the rays of a packet part too soon to traverse the BVH together.
constexpr float WIDEST_COHERENT = 0.05f;

// A value for each of a tile's pixels, with a border as wide as a window reaches.
template <typename T> using grid = std::array<T, GRID_SIDE * GRID_SIDE>;

uint cell_of(uint pixel) {
    uvec2 at = pixel_in_tile(pixel) + uint(FILTER_RADIUS);
    return at.y * GRID_SIDE + at.x;
}

constexpr ivec2 step_to(int tap) {
    return {tap % WINDOW_SIDE - FILTER_RADIUS, tap / WINDOW_SIDE - FILTER_RADIUS};
}

uint cell_beside(uint cell, int tap) {
    return cell + uint(step_to(tap).y * GRID_SIDE + step_to(tap).x);
}

// A pixel's first surface stands for it in its neighbours' windows. All of a layer's lights share the result.
void find_neighbours(tile &t) {
    layer &l = t.shown;
    grid<vec3> origins, normals;
    origins.fill(vec3(0));
    normals.fill(vec3(0));
    for (uint pixel = 0; pixel < TILE_PIXELS; pixel++) {
        if (l.firsts[pixel] < l.firsts[pixel + 1]) {
            origins[cell_of(pixel)] = l.origins[l.firsts[pixel]].origin;
            normals[cell_of(pixel)] = smooth_normal_of(l.origins[l.firsts[pixel]]);
        }
    }
    for (uint i = 0; i < l.count; i++) {
        vec3 origin = l.origins[i].origin, normal = smooth_normal_of(l.origins[i]);
        float pixel_size = pixel_size_at(t.frame->camera, l.surfaces[i].depth);
        uint cell = cell_of(l.surfaces[i].pixel), alike = 0;
#pragma GCC unroll 25
        for (int tap = 0; tap < WINDOW_SIDE * WINDOW_SIDE; tap++)
            alike |= uint(are_alike(origin, normal, origins[cell_beside(cell, tap)],
                                    normals[cell_beside(cell, tap)], pixel_size))
                     << tap;
        l.neighbours[i] = alike & ~(1u << WINDOW_SIDE * WINDOW_SIDE / 2);
    }
    l.has_neighbours = true;
}

// Collects rays to samples, traces them when there are enough, and adds their light to their owners' sums.
class sample_batch {
  public:
    sample_batch(tile &t, shadow_kind kind) : t(t), kind(kind) {
    }

    void add(uint owner, float weight, const shadow_ray &ray, const shadow_ray *from_centre) {
        if (count == SIZE)
            flush();
        if (from_centre != nullptr) {
            cut_rays.set(cut_count, *from_centre);
            cut_samples[cut_count++] = count;
        }
        samples[count] = {owner, weight};
        t.to_light.set(count++, ray);
    }

    void flush() {
        drop_cut_samples();
        t.has_met_tint |= trace_shadows(t.frame->world, kind, count, t.to_light, light.data());
        for (uint i = 0; i < count; i++)
            t.soft[samples[i].owner].sums += vec2(light[i], 1) * samples[i].weight;
        t.tally->shadow_rays += count;
        count = 0;
    }

  private:
    static constexpr uint SIZE = 256;

    void drop_cut_samples() {
        if (cut_count == 0)
            return;
        trace_shadows(t.frame->world, {kind.mask, false, false, 0}, cut_count, cut_rays, light.data());
        for (uint i = 0; i < cut_count; i++) {
            if (light[i] == 0) {
                samples[cut_samples[i]].weight = 0;
                t.to_light.set(cut_samples[i], {vec3(0), vec3(0), -1});
            }
        }
        cut_count = 0;
    }

    struct sample {
        uint owner;
        float weight;
    };

    tile &t;
    shadow_kind kind;
    uint count = 0, cut_count = 0;
    std::array<sample, SIZE> samples;
    std::array<float, SIZE> light;
    shadow_rays cut_rays;
    std::array<uint, SIZE> cut_samples;
};

// One soft light, in one layer of a tile.
struct rounds {
    tile &t;
    shadow_kind kind;
    uint samples, passes; // Each pass takes this many samples in the end.
    grid<float> answers;
};

// A run this short does not cover the disc evenly, so the samples take a spiral of their own, as on a GPU.
// `index` becomes the sample of the whole spiral that is as far from the centre.
vec2 on_short_spiral(const rounds &r, uint n, uint &index) {
    index = (2 * n + 1) * MAX_DISC_SAMPLES / (2 * r.samples);
    return r.t.spiral[n] * sqrt(area_within(disc{}, index) / area_within(disc{}, n));
}

// Adds the samples from `known` up to `wanted` in each pass of a pixel's pattern, but for those below the
// horizon.
void add_samples(const rounds &r, sample_batch &batch, uint ray, uvec2 pixel, uint known, uint wanted) {
    const soft_ray &own = r.t.soft[ray];
    const disc &d = own.light.d;
    const surface s = r.t.shown.origins[r.t.rays.owners[ray]];
    std::array<vec3, 2> horizons = {vec3(0), vec3(0)};
    if (own.is_low) {
        mat2x3 normals = horizons_of(d, s, CENTRAL);
        for (uint i = 0; i < 2; i++) {
            bool is_cut;
            vec3 line = horizon_line(d, normals[int(i)], CENTRAL, is_cut);
            horizons[i] = is_cut ? line : vec3(0);
        }
    }
    uint start = start_of_order(pixel);
    for (uint pass = 0; pass < r.passes; pass++) {
        vec2 turn = pattern_turn(pixel_noise(pixel, 0), pass, r.passes);
        for (uint n = known; n < wanted; n++) {
            uint index = nth_in_order(start, n);
            vec2 point = r.samples < REVIEWED_SAMPLES ? on_short_spiral(r, n, index) : r.t.spiral[index];
            vec3 at(point, disc_sample(d, index).z), turned(rotated(at.xy(), turn), at.z);
            if (own.is_low && min(dot(horizons[0], turned), dot(horizons[1], turned)) < 0)
                continue;
            float weight = sample_weight(d, s, index, direction_to(d, at, CENTRAL, turn));
            shadow_ray from_centre =
                own.light.may_be_cut ? ray_from_centre(own.light, at, turn) : shadow_ray{};
            batch.add(ray, weight, ray_to_sample(own.light, at, turn),
                      own.light.may_be_cut ? &from_centre : nullptr);
        }
    }
}

float rounded_share(float share) {
    return float(byte_of(share)) / 255;
}

// The centre stands for the light until a sample counts, so it has next to no weight.
void trace_pending(rounds &r, uint known, uint wanted) {
    tile &t = r.t;
    sample_batch batch(t, r.kind);
    for (uint ray = 0; ray < t.rays.count; ray++)
        if (t.soft[ray].is_pending)
            add_samples(r, batch, ray, t.soft[ray].pixel, known, wanted);
    batch.flush();
    for (uint ray = 0; ray < t.rays.count; ray++)
        if (t.soft[ray].sums.y == 0)
            batch.add(ray, 1e-30f, ray_to_sample(t.soft[ray].light, CENTRAL, vec2(0)), nullptr);
    batch.flush();
    for (uint ray = 0; ray < t.rays.count; ray++)
        if (t.soft[ray].is_pending)
            t.rays.shares[ray] = rounded_share(share_of(t.soft[ray].sums));
}

void share_answers(rounds &r) {
    const layer &l = r.t.shown;
    r.answers.fill(NO_ANSWER);
    for (uint ray = 0; ray < r.t.rays.count; ray++) {
        uint owner = r.t.rays.owners[ray], pixel = l.surfaces[owner].pixel;
        if (l.firsts[pixel] == owner)
            r.answers[cell_of(pixel)] = r.t.rays.shares[ray];
    }
}

plane fit_plane(const rounds &r, uint ray) {
    uint owner = r.t.rays.owners[ray], cell = cell_of(r.t.shown.surfaces[owner].pixel);
    uint neighbours = r.t.shown.neighbours[owner];
    float own = r.t.rays.shares[ray];
    const vec4 member(1, 0, 0, 0);
    window w = start_window(member);
#pragma GCC unroll 25
    for (int tap = 0; tap < WINDOW_SIDE * WINDOW_SIDE; tap++) {
        float other = r.answers[cell_beside(cell, tap)];
        add_tap(w, (neighbours >> tap & 1u) != 0 && other >= 0, vec2(step_to(tap)), member, other - own);
    }
    return fit_window(w, own);
}

// Returns whether any surface is still pending.
bool review(rounds &r, uint known) {
    tile &t = r.t;
    share_answers(r);
    uint reasons = IS_UNSURE, ignored = 0;
    for (uint ray = 0; ray < t.rays.count; ray++) {
        soft_ray &own = t.soft[ray];
        if (!own.is_pending)
            continue;
        plane fit = fit_plane(r, ray);
        own.judged = judge(fit, t.rays.shares[ray], own.light.d.tangent, known, r.samples, r.passes);
        own.is_calm = fit.is_even;
        reasons |= own.judged.raised;
        ignored |= own.judged.ignored;
    }
    bool has_pending = false;
    for (uint ray = 0; ray < t.rays.count; ray++) {
        soft_ray &own = t.soft[ray];
        if (!own.is_pending)
            continue;
        own.is_pending = (own.judged.reasons & reasons & ~ignored) != 0;
        own.is_calm = own.is_calm && !own.is_pending;
        t.rays.shares[ray] = own.is_pending ? t.rays.shares[ray] : rounded_share(own.judged.answer);
        has_pending |= own.is_pending;
    }
    return has_pending;
}

// Returns the step to a pixel's nearest lit neighbour, or zero.
ivec2 toward_light(const rounds &r, uint cell) {
    ivec2 nearest(0);
    int least = WINDOW_SIDE * WINDOW_SIDE;
    for (int tap = 0; tap < WINDOW_SIDE * WINDOW_SIDE; tap++) {
        ivec2 step = step_to(tap);
        int square = step.x * step.x + step.y * step.y;
        if (square > 0 && square < least && r.answers[cell_beside(cell, tap)] > 1.5f * LEAST_SHARE) {
            least = square;
            nearest = step;
        }
    }
    return nearest;
}

void take_second_look(rounds &r) {
    tile &t = r.t;
    share_answers(r);
    sample_batch batch(t, r.kind);
    for (uint ray = 0; ray < t.rays.count; ray++) {
        ivec2 step = t.rays.shares[ray] > 0
                         ? ivec2(0)
                         : toward_light(r, cell_of(t.shown.surfaces[t.rays.owners[ray]].pixel));
        t.soft[ray].is_pending = step != ivec2(0);
        if (t.soft[ray].is_pending)
            add_samples(r, batch, ray, t.soft[ray].pixel + uvec2(step), 0, r.samples);
    }
    batch.flush();
    for (uint ray = 0; ray < t.rays.count; ray++)
        if (t.soft[ray].is_pending && t.soft[ray].sums.x > 0)
            t.rays.shares[ray] = LEAST_SHARE;
}

void filter(rounds &r) {
    tile &t = r.t;
    share_answers(r);
    for (uint ray = 0; ray < t.rays.count; ray++)
        if (t.rays.shares[ray] > 0 && !t.soft[ray].is_calm)
            t.rays.shares[ray] = filtered(fit_plane(r, ray), t.rays.shares[ray], r.passes * r.samples);
}

// Returns the widest tangent that any surface sees the light at.
float start_rays(tile &t, const light_record &light) {
    seen_light seen = see_light(light, t.rays.origins[0]);
    float widest = 0;
    for (uint ray = 0; ray < t.rays.count; ray++) {
        uint owner = t.rays.owners[ray];
        seen.origin = t.rays.origins[ray];
        if (is_lamp(light))
            seen = see_light(light, seen.origin);
        bool is_low = may_meet_horizon(seen.d, t.shown.origins[owner], toward(light, seen.origin));
        t.soft[ray] = {seen, pixel_of(t, t.shown.surfaces[owner].pixel), is_low, true, false, vec2(0), {}};
        widest = max(seen.d.tangent, widest);
    }
    return widest;
}

bool is_settled(const tile &t) {
    uint votes = 0;
    for (uint ray = 0; ray < t.rays.count; ray++)
        votes += vote_of_probe(t.rays.shares[ray], t.soft[ray].light.d.tangent);
    return settles_tile(votes);
}

} // namespace

void start_spiral(tile &t) {
    for (uint index = 0; index < MAX_DISC_SAMPLES; index++)
        t.spiral[index] = on_spiral(disc{}, index);
}

void trace_soft_light(tile &t, const light_record &light) {
    uint wanted = t.frame->penumbra_rays;
    rounds r = {t,
                {light.mask, true, start_rays(t, light) <= WIDEST_COHERENT, t.channel},
                min(wanted, MAX_DISC_SAMPLES),
                (wanted + MAX_DISC_SAMPLES - 1) / MAX_DISC_SAMPLES,
                {}};
    if (wanted >= UNFILTERED_RAYS) {
        trace_pending(r, 0, r.samples);
        return;
    }
    trace_pending(r, 0, PROBE_SAMPLES);
    if (is_settled(t))
        return;
    if (!t.shown.has_neighbours)
        find_neighbours(t);
    for (uint known = PROBE_SAMPLES; known < r.samples && (known == PROBE_SAMPLES || review(r, known));
         known = samples_after(known))
        trace_pending(r, known, min(samples_after(known), r.samples));
    if (r.samples < MAX_DISC_SAMPLES)
        take_second_look(r);
    filter(r);
}

} // namespace glsl
