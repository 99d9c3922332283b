// Rebuilds the point that a sample shows from its triangle, and finds where its shadow rays start.
#ifndef GNOMON_SHADOWS_SURFACES_TRIANGLE_POINT_GLSL
#define GNOMON_SHADOWS_SURFACES_TRIANGLE_POINT_GLSL

#include "shadows/camera/camera.glsl"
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

bool names_a_triangle(uvec2 id) {
    // Instance 0 has no triangles, and neither has one that was removed.
    return id.x != 0 && id.x < WORLD.instance_count &&
           id.y < INSTANCE(min(id.x, WORLD.instance_count - 1)).triangle_count;
}

// Returns the barycentric weights of a point in the triangle's plane. The point is kept at least `margin` inside each
// edge, because past an edge it may be inside the mesh.
vec3 weights_within(vec3 edge1, vec3 edge2, vec3 normal, vec3 from_first, float margin, out bool was_inside) {
    vec3 across1 = cross(edge2, normal), across2 = cross(normal, edge1);
    float area = dot(edge1, across1), scale = abs(area) > 1e-37 ? 1 / area : 0;
    vec2 last_two = vec2(dot(from_first, across1), dot(from_first, across2)) * scale;
    vec3 weights = vec3(1 - last_two.x - last_two.y, last_two);
    vec3 lengths = vec3(max3(abs(edge2 - edge1)), max3(abs(edge2)), max3(abs(edge1)));
    vec3 least_weights = min(lengths * (margin * abs(scale)), vec3(0.25));
    was_inside = scale != 0 && all(greaterThanEqual(weights, least_weights));
    vec3 excess = mix(vec3(1e-20), min(weights - least_weights, 1e20), greaterThan(weights, least_weights));
    return least_weights + excess * ((1 - dot(least_weights, vec3(1))) / dot(excess, vec3(1)));
}

// Finds where a primary ray meets a triangle's plane, which rounding may put outside the triangle. It sets no weights.
triangle_point meet_plane(uvec2 id, vec2 place) {
    triangle_point p;
    p.corners = INSTANCE(id.x).indices.at[id.y];
    const_vec3s positions = INSTANCE(id.x).positions;
    vec3 a = positions.at[p.corners.x], b = positions.at[p.corners.y], c = positions.at[p.corners.z];
    vec4 rows[3] = placement(id.x, CAMERA.eye);
    p.first = place_point(rows, a);
    p.edge1 = times(rows, b - a);
    p.edge2 = times(rows, c - a);
    p.rounding = abs_times(rows, max(abs(a), max(abs(b), abs(c)))) + abs(instance_origin(id.x, vec3(0)));

    primary_ray ray = ray_through(place);
    p.to_camera = -unit(ray.direction);
    vec3 front = unit(place_normal(id.x, triangle_normal(b - a, c - a)));
    front = front == vec3(0) ? p.to_camera : front;
    float slope = dot(front, ray.direction);
    p.side = slope > 0 ? -1 : 1;
    p.normal = front * p.side;

    // The camera's ray gives the point more exactly than the corners of a large triangle do.
    float t = dot(front, p.first - ray.origin) / (abs(slope) > 1e-12 ? slope : 1e-12);
    p.from_eye = ray.origin + ray.direction * t;
    return p;
}

// Returns the distance of such a point along the camera's axis, kept within that of the corners.
float distance_within(triangle_point p) {
    vec3 corners = distance_along_axis(p.first) + vec3(0, distance_along_axis(p.edge1), distance_along_axis(p.edge2));
    return clamp(distance_along_axis(p.from_eye), min3(corners), max3(corners));
}

triangle_point locate_point(uvec2 id, vec2 place) {
    triangle_point p = meet_plane(id, place);
    bool was_inside;
    float margin = max3(p.rounding + abs(CAMERA.eye)) / 524288.0;
    p.weights = weights_within(p.edge1, p.edge2, p.normal * p.side, p.from_eye - p.first, margin, was_inside);
    p.from_eye = was_inside ? p.from_eye : p.first + p.edge1 * p.weights.y + p.edge2 * p.weights.z;
    return p;
}

// The origin is off the triangle by a bound on the rounding of the point, the transforms and the tracers' tests (Pharr,
// Jakob and Humphreys, section 6.8). It also steps back along the primary ray, which is known to be clear, so that a
// point at the foot of a wall stays on this side of it.
vec3 ray_origin(triangle_point p) {
    vec3 point = CAMERA.eye + p.from_eye;
    float reach = max3(abs(p.from_eye)) + CAMERA.reach;
    float longest = max3(max(abs(p.edge1), abs(p.edge2)));
    // A driver's test loses more on a sliver, in step with its length over its width.
    float slimness = longest * longest / max(length(cross(p.edge1, p.edge2)), 1e-37);
    float size = longest * clamp(slimness / 4, 0.5, 16.0);
    float offset = (dot(abs(p.normal), p.rounding + abs(point)) + reach + size) / 2097152.0;
    // A rasteriser snaps vertices to 1/256 pixel, so its sample may lie that far behind a face that crosses it.
    float snap = FRAME.is_gathered != 0 ? pixel_size_at(distance_along_axis(p.from_eye)) / 64 : 0;
    return point + (p.normal * offset + p.to_camera * ((reach + max3(abs(point))) / 2097152.0 + snap));
}

// Gives the smooth normal, and the lift from the triangle to the smooth surface (Hanika, Ray Tracing Gems II).
void smooth_surface(uint instance, triangle_point p, out vec3 normal, out vec3 lift) {
    normal = p.normal;
    lift = vec3(0);
    const_vec3s normals = INSTANCE(instance).normals;
    if (!IS_NULL(normals)) {
        mat3 own = mat3(normals.at[p.corners.x], normals.at[p.corners.y], normals.at[p.corners.z]);
        vec3 blended = unit(place_normal(instance, own * p.weights)) * p.side;
        normal = blended == vec3(0) ? normal : blended;
        vec3 from_first = p.edge1 * p.weights.y + p.edge2 * p.weights.z;
        mat3 from_corners = mat3(from_first, from_first - p.edge1, from_first - p.edge2);
        [[unroll]] for (int i = 0; i < 3; i++) {
            vec3 at_corner = unit(place_normal(instance, own[i])) * p.side;
            lift -= at_corner * (p.weights[i] * min(dot(from_corners[i], at_corner), 0.0));
        }
        // A flat face's lift is only rounding, and a lift into the triangle is none.
        lift = dot(normal, p.normal) < 0.9999999 && dot(lift, p.normal) > 0 ? lift : vec3(0);
    }
}

#endif
