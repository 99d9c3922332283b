// Builds gnomon's own BLASes. Small meshes are built side by side, and each large one on all the threads.
#include "gpu/parallel.h"
#include "world/bvh/trim.h"

#define LARGE_MESH 65536
#define TRIANGLES_A_TASK 16384

typedef struct blas_batch {
    const gpu *g;
    uint32_t width;
    uint32_t threads; // for each mesh
    gn_built_mesh **meshes;
} blas_batch;

typedef struct blas_job {
    const blas_batch *batch;
    gn_built_mesh *built;
    uint32_t count; // the items, which leave out the triangles that are clear
    bvh_child *items;
} blas_job;

static uint32_t task_end(const blas_job *job, uint32_t task) {
    return min_u32(job->count, (task + 1) * TRIANGLES_A_TASK);
}

static void for_each_task(blas_job *job, void (*work)(void *, uint32_t)) {
    host_parallel_for(job->batch->g, job->batch->threads, divide_up(job->count, TRIANGLES_A_TASK), work, job);
}

static void bound_triangles(void *data, uint32_t task) {
    blas_job *job = data;
    for (uint32_t i = task * TRIANGLES_A_TASK; i < task_end(job, task); i++) {
        vec3 v[3];
        load_triangle(job->built, i, v);
        job->items[i] = triangle_box(v);
        job->items[i].reference = i;
        job->items[i].tag = !gn_trim_triangle(job->built, i, v, &job->items[i]);
    }
}

// bound_triangles has tagged the clear triangles. A BVH needs at least one item, so one may have to stay.
static void drop_clear_triangles(blas_job *job) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < job->count; i++)
        if (!job->items[i].tag)
            job->items[kept++] = job->items[i];
    job->count = max_u32(kept, 1);
}

static void write_triangles(void *data, uint32_t task) {
    blas_job *job = data;
    const gn_built_mesh *built = job->built;
    const built_blas *blas = &built->blas;
    bvh_triangle *triangles = (bvh_triangle *)(blas->bytes + blas->triangles_at);
    uint32_t *ids = (uint32_t *)(blas->bytes + blas->ids_at);
    size_t corner_bytes = built->mesh.corner_stride * sizeof(vec2);
    for (uint32_t i = task * TRIANGLES_A_TASK; i < task_end(job, task); i++) {
        vec3 v[3];
        ids[i] = job->items[i].reference;
        load_triangle(built, ids[i], v);
        triangles[i] = bvh_triangle_of(v[0], v[1], v[2]);
        memcpy(blas->bytes + blas->leaf_corners_at + i * corner_bytes,
               built->geometry + built->mesh.corners_at + ids[i] * corner_bytes, corner_bytes);
    }
}

// The triangles start at a multiple of their size, so that an upload can stop between any two of them.
static void write_blas(blas_job *job, const wide_bvh *tree) {
    built_blas *blas = &job->built->blas;
    VkDeviceSize tree_size = tree->child_count * sizeof(bvh_child), count = job->count;
    *blas = (built_blas){.size = align_up(tree_size, sizeof(bvh_triangle)),
                         .width = job->batch->width,
                         .triangle_count = job->count,
                         .tree = *tree};
    blas->triangles_at = gpu_pack(&blas->size, count * sizeof(bvh_triangle));
    blas->ids_at = gpu_pack(&blas->size, count * sizeof(uint32_t));
    blas->leaf_corners_at = gpu_pack(&blas->size, count * sizeof(vec2) * job->built->mesh.corner_stride);
    blas->bytes = gn_host_allocate(job->batch->g, blas->size, 1);
    blas->tree.children = (bvh_child *)blas->bytes;
    if (!blas->bytes)
        return;
    if (tree->children)
        memcpy(blas->bytes, tree->children, tree_size);
    for_each_task(job, write_triangles);
}

// The mesh is left without a BLAS if memory runs out.
static void build_blas(void *data, uint32_t index) {
    const blas_batch *batch = data;
    gn_built_mesh *built = batch->meshes[index];
    blas_job job = {batch, built, built->mesh.triangle_count, NULL};
    job.items = gn_host_allocate(batch->g, job.count, sizeof *job.items);
    if (!job.items)
        return;
    for_each_task(&job, bound_triangles);
    if (built->peaks)
        drop_clear_triangles(&job);
    wide_bvh tree;
    if (gn_build_bvh(batch->g, &(bvh_input){job.items, job.count, batch->width, true, batch->threads}, &tree))
        write_blas(&job, &tree);
    gn_host_free(batch->g, tree.children);
    gn_host_free(batch->g, job.items);
}

gn_result gn_pack_blases(const gpu *g, uint32_t width, uint32_t threads, gn_built_mesh **meshes,
                         uint32_t count) {
    uint32_t large = 0;
    for (uint32_t i = 0; i < count; i++) {
        gn_built_mesh *built = meshes[i];
        if (built->mesh.triangle_count >= LARGE_MESH) {
            meshes[i] = meshes[large];
            meshes[large++] = built;
        }
    }
    host_parallel_for(g, 1, large, build_blas, &(blas_batch){g, width, threads, meshes});
    host_parallel_for(g, threads, count - large, build_blas, &(blas_batch){g, width, 1, meshes + large});
    for (uint32_t i = 0; i < count; i++)
        if (!meshes[i]->blas.bytes)
            return GPU_FAIL(g, GN_ERROR_HOST_MEMORY, "out of memory for a BVH of %u triangles",
                            meshes[i]->mesh.triangle_count);
    return GN_SUCCESS;
}
