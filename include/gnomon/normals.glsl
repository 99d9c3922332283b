// Writes the surface normals of GN_INPUT_SURFACE_NORMALS. It needs no extension, and gnomon.glsl includes it.
#ifndef GNOMON_NORMALS_GLSL
#define GNOMON_NORMALS_GLSL

vec2 gni_fold(vec2 v) {
    return (1.0 - abs(v.yx)) * vec2(v.x >= 0.0 ? 1.0f : -1.0f, v.y >= 0.0 ? 1.0f : -1.0f);
}

// Maps any vector to the square from -1 to 1, by the octahedral encoding (Cigolle et al. 2014). Zero gives +Z.
vec2 gni_octahedral(vec3 v) {
    v /= max(abs(v.x) + abs(v.y) + abs(v.z), 1e-37);
    return v.z >= 0.0 ? v.xy : gni_fold(v.xy);
}

vec3 gni_from_octahedral(vec2 square) {
    float z = 1.0 - abs(square.x) - abs(square.y);
    return normalize(vec3(z >= 0.0 ? square : gni_fold(square), z));
}

// The rounding is done here rather than by the driver, on 255 levels so that the axes are exact.
vec4 gni_pack_normals(vec3 triangle_normal, vec3 smooth_normal) {
    return (round(vec4(gni_octahedral(triangle_normal), gni_octahedral(smooth_normal)) * 127.0) + 127.0) / 255.0;
}

void gni_unpack_normals(vec4 texel, out vec3 triangle_normal, out vec3 smooth_normal) {
    vec4 squares = (round(texel * 255.0) - 127.0) / 127.0;
    triangle_normal = gni_from_octahedral(squares.xy);
    smooth_normal = gni_from_octahedral(squares.zw);
}

// Returns the RGBA8_UNORM texel for a fragment, from world-space vectors of any length:
//
//     gn_surface_normals(cross(dFdx(p), dFdy(p)), -p, normal)
//
// where p is the position less the camera's. An orthographic camera passes its backward axis for -p.
// `smooth_normal` is the interpolated vertex normal, before any normal map, and reversed on a back face; zero
// means flat.
vec4 gn_surface_normals(vec3 triangle_normal, vec3 to_camera, vec3 smooth_normal) {
    vec3 facing = dot(triangle_normal, to_camera) < 0.0 ? -triangle_normal : triangle_normal;
    return gni_pack_normals(facing, dot(smooth_normal, smooth_normal) > 0.0 ? smooth_normal : facing);
}

// The last word of a point for gn_record_points is its surface's normal, from gn_point_normal. A particle has none.
#define GN_NO_NORMAL 0xffffffffu

uint gn_point_normal(vec3 normal) {
    return packUnorm4x8(gni_pack_normals(normal, normal));
}

#endif
