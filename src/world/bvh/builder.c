// Builds gnomon's own BVHs on the CPU, and refits them on the GPU. Small meshes are built side by side, and
// each large one on all the threads.
#include "world/builder.h"

#include "base/threads.h"
#include "world/bvh/trim.h"

#define LARGE_MESH 65536
#define TRIANGLES_A_TASK 16384
#define KEPT_CHILDREN 2048 // The nodes below these are too small to be worth re-braiding.

typedef struct mesh_job {
    const gn_world *world;
    world_mesh *mesh;
    uint32_t threads;
    uint32_t count; // the items, which leave out the triangles that are clear
    bvh_child *items;
    wide_bvh built;
    bool is_built;
    char *staged;
} mesh_job;

static void load_triangle(const world_mesh *mesh, uint32_t triangle, vec3 corners[3]) {
    const uint32_t *indices = (const uint32_t *)(mesh->unbuilt + mesh->indices_at) + 3 * (size_t)triangle;
    for (int i = 0; i < 3; i++)
        corners[i] = ((const vec3 *)(mesh->unbuilt + mesh->positions_at))[indices[i]];
}

static float least(float a, float b, float c) {
    float ab = a < b ? a : b;
    return ab < c ? ab : c;
}

static float greatest(float a, float b, float c) {
    float ab = a > b ? a : b;
    return ab > c ? ab : c;
}

static uint32_t task_end(const mesh_job *job, uint32_t task) {
    return min_u32(job->count, (task + 1) * TRIANGLES_A_TASK);
}

static void bound_triangles(void *data, uint32_t task) {
    mesh_job *job = data;
    for (uint32_t i = task * TRIANGLES_A_TASK; i < task_end(job, task); i++) {
        vec3 v[3];
        load_triangle(job->mesh, i, v);
        job->items[i] = (bvh_child){.lo = {least(v[0].x, v[1].x, v[2].x), least(v[0].y, v[1].y, v[2].y),
                                           least(v[0].z, v[1].z, v[2].z)},
                                    .hi = {greatest(v[0].x, v[1].x, v[2].x), greatest(v[0].y, v[1].y, v[2].y),
                                           greatest(v[0].z, v[1].z, v[2].z)},
                                    .reference = i};
        job->items[i].tag = !gn_trim_triangle(job->world, job->mesh, i, v, &job->items[i]);
    }
}

static void write_triangles(void *data, uint32_t task) {
    mesh_job *job = data;
    bvh_triangle *triangles = (bvh_triangle *)(job->staged + job->mesh->triangles_at);
    uint32_t *ids = (uint32_t *)(job->staged + job->mesh->ids_at);
    size_t corner_bytes = job->mesh->corner_stride * sizeof(vec2);
    for (uint32_t i = task * TRIANGLES_A_TASK; i < task_end(job, task); i++) {
        vec3 v[3];
        load_triangle(job->mesh, job->items[i].reference, v);
        dvec3 a = dvec3_from_vec3(v[0]);
        vec3 normal = vec3_rounded(dvec3_normalize(
            dvec3_cross(dvec3_sub(dvec3_from_vec3(v[1]), a), dvec3_sub(dvec3_from_vec3(v[2]), a))));
        triangles[i] = (bvh_triangle){{v[0].x, v[0].y, v[0].z, normal.x},
                                      {v[1].x, v[1].y, v[1].z, normal.y},
                                      {v[2].x, v[2].y, v[2].z, normal.z}};
        ids[i] = job->items[i].reference;
        memcpy(job->staged + job->mesh->leaf_corners_at + i * corner_bytes,
               job->mesh->unbuilt + job->mesh->corners_at + job->items[i].reference * corner_bytes,
               corner_bytes);
    }
}

static void for_each_task(mesh_job *job, void (*work)(void *, uint32_t)) {
    gn_parallel_for(job->threads, divide_up(job->count, TRIANGLES_A_TASK), work, job);
}

// bound_triangles has tagged the clear triangles. A BVH needs at least one item, so one may have to stay.
static void drop_clear_triangles(mesh_job *job) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < job->count; i++)
        if (!job->items[i].tag)
            job->items[kept++] = job->items[i];
    job->count = max_u32(kept, 1);
}

static void build_blas(void *jobs, uint32_t index) {
    mesh_job *job = (mesh_job *)jobs + index;
    const gpu *g = job->world->g;
    job->count = job->mesh->triangle_count;
    job->items = gn_host_allocate(g, job->count, sizeof *job->items);
    if (!job->items)
        return;
    for_each_task(job, bound_triangles);
    if (job->mesh->alpha_map)
        drop_clear_triangles(job);
    bvh_input input = {job->items, job->count, bvh_width(g), true, job->threads};
    job->is_built = gn_build_bvh(g, &input, &job->built);
}

static void write_blas(void *jobs, uint32_t index) {
    mesh_job *job = (mesh_job *)jobs + index;
    if (job->built.children)
        memcpy(job->staged, job->built.children, job->built.child_count * sizeof(bvh_child));
    for_each_task(job, write_triangles);
}

static gn_result stage_blas(gn_world *world, VkCommandBuffer commands, mesh_job *job) {
    gpu *g = world->g;
    world_mesh *mesh = job->mesh;
    if (!job->is_built)
        return GPU_FAIL(g, GN_ERROR_HOST_MEMORY, "out of memory for a BVH of %u triangles",
                        mesh->triangle_count);
    world->mesh_levels = max_u32(world->mesh_levels, job->built.level_count);
    if (mesh->deformable && !mesh->level_ends) {
        TRY(gn_host_new(g, &mesh->level_ends, 1, sizeof job->built.level_ends));
        memcpy(mesh->level_ends, job->built.level_ends, sizeof job->built.level_ends);
        mesh->level_count = job->built.level_count;
    }
    if (!mesh->deformable && !mesh->children && job->built.children) {
        uint32_t kept = min_u32(job->built.child_count, KEPT_CHILDREN);
        TRY(gn_host_new(g, &mesh->children, kept, sizeof *mesh->children));
        memcpy(mesh->children, job->built.children, kept * sizeof *mesh->children);
        mesh->child_count = kept;
    }
    VkDeviceSize size = 0;
    gpu_pack(&size, job->built.child_count * sizeof(bvh_child));
    mesh->triangles_at = gpu_pack(&size, mesh->triangle_count * sizeof(bvh_triangle));
    mesh->ids_at = gpu_pack(&size, mesh->triangle_count * sizeof(uint32_t));
    mesh->leaf_corners_at = gpu_pack(&size, mesh->triangle_count * sizeof(vec2) * mesh->corner_stride);
    mesh->root = job->built.root;
    TRY(gn_gpu_reserve(g, size, &world->tree_bytes, &mesh->bvh));
    return gn_gpu_begin_upload(g, commands, mesh->bvh, 0, size, &job->staged);
}

// The first `large` jobs have threads of their own.
static void run_jobs(const gn_world *world, mesh_job *jobs, uint32_t count, uint32_t large,
                     void (*work)(void *, uint32_t)) {
    gn_parallel_for(1, large, work, jobs);
    gn_parallel_for(world->threads, count - large, work, jobs + large);
}

static gn_result build_blases(gn_world *world, VkCommandBuffer commands, const uint32_t *meshes,
                              uint32_t count) {
    mesh_job *jobs;
    TRY(gn_host_new(world->g, &jobs, count, sizeof *jobs));
    uint32_t large = 0, small = count;
    for (uint32_t i = 0; i < count; i++) {
        world_mesh *mesh = mesh_at(world, meshes[i]);
        bool is_large = mesh->triangle_count >= LARGE_MESH;
        jobs[is_large ? large++ : --small] =
            (mesh_job){.world = world, .mesh = mesh, .threads = is_large ? world->threads : 1};
    }
    run_jobs(world, jobs, count, large, build_blas);
    gn_result result = GN_SUCCESS;
    for (uint32_t i = 0; i < count && result == GN_SUCCESS; i++)
        result = stage_blas(world, commands, &jobs[i]);
    if (result == GN_SUCCESS)
        run_jobs(world, jobs, count, large, write_blas);
    for (uint32_t i = 0; i < count; i++) {
        gn_host_free(world->g, jobs[i].items);
        gn_host_free(world->g, jobs[i].built.children);
    }
    gn_host_free(world->g, jobs);
    return result;
}

static gn_result build_tlas(gn_world *world, VkCommandBuffer commands, const index_list *instances,
                            const bvh_input *items, top_level *top) {
    gpu *g = world->g;
    wide_bvh built;
    if (!gn_build_bvh(g, items, &built))
        return GPU_FAIL(g, GN_ERROR_HOST_MEMORY, "out of memory for a BVH of %u instances", instances->count);
    VkDeviceSize size = built.child_count * sizeof(bvh_child);
    top->root = built.root;
    top->levels = built.level_count;
    gn_result result = gn_gpu_reserve(g, size, &world->tree_bytes, &top->nodes);
    if (result == GN_SUCCESS)
        result = gn_gpu_upload(g, commands, top->nodes, 0, built.children, size);
    gn_host_free(g, built.children);
    return result;
}

const builder gn_bvh_builder = {.build_blases = build_blases,
                                .build_device_blases = gn_build_hilbert_bvhs,
                                .refit_blases = gn_refit_bvhs,
                                .build_tlas = build_tlas};
