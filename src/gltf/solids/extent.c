#include "gltf/solids/extent.h"

#include "base/integers.h"
#include "base/random.h"
#include "scene/channel.h"

#include <stdlib.h>

#define MOST_SAMPLES 1024

const affine *extent_place_nodes(reader *r) {
    const scene *s = r->scene;
    affine *placements = reader_scratch(r, s->node_count, sizeof *placements);
    dvec3 *scales = reader_scratch(r, s->node_count, sizeof *scales);
    if (r->failed)
        return NULL;
    for (uint32_t a = 0; a < s->animation_count; a++) {
        for (uint32_t c = 0; c < s->animations[a].channel_count; c++) {
            const scene_channel *channel = &s->animations[a].channels[c];
            for (uint32_t key = 0; channel->path == SCENE_PATH_SCALE && key < channel->key_count; key++) {
                dvec3 scale = channel_vector(channel, channel->times[key]);
                if (dvec3_length(scale) > dvec3_length(scales[channel->node]))
                    scales[channel->node] = scale;
            }
        }
    }
    for (uint32_t i = 0; i < s->node_count; i++) {
        const scene_node *node = &s->nodes[i];
        bool grows = dvec3_length(scales[i]) > dvec3_length(node->scale);
        affine own =
            grows ? affine_from_trs(node->translation, node->rotation, scales[i]) : node->parent_from_node;
        placements[i] = node->parent == SCENE_NONE ? own : affine_multiply(&placements[node->parent], &own);
    }
    return placements;
}

affine extent_placement(const scene *s, const affine *placements, const scene_instance *instance,
                        uint32_t vertex) {
    if (instance->skin == SCENE_NONE)
        return placements[instance->node];
    const scene_mesh *mesh = &s->meshes[instance->mesh];
    size_t first = (size_t)vertex * mesh->influence_count, heaviest = first;
    for (size_t i = first; i < first + mesh->influence_count; i++)
        heaviest = mesh->weights[i] > mesh->weights[heaviest] ? i : heaviest;
    const scene_skin *skin = &s->skins[instance->skin];
    uint16_t joint = mesh->joints[heaviest];
    return affine_multiply(&placements[skin->joints[joint]], &skin->joint_from_mesh[joint]);
}

static int compare_doubles(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

typedef struct samples {
    double axes[3][MOST_SAMPLES];
    size_t count;
} samples;

static void add_sample(samples *all, dvec3 p) {
    all->axes[0][all->count] = p.x;
    all->axes[1][all->count] = p.y;
    all->axes[2][all->count] = p.z;
    all->count += dvec3_is_finite(p);
}

static dbox trimmed_box(samples *all) {
    if (all->count == 0)
        return dbox_empty();
    double lo[3], hi[3];
    size_t strays = all->count / EXTENT_VERTICES_A_STRAY;
    for (int axis = 0; axis < 3; axis++) {
        qsort(all->axes[axis], all->count, sizeof(double), compare_doubles);
        lo[axis] = all->axes[axis][strays];
        hi[axis] = all->axes[axis][all->count - 1 - strays];
    }
    return (dbox){dvec3_from_doubles(lo), dvec3_from_doubles(hi)};
}

uint64_t extent_count_vertices(const scene *s, const uint32_t *instances, uint32_t count) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += s->meshes[s->instances[instances[i]].mesh].vertex_count;
    return total;
}

dbox extent_measure(const scene *s, const affine *placements, const uint32_t *instances, uint32_t count) {
    uint64_t total = extent_count_vertices(s, instances, count), passed = 0;
    samples all;
    all.count = 0;
    rng random = {0};
    for (uint64_t i = 0, wanted = min_u64(total, MOST_SAMPLES); i < wanted; i++) {
        uint64_t place = rng_stratified(&random, i, wanted, total);
        while (place - passed >= s->meshes[s->instances[*instances].mesh].vertex_count)
            passed += s->meshes[s->instances[*instances++].mesh].vertex_count;
        const scene_instance *instance = &s->instances[*instances];
        affine map = extent_placement(s, placements, instance, (uint32_t)(place - passed));
        const float *position = s->meshes[instance->mesh].positions + 3 * (place - passed);
        add_sample(&all, affine_point(&map, dvec3_from_floats(position)));
    }
    return trimmed_box(&all);
}

dbox extent_of_mesh(const scene_mesh *mesh) {
    samples all;
    all.count = 0;
    rng random = {0};
    for (uint32_t i = 0, wanted = min_u32(mesh->vertex_count, MOST_SAMPLES); i < wanted; i++)
        add_sample(&all, dvec3_from_floats(mesh->positions +
                                           3 * rng_stratified(&random, i, wanted, mesh->vertex_count)));
    return trimmed_box(&all);
}

uint32_t extent_put_small_first(reader *r, const affine *placements, uint32_t *instances, uint32_t count,
                                double most) {
    const scene *s = r->scene;
    dbox *boxes = reader_scratch(r, s->mesh_count, sizeof *boxes);
    for (uint32_t i = 0; boxes && i < s->mesh_count; i++) {
        boxes[i] = dbox_empty();
        for (size_t k = 0; k < s->meshes[i].vertex_count; k++)
            boxes[i] = dbox_with_point(boxes[i], dvec3_from_floats(s->meshes[i].positions + 3 * k));
    }
    uint32_t small_count = 0;
    for (uint32_t i = 0; boxes && i < count; i++) {
        uint32_t index = instances[i];
        affine map = extent_placement(s, placements, &s->instances[index], 0);
        if (dbox_diagonal(dbox_mapped(boxes[s->instances[index].mesh], &map)) <= most) {
            instances[i] = instances[small_count];
            instances[small_count++] = index;
        }
    }
    return small_count;
}
