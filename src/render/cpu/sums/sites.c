#include "render/cpu/sums/sites.h"

#include "base/flat.h"

#include <stdlib.h>

#define SAMPLES_OF_A_SCENE 4096u // Each instance may have one more.

// A site's core is the nearest eighth of what is left, and it takes all that lies within this many times the
// core's radius.
#define CORE_SHARE 8
#define CORES_IN_A_SITE 64

// A corner of a triangle, in the world.
typedef struct sample {
    dvec3 position;
    double key;
} sample;

static bool casts_shadow(const cpu_instances *all, uint32_t index) {
    return !all->each[index].is_hidden && (all->casters[index + 1].mask & MASK_OF_LIGHTS);
}

static uint32_t take_samples(const cpu_instances *all, sample *samples) {
    uint64_t corner_count = 0;
    for (uint32_t i = 0; i < all->s->instance_count; i++)
        corner_count += 3 * (uint64_t)all->each[i].mesh->source->triangle_count;
    uint64_t stride = corner_count / SAMPLES_OF_A_SCENE + 1;
    uint32_t count = 0;
    for (uint32_t i = 0; i < all->s->instance_count; i++) {
        const cpu_mesh *mesh = all->each[i].mesh;
        const mesh_instance *record = &all->records[i + 1];
        affine from_anchor = affine_from_rows(record->rows);
        uint64_t end = casts_shadow(all, i) ? 3 * (uint64_t)mesh->source->triangle_count : 0;
        for (uint64_t corner = 0; corner < end; corner += stride) {
            dvec3 own = dvec3_from_vec3(mesh->vertices[mesh->source->indices[corner]].position);
            samples[count].position =
                dvec3_add(affine_point(&from_anchor, own), anchor_position(record->anchor));
            count += dvec3_is_finite(samples[count].position);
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

// A triangle's place is the sum of its instance's origin and its own offset from that. They can only cancel
// as far as the smaller one goes.
static double largest_cancelling(const cpu_instances *all, ivec3 anchor) {
    double largest = 0;
    for (uint32_t i = 0; i < all->s->instance_count; i++) {
        const mesh_instance *record = &all->records[i + 1];
        dbox own = all->each[i].mesh->local.bounds;
        if (!casts_shadow(all, i) || dbox_is_empty(own))
            continue;
        affine placed = affine_from_rows(record->rows);
        dvec3 from_site = dvec3_sub(anchor_position(record->anchor), anchor_position(anchor));
        double distance = dvec3_length(from_site) + dvec3_length(affine_column(&placed, 3));
        double reach = dbox_diagonal(dbox_with_point(own, (dvec3){0, 0, 0})) * affine_longest_axis(&placed);
        largest = fmax(largest, fmin(distance, reach));
    }
    return largest;
}

// Returns how many of the samples it takes, and puts those first.
static uint32_t add_site(const cpu_instances *all, sample *samples, uint32_t count, site_list *sites) {
    dvec3 median = {median_along(samples, count, (dvec3){1, 0, 0}), 0, 0};
    median.y = median_along(samples, count, (dvec3){0, 1, 0});
    median.z = median_along(samples, count, (dvec3){0, 0, 1});
    // The median's coordinates may come from parts that lie far apart.
    sort_around(samples, count, median);
    dvec3 centre = samples[0].position;
    sort_around(samples, count, centre);
    double core = samples[count / CORE_SHARE].key;
    ivec3 anchor = anchor_near(centre);
    sites->each[sites->count++] = (site){anchor, (float)(core + largest_cancelling(all, anchor))};
    uint32_t taken = 1;
    while (taken < count && samples[taken].key <= CORES_IN_A_SITE * fmax(core, ANCHOR_CELL))
        taken++;
    return taken;
}

bool find_sites(const cpu_instances *all, site_list *sites) {
    sample *samples = calloc((size_t)SAMPLES_OF_A_SCENE + all->s->instance_count, sizeof *samples);
    if (!samples)
        return false;
    uint32_t count = take_samples(all, samples);
    *sites = (site_list){.count = count == 0};
    for (uint32_t first = 0; first < count && sites->count < MOST_SITES;)
        first += add_site(all, samples + first, count - first, sites);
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
