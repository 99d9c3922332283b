#include "gltf/parts/read_images.h"

#include "gltf/codecs/image_codec.h"
#include "gltf/codecs/image_queue.h"
#include "gltf/data/buffer.h"
#include "gltf/io/uri.h"

#include <stdlib.h>

// There is one job for each image of the file.
typedef struct image_job {
    queued_image queued; // It comes first, so that `original` leads to a job.
    bool used;
    uint32_t index; // Its index in the scene, or SCENE_NONE.
} image_job;

static void fetch(reader *r, const json_t *json, queued_image *job) {
    const char *uri = get_string(r, json, "uri");
    if (has(json, "bufferView"))
        job->encoded = view_bytes(r, get_entry(r, json, "bufferView", LIST_VIEWS));
    else
        job->problem = uri ? uri_read(r, uri, UINT64_MAX, &job->encoded) : "has no uri and no bufferView";
    if (r->failed || job->problem)
        return;
    job->problem = codec_measure(job->encoded, &job->image);
    uint32_t width = job->image.width, height = job->image.height;
    if (!job->problem && (width > GLTF_MAX_IMAGE_SIDE || height > GLTF_MAX_IMAGE_SIDE ||
                          (uint64_t)width * height > GLTF_MAX_IMAGE_PIXELS))
        reader_fail(r, json, NULL, "%u x %u pixels is past the limit of %d a side and %d in all", width,
                    height, GLTF_MAX_IMAGE_SIDE, GLTF_MAX_IMAGE_PIXELS);
}

static void decode_used(reader *r, image_job *jobs, uint32_t job_count) {
    queued_image **queue = reader_scratch(r, job_count, sizeof(queued_image *));
    uint32_t count = 0;
    for (uint32_t i = 0; i < job_count && !r->failed; i++) {
        if (jobs[i].used)
            fetch(r, json_array_get(r->lists[LIST_IMAGES], i), &jobs[i].queued);
        if (jobs[i].used && !jobs[i].queued.problem)
            queue[count++] = &jobs[i].queued;
    }
    if (r->failed)
        return;
    count = image_queue_drop_copies(queue, count);
    for (uint32_t i = 0; i < count; i++)
        queue[i]->image.pixels =
            reader_allocate(r, (uint64_t)queue[i]->image.width * queue[i]->image.height, 4);
    if (!r->failed)
        image_queue_decode(queue, count, r->options.threads);
}

static void warn_of_image(reader *r, uint32_t index, const char *problem) {
    json_t *json = json_array_get(r->lists[LIST_IMAGES], index);
    const char *uri = get_string(r, json, "uri"), *name = json_string_value(json_object_get(json, "name"));
    if (uri && (!name || uri_label(uri) == uri))
        name = uri_label(uri);
    if (name)
        reader_warn(r, "images[%u]: \"%.300s\": %s", index, name, problem);
    else
        reader_warn(r, "images[%u]: %s", index, problem);
}

// Hands the job's pixels to the scene, or frees them.
static void finish_image(reader *r, uint32_t index, image_job *job) {
    const image_job *original = (const image_job *)job->queued.original;
    const char *problem = (original ? original : job)->queued.problem;
    if (problem)
        warn_of_image(r, index, problem);
    if (original) {
        job->index = original->index;
        return;
    }
    bool decoded = job->used && !problem && !r->failed;
    scene_image *image = decoded ? reader_allocated(r, scene_add_image(r->scene)) : NULL;
    job->index = image ? r->scene->image_count - 1 : SCENE_NONE;
    if (image)
        *image = job->queued.image;
    else
        free(job->queued.image.pixels);
}

static uint32_t *image_in_slot(scene *s, size_t slot) {
    return &s->materials[slot / SCENE_SLOT_COUNT].textures[slot % SCENE_SLOT_COUNT].image;
}

void read_images(reader *r) {
    uint32_t count = list_size(r, LIST_IMAGES);
    image_job *jobs = reader_scratch(r, count, sizeof *jobs);
    if (!jobs)
        return;
    size_t slot_count = (size_t)r->scene->material_count * SCENE_SLOT_COUNT;
    for (size_t slot = 0; slot < slot_count; slot++)
        if (*image_in_slot(r->scene, slot) != SCENE_NONE)
            jobs[*image_in_slot(r->scene, slot)].used = true;

    decode_used(r, jobs, count);
    for (uint32_t i = 0; i < count; i++)
        finish_image(r, i, &jobs[i]);

    for (size_t slot = 0; slot < slot_count; slot++) {
        uint32_t *image = image_in_slot(r->scene, slot);
        if (*image != SCENE_NONE)
            *image = jobs[*image].index;
    }
}
