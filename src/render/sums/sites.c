#include "render/sums/sites.h"

#include <stdlib.h>

#define SAMPLES_OF_A_SCENE 4096u // Each instance may have one more.

// A site's core is the nearest eighth of what is left, and it takes all that lies within this many times the
// core's radius. It ends sooner at a gap that is as many times as wide as all that it has so far.
#define CORE_SHARE 8
#define CORES_IN_A_SITE 64

// A corner of a triangle, in the world.
typedef struct sample {
    dvec3 position;
    double edge, key; // The first is the length of one of its triangle's edges.
} sample;

static uint64_t casting_corners(const scene *s, const scene_instance *instance) {
    bool casts = instance->casts_shadow && !scene_hides_instance(s, instance);
    return casts ? 3 * (uint64_t)s->meshes[instance->mesh].triangle_count : 0;
}

// A skinned vertex is near enough to where its first joint takes it.
static dvec3 place_vertex(const scene *s, const scene_instance *instance, size_t vertex) {
    const scene_mesh *mesh = &s->meshes[instance->mesh];
    dvec3 own = dvec3_from_floats(mesh->positions + 3 * vertex);
    if (instance->skin == SCENE_NONE || mesh->influence_count == 0)
        return affine_point(&s->nodes[instance->node].world_from_node, own);
    const scene_skin *skin = &s->skins[instance->skin];
    uint16_t joint = mesh->joints[vertex * mesh->influence_count];
    return affine_point(&s->nodes[skin->joints[joint]].world_from_node,
                        affine_point(&skin->joint_from_mesh[joint], own));
}

static uint32_t take_samples(const scene *s, sample *samples) {
    uint64_t corner_count = 0;
    for (uint32_t i = 0; i < s->instance_count; i++)
        corner_count += casting_corners(s, &s->instances[i]);
    uint64_t stride = corner_count / SAMPLES_OF_A_SCENE + 1;
    uint32_t count = 0;
    for (uint32_t i = 0; i < s->instance_count; i++) {
        const scene_instance *instance = &s->instances[i];
        for (uint64_t corner = 0; corner < casting_corners(s, instance); corner += stride) {
            const uint32_t *triangle = s->meshes[instance->mesh].indices + corner / 3 * 3;
            dvec3 position = place_vertex(s, instance, triangle[corner % 3]);
            dvec3 edge = dvec3_sub(place_vertex(s, instance, triangle[(corner + 1) % 3]), position);
            samples[count] = (sample){.position = position, .edge = dvec3_length(edge)};
            count += dvec3_is_finite(edge);
        }
    }
    return count;
}

static int compare_keys(const void *first, const void *second) {
    double a = ((const sample *)first)->key, b = ((const sample *)second)->key;
    return (a > b) - (a < b);
}

static double median_along(sample *samples, uint32_t count, dvec3 axis) {
    for (uint32_t i = 0; i < count; i++)
        samples[i].key = dvec3_dot(samples[i].position, axis);
    qsort(samples, count, sizeof *samples, compare_keys);
    return samples[count / 2].key;
}

static void sort_around(sample *samples, uint32_t count, dvec3 centre) {
    for (uint32_t i = 0; i < count; i++)
        samples[i].key = dvec3_length(dvec3_sub(samples[i].position, centre));
    qsort(samples, count, sizeof *samples, compare_keys);
}

// Returns how many of the samples it takes, and puts those first.
static uint32_t add_site(sample *samples, uint32_t count, site_list *sites) {
    dvec3 median = {median_along(samples, count, (dvec3){1, 0, 0}), 0, 0};
    median.y = median_along(samples, count, (dvec3){0, 1, 0});
    median.z = median_along(samples, count, (dvec3){0, 0, 1});
    // The median's coordinates may come from parts that lie far apart.
    sort_around(samples, count, median);
    sample centre = samples[0];
    sort_around(samples, count, centre.position);
    double core = samples[count / CORE_SHARE].key, least = fmax(centre.edge, ANCHOR_CELL);
    uint32_t taken = 1;
    while (taken < count &&
           samples[taken].key <= CORES_IN_A_SITE * fmax(fmin(core, samples[taken - 1].key), least))
        taken++;
    double radius = samples[taken - 1].key;
    sites->each[sites->count++] = (site){anchor_near(centre.position), fmin(core, radius), radius};
    return taken;
}

bool find_sites(const scene *s, site_list *sites) {
    sample *samples = calloc((size_t)SAMPLES_OF_A_SCENE + s->instance_count, sizeof *samples);
    if (!samples)
        return false;
    uint32_t count = take_samples(s, samples);
    *sites = (site_list){.count = count == 0};
    for (uint32_t first = 0; first < count && sites->count < MOST_SITES;)
        first += add_site(samples + first, count - first, sites);
    free(samples);
    return true;
}

uint32_t nearest_site(const site_list *sites, dvec3 position) {
    uint32_t nearest = 0;
    double least = INFINITY;
    for (uint32_t i = 0; i < sites->count; i++) {
        dvec3 offset = dvec3_sub(position, anchor_position(sites->each[i].anchor));
        if (dvec3_dot(offset, offset) < least) {
            least = dvec3_dot(offset, offset);
            nearest = i;
        }
    }
    return nearest;
}
