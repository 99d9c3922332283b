// Builds gnomon's own BVHs on the GPU, for meshes that the CPU never sees. The triangles are sorted along a
// Hilbert curve and packed into full leaves, and those into full nodes (Kamel and Faloutsos 1993). The shape
// thus follows from the count alone, so nothing is read back, and a refit finds the boxes.
//
// The sort is a merge sort in which each key finds its own place by binary search. It needs no atomics,
// shared memory or subgroups, and gives the same order on every device.
#include "world/bvh/hilbert.h"

#include "world/batch.h"
#include "world/builder.h"

#include <float.h>

_Static_assert(2 * sizeof(uint32_t[3]) <= sizeof(bvh_triangle), "two keys fit in a triangle's place");

static gn_result lay_out(gn_world *world, world_mesh *mesh) {
    uint32_t width = bvh_width(world->g), counts[BVH_MAX_DEPTH], levels = 0, top = mesh->triangle_count;
    while (top > width)
        top = counts[levels++] = divide_up(top, width);
    if (!mesh->level_ends)
        TRY(gn_host_new(world->g, &mesh->level_ends, levels + 1, sizeof *mesh->level_ends));
    uint32_t children = 0;
    for (uint32_t level = 0; level < levels; level++)
        mesh->level_ends[level] = children += counts[levels - 1 - level];
    mesh->level_count = levels;
    mesh->root = REFERENCE(0u, top, (uint32_t)(levels == 0));
    world->mesh_levels = max_u32(world->mesh_levels, levels);

    VkDeviceSize size = 0;
    gpu_pack(&size, children * sizeof(bvh_child));
    mesh->triangles_at = gpu_pack(&size, mesh->triangle_count * sizeof(bvh_triangle));
    mesh->ids_at = gpu_pack(&size, mesh->triangle_count * sizeof(uint32_t));
    mesh->leaf_corners_at = gpu_pack(&size, mesh->triangle_count * sizeof(vec2) * mesh->corner_stride);
    return gn_gpu_reserve(world->g, size, &world->tree_bytes, &mesh->bvh);
}

static uint32_t count_passes(const world_mesh *mesh) {
    uint32_t passes = 0;
    for (uint32_t run_length = 1; run_length < mesh->triangle_count; run_length *= MERGED_RUNS)
        passes++;
    return passes;
}

// The keys go to and fro between the two halves of the memory that the triangles will fill.
static uint32_t write_job(const world_mesh *mesh, uint32_t passes_done, void *job) {
    VkDeviceAddress geometry = mesh->geometry->address, nodes = mesh->bvh->address;
    VkDeviceSize half = mesh->triangle_count * sizeof(bvh_triangle) / 2;
    dvec3 size = dvec3_sub(mesh->bounds.hi, mesh->bounds.lo);
    uint32_t run_length = 1;
    for (uint32_t i = 0; i < passes_done; i++)
        run_length *= MERGED_RUNS;
    *(hilbert_job *)job =
        (hilbert_job){.positions = geometry + mesh->positions_at,
                      .indices = geometry + mesh->indices_at,
                      .corners = geometry + mesh->corners_at,
                      .keys = nodes + mesh->triangles_at + passes_done % 2 * half,
                      .merged_keys = nodes + mesh->triangles_at + (passes_done + 1) % 2 * half,
                      .nodes = nodes,
                      .triangle_ids = nodes + mesh->ids_at,
                      .leaf_corners = nodes + mesh->leaf_corners_at,
                      .lo = vec3_rounded(mesh->bounds.lo),
                      .side = (float)fmax(fmax(size.x, size.y), fmax(size.z, FLT_MIN)),
                      .triangle_count = mesh->triangle_count,
                      .child_count = mesh->level_count > 0 ? mesh->level_ends[mesh->level_count - 1] : 0,
                      .corner_stride = mesh->corner_stride,
                      .run_length = run_length};
    return mesh->triangle_count;
}

static uint32_t write_merge_job(const world_mesh *mesh, uint32_t pass, void *job) {
    return pass < count_passes(mesh) ? write_job(mesh, pass, job) : 0;
}

static uint32_t write_shape_job(const world_mesh *mesh, uint32_t step, void *job) {
    (void)step;
    return write_job(mesh, count_passes(mesh), job);
}

gn_result gn_build_hilbert_bvhs(gn_world *world, VkCommandBuffer commands, const uint32_t *meshes,
                                uint32_t count) {
    uint32_t passes = 0;
    for (uint32_t i = 0; i < count; i++) {
        TRY(lay_out(world, mesh_at(world, meshes[i])));
        passes = max_u32(passes, count_passes(mesh_at(world, meshes[i])));
    }
    size_t size = sizeof(hilbert_job);
    TRY(gn_run_batch(world, commands, meshes, count, (mesh_batch){WORLD_SORT_KEYS, write_job, size, 0}));
    for (uint32_t pass = 0; pass < passes; pass++)
        TRY(gn_run_batch(world, commands, meshes, count,
                         (mesh_batch){WORLD_SORT_MERGE, write_merge_job, size, pass}));
    TRY(gn_run_batch(world, commands, meshes, count, (mesh_batch){WORLD_SHAPE, write_shape_job, size, 0}));
    return gn_refit_bvhs(world, commands, meshes, count);
}
