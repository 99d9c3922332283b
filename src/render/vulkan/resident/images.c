#include "render/vulkan/resident/images.h"

#include "base/threads.h"

#define BATCH_BYTES_PER_THREAD ((uint64_t)32 << 20)

typedef struct mip_job {
    const scene_image *image;
    mip_filter filter;
    uint64_t address;
    void *staged;
    bool is_done;
} mip_job;

typedef struct mip_batch {
    mip_tables tables;
    uint32_t threads, count;
    mip_job jobs[1024];
} mip_batch;

gn_result images_reserve(workspace *w, const scene_image *image, mip_filter filter, image_copies *copies) {
    gpu_range **range = &copies->by_filter[filter];
    return *range ? GN_SUCCESS
                  : workspace_range(w, GPU_HEAP_DEVICE, GNR_MEMORY_TEXTURES, mipmaps_size(image), range);
}

static void run_job(void *data, uint32_t index) {
    mip_batch *batch = data;
    mip_job *job = &batch->jobs[index];
    job->is_done = mipmaps_build(job->image, job->filter, &batch->tables, job->address, job->staged);
}

static gn_result run_batch(workspace *w, mip_batch *batch) {
    gn_parallel_for(batch->threads, batch->count, run_job, batch);
    while (batch->count > 0)
        if (!batch->jobs[--batch->count].is_done)
            return GPU_FAIL(w->g, GN_ERROR_HOST_MEMORY, "out of memory for a texture's levels of detail");
    return workspace_drain(w);
}

// A batch has enough large images to keep the threads busy, but is a small share of them all, since it is
// held beside the scene's pixels.
static uint64_t batch_size(const workspace *w, uint32_t threads) {
    uint64_t wanted = min_u64(BATCH_BYTES_PER_THREAD * threads, w->memory_bytes[GNR_MEMORY_TEXTURES] / 6);
    return max_u64(2 * BATCH_BYTES_PER_THREAD, wanted);
}

gn_result images_upload(workspace *w, const scene *s, const image_copies *copies) {
    mip_batch batch = {.threads = gn_thread_count(w->g->host.build_threads)};
    uint64_t batch_bytes = batch_size(w, batch.threads);
    mipmaps_fill_tables(&batch.tables);
    for (uint32_t i = 0; i < s->image_count; i++) {
        for (mip_filter filter = 0; filter < MIP_FILTER_COUNT; filter++) {
            const gpu_range *range = copies[i].by_filter[filter];
            if (!range)
                continue;
            mip_job *job = &batch.jobs[batch.count++];
            *job = (mip_job){.image = &s->images[i], .filter = filter, .address = range->address};
            TRY(gn_gpu_begin_upload(w->g, w->commands, range, 0, mipmaps_size(job->image), &job->staged));
            if (batch.count == COUNT_OF(batch.jobs) || w->g->staging_bytes >= batch_bytes)
                TRY(run_batch(w, &batch));
        }
    }
    return run_batch(w, &batch);
}
