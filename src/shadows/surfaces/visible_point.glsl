// Loads the triangle that a visibility buffer names, and finds the point of it that a sample shows.
#ifndef GNOMON_SHADOWS_SURFACES_VISIBLE_POINT_GLSL
#define GNOMON_SHADOWS_SURFACES_VISIBLE_POINT_GLSL

#include "shadows/camera/camera.glsl"
#include "shadows/surfaces/triangle_point.glsl"

bool names_a_triangle(uvec2 id) {
    // Instance 0 has no triangles, and neither has one that was removed.
    return id.x != 0 && id.x < WORLD.instance_count &&
           id.y < INSTANCE(min(id.x, WORLD.instance_count - 1)).triangle_count;
}

// The point has no weights, and may lie outside its triangle.
triangle_point meet_plane(uvec2 id, vec2 place) {
    uvec3 corners = INSTANCE(id.x).indices.at[id.y];
    const_vec3s positions = INSTANCE(id.x).positions;
    mat3 own = mat3(positions.at[corners.x], positions.at[corners.y], positions.at[corners.z]);
    triangle_point p = on_triangle(corners, own, placement(id.x, CAMERA.eye), INSTANCE(id.x).inverse_rows,
                                   instance_origin(id.x, vec3(0)));
    primary_ray ray = ray_through(place);
    meet_ray(p, ray.origin, ray.direction);
    return p;
}

// Returns the distance of such a point along the camera's axis, kept within that of the corners.
float distance_within(triangle_point p) {
    vec3 corners = distance_along_axis(p.first) + vec3(0, distance_along_axis(p.edge1), distance_along_axis(p.edge2));
    return clamp(distance_along_axis(p.from_eye), min3(corners), max3(corners));
}

#endif
