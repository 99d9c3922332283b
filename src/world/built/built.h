// Meshes and alpha maps in CPU memory, in the layout that the GPU reads. No world is needed to make them: of
// a `gpu`, these functions use only the log, the allocator and the parallel loop.
#ifndef GNOMON_WORLD_BUILT_BUILT_H
#define GNOMON_WORLD_BUILT_BUILT_H

#include "base/threads.h"
#include "world/world.h"

// The host and any number of worlds may hold an object, on different threads. The last to let go frees it.
typedef struct holding {
    volatile long holders;
    const VkAllocationCallbacks *allocator;
} holding;

// This is what meshes need of an alpha map, so it outlives the texels.
struct alpha_peaks {
    holding held;
    gn_alpha_map_desc desc; // Its pointers are null.
    bool has_colors;
    uint8_t *values;           // bvh/trim.c explains these. Only gnomon's own BVHs need them.
    uint32_t level_starts[16]; // by the logarithm of a cell's width
};

struct gn_built_alpha_map {
    holding held;
    alpha_peaks *peaks;
    uint8_t *texels; // the alphas, and then any colours
};

// gnomon's BLAS, laid out as world_mesh describes.
typedef struct built_blas {
    char *bytes; // or null
    VkDeviceSize size, triangles_at, ids_at, leaf_corners_at;
    uint32_t width;
    uint32_t triangle_count; // It leaves out those that are clear.
    wide_bvh tree;           // Its children are the start of `bytes`.
} built_blas;

// Everything here is in the host's coordinates. The local origin depends on a mesh's neighbours in a world,
// so the upload subtracts it.
struct gn_built_mesh {
    holding held;
    world_mesh mesh;    // A world's mesh starts as a copy of this, which owns nothing.
    char *geometry;     // Its alpha_record lacks the addresses.
    alpha_peaks *peaks; // or null
    built_blas blas;
};

static inline holding first_holder(const gpu *g) {
    return (holding){1, g->host.host_allocator};
}

static inline void hold(holding *held) {
    (void)gn_atomic_add(&held->holders, 1);
}

static inline size_t texel_count(const gn_alpha_map_desc *d) {
    return (size_t)d->width * d->height;
}

static inline size_t colors_at(const gn_alpha_map_desc *d) {
    return align_up(texel_count(d), sizeof(VkDeviceAddress));
}

static inline size_t texel_bytes(const alpha_peaks *map) {
    size_t count = texel_count(&map->desc);
    return map->has_colors ? colors_at(&map->desc) + count * sizeof(uint32_t) : count;
}

static inline const vec3 *built_positions(const gn_built_mesh *built) {
    return (const vec3 *)(built->geometry + built->mesh.positions_at);
}

static inline const uint32_t *built_indices(const gn_built_mesh *built) {
    return (const uint32_t *)(built->geometry + built->mesh.indices_at);
}

// These check and pack what the host describes. They leave `built` as it is if they fail. A mesh has no BLAS
// yet, and `map` stands for `desc.alpha_map`.
gn_result gn_pack_alpha_map(const gpu *g, const gn_alpha_map_desc *desc, bool finds_peaks,
                            gn_built_alpha_map **built);
gn_result gn_pack_mesh(const gpu *g, const gn_mesh_desc *desc, alpha_peaks *map, gn_built_mesh **built);

// Gives packed meshes their BLASes, and reorders the array. If it fails, some may have one.
gn_result gn_pack_blases(const gpu *g, uint32_t width, uint32_t threads, gn_built_mesh **meshes,
                         uint32_t count);

// Lets go of a map's peaks, and ignores null.
void gn_release_alpha_peaks(alpha_peaks *peaks);

static inline void load_triangle(const gn_built_mesh *built, uint32_t triangle, vec3 corners[3]) {
    for (size_t i = 0; i < 3; i++)
        corners[i] = built_positions(built)[built_indices(built)[3 * (size_t)triangle + i]];
}

static inline float least_of(float a, float b, float c) {
    float ab = a < b ? a : b;
    return ab < c ? ab : c;
}

static inline float greatest_of(float a, float b, float c) {
    float ab = a > b ? a : b;
    return ab > c ? ab : c;
}

static inline bvh_child triangle_box(const vec3 v[3]) {
    return (bvh_child){.lo = {least_of(v[0].x, v[1].x, v[2].x), least_of(v[0].y, v[1].y, v[2].y),
                              least_of(v[0].z, v[1].z, v[2].z)},
                       .hi = {greatest_of(v[0].x, v[1].x, v[2].x), greatest_of(v[0].y, v[1].y, v[2].y),
                              greatest_of(v[0].z, v[1].z, v[2].z)}};
}

static inline bvh_triangle bvh_triangle_of(vec3 a, vec3 b, vec3 c) {
    dvec3 first = dvec3_from_vec3(a);
    vec3 normal = vec3_rounded(dvec3_normalize(
        dvec3_cross(dvec3_sub(dvec3_from_vec3(b), first), dvec3_sub(dvec3_from_vec3(c), first))));
    return (bvh_triangle){{a.x, a.y, a.z, normal.x}, {b.x, b.y, b.z, normal.y}, {c.x, c.y, c.z, normal.z}};
}

#endif
