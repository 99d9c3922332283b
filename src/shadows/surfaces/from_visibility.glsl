// Reads the samples of a visibility buffer, for surfaces.comp. It is an image with FROM_IMAGE, and else plain memory.
#ifndef GNOMON_SHADOWS_SURFACES_FROM_VISIBILITY_GLSL
#define GNOMON_SHADOWS_SURFACES_FROM_VISIBILITY_GLSL

#include "shadows/surfaces/visible_point.glsl"

#if defined(FROM_IMAGE) && defined(MULTISAMPLED)
layout(binding = 0) uniform utexture2DMS visibility_image;
#elif defined(FROM_IMAGE)
layout(binding = 0) uniform utexture2D visibility_image;
#endif

struct seen_sample {
    float t;
    seen_triangle triangle;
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
        found = seen_sample(distance_within(p), see_triangle(key, p, !IS_NULL(INSTANCE(key.x).normals)));
    }
    return is_there;
}

bool are_one_surface(seen_sample a, seen_sample b) {
    return are_one_surface(a.triangle, b.triangle);
}

void keep_surface(seen_sample p, uint index) {
#ifdef FROM_IMAGE
    ELEMENT(uvec2s, FRAME.visibility, index) = p.triangle.id;
#endif
}

#endif
