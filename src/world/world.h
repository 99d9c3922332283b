// The inside of a world: what the host has added, and what has been built and uploaded of it.
#ifndef GNOMON_WORLD_WORLD_H
#define GNOMON_WORLD_WORLD_H

#include "base/origin.h"
#include "gpu/pipeline.h"
#include "world/bvh/bvh.h"
#include "world/device/arrays.h"
#include "world/pool.h"
#include "world/tlas/shift.h"
#include "world/tlas/top_level.h"

// The product of two coordinates must be a finite float.
#define MAX_COORDINATE 1e18

typedef struct builder builder;

typedef struct alpha_peaks alpha_peaks;
typedef struct mesh_import mesh_import;
typedef struct mesh_topology mesh_topology;

// smooth_surface in shadows/surfaces/triangle_point.glsl blends a point's depths below the three corners'
// tangent planes. That is at most two thirds of the greatest depth of one corner below another's plane.
#define LIFT_OVER_DEPTH 0.67

typedef struct world_alpha_map {
    pool_slot slot;
    alpha_peaks *peaks;
    gpu_range *texels;
    uint32_t users;

    gn_built_alpha_map *built; // The map holds this until it is uploaded.
    VkDeviceSize texels_sent;
    bool is_urgent; // The next gn_record_world uploads all of it, whatever the budget.
} world_alpha_map;

// What a mesh may be waiting for the next gn_record_world to do.
typedef enum mesh_queue {
    QUEUE_IMPORT, // to read it from the application's device buffers
    QUEUE_COPY,   // to make it as a copy of another
    QUEUE_DEFORM, // to give it its `pose`
    MESH_QUEUES,
} mesh_queue;

typedef struct mesh_pose {
    device_vertices vertices;
    dbox bounds;
} mesh_pose;

typedef struct world_mesh {
    pool_slot slot;
    uint32_t vertex_count, triangle_count;
    gn_opacity opacity;
    bool is_fringed, is_tinted;
    bool is_thin;
    uint32_t alpha_map;         // an index, or 0
    uint32_t users, first_user; // Its instances form a list.

    // From the first gn_record_world on, the vertices and `bounds` are relative to the local `origin`. `core`
    // stays in the host's coordinates.
    dbox bounds, core;
    vec3 origin;
    bool has_origin;
    float longest_lift;    // No smooth surface lies farther than this from its triangle, at rest.
    float widest_triangle; // the greatest sum of the three sides of a triangle's box, at rest

    // This holds an alpha_record and the vertex arrays. An offset of 0 means that the mesh lacks that array.
    gpu_range *geometry;
    VkDeviceSize positions_at, normals_at, indices_at, corners_at, geometry_size;
    // A mesh keeps only the `vertex_count` vertices that it uses. If it is deformable and that has renumbered
    // them, this array has the host's number for each, as a uint32_t.
    VkDeviceSize sources_at;
    uint32_t corner_stride, corner_flags; // See alpha_record.

    // The mesh holds `built` until it is ready. Until then it may lack any of its ranges. The next
    // gn_record_world makes it ready, whatever the budget, if it is urgent, placed or deformed.
    gn_built_mesh *built;
    VkDeviceSize geometry_sent, bvh_sent;
    bool is_urgent;

    // gnomon's BLAS holds the children, the triangles, their ids, and their alpha's corners.
    gpu_range *bvh;
    VkDeviceSize triangles_at, ids_at, leaf_corners_at;
    uint32_t root;
    uint32_t level_count, *level_ends; // A deformable mesh keeps these for refitting.
    uint32_t child_count;              // Any other mesh keeps its upper levels for re-braiding.
    bvh_child *children;

    gpu_range *driver_blas, *rest_blas; // A deformable mesh's is refitted from that of its rest pose.
    VkDeviceAddress driver_blas_address;

    bool deformable;
    mesh_pose pose;
    mesh_import *import;                // what to read, while it is in QUEUE_IMPORT
    uint32_t source;                    // what to copy, while it is in QUEUE_COPY
    bool was_copied;                    // It may be the `source` of others.
    mesh_topology *topology;            // It is null unless the mesh is a copy, or has had one made.
    uint32_t queue_places[MESH_QUEUES]; // 1 + its place in each queue, or 0
} world_mesh;

typedef struct world_instance {
    pool_slot slot;
    uint32_t mesh;
    uint32_t previous_user, next_user; // of that mesh
    uint8_t mask;
    bool double_sided, is_moving;
    affine world_from_object;
} world_instance;

typedef struct world_light {
    pool_slot slot;
    gn_light_desc desc;
} world_light;

typedef struct queued_handle {
    uint32_t index, generation;
} queued_handle;

// It holds handles in the order of adding. One whose object was removed stays until the next gn_record_world.
typedef struct handle_queue {
    queued_handle *handles;
    uint32_t count, capacity;
} handle_queue;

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
    const builder *builders[2]; // the tracer's, after gnomon's own if only camera rays need that
    uint32_t builder_count;
    bool has_bvhs, takes_host_tlas;
    uint32_t threads;
    uint32_t mesh_levels; // the depth of the deepest BVH that a mesh has had

    pool alpha_maps, meshes, instances, lights;
    handle_queue waiting_maps, waiting_meshes; // These have yet to be uploaded in full.
    bool has_origins;                          // Some mesh has been given a local origin.
    index_list queues[MESH_QUEUES];
    bool is_mid_deformation;  // A recording has failed while it applied the new poses.
    gpu_range *refit_scratch; // the driver's
    uint32_t cutout_instances, translucent_instances, fringed_instances, tinted_instances, thin_instances;
    index_list lights_by_id;
    uint64_t light_changes; // It counts the calls that may have changed a light.

    // Each instance index has a placement here, and a record on the GPU.
    paged placements, blocks;
    index_list changed_blocks;
    uint32_t moved_instances, relinked_instances; // These count the blocks' marks.
    gpu_range *instance_buffer;

    top_level tops[TOP_LEVELS];
    uint32_t last_chore, changes_since_chore; // See tlas/top_level.c.
    struct compaction *compactions;

    // The last gn_record_world set these.
    uint64_t recorded_frame, recordings; // The second counts those calls.
    dvec3 origin;                        // where trace space has its origin
    world_record record;
    bool uses_host_tlas, has_cutouts, has_translucency, has_tints, has_thin;

    uint64_t geometry_bytes, tree_bytes;
};

static inline uint32_t bvh_width(const gpu *g) {
    return min_u32(g->lanes, BVH_MAX_WIDTH);
}

static inline world_alpha_map *alpha_map_at(const gn_world *world, uint32_t index) {
    return pool_at(&world->alpha_maps, index);
}

static inline world_mesh *mesh_at(const gn_world *world, uint32_t index) {
    return pool_at(&world->meshes, index);
}

// Makes room for one more, so that the append itself cannot fail.
static inline gn_result handle_queue_reserve(const gpu *g, handle_queue *queue) {
    return gn_host_reserve(g, &queue->handles, &queue->capacity, queue->count + 1, sizeof *queue->handles);
}

static inline bool is_queued(const world_mesh *mesh, mesh_queue which) {
    return mesh->queue_places[which] != 0;
}

static inline bool is_deformed(const world_mesh *mesh) {
    return is_queued(mesh, QUEUE_DEFORM);
}

// Returns whether the commands so far give a mesh all of its geometry and BLASes.
static inline bool is_ready(const world_mesh *mesh) {
    return !mesh->built && !is_queued(mesh, QUEUE_IMPORT) && !is_queued(mesh, QUEUE_COPY);
}

static inline world_instance *instance_at(const gn_world *world, uint32_t index) {
    return pool_at(&world->instances, index);
}

// A block's placements are one page.
_Static_assert(BLOCK_INSTANCES == PAGE_ELEMENTS, "gn_summarise_block steps through a page");
static inline placement *placement_at(const gn_world *world, uint32_t index) {
    return paged_at(&world->placements, index);
}

static inline instance_block *block_at(const gn_world *world, uint32_t block) {
    return paged_at(&world->blocks, block);
}

static inline uint32_t instance_block_count(const gn_world *world) {
    return divide_up(world->instances.count, BLOCK_INSTANCES);
}

// Returns the box, from its anchor, of a part of an instance's mesh. It comes from the rounded record, which
// is what the GPU places, and is widened by what rounding is left.
static inline dbox posed_box(const instance_record *record, dbox box) {
    affine rounded = affine_from_rows(record->rows);
    dvec3 offset = dvec3_abs(affine_column(&rounded, 3));
    return dbox_widened(dbox_mapped(box, &rounded),
                        record->inverse_rows[0].w + BOX_ROUNDING * (offset.x + offset.y + offset.z));
}

// The CPU does not see a deformed mesh's triangles, so any of them may span its bounds.
static inline double lift_bound(const world_mesh *mesh) {
    return mesh->deformable && mesh->normals_at ? LIFT_OVER_DEPTH * dbox_diagonal(mesh->bounds)
                                                : mesh->longest_lift;
}

static inline bool is_coordinate(double value) {
    return fabs(value) <= MAX_COORDINATE;
}

static inline bool are_coordinates(const double v[3]) {
    return is_coordinate(v[0]) && is_coordinate(v[1]) && is_coordinate(v[2]);
}

bool gn_has_light(const gn_world *world, uint32_t id);

// `d` is checked and names a tracer, whose builder is `traced`.
gn_result gn_world_new(gn_context *context, const gn_world_desc *d, const builder *traced, gn_world **world);

// Frees the world, but not its views.
void gn_world_free(gn_world *world);

// Finds the alpha map that a mesh's descriptor names, or gives null if the mesh uses none.
gn_result gn_find_alpha_map(const gn_world *world, const gn_mesh_desc *d, world_alpha_map **map);

// Refuses what is built if no range can hold an array of its, since every gn_record_world would then fail.
gn_result gn_check_upload(const gpu *g, VkDeviceSize size);

void gn_alpha_map_free(gn_world *world, world_alpha_map *map);
void gn_mesh_free(gn_world *world, world_mesh *mesh);

// Call this before removing a mesh. If copies are waiting for it, one of them takes its contents.
void gn_bequeath_mesh(gn_world *world, uint32_t index);

// Takes from a mesh that is being freed what it still shares with others.
void gn_leave_topology(gn_world *world, world_mesh *mesh);

// A mesh is in a queue at most once, and the queues are in no order. Reserve room in it first.
void gn_queue_mesh(gn_world *world, mesh_queue which, uint32_t index);
void gn_unqueue_mesh(gn_world *world, mesh_queue which, world_mesh *mesh);
void gn_clear_queue(gn_world *world, mesh_queue which);

// These are the steps of gn_record_world, in order.
void gn_hurry_sources(gn_world *world); // those of the copies that are placed or deformed
gn_result gn_upload_meshes(gn_world *world, VkCommandBuffer commands, uint64_t budget);
gn_result gn_import_meshes(gn_world *world, VkCommandBuffer commands);
gn_result gn_make_copies(gn_world *world, VkCommandBuffer commands);
gn_result gn_deform_meshes(gn_world *world, VkCommandBuffer commands);
gn_result gn_upload_instances(gn_world *world, VkCommandBuffer commands);
gn_result gn_build_top_levels(gn_world *world, VkCommandBuffer commands);

// Gives their local origins to the waiting meshes that lack one.
gn_result gn_place_origins(gn_world *world);

// Gives a mesh a local origin, and its bounds, which come in the host's coordinates.
void gn_set_origin(gn_world *world, world_mesh *mesh, dbox bounds, vec3 origin);

// Fills in the part of a record that follows the instance's transform. Returns false if that scales it to a
// line or a point.
bool gn_pose_instance(const gn_world *world, uint32_t index, instance_record *record);

// Marks a mesh's instances as changed, since its bounds, origin or addresses have.
void gn_touch_users(gn_world *world, uint32_t mesh);

#endif
