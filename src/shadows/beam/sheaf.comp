#version 460
#extension GL_GOOGLE_include_directive : require
// Traces a sheaf of directions from one sensor as one beam. It is a narrow beam turned around: its rays share their
// start, so it is thinnest where the geometry is nearest, and as fast for scattered sensors as for a dense grid.
//
// Seen from the sensor, the directions are fixed points of the plane z = 1, so one projection and one pair of tables
// serve every sensor of a task.
#include "shadows/beam/dealt_leaf.glsl"
#include "shadows/beam/narrow.glsl"
#include "shadows/beam/team.glsl"
#include "shadows/sensors/trace.glsl"

#define LEAST_DEPTH 1e-20 // Any coordinate over this is finite.

// A window is a rectangle of the tables' bins: the first and the end in x, and then in y. Each entry of the walk's stack
// has one, in a byte each.
#define WHOLE_WINDOW ((BINS - 1) * 0x01000100u)
shared uint team_windows[GROUP_TEAMS][STACK_SIZE];
#define windows team_windows[own_team]

shared vec3 team_direction_box[GROUP_TEAMS][2];
#define direction_box team_direction_box[own_team]

bundle_rays own_bundle;

uint sum_of_lanes(uint value) {
    EACH_STEP(value += subgroupShuffleXor(value, step))
    return value;
}

uvec2 aim_sheaf(uint index) {
    sheaf s = SENSORS.sheaves.at[index];
    mat3 axes = mat3(s.x, s.y, s.z);
    uvec2 run = uvec2(s.first, s.count);
    bundle.light.axes = axes;
    bundle.reach = vec3(s.reach, 0);
    bundle.bin_scale = bin_scale_of(s.reach);
    direction_box = vec3[2](s.centre, s.half_size);
    share();
    EACH_RAY {
        vec3 toward = SENSORS.directions.at[direction_index(run, k)].xyz * axes;
        own_bundle.projected[k] = vec3(toward.xy / toward.z, 1);
    }
    own_bundle.has_tables = false;
    need_tables(own_bundle);
    return run;
}

beam sheaf_beam() {
    return beam(bundle.centre, vec3(0), direction_box[0] * bundle.span, direction_box[1] * bundle.span);
}

uvec4 window_between(vec2 from, vec2 to) {
    return uvec4(bins_between(0, from.x, to.x), bins_between(1, from.y, to.y));
}

uvec4 window_of(child c, uint space) {
    vec3 lo, hi;
    box_in_axes(c, space, lo, hi);
    vec2 scales = 1 / max(vec2(lo.z, hi.z), LEAST_DEPTH);
    return window_between(min(lo.xy * scales.x, lo.xy * scales.y), max(hi.xy * scales.x, hi.xy * scales.y));
}

// A triangle that reaches behind the sensor has no bounds in the plane, so it gets more than any sheaf's.
uvec4 window_of(outline o) {
    vec3 scales = 1 / max(o.w, LEAST_DEPTH), x = o.x * scales, y = o.y * scales;
    bool is_in_front = min3(o.w) > LEAST_DEPTH;
    return window_between(is_in_front ? vec2(min3(x), min3(y)) : vec2(-2),
                          is_in_front ? vec2(max3(x), max3(y)) : vec2(2));
}

ray_set rays_in(ray_set alive, uvec4 window) {
    return trimmed(alive & rays_in_bins(0, window.xy) & rays_in_bins(1, window.zw));
}

// Pushes the children that live rays may cross. The one that covers the most rays comes off first, and among equals
// the nearest, since it is likely to hide them.
void enter_node(inout walk w, visit node, ray_set alive) {
    ENTER_SPACE(w, node.space, sheaf_beam())
    child c = test_child(w, node.reference);
    uint chosen = lanes_with(c.is_met);
    if (chosen != 0) {
        uvec4 window = window_of(c, w.space);
        uint covered = count_of(rays_in(alive, window));
        windows[w.size] = WHOLE_WINDOW;
        chosen = make_room(w, node.reference, chosen & lanes_with(covered > 0));
        uint key = (TEAM_RAYS - covered) << 22 | (floatBitsToUint(c.enter) >> 9 & 0x3fffe0u) | LANE % 32;
        uint place = w.size + count_greater(key, chosen);
        share();
        if (is_among(chosen)) {
            walk_stack[place] = uvec2(c.below.reference, c.below.space);
            windows[place] = window.x | window.y << 8 | window.z << 16 | window.w << 24;
        }
        w.size += uint(bitCount(chosen));
    }
}

// Drops the entries near the top of the stack whose rays have all been hidden since they were pushed.
void drop_hidden_entries(inout walk w, ray_set alive) {
    uint first = w.size - min(w.size, min(LANES, 32)), place = min(first + LANE, max(w.size, 1) - 1);
    share();
    uvec2 entry = walk_stack[place];
    uint window = windows[place];
    bool is_open = has_any(rays_in(alive, (uvec4(window) >> uvec4(0, 8, 16, 24)) % BINS));
    uint kept = lanes_with(all(bvec2(first + LANE < w.size, is_open)));
    share();
    if (is_among(kept)) {
        place = first + uint(bitCount(kept & (1u << LANE % 32) - 1));
        walk_stack[place] = entry;
        windows[place] = window;
    }
    w.size = first + uint(bitCount(kept));
}

// Rounding may leave a triangle with only the edges of a line, or with none, which hold rays that pass nowhere near it.
bool may_hide_rays(blocker b) {
    vec2 reach = bundle.reach.xy;
    return all(bvec3(edges_touch(b.edges, vec2(0), reach), b.edges[2] != vec3(0),
                     b.plane.z < dot(abs(b.plane.xy), reach) * 1.0001));
}

void test_leaf(inout bundle_rays r, inout passage passages[RAYS], visit leaf) {
    leaf_triangle t = place_triangle(leaf, bundle.centre);
    mat3 axes = transpose(in_axes(t.corners, bundle.light.axes));
    outline o = outline(axes[0], axes[1], axes[2]);
    ray_set rays = rays_in(r.alive, window_of(o));
    uint lanes = lanes_with(all(bvec3(t.is_own, max3(o.w) > 0, has_any(rays))));
    if (lanes != 0) {
        vec3 normal = place_normal(leaf.space, t.normal);
        float height = -dot(normal, t.corners[0]), side = height < 0 ? 1 : -1;
        // The plane only tells the rays that head for the triangle from those that head away.
        blocker own = blocker(edges_of(o, bundle.reach.xy, side * winding_of(leaf.space)),
                              vec4(normal * bundle.light.axes * -side, 0));
        lanes &= lanes_with(all(bvec2(height != 0, may_hide_rays(own))));
        uint flags = HAS_ALPHA ? INSTANCE(leaf.space).flags & ALPHA_FLAGS : 0;
        if (flags == 0)
            test_opaque(r, own, lanes, RUNS_EVERY_BRANCH ? 0 : lanes_to_test_alone(lanes, rays), rays);
        else if (lanes != 0)
            deal_faces(r, passages, alpha_leaf_at(leaf, flags, false), own, o, is_among(lanes) ? rays : ray_set(0));
    }
}

void trace_sheaf(vec3 origin, uint rays, out float lights[RAYS]) {
    passage passages[RAYS];
    EACH_RAY passages[k] = start_passage(-1);
    share();
    bundle.centre = origin;
    bundle.span = max3(max(abs(WORLD.lo - origin), abs(WORLD.hi - origin))) * 2;
    hidden_rays[LANE % 4] = 0;
    windows[LANE % TOP_LEVELS] = WHOLE_WINDOW;
    share();
    own_bundle.alive = set_of(rays);
    walk w = start_walk(SENSORS.mask << TAG_MASK_SHIFT, sheaf_beam(), false);
    if (restores(w)) {
        keep_rays(own_bundle, passages);
        for (uint i = LANE; i < w.size; i += LANES)
            windows[i] = WHOLE_WINDOW;
    }
    if (has_steps(w)) do {
        visit next = pop(w);
        if (REFERENCE_IS_LEAF(next.reference)) {
            ray_set before = own_bundle.alive;
            test_leaf(own_bundle, passages, next);
            w.size = has_any(own_bundle.alive) ? w.size : 0;
            if (in_any_lane(all(bvec2(w.size > 0, before != own_bundle.alive))))
                drop_hidden_entries(w, own_bundle.alive);
        } else {
            enter_node(w, next, own_bundle.alive);
        }
    } while (has_steps(w));
    if (saves(w))
        keep_rays(own_bundle, passages);
    uint lit = rays & own_rays(own_bundle.alive);
    EACH_RAY lights[k] = HAS_RAY(lit, k) ? passages[k].light : 0;
}

void main() {
    trace_sensors(join_team());
}
