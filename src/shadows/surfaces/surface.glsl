// Loads a surface from whichever input there is, and says where its ray to each light starts.
#ifndef GNOMON_SHADOWS_SURFACES_SURFACE_GLSL
#define GNOMON_SHADOWS_SURFACES_SURFACE_GLSL

#include "shadows/surfaces/image_error.glsl"
#include "shadows/surfaces/triangle_point.glsl"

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

vec3 smooth_normal_of(surface s) {
    return vec3(unpackSnorm2x16(s.normals.x).x, unpackSnorm2x16(s.normals.y).x, unpackSnorm2x16(s.normals.z).x);
}

// Returns the cosines of a unit direction with the smooth normal and with the triangle's.
vec2 cosines(surface s, vec3 direction) {
    ivec3 both = ivec3(s.normals);
    return vec2(dot(vec3(both << 16), direction), dot(vec3(both & ~0xffff), direction)) / (32767.0 * 65536.0);
}

// Returns the 16 bits that frame_record.surface_samples has for a surface.
uint samples_of(uint index) {
    return bitfieldExtract(ELEMENT(words, FRAME.surface_samples, index / 2), int(index & 1u) * 16, 16);
}

// Gives the sample that stands for a surface.
void find_sample(uint index, out uvec2 pixel, out uint sample_index) {
    uint packed = samples_of(index) % 1024;
    pixel = tile_at(index / TILE_SAMPLES) * GNI_TILE + pixel_in_tile(packed / 4);
    sample_index = packed % 4;
}

// The middle of the samples that show the surface's triangle lies inside it, and is where a host shades.
vec2 middle_of_samples(uint index, uvec2 pixel) {
    uint twins = SAMPLES == 1 ? 1 : samples_of(index) / 1024;
    vec2 sum = vec2(0);
    [[unroll]] for (uint s = 0; s < SAMPLES; s++)
        sum += sample_place(SAMPLES, s) * float(twins >> s & 1u);
    // A third of a pixel rounds, so it is added to the pixel of the whole view, which is the same in every region.
    precise vec2 centre = CAMERA.centre + vec2(CAMERA.first_pixel);
    return vec2(pixel + CAMERA.first_pixel) + sum / float(bitCount(twins)) - centre;
}

surface load_triangle_surface(uint index) {
    uvec2 pixel;
    uint sample_index;
    find_sample(index, pixel, sample_index);
    uvec2 id = ELEMENT(uvec2s, FRAME.visibility, FRAME.is_gathered != 0 ? index : sample_number(pixel, sample_index));
    triangle_point p = locate_point(id, middle_of_samples(index, shown_pixel(pixel)));
    vec3 normal, lift;
    smooth_surface(id.x, p, normal, lift);
    return make_surface(ray_origin(p), lift, normal, p.normal);
}

#define FREE_LIFT_PIXELS 3

// The primary ray is clear, so a short lift needs no tracing if it can follow that ray up to the same tangent plane.
// Returns whether it does.
bool lift_toward_camera(inout surface s) {
    vec3 from_eye = s.origin - CAMERA.eye, normal = smooth_normal_of(s);
    vec3 to_camera = -unit(IS_ORTHOGRAPHIC ? CAMERA.forward : from_eye);
    float height = dot(s.detour, normal), slope = dot(to_camera, normal);
    bool is_short = height > 0 && height < slope * FREE_LIFT_PIXELS * pixel_size_at(distance_along_axis(from_eye));
    s.detour = is_short ? to_camera * (height / slope) : s.detour;
    return is_short;
}

// The error of a point from a host's images lies along the camera's ray, from the rounding of depth, and in any
// direction, from the host's own transforms and the rasteriser's grid of 1/256 pixel. The origin also steps back
// along the camera's ray, which is clear even at a crease.
surface load_gbuffer_surface(uint index) {
    uvec4 point = ELEMENT(uvec4s, FRAME.points, index);
    vec3 from_eye = uintBitsToFloat(point.xyz), position = CAMERA.eye + from_eye, normal, smooth_normal;
    gni_unpack_normals(unpackUnorm4x8(point.w), normal, smooth_normal);
    float t = distance_along_axis(from_eye);
    vec3 along_ray = IS_ORTHOGRAPHIC ? CAMERA.forward : from_eye / max(t, 1e-30);
    float rounding = max3(abs(from_eye)) / 65536.0 + max3(abs(position)) / 4194304.0 + pixel_size_at(t) / 256;
    float slack = stored_position_error(from_eye) + FRAME.gbuffer.gap;
    vec3 outward = normal * (slack + (HAS_INSIDE_RAYS ? rounding : 0)) - along_ray * stored_depth_error(t);
    // A normal from neighbouring depths may lie across a silhouette, so it only says how far to step back.
    float slant = HAS_INSIDE_RAYS ? 1 : clamp(abs(dot(normal, along_ray)), 1.0 / 64, 1.0 / 4);
    vec3 back = along_ray * -(slack + rounding / slant);
    return make_surface(position + (outward + back), -2 * outward - back, smooth_normal, normal);
}

// A host's point that is not finite, or is beyond 2^60, is no surface.
bool is_surface(uint index) {
    if (INPUT != INPUT_POINTS)
        return true;
    return all(lessThan(ELEMENT(uvec4s, FRAME.points, index).xyz & 0x7fffffffu, uvec3(0x5d800000u)));
}

// The camera's eye stands for the origin of a host's points.
surface load_point(uint index) {
    uvec4 point = ELEMENT(uvec4s, FRAME.points, index);
    vec3 from_origin = uintBitsToFloat(is_surface(index) ? point.xyz : uvec3(0)), normal, unused;
    gni_unpack_normals(unpackUnorm4x8(point.w), normal, unused);
    normal = point.w == GN_NO_NORMAL ? vec3(0) : normal;
    vec3 position = CAMERA.eye + from_origin;
    float offset = max3(abs(from_origin)) / 65536.0 + max3(abs(position)) / 2097152.0 + FRAME.gbuffer.gap;
    return make_surface(position + normal * offset, vec3(0), normal, normal);
}

surface load_surface(uint index) {
    if (INPUT == INPUT_POINTS)
        return load_point(index);
    if (INPUT == INPUT_TRIANGLES)
        return load_triangle_surface(index);
    return load_gbuffer_surface(index);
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
    return s.normals >> 16 == (s.normals & 0xffffu);
}

// Where the triangle turns from a light that the smooth surface faces, a plain ray would hit its own mesh. A host's
// triangle normal may do so unseen: bytes hold it to a degree, and it comes from derivatives unless it is flat.
bool needs_detour(surface s, vec2 cosine) {
    if (HAS_LIFTS)
        return cosine.y < NORMAL_ROUNDING && s.detour != vec3(0);
    return HAS_INSIDE_RAYS && cosine.y < (is_flat(s) ? SINE_OF_1_DEGREE : SINE_OF_2_DEGREES);
}

#endif
