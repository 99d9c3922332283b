// A sensor may lie exactly on a triangle, so its rays must start off it. The CPU device compiles this too.
#ifndef GNOMON_SHADOWS_SENSORS_LIFT_GLSL
#define GNOMON_SHADOWS_SENSORS_LIFT_GLSL

#include "shadows/surfaces/triangle_point.glsl"

// Returns how far a sensor must move along its normal to be clear of one triangle, or 0 if it does not lie on that. So
// only what it touches moves it, and a vast ground does not push a window's sensors through their glass. The corners
// are in object space, and `rows` place them in trace space.
float lift_off_triangle(vec3 position, mat3 corners, vec4 rows[3], vec4 inverse_rows[3]) {
    triangle_point p = on_triangle(uvec3(0), corners, rows, inverse_rows,
                                   abs(vec3(rows[0].w, rows[1].w, rows[2].w)) + abs(position));
    p.from_eye = vec3(0);
    p.to_camera = vec3(0);
    float offset = dot(ray_origin(p, vec3(0), max3(abs(position)), 0.0), p.normal);
    vec3 first = p.first - position;
    vec3 lo = first + min(min(p.edge1, p.edge2), 0.0), hi = first + max(max(p.edge1, p.edge2), 0.0);
    // The sensor may lie as far behind the triangle as its rays must start in front.
    return max3(max(lo, -hi)) <= offset && abs(dot(p.normal, first)) <= offset ? 2 * offset : 0.0;
}

#endif
