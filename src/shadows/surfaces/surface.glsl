// A surface as its shadow rays need it, and the rules for where its ray to each light starts.
#ifndef GNOMON_SHADOWS_SURFACES_SURFACE_GLSL
#define GNOMON_SHADOWS_SURFACES_SURFACE_GLSL

#include "gpu/math.glsl"
#include "shadows/constants.glsl"

const bool HAS_LIFTS = INPUT == INPUT_TRIANGLES;
const bool HAS_INSIDE_RAYS = INPUT == INPUT_SURFACE_NORMALS;

struct surface {
    vec3 origin;
    vec3 detour;   // the step to its other origin: a lift onto the smooth surface, or a step just inside the mesh
    uvec3 normals; // for each axis, the smooth normal's and the triangle's, in 16 bits each
};

surface make_surface(vec3 origin, vec3 detour, vec3 smooth_normal, vec3 triangle_normal) {
    return surface(origin, detour,
                   uvec3(packSnorm2x16(vec2(smooth_normal.x, triangle_normal.x)),
                         packSnorm2x16(vec2(smooth_normal.y, triangle_normal.y)),
                         packSnorm2x16(vec2(smooth_normal.z, triangle_normal.z))));
}

// A thin surface is flat, and takes no detour. So `detour` holds the origin on its other side, and the place of the
// triangle's normal holds flags: a value that no normal has, and whether the sides are now swapped.
#define THIN_FLAG 0x80000000u // in x
#define TURNED_FLAG 0x10000u  // in y

surface make_thin_surface(vec3 origin, vec3 other_origin, vec3 normal) {
    surface s = make_surface(origin, other_origin, normal, vec3(0));
    s.normals.x |= THIN_FLAG;
    return s;
}

bool is_thin(surface s) {
    return HAS_THIN && (s.normals.x & 0xffff0000u) == THIN_FLAG;
}

vec3 smooth_normal_of(surface s) {
    return vec3(unpackSnorm2x16(s.normals.x).x, unpackSnorm2x16(s.normals.y).x, unpackSnorm2x16(s.normals.z).x);
}

// Returns the other side of a thin surface, as an ordinary one. Any other surface has none, and so faces nothing.
surface far_side_of(surface s) {
    vec3 normal = smooth_normal_of(s) * (is_thin(s) ? -1.0 : 0.0);
    return make_surface(is_thin(s) ? s.detour : s.origin, vec3(0), normal, normal);
}

// Returns the cosines of a unit direction with the smooth normal and with the triangle's.
vec2 cosines(surface s, vec3 direction) {
    ivec3 low = ivec3(uvec3(s.normals) << 16u), high = ivec3(s.normals) & ~0xffff;
    if (is_thin(s))
        high = low;
    return vec2(dot(vec3(low), direction), dot(vec3(high), direction)) / (32767.0 * 65536.0);
}

#define FREE_LIFT_PIXELS 3
#define LIFT_OVERSHOOT 1.125 // A lift is traced this much farther, so that it stops short of what it meets.

// The primary ray is clear, so a short lift needs no tracing if it can follow that ray up to the same tangent plane.
// Returns whether it does.
bool lift_along(inout surface s, vec3 to_camera, float pixel_size) {
    vec3 normal = smooth_normal_of(s);
    float height = dot(s.detour, normal), slope = dot(to_camera, normal);
    bool is_short = all(bvec2(height > 0, height < slope * FREE_LIFT_PIXELS * pixel_size));
    s.detour = is_short ? to_camera * (height / slope) : s.detour;
    return is_short;
}

#define SINE_OF_1_DEGREE 0.0175
#define SINE_OF_2_DEGREES 0.0349
#define NORMAL_ROUNDING 1e-4

// Only a light that adds nothing goes without a ray. A host's normals are known to 2 degrees.
bool needs_ray(vec2 cosine) {
    if (INPUT == INPUT_NO_NORMAL)
        return true;
    return cosine.x > (INPUT == INPUT_TRIANGLES ? -NORMAL_ROUNDING / 2 : -SINE_OF_2_DEGREES);
}

bool is_flat(surface s) {
    return s.normals >> 16u == (s.normals & 0xffffu);
}

// Where the triangle turns from a light that the smooth surface faces, a plain ray would hit its own mesh. A host's
// triangle normal may do so unseen: bytes hold it to a degree, and it comes from derivatives unless it is flat.
bool needs_detour(surface s, vec2 cosine) {
    if (is_thin(s))
        return false;
    if (HAS_LIFTS)
        return cosine.y < NORMAL_ROUNDING && s.detour != vec3(0);
    return HAS_INSIDE_RAYS && cosine.y < (is_flat(s) ? SINE_OF_1_DEGREE : SINE_OF_2_DEGREES);
}

#endif
