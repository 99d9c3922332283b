// Reads the samples of a visibility buffer, for surfaces.comp. It is an image with FROM_IMAGE, and else plain memory.
#ifndef GNOMON_SHADOWS_SURFACES_FROM_VISIBILITY_GLSL
#define GNOMON_SHADOWS_SURFACES_FROM_VISIBILITY_GLSL

#include "shadows/surfaces/triangle_point.glsl"

#if defined(FROM_IMAGE) && defined(MULTISAMPLED)
layout(binding = 0) uniform utexture2DMS visibility_image;
#elif defined(FROM_IMAGE)
layout(binding = 0) uniform utexture2D visibility_image;
#endif

struct seen_sample {
    float t;
    uvec2 id;
    uvec3 corners;
    vec3 normal;
    float least_cosine; // A neighbour on the same surface has a normal at least this close.
};

// Samples with the same key show the same surface. A key that starts with 0 shows none.
uvec2 sample_key(uvec2 pixel, uint sample_index) {
#ifdef FROM_IMAGE
    return texelFetch(visibility_image, ivec2(pixel + FRAME.first_texel), int(sample_index)).xy;
#else
    return ELEMENT(uvec2s, FRAME.visibility, sample_number(pixel, sample_index));
#endif
}

bool see_sample(uvec2 pixel, uint sample_index, uvec2 key, inout seen_sample found) {
    bool is_there = names_a_triangle(key);
    if (is_there) {
        triangle_point p = meet_plane(key, view_place(shown_pixel(pixel), sample_index));
        found = seen_sample(distance_within(p), key, p.corners, p.normal,
                            IS_NULL(INSTANCE(key.x).normals) ? 0.9999 : 0.9);
    }
    return is_there;
}

// Two triangles are on one smooth surface if they share a vertex, which has one normal, and bend only a little.
bool are_one_surface(seen_sample a, seen_sample b) {
    bool are_joined = a.id.x == b.id.x && (any(equal(a.corners, b.corners)) || any(equal(a.corners, b.corners.yzx)) ||
                                           any(equal(a.corners, b.corners.zxy)));
    return are_joined && dot(a.normal, b.normal) > a.least_cosine;
}

void keep_surface(seen_sample p, uint index) {
#ifdef FROM_IMAGE
    ELEMENT(uvec2s, FRAME.visibility, index) = p.id;
#endif
}

#endif
