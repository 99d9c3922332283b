// Rebuilds the point where a primary ray meets a known triangle, and interpolates the mesh's attributes there.
#ifndef GNOMON_SHADING_SURFACE_GLSL
#define GNOMON_SHADING_SURFACE_GLSL

#include "shading/camera.glsl"
#include "shading/vertex.glsl"

struct surface_point {
    mesh_instances instances;
    uint instance, flags;
    uvec3 corners;    // The indices of the triangle's vertices.
    vec2 weights;     // The barycentric coordinates of the second and third corners.
    mat2 derivatives; // Its columns are the change in `weights` over one pixel to the right, and one down.
    vec3 position, to_eye;
    vec3 normal; // The interpolated normal. On the back of a double-sided triangle, it is flipped.
    bool is_back;
};

#define INSTANCE_OF(point) (point).instances.at[(point).instance]

vec3 barycentrics(surface_point point) {
    return vec3(1.0 - point.weights.x - point.weights.y, point.weights);
}

// Sets the point's position and weights. Ray differentials (Igehy 1999) give the derivatives.
void intersect_plane(camera_record camera, view_ray ray, vec3 corner, vec3 edge1, vec3 edge2, vec3 face,
                   inout surface_point point) {
    mat2x3 gradients = mat2x3(cross(edge2, face), cross(face, edge1)) / dot(cross(edge1, edge2), face);
    vec3 slide = ray.direction / dot(ray.direction, face);
    vec3 from_corner = ray.origin - corner;
    point.position = ray.origin - slide * dot(from_corner, face);
    vec2 weights = (point.position - corner) * gradients;
    vec2 pixel = pixel_sides_of(camera) * (is_orthographic(camera) ? 1.0 : dot(point.position, camera.forward));
    point.derivatives = mat2(pixel.x * ((camera.right - slide * dot(camera.right, face)) * gradients),
                             pixel.y * ((camera.down - slide * dot(camera.down, face)) * gradients));

    // Rounding can put the point far from a sliver, or from a triangle that is seen edge on.
    bool is_inside = weights.x > -0.01 && weights.y > -0.01 && weights.x + weights.y < 1.01;
    if (!is_inside) {
        weights = mix(vec2(0), min(weights, 1.0), greaterThan(weights, vec2(0)));
        weights /= max(weights.x + weights.y, 1.0);
        point.position = corner + weights.x * edge1 + weights.y * edge2;
    }
    point.weights = weights;
}

// `hit` is an element of a visibility buffer: an instance and one of its triangles.
surface_point find_point(camera_record camera, mesh_instances instances, uvec2 hit, view_ray ray) {
    surface_point point;
    point.instances = instances;
    point.instance = hit.x;
    point.flags = INSTANCE_OF(point).flags;
    point.corners = INSTANCE_OF(point).triangles.at[hit.y];
    vertex_records vertices = INSTANCE_OF(point).vertices;
    vertex_record a = vertices.at[point.corners.x], b = vertices.at[point.corners.y], c = vertices.at[point.corners.z];
    vec4 rows[3] = relative_rows(camera, instances, hit.x);
    vec3 edge1 = times(rows, b.position - a.position), edge2 = times(rows, c.position - a.position);
    vec3 face = unit(cross(edge1, edge2));
    intersect_plane(camera, ray, place_point(rows, a.position), edge1, edge2, face, point);

    vec3 normal = mat3(unpack_normal(a.normal), unpack_normal(b.normal), unpack_normal(c.normal)) * barycentrics(point);
    normal = unit(cofactor_times(rows, normal));
    float hand = (point.flags & MESH_MIRRORED) != 0u ? -1.0 : 1.0;
    point.is_back = (point.flags & MESH_DOUBLE_SIDED) != 0u && hand * dot(face, ray.direction) > 0.0;
    point.normal = (point.is_back ? -hand : hand) * (normal == vec3(0) ? face : normal);
    point.to_eye = -normalize(ray.direction);
    return point;
}

vec4 interpolate(surface_point point, const_vec4s values) {
    return mat3x4(values.at[point.corners.x], values.at[point.corners.y], values.at[point.corners.z]) *
           barycentrics(point);
}

vec4 vertex_color(surface_point point) {
    if ((point.flags & MESH_COLORED) == 0u)
        return vec4(1);
    const_vec4s colors = INSTANCE_OF(point).mesh.at[0].colors;
    return interpolate(point, colors);
}

// Returns the first corner's UV, and the offsets from it to the other two. A set that the mesh lacks reads as zero.
mat3x2 triangle_uvs(surface_point point, uint set) {
    const_vec2s uvs = INSTANCE_OF(point).mesh.at[0].uvs[set];
    if (IS_NULL(uvs))
        return mat3x2(0);
    vec2 first = uvs.at[point.corners.x];
    return mat3x2(first, uvs.at[point.corners.y] - first, uvs.at[point.corners.z] - first);
}

// Returns the tangent, bitangent and normal of the visible side. A mesh with no tangents gets them from its UVs.
mat3 tangent_frame(surface_point point, uint uv_set) {
    vec4 rows[3] = {INSTANCE_OF(point).rows[0], INSTANCE_OF(point).rows[1], INSTANCE_OF(point).rows[2]};
    const_vec4s tangents = INSTANCE_OF(point).mesh.at[0].tangents;
    float side = point.is_back ? -1.0 : 1.0;
    vec3 front = side * point.normal, along_u;
    float hand;
    if (IS_NULL(tangents)) {
        vertex_records vertices = INSTANCE_OF(point).vertices;
        vec3 first = vertices.at[point.corners.x].position;
        mat2x3 edges = mat2x3(vertices.at[point.corners.y].position - first,
                              vertices.at[point.corners.z].position - first);
        mat3x2 uvs = triangle_uvs(point, uv_set);
        float uv_hand = sign(determinant(mat2(uvs[1], uvs[2])));
        along_u = edges * vec2(uvs[2].y, -uvs[1].y) * uv_hand;
        hand = -uv_hand; // In glTF, v runs down the image and the bitangent points up it.
    } else {
        vec4 tangent = interpolate(point, tangents);
        along_u = tangent.xyz;
        hand = tangent.w < 0.0 ? -1.0 : 1.0;
    }
    along_u = times(rows, along_u);
    along_u = unit(along_u - front * dot(along_u, front));
    hand *= (point.flags & MESH_MIRRORED) != 0u ? -1.0 : 1.0;
    return side * mat3(along_u, hand * cross(front, along_u), front);
}

#endif
