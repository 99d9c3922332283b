// A sensor may lie exactly on a triangle, so its rays must start off it. The CPU device compiles this too.
#ifndef GNOMON_SHADOWS_SENSORS_LIFT_GLSL
#define GNOMON_SHADOWS_SENSORS_LIFT_GLSL

#include "shadows/surfaces/triangle_point.glsl"

// What a sensor lies on. It starts zeroed, and does not depend on the order of the triangles.
struct contacts {
    float lift;  // The distance that clears any of them.
    vec3 lo, hi; // These bound the normals of the walls, which are those that the sensor's own normal runs along.
};

// The corners are in object space, and `rows` place them in trace space.
triangle_point near_sensor(vec3 position, mat3 corners, vec4 rows[3], vec4 inverse_rows[3]) {
    triangle_point p = on_triangle(uvec3(0), corners, rows, inverse_rows,
                                   abs(vec3(rows[0].w, rows[1].w, rows[2].w)) + abs(position));
    p.from_eye = vec3(0);
    p.to_camera = vec3(0);
    return p;
}

// Returns the bound on the rounding of a sensor's height over that triangle.
float sensor_offset(triangle_point p, vec3 position) {
    return dot(ray_origin(p, vec3(0), max3(abs(position)), 0.0), p.normal);
}

// Only what a sensor touches moves it, so a vast ground does not push a window's sensors through their glass.
void touch_triangle(inout contacts c, vec3 position, vec3 normal, mat3 corners, vec4 rows[3], vec4 inverse_rows[3]) {
    triangle_point p = near_sensor(position, corners, rows, inverse_rows);
    float offset = sensor_offset(p, position);
    vec3 first = p.first - position;
    vec3 lo = first + min(min(p.edge1, p.edge2), 0.0), hi = first + max(max(p.edge1, p.edge2), 0.0);
    // The sensor may lie as far behind the triangle as its rays must start in front.
    if (!(max3(max(lo, -hi)) <= offset && abs(dot(p.normal, first)) <= offset))
        return;
    // The sensor belongs on a wall's front, unless it leans toward the back.
    float cosine = dot(p.normal, normal);
    vec3 wall = p.normal * (abs(cosine) > 0.7 ? 0.0 : cosine < -0.02 ? -1.0 : 1.0);
    c.lift = max(c.lift, 2 * offset);
    c.lo = min(c.lo, wall);
    c.hi = max(c.hi, wall);
}

// A cell's centre often lies exactly in a wall, and rounding must not choose its side. Walls that stand back to back
// cancel, so a smaller step in a fixed direction chooses between them.
vec3 step_off(contacts c, vec3 normal) {
    return (normal + (c.lo + c.hi) * 2 + vec3(0.4, 0.15, 0.25) * min(max3(c.hi - c.lo), 1.0)) * c.lift;
}

#endif
