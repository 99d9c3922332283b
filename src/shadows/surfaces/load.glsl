// Loads a surface from whichever input there is.
#ifndef GNOMON_SHADOWS_SURFACES_LOAD_GLSL
#define GNOMON_SHADOWS_SURFACES_LOAD_GLSL

#include "shadows/edges/rule.glsl"
#include "shadows/surfaces/image_error.glsl"
#include "shadows/surfaces/surface.glsl"
#include "shadows/surfaces/visible_point.glsl"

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

surface load_triangle_surface(uvec2 id, vec2 place) {
    triangle_point p = meet_plane(id, place);
    keep_within(p, CAMERA.eye);
    vec3 normal = p.normal, lift = vec3(0);
    const_vec3s normals = INSTANCE(id.x).normals;
    if (!IS_NULL(normals))
        smooth_surface(p, mat3(normals.at[p.corners.x], normals.at[p.corners.y], normals.at[p.corners.z]),
                       INSTANCE(id.x).inverse_rows, normal, lift);
    // A rasteriser snaps vertices to 1/256 pixel, so its sample may lie that far behind a face that crosses it.
    float snap = FRAME.is_gathered != 0 ? pixel_size_at(distance_along_axis(p.from_eye)) / 64 : 0;
    vec3 origin = ray_origin(p, CAMERA.eye, CAMERA.reach, snap);
    if (HAS_THIN && (INSTANCE(id.x).flags & INSTANCE_THIN) != 0)
        return make_thin_surface(origin, origin_behind(p, CAMERA.eye, CAMERA.reach, snap), p.normal);
    return make_surface(origin, lift, normal, p.normal);
}

bool lift_toward_camera(inout surface s) {
    vec3 from_eye = s.origin - CAMERA.eye;
    return lift_along(s, -unit(IS_ORTHOGRAPHIC ? CAMERA.forward : from_eye),
                      pixel_size_at(distance_along_axis(from_eye)));
}

// The error of a point from a host's images lies along the camera's ray, from the rounding of depth, and in any
// direction, from the host's own transforms and the rasteriser's grid of 1/256 pixel. The origin also steps back
// along the camera's ray, which is clear even at a crease.
surface load_gbuffer_surface(uint element) {
    uvec4 point = ELEMENT(uvec4s, FRAME.points, element);
    vec3 from_eye = uintBitsToFloat(point.xyz), position = CAMERA.eye + from_eye, normal, smooth_normal;
    gni_unpack_normals(unpackUnorm4x8(point.w), normal, smooth_normal);
    float t = distance_along_axis(from_eye);
    vec3 along_ray = IS_ORTHOGRAPHIC ? CAMERA.forward : from_eye / max(t, 1e-30);
    float rounding = max3(abs(from_eye)) / 65536.0 + max3(abs(position)) / 4194304.0 + pixel_size_at(t) / 256;
    uint traits = HAS_TRAITS ? ELEMENT(words, FRAME.traits.words, element) : 0;
    float gap = HAS_TRAITS ? FRAME.gbuffer.gap + uintBitsToFloat(traits & ~THIN_TRAIT) : FRAME.gbuffer.gap;
    float slack = stored_position_error(from_eye) + gap;
    vec3 outward = normal * (slack + (HAS_INSIDE_RAYS ? rounding : 0)) - along_ray * stored_depth_error(t);
    // A normal from neighbouring depths may lie across a silhouette, so it only says how far to step back.
    // A sum steps farther near one, where a start just inside the mesh would lose all its directions at once.
    float cosine = abs(dot(normal, along_ray));
    float slant = HAS_INSIDE_RAYS ? 1 : clamp(IS_SUM ? cosine * cosine * cosine : cosine, 1.0 / 64, 1.0 / 4);
    vec3 back = along_ray * -(slack + rounding / slant);
    // Behind a thin surface, the step back is mirrored, so that it still leads away from a crease.
    if (HAS_THIN && traits >= THIN_TRAIT)
        return make_thin_surface(position + (outward + back), position + (reflect(back, normal) - outward), normal);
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
    if (HAS_THIN && point.w != GN_NO_NORMAL)
        return make_thin_surface(position + normal * offset, position - normal * offset, normal);
    return make_surface(position + normal * offset, vec3(0), normal, normal);
}

surface load_surface(uint index) {
    if (INPUT == INPUT_POINTS)
        return load_point(index);
    uvec2 pixel;
    uint sample_index;
    find_sample(index, pixel, sample_index);
    if (INPUT != INPUT_TRIANGLES)
        return load_gbuffer_surface(IS_GATHERED_BY_SAMPLE ? sample_number(pixel, sample_index) : index);
    bool is_by_surface = IS_GATHERED_BY_SAMPLE ? false : FRAME.is_gathered != 0;
    uvec2 id = ELEMENT(uvec2s, FRAME.visibility, is_by_surface ? index : sample_number(pixel, sample_index));
    return load_triangle_surface(id, middle_of_samples(index, shown_pixel(pixel)));
}

// Loads the very point that a sample shows. The frame must have edges.
surface load_sample(uvec2 pixel, uint sample_index) {
    uint element = sample_number(pixel, sample_index);
    if (INPUT != INPUT_TRIANGLES)
        return load_gbuffer_surface(element);
    uvec2 id = ELEMENT(uvec2s, FRAME.visibility, element);
    return load_triangle_surface(id, view_place(shown_pixel(pixel), sample_index));
}

// Does the same for a surface's lead.
surface load_lead(uint index) {
    uvec2 pixel;
    uint owner;
    find_sample(index, pixel, owner);
    uvec4 surfaces = gni_unpack_surfaces(ELEMENT(uvec2s, FRAME.header.surfaces, pixel.y * push.width + pixel.x));
    return load_sample(pixel, lead_of(pixel % GNI_TILE, gni_samples_of(surfaces, index % TILE_SAMPLES)) % SAMPLES);
}

#endif
