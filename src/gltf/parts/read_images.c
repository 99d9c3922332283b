#include "gltf/parts/read_images.h"

#include "gltf/codecs/image_codec.h"
#include "gltf/data/buffer.h"
#include "gltf/io/uri.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_THREADS = 64
};

typedef struct image_job {
    bool used;
    bytes encoded;
    scene_image image;
    const char *problem; // Why the image cannot be read, or null.
    uint32_t index;      // Its index in the scene, or SCENE_NONE.
} image_job;

// There is one job for each image of the file.
typedef struct image_queue {
    image_job *jobs;
    uint32_t count;
    atomic_uint next;
} image_queue;

static void fetch(reader *r, const json_t *json, image_job *job) {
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

static void *decode_jobs(void *argument) {
    image_queue *queue = argument;
    for (uint32_t i; (i = atomic_fetch_add(&queue->next, 1)) < queue->count;)
        if (queue->jobs[i].image.pixels)
            queue->jobs[i].problem = codec_decode(queue->jobs[i].encoded, &queue->jobs[i].image);
    return NULL;
}

// The caller works too, so a thread that cannot be started only costs time.
static void decode_all(image_queue *queue) {
    pthread_t threads[MOST_THREADS];
    long cores = sysconf(_SC_NPROCESSORS_ONLN), started = 0;
    while (started < MOST_THREADS && started + 1 < cores && started + 1 < queue->count &&
           pthread_create(&threads[started], NULL, decode_jobs, queue) == 0)
        started++;
    decode_jobs(queue);
    while (started > 0)
        pthread_join(threads[--started], NULL);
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
    if (job->problem)
        warn_of_image(r, index, job->problem);
    bool decoded = job->used && !job->problem && !r->failed;
    scene_image *image = decoded ? reader_allocated(r, scene_add_image(r->scene)) : NULL;
    job->index = image ? r->scene->image_count - 1 : SCENE_NONE;
    if (image)
        *image = job->image;
    else
        free(job->image.pixels);
}

static uint32_t *image_in_slot(scene *s, size_t slot) {
    return &s->materials[slot / SCENE_SLOT_COUNT].textures[slot % SCENE_SLOT_COUNT].image;
}

void read_images(reader *r) {
    image_queue queue = {.count = list_size(r, LIST_IMAGES)};
    image_job *jobs = queue.jobs = reader_scratch(r, queue.count, sizeof *jobs);
    if (!jobs)
        return;
    size_t slot_count = (size_t)r->scene->material_count * SCENE_SLOT_COUNT;
    for (size_t slot = 0; slot < slot_count; slot++)
        if (*image_in_slot(r->scene, slot) != SCENE_NONE)
            jobs[*image_in_slot(r->scene, slot)].used = true;

    for (uint32_t i = 0; i < queue.count && !r->failed; i++)
        if (jobs[i].used)
            fetch(r, json_array_get(r->lists[LIST_IMAGES], i), &jobs[i]);
    for (uint32_t i = 0; i < queue.count; i++)
        if (jobs[i].used && !jobs[i].problem)
            jobs[i].image.pixels =
                reader_allocate(r, (uint64_t)jobs[i].image.width * jobs[i].image.height, 4);
    if (!r->failed)
        decode_all(&queue);
    for (uint32_t i = 0; i < queue.count; i++)
        finish_image(r, i, &jobs[i]);

    for (size_t slot = 0; slot < slot_count; slot++) {
        uint32_t *image = image_in_slot(r->scene, slot);
        if (*image != SCENE_NONE)
            *image = jobs[*image].index;
    }
}
