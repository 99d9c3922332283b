// Reads the samples of a depth buffer or a G-buffer of positions, for surfaces.comp.
#ifndef GNOMON_SHADOWS_SURFACES_FROM_GBUFFER_GLSL
#define GNOMON_SHADOWS_SURFACES_FROM_GBUFFER_GLSL

#include "shadows/camera/camera.glsl"
#include "shadows/surfaces/image_error.glsl"

#ifdef MULTISAMPLED
#define FLOAT_IMAGE texture2DMS
#else
#define FLOAT_IMAGE texture2D
#endif

layout(binding = 0) uniform FLOAT_IMAGE depth_image;
layout(binding = 1) uniform FLOAT_IMAGE normal_image;
layout(binding = 2) uniform FLOAT_IMAGE position_image;
layout(binding = 3) uniform FLOAT_IMAGE thin_image;
layout(binding = 4) uniform FLOAT_IMAGE gap_scale_image;

struct seen_sample {
    float t;
    vec3 from_eye, normal, smooth_normal;
    uint traits; // as traits_record.words holds them
};

#define FETCH(image, pixel, sample_index) texelFetch(image, pixel + ivec2(FRAME.first_texel), int(sample_index))

// Gives a sample's point, less the eye. Returns false where the sample is empty.
bool find_point(ivec2 pixel, uint sample_index, out vec3 point) {
    bool is_there = is_in_view(uvec2(pixel));
    pixel = is_there ? pixel : ivec2(0);
    point = vec3(0);
    if (FRAME.gbuffer.has_depth != 0) {
        float depth = FETCH(depth_image, pixel, sample_index).x;
        vec2 place = view_place(uvec2(pixel), sample_index);
        primary_ray ray = ray_through(place);
        float t = distance_of_closeness(closeness_of_depth(place, depth));
        point = ray.origin + ray.direction * t;
        is_there = is_there && depth != CAMERA.far_depth && t < 1e18;
    }
    if (FRAME.gbuffer.has_positions != 0) {
        vec4 position = FETCH(position_image, pixel, sample_index);
        point = place_point(FRAME.gbuffer.from_input, position.xyz);
        is_there = is_there && (FRAME.gbuffer.has_depth != 0 || position.w != 0);
    }
    return is_there && all(lessThan(abs(point), vec3(1e18)));
}

bool is_thin_at(ivec2 pixel, uint sample_index) {
    return HAS_THIN && is_in_view(uvec2(pixel)) && FETCH(thin_image, pixel, sample_index).x > 0;
}

// The tangent points to the neighbour that is nearer in depth, as that is more likely to be on the same surface. A thin
// surface is not continued by one that is not thin.
vec3 tangent_along(ivec2 pixel, uint sample_index, ivec2 step, vec3 point, vec3 fallback) {
    vec3 before, after;
    bool has_before = find_point(pixel - step, sample_index, before);
    bool has_after = find_point(pixel + step, sample_index, after);
    if (HAS_THIN && is_thin_at(pixel, sample_index)) {
        has_before = has_before && is_thin_at(pixel - step, sample_index);
        has_after = has_after && is_thin_at(pixel + step, sample_index);
    }
    bool is_before_nearer = abs(distance_along_axis(point - before)) < abs(distance_along_axis(after - point));
    return has_before && (is_before_nearer || !has_after) ? point - before : has_after ? after - point : fallback;
}

// The normal is on the camera's side.
vec3 normal_from_neighbours(ivec2 pixel, uint sample_index, vec3 point) {
    vec3 backward = IS_ORTHOGRAPHIC ? -CAMERA.forward : -point;
    vec3 normal = unit(cross(unit(tangent_along(pixel, sample_index, ivec2(1, 0), point, CAMERA.dx)),
                             unit(tangent_along(pixel, sample_index, ivec2(0, 1), point, CAMERA.dy))));
    return normal == vec3(0) ? unit(backward) : dot(normal, backward) < 0 ? -normal : normal;
}

vec3 decode_normal(vec4 texel) {
    uint encoding = FRAME.gbuffer.normal_encoding;
    vec3 v = (encoding & 1u) != 0 ? texel.xyz * 2 - 1 : texel.xyz;
    return unit(times(FRAME.gbuffer.from_input, (encoding & 2u) != 0 ? gni_from_octahedral(v.xy) : v));
}

// Where a thin surface runs into a wall, the step to its other side could pass through that wall too. So a point beside
// one moves a quarter of the way to its neighbour on the other hand. Returns that move along one axis of the screen.
vec3 step_from_wall(ivec2 pixel, uint sample_index, ivec2 step, seen_sample p) {
    bool is_after_thin = is_thin_at(pixel + step, sample_index);
    if (is_after_thin == is_thin_at(pixel - step, sample_index))
        return vec3(0);
    step = is_after_thin ? step : -step;
    vec3 wall, sheet;
    if (!find_point(pixel - step, sample_index, wall) || !find_point(pixel + step, sample_index, sheet))
        return vec3(0);
    bool are_near = max(distance(wall, p.from_eye), distance(sheet, p.from_eye)) < 32 * pixel_size_at(p.t);
    return are_near && abs(dot(p.normal, unit(sheet - p.from_eye))) < 0.1 ? (sheet - p.from_eye) / 4 : vec3(0);
}

void find_traits(ivec2 pixel, uint sample_index, inout seen_sample p) {
    float scale = FRAME.traits.has_gap_scales != 0 ? FETCH(gap_scale_image, pixel, sample_index).x : 1;
    float gap = FRAME.traits.scaled_gap * (scale > 0 ? min(scale, 1.0) : 0) +
                FRAME.traits.gap_per_distance * length(p.from_eye);
    p.traits = 0;
    if (HAS_THIN && is_thin_at(pixel, sample_index)) {
        vec3 move = vec3(0);
        [[dont_unroll]] for (int axis = 0; axis < 2; axis++)
            move += step_from_wall(pixel, sample_index, ivec2(1 - axis, axis), p);
        // The move may leave a curved surface, and the normal is known only to a degree.
        gap += abs(dot(p.normal, move)) + length(move) / 64;
        p.from_eye += move;
        p.traits = THIN_TRAIT;
    }
    p.traits |= floatBitsToUint(abs(gap));
}

// Every sample has a key of its own, since nothing says which show the same triangle.
uvec2 sample_key(uvec2 pixel, uint sample_index) {
    return uvec2(1, sample_index);
}

bool see_sample(uvec2 pixel, uint sample_index, uvec2 key, inout seen_sample p) {
    bool is_there = find_point(ivec2(pixel), sample_index, p.from_eye);
    if (is_there) {
        p.t = distance_along_axis(p.from_eye);
        vec4 texel = FETCH(normal_image, ivec2(pixel), sample_index);
        if (INPUT == INPUT_SURFACE_NORMALS) {
            gni_unpack_normals(texel, p.normal, p.smooth_normal);
            p.normal = times(FRAME.gbuffer.from_input, p.normal);
            p.smooth_normal = times(FRAME.gbuffer.from_input, p.smooth_normal);
        } else {
            p.normal = normal_from_neighbours(ivec2(pixel), sample_index, p.from_eye);
            vec3 given = INPUT == INPUT_ONE_NORMAL ? decode_normal(texel) : vec3(0);
            // A host that lights both sides alike may not have turned the normal of a back face.
            if (HAS_THIN && dot(given, p.normal) < 0 && is_thin_at(ivec2(pixel), sample_index))
                given = -given;
            p.smooth_normal = dot(given, given) > 0.5 ? given : p.normal;
            // A shading normal says more of the triangle than neighbours do that are out by much of a pixel, or that
            // disagree with it by 45 degrees and so lie across a silhouette.
            float error = stored_depth_error(p.t) + stored_position_error(p.from_eye);
            if (error > pixel_size_at(p.t) / 4 || dot(p.normal, p.smooth_normal) < 0.7)
                p.normal = p.smooth_normal;
        }
        if (HAS_TRAITS)
            find_traits(ivec2(pixel), sample_index, p);
    }
    return is_there;
}

// Positive floats sort as their bits do, so gaps within about an eighth of each other count as the same.
bool are_one_surface(seen_sample a, seen_sample b) {
    if (HAS_TRAITS && max(a.traits, b.traits) - min(a.traits, b.traits) > 1u << 20)
        return false;
    return dot(a.normal, b.normal) > 0.99 && dot(a.smooth_normal, b.smooth_normal) > 0.99 &&
           abs(dot(a.normal, b.from_eye - a.from_eye)) < pixel_size_at(a.t) / 8;
}

void keep_surface(seen_sample p, uint index) {
    ELEMENT(uvec4s, FRAME.points, index) =
        uvec4(floatBitsToUint(p.from_eye), packUnorm4x8(gni_pack_normals(p.normal, p.smooth_normal)));
    if (HAS_TRAITS)
        ELEMENT(words, FRAME.traits.words, index) = p.traits;
}

#endif
