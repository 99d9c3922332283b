// The beam tracer: the rays from a packet of surfaces to one light walk the trees as one. At a leaf each lane
// projects a triangle along the rays and tests it against the whole beam; only the survivors meet single rays.
#include "shadows/beam_group.glsl"
#include "shadows/outline.glsl"

// A group of rays, in axes turned so that z is the one along which they mostly run.
struct bundle {
    vec3 centre;    // of the origins, in the trees' frame
    vec3 half_size; // of their box, turned
    uint axis;
    vec4 light; // from the centre, turned, and cut short as end_of_ray says
    vec3 shear;
    rectangle bounds;
};

vec3 offsets[RAYS]; // from the centre, turned
vec2 spots[RAYS];   // projected

bundle project_rays(uint rays, light_record light, vec3 centre, vec3 half_size) {
    bundle b;
    vec3 to_light = toward(light, centre);
    b.centre = centre;
    b.axis = longest_axis(abs(to_light));
    b.half_size = turned(half_size, b.axis);
    b.light = vec4(turned(to_light, b.axis), light.place.w);
    b.shear = b.light.xyw / b.light.z;
    b.light.xyz *= light.place.w != 0 ? end_of_ray(light.place.xyz, to_light) : 1;
    vec2 lo = vec2(HUGE), hi = vec2(-HUGE);
    EACH_RAY {
        offsets[k] = turned(ray_origins[k] - centre, b.axis);
        spots[k] = (offsets[k].xy - b.shear.xy * offsets[k].z) / (1 - b.shear.z * offsets[k].z);
        lo = HAS_RAY(rays, k) ? min(lo, spots[k]) : lo;
        hi = HAS_RAY(rays, k) ? max(hi, spots[k]) : hi;
    }
    b.bounds = rectangle_around(least(lo), greatest(hi));
    return b;
}

vec4[3] turned_placement(uint instance, bundle b) {
    vec3 origin = turned(instance_origin(instance, b.centre), b.axis);
    uint first = b.axis == 2 ? 0 : b.axis + 1, second = b.axis == 0 ? 2 : b.axis - 1;
    return vec4[3](vec4(INSTANCE(instance).rows[first].xyz, origin.x),
                   vec4(INSTANCE(instance).rows[second].xyz, origin.y),
                   vec4(INSTANCE(instance).rows[b.axis].xyz, origin.z));
}

outline project(triangle_corners t, vec3 shear) {
    mat3 axes = transpose(mat3(t.a, t.b, t.c));
    precise vec3 x = fma(-shear.xxx, axes[2], axes[0]), y = fma(-shear.yyy, axes[2], axes[1]);
    precise vec3 w = fma(-shear.zzz, axes[2], vec3(1));
    return outline(x, y, w);
}

// For faces that may not stop a ray. `plane` is positive on the light's side. Returns the rays now blocked.
uint cross_slowly(uint rays, bundle b, outline o, vec4 plane, bool is_back, uint instance, uint triangle) {
    uint blocked = 0;
    for (; rays != 0; rays &= rays - 1) {
        uint ray = uint(findLSB(rays));
        vec3 offset = offsets[0];
        vec2 spot = spots[0];
        EACH_RAY {
            offset = k == ray ? offsets[k] : offset;
            spot = k == ray ? spots[k] : spot;
        }
        float opacity = 1;
        uint flags = INSTANCE(instance).flags;
        if (HAS_ALPHA && (flags & (INSTANCE_CUTOUT | INSTANCE_TRANSLUCENT)) != 0) {
            vec3 weights = corner_weights(o, spot);
            opacity = opacity_of(instance, INSTANCE(instance).triangle_ids.at[triangle],
                                 normalised_weights(weights));
            if (HAS_TRANSLUCENCY && (flags & INSTANCE_TRANSLUCENT) != 0 && !owns_ray(o, spot, weights))
                opacity = 0;
        }
        if (HAS_TRANSLUCENCY || HAS_INSIDE_RAYS) {
            vec3 direction = normalize(b.light.xyz - offset * b.light.w);
            float distance = -dot(plane, vec4(offset, 1)) / max(dot(plane.xyz, direction), 1e-30);
            EACH_RAY if (k == ray) blocked |= uint(cross_face(passages[k], opacity, distance, is_back)) << k;
        } else {
            blocked |= uint(opacity > 0) << ray;
        }
    }
    return blocked;
}

// Returns the rays that are still clear.
uint trace_leaf(uint rays, bundle b, uint instance, uint triangle, bool is_own) {
    triangle_corners t = place_triangle(instance, triangle, turned_placement(instance, b));
    outline o = project(t, b.shear);
    uint wanted = subgroupBallot(is_own && bounds_touch(o, b.bounds)).x;
    if (wanted != 0) {
        vec3 normal = turned(place_normal(instance, t.normal), b.axis);
        vec4 plane = vec4(normal, -dot(normal, t.a));
        float light_side = dot(plane, b.light);
        plane *= sign(light_side);
        bool may_hide = plane.w < dot(abs(plane.xyz), b.half_size) * 1.0001;
        wanted &= subgroupBallot(may_hide && edges_touch(o, b.bounds)).x;
        bool is_slow = HAS_INSIDE_RAYS ||
                       (HAS_ALPHA && (INSTANCE(instance).flags & (INSTANCE_CUTOUT | INSTANCE_TRANSLUCENT)) != 0);
        while (wanted != 0) {
            uint lane = uint(findLSB(wanted));
            wanted &= wanted - 1;
            vec4 its_plane = subgroupShuffle(plane, lane);
            uint behind = 0;
            EACH_RAY behind |= uint(dot(its_plane.xyz, offsets[k]) < -its_plane.w) << k;
            behind &= rays;
            if (subgroupAny(behind != 0)) {
                outline its = outline_of_lane(o, lane);
                uint hit = 0;
                EACH_RAY hit |= uint(are_inside(corner_weights(its, spots[k]))) << k;
                hit &= behind;
                if (is_slow)
                    hit = cross_slowly(hit, b, its, its_plane, subgroupShuffle(light_side, lane) > 0, instance,
                                       subgroupShuffle(triangle, lane));
                rays &= ~hit;
                wanted = subgroupAny(rays != 0) ? wanted : 0;
            }
        }
    }
    return rays;
}

uint trace_group(uint rays, light_record light, vec3 centre, vec3 half_size) {
    bundle b = project_rays(rays, light, centre, half_size);
    beam whole = beam_to(light, centre, half_size);
    uint tags = light.mask << TAG_MASK_SHIFT;
    bool is_open = tags != 0;
    for (uint level = 0; level < TOP_LEVELS && is_open; level++) {
        cursor top = walk_top_level(level, whole);
        uint instance, root, triangle;
        bool is_own;
        while (is_open && next_instance(top, tags, HUGE, instance, root)) {
            cursor mesh = walk_mesh(instance, root, whole);
            while (is_open && next_leaf(mesh, HUGE, triangle, is_own)) {
                rays = trace_leaf(rays, b, instance, triangle, is_own);
                is_open = subgroupAny(rays != 0);
            }
        }
    }
    return rays;
}

uint trace_to_light(uint rays, light_record light) {
    uint blocked = 0;
    do {
        uint group = rays;
        vec3 centre, half_size;
        narrow_group(group, light, 0.5, centre, half_size);
        blocked |= group & ~trace_group(group, light, centre, half_size);
        rays &= ~group;
    } while (subgroupAny(rays != 0));
    return blocked;
}
