#include "gltf/parts/read_images.h"

#include "gltf/codecs/image_codec.h"
#include "gltf/codecs/image_queue.h"
#include "gltf/data/buffer.h"
#include "gltf/io/uri.h"
#include "gltf/parts/read_textures.h"

#include <stdlib.h>

// There is one job for each image of the file.
typedef struct image_job {
    queued_image queued; // It comes first, so that `original` leads to a job.
    bool is_wanted, is_tried;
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

static void decode_wanted(reader *r, image_job *jobs, bool keeps_bytes) {
    uint32_t job_count = list_size(r, LIST_IMAGES), count = 0;
    queued_image **queue = reader_scratch(r, job_count, sizeof(queued_image *));
    for (uint32_t i = 0; i < job_count && !r->failed; i++) {
        if (!jobs[i].is_wanted || jobs[i].is_tried)
            continue;
        jobs[i].is_tried = true;
        jobs[i].queued.keeps_bytes = keeps_bytes;
        fetch(r, json_array_get(r->lists[LIST_IMAGES], i), &jobs[i].queued);
        if (!jobs[i].queued.problem)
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

static const char *problem_of(const image_job *job) {
    return job->queued.original ? job->queued.original->problem : job->queued.problem;
}

static failure describe_problem(reader *r, uint32_t index, const image_job *job) {
    json_t *json = json_array_get(r->lists[LIST_IMAGES], index);
    const char *uri = get_string(r, json, "uri"), *name = json_string_value(json_object_get(json, "name"));
    if (uri && (!name || uri_label(uri) == uri))
        name = uri_label(uri);
    failure text;
    if (name)
        failure_set(&text, "images[%u]: \"%.300s\": %s", index, name, problem_of(job));
    else
        failure_set(&text, "images[%u]: %s", index, problem_of(job));
    return text;
}

// Hands the job's pixels to the scene, or frees them.
static void finish_image(reader *r, uint32_t index, image_job *job) {
    const image_job *original = (const image_job *)job->queued.original;
    const char *problem = problem_of(job);
    if (problem)
        reader_warn(r, "%s", describe_problem(r, index, job).message);
    if (original) {
        job->index = original->index;
        return;
    }
    bool decoded = job->is_tried && !problem && !r->failed;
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

static const texture_sources *sources_in_slot(reader *r, size_t slot) {
    uint32_t texture = *image_in_slot(r->scene, slot);
    if (texture == SCENE_NONE)
        return NULL;
    return read_texture_sources(r, (entry){texture, json_array_get(r->lists[LIST_TEXTURES], texture)});
}

// Returns the first of a texture's images that has not failed, or else its last.
static uint32_t best_image(const texture_sources *sources, const image_job *jobs) {
    uint32_t i = 0;
    while (i + 1 < sources->count && problem_of(&jobs[sources->images[i]]))
        i++;
    return sources->images[i];
}

// Gives each texture its next try. Returns false once none needs one.
static bool try_images(reader *r, image_job *jobs, size_t slot_count) {
    bool wants_more = false, has_fallbacks = false;
    for (size_t slot = 0; slot < slot_count; slot++) {
        const texture_sources *sources = sources_in_slot(r, slot);
        if (!sources)
            continue;
        uint32_t image = best_image(sources, jobs);
        size_t role = slot % SCENE_SLOT_COUNT;
        image_job *job = &jobs[image];
        if (problem_of(job) && sources->required_by)
            reader_fail(r, NULL, NULL, "%s; the file requires %s, and has no usable fallback",
                        describe_problem(r, sources->images[0], &jobs[sources->images[0]]).message,
                        sources->required_by);
        job->is_wanted = true;
        job->queued.is_normal_map |= role == SCENE_SLOT_NORMAL || role == SCENE_SLOT_CLEARCOAT_NORMAL;
        wants_more |= !job->is_tried;
        has_fallbacks |= image != sources->images[sources->count - 1];
    }
    // A fallback may lie in the same bytes as an image that is decoded now.
    if (wants_more)
        decode_wanted(r, jobs, has_fallbacks);
    return wants_more && !r->failed;
}

void read_images(reader *r) {
    uint32_t count = list_size(r, LIST_IMAGES);
    image_job *jobs = reader_scratch(r, count, sizeof *jobs);
    if (!jobs)
        return;
    size_t slot_count = (size_t)r->scene->material_count * SCENE_SLOT_COUNT;
    while (try_images(r, jobs, slot_count))
        continue;
    for (uint32_t i = 0; i < count; i++)
        finish_image(r, i, &jobs[i]);
    for (size_t slot = 0; slot < slot_count; slot++) {
        const texture_sources *sources = sources_in_slot(r, slot);
        if (sources)
            *image_in_slot(r->scene, slot) = jobs[best_image(sources, jobs)].index;
    }
}
