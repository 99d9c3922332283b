// Rebuilds the point that a sample shows from its triangle, and finds where its shadow rays start.
#ifndef GNOMON_SHADOWS_SURFACES_TRIANGLE_POINT_GLSL
#define GNOMON_SHADOWS_SURFACES_TRIANGLE_POINT_GLSL

#include "world/triangle.glsl"

struct triangle_point {
    uvec3 corners; // vertex indices
    vec3 first;    // the first corner, from the eye
    vec3 edge1, edge2, weights;
    vec3 from_eye;
    vec3 normal; // the triangle's, on the camera's side
    float side;  // -1 where that is its back
    vec3 rounding; // for each axis, the size of the largest terms that place the triangle
    vec3 to_camera;
};

// Returns the barycentric weights of a point in the triangle's plane. The point is kept at least `margin` inside each
// edge, because past an edge it may be inside the mesh.
vec3 weights_within(vec3 edge1, vec3 edge2, vec3 normal, vec3 from_first, float margin, out bool was_inside) {
    vec3 across1 = cross(edge2, normal), across2 = cross(normal, edge1);
    float area = dot(edge1, across1), scale = abs(area) > 1e-37 ? 1 / area : 0;
    vec2 last_two = vec2(dot(from_first, across1), dot(from_first, across2)) * scale;
    vec3 weights = vec3(1 - last_two.x - last_two.y, last_two);
    vec3 lengths = vec3(max3(abs(edge2 - edge1)), max3(abs(edge2)), max3(abs(edge1)));
    vec3 least_weights = min(lengths * (margin * abs(scale)), vec3(0.25));
    // Nothing is inside a triangle with no area.
    was_inside = all(greaterThanEqual(weights, least_weights + (scale != 0 ? 0.0 : 1.0)));
    vec3 excess = mix(vec3(1e-20), min(weights - least_weights, 1e20), greaterThan(weights, least_weights));
    return least_weights + excess * ((1 - dot(least_weights, vec3(1))) / dot(excess, vec3(1)));
}

// Starts a point with all that depends only on its triangle, whose corners are `own` in object space. `rows` place them
// relative to the eye, and `origin` is the instance's in trace space.
triangle_point on_triangle(uvec3 corners, mat3 own, vec4 rows[3], vec4 inverse_rows[3], vec3 origin) {
    triangle_point p;
    p.corners = corners;
    p.first = place_point(rows, own[0]);
    p.edge1 = times(rows, own[1] - own[0]);
    p.edge2 = times(rows, own[2] - own[0]);
    p.rounding = abs_times(rows, max(abs(own[0]), max(abs(own[1]), abs(own[2])))) + abs(origin);
    p.normal = unit(transpose_times(inverse_rows, triangle_normal(own[1] - own[0], own[2] - own[0])));
    return p;
}

// Finds where a primary ray meets the triangle's plane, which rounding may put outside the triangle.
void meet_ray(inout triangle_point p, vec3 origin, vec3 direction) {
    p.to_camera = -unit(direction);
    vec3 front = p.normal;
    if (front == vec3(0))
        front = p.to_camera;
    float slope = dot(front, direction);
    p.side = slope > 0 ? -1 : 1;
    p.normal = front * p.side;

    // The camera's ray gives the point more exactly than the corners of a large triangle do.
    float t = dot(front, p.first - origin) / (abs(slope) > 1e-12 ? slope : 1e-12);
    p.from_eye = origin + direction * t;
}

// Sets the weights, and moves the point into its triangle.
void keep_within(inout triangle_point p, vec3 eye) {
    bool was_inside;
    float margin = max3(p.rounding + abs(eye)) / 524288.0;
    p.weights = weights_within(p.edge1, p.edge2, p.normal * p.side, p.from_eye - p.first, margin, was_inside);
    p.from_eye = was_inside ? p.from_eye : p.first + p.edge1 * p.weights.y + p.edge2 * p.weights.z;
}

// The origin is off the triangle by a bound on the rounding of the point, the transforms and the tracers' tests (Pharr,
// Jakob and Humphreys, section 6.8). It also steps back along the primary ray, which is known to be clear, so that a
// point at the foot of a wall stays on this side of it. `view_width` is that of an orthographic view, and otherwise 0.
// `snap` is a further step back.
vec3 ray_origin(triangle_point p, vec3 eye, float view_width, float snap) {
    vec3 point = eye + p.from_eye;
    float reach = max3(abs(p.from_eye)) + view_width;
    float longest = max3(max(abs(p.edge1), abs(p.edge2)));
    // A driver's test loses more on a sliver, in step with its length over its width.
    float slimness = longest * longest / max(length(cross(p.edge1, p.edge2)), 1e-37);
    float size = longest * clamp(slimness / 4, 0.5, 16.0);
    float offset = (dot(abs(p.normal), p.rounding + abs(point)) + reach + size) / 2097152.0;
    return point + (p.normal * offset + p.to_camera * ((reach + max3(abs(point))) / 2097152.0 + snap));
}

// Does the same for the side of the triangle that the camera does not see. Only the part of the step back that lies
// along the triangle is kept.
vec3 origin_behind(triangle_point p, vec3 eye, float view_width, float snap) {
    p.to_camera -= p.normal * dot(p.normal, p.to_camera);
    p.normal = -p.normal;
    return ray_origin(p, eye, view_width, snap);
}

// Returns the step up to the tangent plane of a corner, from a point below it.
vec3 rise_to_corner(vec3 from_corner, vec3 normal) {
    normal = unit(normal);
    return normal * -min(dot(from_corner, normal), 0.0);
}

// Gives the smooth normal, and the lift from the triangle to the smooth surface (Hanika, Ray Tracing Gems II). `own`
// holds the corners' normals in object space.
void smooth_surface(triangle_point p, mat3 own, vec4 inverse_rows[3], out vec3 normal, out vec3 lift) {
    normal = unit(transpose_times(inverse_rows, own * p.weights)) * p.side;
    if (normal == vec3(0))
        normal = p.normal;
    vec3 from_first = p.edge1 * p.weights.y + p.edge2 * p.weights.z;
    lift = rise_to_corner(from_first, transpose_times(inverse_rows, own[0]) * p.side) * p.weights.x +
           rise_to_corner(from_first - p.edge1, transpose_times(inverse_rows, own[1]) * p.side) * p.weights.y +
           rise_to_corner(from_first - p.edge2, transpose_times(inverse_rows, own[2]) * p.side) * p.weights.z;
    // A flat face's lift is only rounding, and a lift into the triangle is none.
    lift = all(bvec2(dot(normal, p.normal) < 0.9999999, dot(lift, p.normal) > 0)) ? lift : vec3(0);
}

// This is a triangle that some samples of a pixel show.
struct seen_triangle {
    uvec2 id; // its instance, and its number there
    uvec3 corners;
    vec3 normal;
    float least_cosine; // A neighbour on the same surface has a normal at least this close.
};

seen_triangle see_triangle(uvec2 id, triangle_point p, bool has_normals) {
    return seen_triangle(id, p.corners, p.normal, has_normals ? 0.9 : 0.9999);
}

// Two triangles are on one smooth surface if they share a vertex, which has one normal, and bend only a little.
bool are_one_surface(seen_triangle a, seen_triangle b) {
    bool are_joined = a.id.x == b.id.x && (any(equal(a.corners, b.corners)) || any(equal(a.corners, b.corners.yzx)) ||
                                           any(equal(a.corners, b.corners.zxy)));
    return are_joined && dot(a.normal, b.normal) > a.least_cosine;
}

#endif
