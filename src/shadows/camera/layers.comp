#version 460
#extension GL_GOOGLE_include_directive : require
// Peels the next translucent surfaces from one block of samples. Each sample keeps the stretch of its ray that is left,
// so a walk spends nothing on the layers before. It keeps the nearest few hits (a k-buffer, Bavoil and others 2007),
// which also shows whether a layer is the last.
#include "shadows/camera/camera_beam.glsl"
#include "shadows/camera/packing.glsl"

#define EACH_RANK(statement) AT_RANK(0, statement) AT_RANK(1, statement) AT_RANK(2, statement) AT_RANK(3, statement)
#define AT_RANK(number, statement) { const uint rank = number; statement; }
#define LAST_RANK (GN_PACKED_RANKS - 1)

hits peeled;                  // the last layer so far, whose closeness is -HUGE for a ray that is done
vec4 ends;                    // the closeness of the solid surfaces
hits layers[GN_PACKED_RANKS]; // the nearest hits between the two
float least_open;
bool has_plain_glass = false;

float least_closeness(uint block) {
    return least_open;
}

void keep_found() {
    EACH_RANK(keep(layers[rank]))
    keep(least_open);
    keep(has_plain_glass);
}

bvec4 are_before(hits a, hits b) {
    bvec4 is_before;
    EACH_RAY {
        bool is_first = comes_first(a.instances[k], a.triangles[k], b.instances[k], b.triangles[k]);
        is_before[k] = is_first ? a.closeness[k] >= b.closeness[k] : a.closeness[k] > b.closeness[k];
    }
    return is_before;
}

hits mix_hits(hits a, hits b, bvec4 takes_b) {
    return hits(mix(a.closeness, b.closeness, takes_b), mix(a.instances, b.instances, takes_b),
                mix(a.triangles, b.triangles, takes_b));
}

// Leaves the nearer of each pair of hits in `kept`, and the other in `passed`.
void sift(inout hits kept, inout hits passed) {
    bvec4 swaps = are_before(passed, kept);
    hits nearer = mix_hits(kept, passed, swaps);
    passed = mix_hits(passed, kept, swaps);
    kept = nearer;
}

// Returns those of `rays` that cross a triangle's fringe. The walk for solids rounds its weights in another way, so a
// hit that is solid here is left out only if it is the one that ended the ray.
uint rays_in_fringe(screen_footprint f, drawn d, uint instance, vec4 found, uint rays) {
    vec4 opacities = opacities_at(f, 0, d, instance, rays & bits_of(notEqual(peeled.closeness, vec4(BEFORE_GLASS))));
    uint open = bits_of(lessThan(opacities, vec4(SOLID_ALPHA))) |
                bits_of(greaterThan(found, ends + abs(ends) * (4 * DECAL_GAP)));
    return open & bits_of(greaterThan(opacities, vec4(0)));
}

void draw_triangle(screen_footprint f, drawn d, uint instance, bool is_clipped, bool is_fringed) {
    hits h = hits(cover(f, 0, d, is_clipped, is_fringed), uvec4(instance), uvec4(d.id));
    uint rays = bits_of(are_before(peeled, h)) & bits_of(are_before(h, layers[LAST_RANK]));
    if (is_fringed)
        rays = rays_in_fringe(f, d, instance, h.closeness, rays);
    if (rays != 0) {
        has_plain_glass = has_plain_glass || !is_fringed;
        EACH_RAY h.closeness[k] = (rays >> k & 1u) != 0 ? h.closeness[k] : -HUGE;
        EACH_RANK(sift(layers[rank], h))
    }
}

void draw_block(screen_footprint f, search s, uint block, drawn own, uint instance, uint lanes, uint clipped) {
    bool is_fringed = HAS_ALPHA && (INSTANCE(instance).flags & INSTANCE_FRINGED) != 0;
    EACH_LANE_OF(lanes, draw_triangle(f, drawn_by_lane(own, lane), instance, (clipped >> lane & 1u) != 0, is_fringed))
    least_open = least(min4(layers[LAST_RANK].closeness));
}

// Returns the words of the last call for the rays' pixels, which are zero before the first layer.
uvec4 read_packing(task t) {
    uvec4 packing = uvec4(0);
    EACH_PIXEL {
        uvec2 pixel = pixel_of(t, 0, k);
        if (push.layer > 1 && is_in_view(pixel))
            packing[k] = FRAME.packing.at[pixel.y * push.width + pixel.x];
    }
    return SAMPLES == 1 ? packing : packing.xxxx;
}

// A ray goes on from its last hit, unless that was known to be the last or the host has emptied it.
void resume_rays(task t, uvec4 packing) {
    peeled = no_hits(vec4(-HUGE));
    ends = vec4(HUGE);
    EACH_RAY {
        bool is_open = is_own_ray(t, 0, k);
        uvec2 hit = uvec2(0);
        if (push.layer > 1) {
            uint unfinished = gn_packed_rank(packing[k]) == 1 ? gn_packed_unfinished(packing[k]) : 0;
            uint number = sample_number(pixel_numbered(t, packing[k] >> LAST_PIXEL_SHIFT), k % SAMPLES);
            if (is_open && (unfinished >> k % SAMPLES & 1u) != 0)
                hit = ELEMENT(uvec2s, FRAME.visibility, number);
            is_open = hit.x != 0;
        }
        if (is_open) {
            vec2 stretch = ELEMENT(vec2s, FRAME.unpeeled, sample_of(t, 0, k));
            peeled.closeness[k] = stretch.x;
            peeled.instances[k] = hit.x;
            peeled.triangles[k] = hit.y;
            ends[k] = stretch.x > -HUGE ? stretch.y : HUGE;
        }
    }
    EACH_RANK(layers[rank] = no_hits(ends))
}

// Later layers are sparse, so the beam narrows to the rays that are left.
void find_layers(screen_footprint f) {
    vec2 lo = vec2(HUGE), hi = vec2(-HUGE);
    bool has_fringe = false;
    EACH_RAY {
        bool is_open = peeled.closeness[k] > -HUGE;
        lo = is_open ? min(lo, f.places[k]) : lo;
        hi = is_open ? max(hi, f.places[k]) : hi;
        has_fringe = has_fringe || (is_open && peeled.closeness[k] != BEFORE_GLASS);
    }
    mat2 corners = transpose(mat2(widest(lo.x, hi.x), widest(lo.y, hi.y)));
    f.window = rectangle(block_centre(f, 0) + (corners[0] + corners[1]) / 2, (corners[1] - corners[0]) / 2);
    least_open = least(min4(ends));
    uint tags = TAG_TRANSLUCENT | (in_any_lane(has_fringe) ? TAG_FRINGED : 0);
    find_hits(f, search(tags, -least(min4(-peeled.closeness))));
}

// Only fringes are packed. A pane's pixels stay in place, where the filter of soft shadows looks for them.
uvec4 wanted_depths(uvec4 counts) {
    bool has_pane = in_any_lane(has_plain_glass);
    uint deepest = max(max(counts.x, counts.y), max(counts.z, counts.w));
    return min(SAMPLES == 1 ? counts : uvec4(deepest), push.packs != 0 && !has_pane ? GN_PACKED_RANKS : 1);
}

void write_rank(task t, screen_footprint f, allotment a, uint rank, hits h, uint unfinished) {
    EACH_RAY {
        if (is_own_ray(t, 0, k) && (rank == 0 ? !a.is_lent[k] : rank < a.ranks[k])) {
            write_hit(f, 0, h, k, sample_number(pixel_numbered(t, holder_of(t, a, k, rank)), k % SAMPLES));
            if (k % SAMPLES == 0)
                write_packing(t, a, k, rank, unfinished >> k & (1u << SAMPLES) - 1);
            if (rank + 1 == a.ranks[k] && (unfinished >> k & 1u) != 0)
                ELEMENT(vec2s, FRAME.unpeeled, sample_of(t, 0, k)).x = h.closeness[k];
        }
    }
}

void write_layers(task t, screen_footprint f) {
    uvec4 counts = uvec4(0);
    EACH_RANK(counts += min(layers[rank].instances, 1))
    allotment a = allot_pixels(t, wanted_depths(counts));
    uint unfinished = bits_of(greaterThan(counts, min(a.ranks, LAST_RANK)));
    EACH_RANK(write_rank(t, f, a, rank, layers[rank], unfinished))
}

void main() {
    task t;
    if (take_camera_task(BLOCK_RAYS, t)) {
        uvec4 packing = read_packing(t);
        // A block that was empty in the last layer has nothing to find, and nothing to clear but depth.
        if (in_any_lane(push.layer == 1 || packing != uvec4(0) || !IS_NULL(FRAME.depth))) {
            screen_footprint f = footprint_of(t);
            resume_rays(t, packing);
            if (in_any_lane(peeled.closeness != vec4(-HUGE)))
                find_layers(f);
            if (may_store(t))
                write_layers(t, f);
            finish_task(t);
        }
    }
}
