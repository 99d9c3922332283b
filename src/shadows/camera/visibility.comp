#version 460
#extension GL_GOOGLE_include_directive : require
// Finds the nearest solid surface at each sample. That is layer 0, and it is also where the peeling of layers ends.
#include "shadows/camera/camera_beam.glsl"

// The nearest hits so far are the subgroup's depth buffer, which load_hits and store_hits reach. Its arrays have a
// variable index, so they lie in memory, and passing them as arguments would copy them.
shared vec4 closenesses[BLOCKS * LANES];
shared float least_closenesses[BLOCKS];
uvec4 hit_instances[BLOCKS], hit_triangles[BLOCKS];

uint fringe_rays = 0; // Each block has four bits, for the lane's rays that have crossed a fringe.

hits load_hits(uint block) {
    return hits(closenesses[block * LANES + LANE], hit_instances[block], hit_triangles[block]);
}

void store_hits(uint block, hits h) {
    hit_instances[block] = h.instances;
    hit_triangles[block] = h.triangles;
    closenesses[block * LANES + LANE] = h.closeness;
    least_closenesses[block] = least(min4(h.closeness));
}

float least_closeness(uint block) {
    return least_closenesses[block];
}

void keep_found() {
    keep(fringe_rays);
    [[unroll]] for (uint block = 0; block < BLOCKS; block++) {
        hits h = load_hits(block);
        keep(h);
        store_hits(block, h);
    }
}

void draw_triangle(inout hits h, screen_footprint f, uint block, drawn d, uint instance, bool is_clipped, uint flags) {
    vec4 found = cover(f, block, d, is_clipped, (flags & INSTANCE_FRINGED) != 0);
    if (flags != 0) {
        vec4 opacities = opacities_at(f, block, d, instance, bits_of(greaterThanEqual(found, h.closeness)));
        bvec4 is_open = lessThan(opacities, vec4(SOLID_ALPHA));
        fringe_rays |= (bits_of(is_open) & bits_of(greaterThan(opacities, vec4(0)))) << block * CAMERA_RAYS;
        found = mix(found, vec4(-HUGE), is_open);
    }
    if (in_any_lane(any(equal(found, h.closeness)))) {
        EACH_RAY {
            if (found[k] == h.closeness[k] && comes_first(instance, d.id, h.instances[k], h.triangles[k]))
                h.closeness[k] = -HUGE;
        }
    }
    bvec4 is_nearer = greaterThan(found, h.closeness);
    h = hits(max(found, h.closeness), mix(h.instances, uvec4(instance), is_nearer),
             mix(h.triangles, uvec4(d.id), is_nearer));
}

void draw_block(screen_footprint f, search s, uint block, drawn own, uint instance, uint lanes, uint clipped) {
    uint flags = HAS_ALPHA && s.tags == TAG_SOLID ? INSTANCE(instance).flags & (INSTANCE_CUTOUT | INSTANCE_FRINGED) : 0;
    hits h = load_hits(block);
    EACH_LANE_OF(lanes, draw_triangle(h, f, block, drawn_by_lane(own, lane), instance, (clipped >> lane & 1u) != 0,
                                      flags))
    store_hits(block, h);
}

// A ray that is not the task's own starts with a hit that nothing can beat.
void clear_hits(task t, screen_footprint f) {
    for (uint block = 0; block < f.block_count; block++) {
        vec4 closeness = closeness_at_depth(f, block, CAMERA.far_depth);
        EACH_RAY closeness[k] = is_own_ray(t, block, k) ? closeness[k] : HUGE;
        store_hits(block, no_hits(closeness));
    }
}

bool has_hits(screen_footprint f) {
    uvec4 instances = uvec4(0);
    [[unroll]] for (uint block = 0; block < BLOCKS; block++)
        instances |= hit_instances[min(block, f.block_count - 1)];
    return in_any_lane(instances != uvec4(0));
}

// If only later layers are wanted, a first walk asks whether the task sees anything translucent. Returns false if not.
bool find_solids(task t, screen_footprint f) {
    bool is_needed = true;
    for (uint step = !IS_PACKED || push.layer == 0 ? 1 : 0; step < 2 && is_needed; step++) {
        clear_hits(t, f);
        find_hits(f, search(step == 0 ? TAG_TRANSLUCENT | TAG_FRINGED : TAG_SOLID, HUGE));
        if (step == 0)
            is_needed = has_hits(f);
    }
    return is_needed;
}

// A sample that is empty in the layer before the wanted one has no more layers.
void start_peeling(uint number, bool is_needed, bool has_fringe, float solid) {
    if (push.layer > 1)
        is_needed = is_needed && ELEMENT(uvec2s, FRAME.visibility, number).x != 0;
    float start = is_needed ? (has_fringe ? BEFORE_FRINGES : BEFORE_GLASS) : -HUGE;
    ELEMENT(vec2s, FRAME.unpeeled, number) = vec2(start, solid - abs(solid) * DECAL_GAP);
}

void write_samples(task t, screen_footprint f, uint block, bool is_needed) {
    hits h = load_hits(block);
    EACH_RAY {
        if (is_own_ray(t, block, k)) {
            uint number = sample_of(t, block, k);
            if (!IS_PACKED || push.layer == 0)
                write_hit(f, block, h, k, number);
            if (IS_PACKED)
                start_peeling(number, is_needed, (fringe_rays >> block * CAMERA_RAYS + k & 1u) != 0, h.closeness[k]);
        }
    }
}

void main() {
    task t;
    if (take_camera_task(TEAMS > 1 ? push.task_rays : PATCH_RAYS, t)) {
        screen_footprint f = footprint_of(t);
        bool is_needed = find_solids(t, f), is_stored = may_store(t);
        [[unroll]] for (uint block = 0; block < BLOCKS; block++)
            if (block < f.block_count && is_stored)
                write_samples(t, f, block, is_needed);
        finish_task(t);
    }
}
