// Samples of a visibility buffer, for surfaces.comp.
#include "shadows/surfaces/triangle_point.glsl"

#ifdef FROM_IMAGES
layout(binding = 0) uniform UNSIGNED_IMAGE visibility_image;
#endif

struct probe {
    float t;
    uvec2 id;
    uvec3 corners;
    vec3 normal;
    float least_cosine; // with a neighbour on the same surface
};

// Samples with the same key show the same surface. A key that starts with 0 shows none.
uvec2 sample_key(uvec2 pixel, uint sample_index) {
#ifdef FROM_IMAGES
    return texelFetch(visibility_image, ivec2(pixel + FRAME.first_texel), int(sample_index)).xy;
#else
    return FRAME.visibility.at[sample_number(pixel, sample_index)];
#endif
}

bool probe_sample(uvec2 pixel, uint sample_index, uvec2 key, inout probe found) {
    bool is_there = names_a_triangle(key);
    if (is_there) {
        triangle_point p = locate_point(key, view_place(pixel, sample_index));
        found = probe(distance_along_axis(p.from_eye), key, p.corners, p.normal,
                      IS_NULL(INSTANCE(key.x).normals) ? 0.9999 : 0.9);
    }
    return is_there;
}

// Neighbours on one smooth surface: a vertex that they share has one normal.
bool are_one_surface(probe a, probe b) {
    bool are_joined = a.id.x == b.id.x && (any(equal(a.corners, b.corners)) || any(equal(a.corners, b.corners.yzx)) ||
                                           any(equal(a.corners, b.corners.zxy)));
    return are_joined && dot(a.normal, b.normal) > a.least_cosine;
}

void keep_surface(probe p, uint place) {
#ifdef FROM_IMAGES
    FRAME.visibility.at[place] = p.id;
#endif
}
