// The labels of a pixel, which are all of the surface that the ray through its centre meets.
#ifndef GNOMON_SHADING_LABELS_GLSL
#define GNOMON_SHADING_LABELS_GLSL

#include "shading/material.glsl"
#include "shading/show.glsl"

// Where glass counts, what is wholly clear still does not.
bool is_a_surface(surface_point point) {
    return fringe_coverage(point) > 0.0;
}

// Returns the square of the least distance from a ray to an edge, and the depth of that point of the edge. The ends
// count from the ray's origin.
vec2 pass_edge(camera_record camera, view_ray ray, vec3 start, vec3 end) {
    vec2 depths = vec2(dot(start, camera.forward), dot(end, camera.forward));
    vec3 aside = start - depths.x * ray.direction, along = end - depths.y * ray.direction - aside;
    float share = clamp(-dot(aside, along) / max(dot(along, along), 1e-37), 0.0, 1.0);
    aside += share * along;
    return vec2(dot(aside, aside), depths.x + share * (depths.y - depths.x));
}

// Returns a depth at which the ray is within rounding of the triangle. find_point's is not, for a sliver or at a
// silhouette: a sliver's normal needs edges that are made perpendicular first, and a grazing ray may meet the plane
// far outside the triangle. Then it has passed close to an edge.
float depth_on_triangle(camera_record camera, view_ray ray, surface_point point) {
    vertex_records vertices = INSTANCE_OF(point).vertices;
    vec4 rows[3] = relative_rows(camera, point.instances, point.instance);
    vec3 a = place_point(rows, vertices.at[point.corners.x].position) - ray.origin;
    vec3 b = place_point(rows, vertices.at[point.corners.y].position) - ray.origin;
    vec3 c = place_point(rows, vertices.at[point.corners.z].position) - ray.origin;
    vec3 along = unit(b - a), face = unit(cross(along, c - a - dot(c - a, along) * along));
    vec3 across = cross(face, along);
    float depth = dot(a, face) / dot(ray.direction, face);
    vec3 reached = depth * ray.direction - a;
    float third = dot(reached, across) / dot(c - a, across);
    float second = dot(reached - third * (c - a), along) / dot(b - a, along);
    if (second >= 0.0 && third >= 0.0 && second + third <= 1.0)
        return depth;
    vec2 nearest = pass_edge(camera, ray, a, b), other = pass_edge(camera, ray, b, c);
    nearest = other.x < nearest.x ? other : nearest;
    other = pass_edge(camera, ray, c, a);
    return other.x < nearest.x ? other.y : nearest.y;
}

struct surface_labels {
    vec3 normal, albedo;
    float depth;
    uvec3 ids; // The object's, the instance's and the material's.
    uint flags;
};

surface_labels find_labels(camera_record camera, mesh_instances instances, uvec2 hit, view_ray ray, uint outputs,
                           bool has_textures, bool has_normal_maps) {
    surface_point point = find_point(camera, instances, hit, ray);
    uvec3 ids = uvec3(INSTANCE_OF(point).object_id, INSTANCE_OF(point).instance_id, INSTANCE_OF(point).material.at[0].id);
    surface_labels labels = surface_labels(vec3(0), vec3(0), depth_on_triangle(camera, ray, point), ids, point.flags);
    if ((outputs & SHOW_VECTORS) != 0u) {
        material_point material = material_at(point, has_textures, has_normal_maps);
        labels.normal = material.normal;
        labels.albedo = material.base_color.rgb;
    }
    return labels;
}

// The camera's axes are glTF's: x points right, y up, and z back.
vec3 label_value(uint show, camera_record camera, surface_labels labels) {
    vec3 n = labels.normal;
    if (show == SHOW_CAMERA_NORMALS)
        return vec3(dot(n, camera.right), -dot(n, camera.down), -dot(n, camera.forward));
    if ((show & SHOW_VECTORS) != 0u)
        return show == SHOW_NORMALS ? n : labels.albedo;
    uint id = show == SHOW_OBJECT_IDS ? labels.ids.x : show == SHOW_INSTANCE_IDS ? labels.ids.y : labels.ids.z;
    return vec3(show == SHOW_DEPTH ? labels.depth : float(id));
}

// Stores each of the look's labels at `pixel` of the planes. `ray` goes through its centre, and meets `hit`, whose
// instance is 0 for the background. Pass constants for the two flags, as for material_at.
void store_labels(plane_records planes, look_record look, camera_record camera, mesh_instances instances, uvec2 pixel,
                  uvec2 hit, view_ray ray, bool has_textures, bool has_normal_maps) {
    surface_labels labels = surface_labels(vec3(0), vec3(0), 0.0, uvec3(0), 0u);
    if (hit.x != 0u)
        labels = find_labels(camera, instances, hit, ray, look.outputs, has_textures, has_normal_maps);
    [[dont_unroll]] for (uint left = look.outputs & SHOW_LABELS; left != 0u; left &= left - 1u) {
        uint show = 1u << findLSB(left);
        shown_pixel shown = start_shown_pixel();
        if (hit.x != 0u)
            show_surface(shown, look, show, camera, labels.flags, label_value(show, camera, labels), labels.depth, 1.0);
        else
            show_background(shown, look, show, 1.0);
        store_shown(planes, look, show, pixel, shown);
    }
}

#endif
