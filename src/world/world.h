// The inside of a world: what the host has added, and what has been built and uploaded of it.
#ifndef GNOMON_WORLD_WORLD_H
#define GNOMON_WORLD_WORLD_H

#include "base/origin.h"
#include "gpu/pipeline.h"
#include "world/bvh/bvh.h"
#include "world/pool.h"

// Where a coordinate stops being worth a float's range: products of two must stay finite.
#define MAX_COORDINATE 1e18

typedef struct world_alpha_map {
    pool_slot slot;
    gn_alpha_map_desc desc; // until the upload, `alphas` is our own packed copy
    gpu_range *texels;
    uint32_t users;
} world_alpha_map;

typedef struct world_mesh {
    pool_slot slot;
    uint32_t vertex_count, triangle_count;
    gn_opacity opacity;
    uint32_t alpha_map; // an index, or 0
    uint32_t users;

    // From the first gn_record_world on, the vertices and `bounds` are less `origin`. `core` stays the
    // host's.
    dbox bounds, core;
    vec3 origin;
    bool has_origin;

    // An alpha_record and the vertex arrays. An offset of 0 is an array that the mesh lacks.
    gpu_range *geometry;
    VkDeviceSize positions_at, normals_at, indices_at, geometry_size;
    char *unbuilt; // a copy of `geometry`, until the next gn_record_world

    gpu_range *tree; // children, triangles, and the triangles' ids
    VkDeviceSize triangles_at, ids_at;
    uint32_t root;
    uint32_t level_count, *level_ends; // kept for refitting a deformable mesh
    uint32_t child_count;              // of any other mesh, the upper levels are kept for opening
    tree_child *children;

    gpu_range *structure, *rest_structure; // the driver's; a deformable mesh is refitted from the second
    VkDeviceAddress structure_address;

    bool deformable, is_deformed;
    gn_deform_desc deform; // to apply, if `is_deformed`
} world_mesh;

typedef struct world_instance {
    pool_slot slot;
    uint32_t mesh;
    uint32_t moving_place; // 1 + its place in the list of moving instances, or 0
    uint8_t mask;
    bool double_sided;
    bool is_hidden; // scaled to a line or a point
    affine world_from_object;
} world_instance;

typedef struct world_light {
    pool_slot slot;
    gn_light_desc desc;
} world_light;

typedef struct top_level {
    gpu_range *nodes, *structure, *scratch;
    VkDeviceAddress structure_address;
    uint32_t count, root, levels;
    ivec3 anchor; // of the nodes and the bounds
    dbox bounds;
    float widest_item; // no triangle is wider
    bool is_tree_stale, is_structure_stale;
} top_level;

struct gn_context {
    gpu g;
    gn_world *worlds;
    uint64_t worlds_made;
};

struct gn_world {
    gn_context *context;
    gpu *g;
    gn_world *next;
    gn_view *views;
    gn_tracer tracer;
    bool has_trees;
    uint32_t threads;
    uint32_t mesh_levels; // of the deepest tree that a mesh has had

    pool alpha_maps, meshes, instances, lights;
    uint32_t unbuilt_maps, unbuilt_meshes, deformed_meshes;
    uint32_t cutout_instances, translucent_instances;
    index_list moving;
    index_list lights_by_id;

    // A record for each instance index, here and on the GPU. `changed` lists those marked in `is_changed`.
    instance_record *records;
    bool *is_changed;
    uint32_t record_capacity, mark_capacity, uploaded_capacity;
    index_list changed;
    gpu_range *instance_buffer;

    top_level tops[TOP_LEVELS];
    struct compaction *compactions;

    // As of the last gn_record_world.
    uint64_t recorded_frame;
    dvec3 origin; // of the trees' frame
    world_record record;
    bool uses_host_top_level, has_cutouts, has_translucency;

    uint64_t geometry_bytes, tree_bytes;
};

static inline uint32_t tree_width(const gpu *g) {
    return min_u32(g->lanes, TREE_MAX_WIDTH);
}

static inline world_mesh *mesh_at(const gn_world *world, uint32_t index) {
    return pool_at(&world->meshes, index);
}

static inline bool is_coordinate(double value) {
    return fabs(value) <= MAX_COORDINATE;
}

static inline bool are_coordinates(const double v[3]) {
    return is_coordinate(v[0]) && is_coordinate(v[1]) && is_coordinate(v[2]);
}

bool gn_has_light(const gn_world *world, uint32_t id);

// Frees the world, but not its views.
void gn_world_free(gn_world *world);

void gn_alpha_map_free(gn_world *world, world_alpha_map *map);
void gn_mesh_free(gn_world *world, world_mesh *mesh);

// The steps of gn_record_world, in order.
gn_result gn_upload_alpha_maps(gn_world *world, VkCommandBuffer commands);
gn_result gn_place_origins(gn_world *world);
gn_result gn_build_meshes(gn_world *world, VkCommandBuffer commands);
gn_result gn_deform_meshes(gn_world *world, VkCommandBuffer commands);
gn_result gn_upload_instances(gn_world *world, VkCommandBuffer commands);
gn_result gn_build_top_levels(gn_world *world, VkCommandBuffer commands);

// Has the record of a moving instance made again, because its mesh has changed.
void gn_touch_instance(gn_world *world, uint32_t index);

#endif
