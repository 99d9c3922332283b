#version 460
#extension GL_GOOGLE_include_directive : require
// Camera rays as a beam: a subgroup finds the nearest triangle for a compact block of samples.
#include "shadows/subgroups.glsl"

#include "shadows/camera.glsl"
#include "shadows/jobs.glsl"
#include "shadows/outline.glsl"
#include "shadows/walk.glsl"

const bool FINDS_LAYER = (FEATURES & FEATURE_LAYERS) != 0;

#define EACH_RAY [[unroll]] for (uint k = 0; k < CAMERA_RAYS; k++)

vec2 centre;              // of the block, in the view
vec2 places[CAMERA_RAYS]; // from that centre
float nearest_allowed[CAMERA_RAYS], closeness[CAMERA_RAYS];
uvec2 hits[CAMERA_RAYS];
uvec2 peeled[CAMERA_RAYS]; // the hit at `nearest_allowed`, of the layer before

uvec2 pixel_of(uint ray) {
    return tile_at(ray / TILE_PLACES) * GNI_TILE + pixel_in_tile(ray % TILE_PLACES / SAMPLES);
}

outline project(triangle_corners t) {
    mat3 corners = mat3(t.a, t.b, t.c);
    vec3 to_x = CAMERA.rows[0].xyz, to_y = CAMERA.rows[1].xyz, to_w = CAMERA.rows[2].xyz;
    // As in place_point, each corner goes through the same operations.
    corners = transpose(corners);
    precise vec3 x = fma(corners[0], to_x.xxx, fma(corners[1], to_x.yyy, corners[2] * to_x.z));
    precise vec3 y = fma(corners[0], to_y.xxx, fma(corners[1], to_y.yyy, corners[2] * to_y.z));
    precise vec3 w = fma(corners[0], to_w.xxx, fma(corners[1], to_w.yyy, corners[2] * to_w.z));
    w = IS_ORTHOGRAPHIC ? vec3(1) : w;
    precise vec3 centred_x = fma(-centre.xxx, w, x), centred_y = fma(-centre.yyy, w, y);
    return outline(centred_x, centred_y, w);
}

// The closeness of a plane as a linear function of a ray's place, and whether the camera sees its front.
vec3 closeness_plane(vec3 normal, vec3 corner, out bool is_front) {
    camera_ray middle = ray_through(centre);
    float height = dot(normal, corner - middle.origin), slope = dot(normal, middle.direction);
    float divisor = IS_ORTHOGRAPHIC ? slope : height;
    is_front = divisor < 0;
    vec3 plane = vec3(dot(normal, CAMERA.dx), dot(normal, CAMERA.dy), IS_ORTHOGRAPHIC ? -height : slope);
    return divisor != 0 ? plane / divisor : vec3(0, 0, -HUGE);
}

bool comes_first(uvec2 id, uvec2 other) {
    return id.x < other.x || (id.x == other.x && id.y < other.y);
}

// The rays that a cut-out lets through.
uint cut_out(uint rays, outline o, uvec2 id) {
    uint through = 0;
    for (; rays != 0; rays &= rays - 1) {
        uint ray = uint(findLSB(rays));
        vec2 place = places[0];
        EACH_RAY place = k == ray ? places[k] : place;
        vec3 weights = normalised_weights(corner_weights(o, place));
        through |= uint(opacity_of(id.x, id.y, weights) == 0) << ray;
    }
    return through;
}

void draw_triangle(outline o, vec3 plane, uvec2 id, bool is_cutout) {
    float found[CAMERA_RAYS];
    uint nearer = 0;
    EACH_RAY {
        found[k] = fma(plane.x, places[k].x, fma(plane.y, places[k].y, plane.z));
        bool is_nearer = found[k] > closeness[k] || (found[k] == closeness[k] && comes_first(id, hits[k]));
        bool is_inside = are_inside(corner_weights(o, places[k]));
        bool is_allowed = found[k] <= nearest_allowed[k];
        if (FINDS_LAYER) {
            is_inside = is_inside && owns_ray(o, places[k], corner_weights(o, places[k]));
            is_allowed = is_allowed && (found[k] < nearest_allowed[k] || comes_first(peeled[k], id));
        }
        nearer |= uint(is_nearer) * uint(is_inside) * uint(is_allowed) << k;
    }
    if (is_cutout)
        nearer &= ~cut_out(nearer, o, id);
    EACH_RAY {
        bool is_taken = (nearer >> k & 1u) != 0;
        closeness[k] = is_taken ? found[k] : closeness[k];
        hits[k] = is_taken ? id : hits[k];
    }
}

// Returns whether any triangle was near enough to try.
bool draw_leaf(uint instance, uint triangle, bool is_own, rectangle block, float farthest) {
    triangle_corners t = place_triangle(instance, triangle, placement(instance, CAMERA.eye));
    outline o = project(t);
    float nearest_corner = min3(IS_ORTHOGRAPHIC ? CAMERA.rows[2].xyz * mat3(t.a, t.b, t.c) : o.w);
    bool is_wanted = is_own && bounds_touch(o, block) && nearest_corner <= farthest;
    uint wanted = subgroupBallot(is_wanted).x;
    if (wanted != 0) {
        uint flags = INSTANCE(instance).flags;
        uint id = INSTANCE(instance).triangle_ids.at[triangle];
        bool is_front;
        vec3 plane = closeness_plane(place_normal(instance, t.normal), t.a, is_front);
        wanted &= subgroupBallot((is_front || (flags & INSTANCE_DOUBLE_SIDED) != 0) && edges_touch(o, block)).x;
        for (uint left = wanted; left != 0; left &= left - 1) {
            uint lane = uint(findLSB(left));
            draw_triangle(outline_of_lane(o, lane), subgroupShuffle(plane, lane),
                          uvec2(instance, subgroupShuffle(id, lane)), HAS_ALPHA && (flags & INSTANCE_CUTOUT) != 0);
        }
    }
    return wanted != 0;
}

float farthest_hit() {
    float least_close = closeness[0];
    EACH_RAY least_close = min(least_close, closeness[k]);
    return distance_of_closeness(least(least_close)) * 1.0001;
}

void find_hits(rectangle block, uint tags) {
    camera_ray middle = ray_through(centre);
    vec3 start = CAMERA.eye + middle.origin;
    float length = max3(max(abs(WORLD.lo - start), abs(WORLD.hi - start))) * 2 + 1e-30;
    vec3 across = abs(CAMERA.dx) * block.hi.x + abs(CAMERA.dy) * block.hi.y;
    beam b = IS_ORTHOGRAPHIC ? beam(start, across, middle.direction * length, across)
                             : beam(start, vec3(0), middle.direction * length, across * length);
    float farthest = min(farthest_hit(), length);
    for (uint level = 0; level < TOP_LEVELS; level++) {
        cursor top = walk_top_level(level, b);
        uint instance, root, triangle;
        bool is_own;
        while (next_instance(top, tags, min(farthest / length, 1.0), instance, root)) {
            cursor mesh = walk_mesh(instance, root, b);
            while (next_leaf(mesh, min(farthest / length, 1.0), triangle, is_own))
                if (draw_leaf(instance, triangle, is_own, block, farthest))
                    farthest = min(farthest_hit(), length);
        }
    }
}

// A lane whose rays are not the job's traces copies of the job's last.
rectangle aim_rays(job j) {
    vec2 lo = vec2(HUGE), hi = vec2(-HUGE);
    EACH_RAY {
        uint ray = j.first + min(LANE * CAMERA_RAYS + k, j.count - 1);
        places[k] = view_place(pixel_of(ray), ray % SAMPLES);
        nearest_allowed[k] = closeness_of_depth(places[k], CAMERA.near_depth);
        closeness[k] = closeness_of_depth(places[k], CAMERA.far_depth);
        hits[k] = peeled[k] = uvec2(0);
        lo = min(lo, places[k]);
        hi = max(hi, places[k]);
    }
    lo = least(lo);
    hi = greatest(hi);
    centre = (lo + hi) / 2;
    EACH_RAY places[k] -= centre;
    return rectangle_around(lo - centre, hi - centre);
}

// The rays that found the layer before, a bit each.
uint rays_still_going(job j) {
    uint going = 0;
    EACH_RAY {
        uint ray = j.first + min(LANE * CAMERA_RAYS + k, j.count - 1);
        if (is_in_view(pixel_of(ray)))
            going |= uint(push.layer == 1 || FRAME.visibility.at[sample_number(pixel_of(ray), ray % SAMPLES)].x != 0) << k;
    }
    return going;
}

// Step 0 only asks whether the block sees anything translucent. Step 1 finds the solid surfaces, which end the rays,
// and each later one peels a layer. Glass that lies in a solid surface, as a decal does, is in front of it.
void find_layer(rectangle block, uint going) {
    float ends[CAMERA_RAYS] = closeness;
    bool is_any = subgroupAny(going != 0);
    EACH_RAY nearest_allowed[k] = (going >> k & 1u) != 0 ? nearest_allowed[k] : -HUGE;
    for (uint step = push.layer == 1 ? 0 : 1; step <= push.layer + 1 && is_any; step++) {
        EACH_RAY {
            if (step > 2) {
                nearest_allowed[k] = hits[k].x != 0 ? closeness[k] : -HUGE;
                peeled[k] = hits[k];
            }
            ends[k] = step == 2 ? closeness[k] - abs(closeness[k]) / 1048576.0 : ends[k];
            closeness[k] = ends[k];
            hits[k] = uvec2(0);
        }
        find_hits(block, step == 1 ? TAG_SOLID : TAG_TRANSLUCENT);
        bool is_hit = step == 1;
        EACH_RAY is_hit = is_hit || hits[k].x != 0;
        is_any = subgroupAny(is_hit);
    }
}

void store_hits(job j) {
    EACH_RAY {
        uint index = LANE * CAMERA_RAYS + k, ray = j.first + min(index, j.count - 1);
        if (index < j.count && is_in_view(pixel_of(ray))) {
            uint number = sample_number(pixel_of(ray), ray % SAMPLES);
            FRAME.visibility.at[number] = hits[k];
            float depth = clamp(depth_of_closeness(places[k] + centre, closeness[k]), 0.0, 1.0);
            if (!IS_NULL(FRAME.depth))
                FRAME.depth.at[number] = hits[k].x != 0 ? depth : CAMERA.far_depth;
        }
    }
}

void main() {
    uint ray_count = FRAME.header.tiles_across * FRAME.header.tiles_down * TILE_PLACES;
    job j = job(flat_workgroup() * LANES * CAMERA_RAYS, LANES * CAMERA_RAYS, 0);
    bool has_job = j.first < ray_count;
    if (LIMITS_LOOPS && push.round > 0) {
        uint piece;
        has_job = read_job(flat_workgroup(), j, piece);
        j = job(j.first + piece, 1, 0);
    }
    if (has_job && is_in_view(pixel_of(j.first))) {
        rectangle block = aim_rays(j);
        if (FINDS_LAYER)
            find_layer(block, rays_still_going(j));
        else
            find_hits(block, TAG_SOLID);
        bool is_finished = !was_cut_off();
        if (is_finished || push.round > 0)
            store_hits(j);
        if (!is_finished && LANE == 0)
            leave_for_next_round(j);
    }
}
