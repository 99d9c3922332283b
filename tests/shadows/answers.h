// Copies the library's answers for one frame of a view to where the CPU can read them, once the frame has
// finished.
#ifndef GNOMON_TESTS_ANSWERS_H
#define GNOMON_TESTS_ANSWERS_H

#include "host.h"
#include "languages.h"
#include "mirror.h"

typedef struct answers {
    sight sight;
    const sight *whole; // If `sight` is only a region, this has the camera.
    uint32_t light_count;
    uint32_t layer, penumbra_rays; // the library's defaults, until a test changes them
    uint32_t noise_seed;
    uint64_t mask_budget;       // of a view that answers_fill makes
    bool counts_cost;           // likewise
    language_counts *languages; // If it is set, answers_fill also compares HLSL with GLSL.
    bool antialiases;           // It is false until a test sets it.
    bool by_id;                 // answers_record reads the mask with gn_visibility.
    uint32_t color;             // It chooses what the shares are, as in probe_push.
    bool of_points;             // The sight is then one row, with a sample for each point.
    gpu_range *visibility, *depth, *surfaces, *lit;
    gpu_range *shares; // null where every answer must be 0 or 1
    gn_stats stats;    // only from a whole frame
} answers;

gn_view_desc view_desc_of(const sight *v);

// Opens a new world with all of the scene.
mirror mirror_whole(host *h, gn_tracer tracer, const scene *s, const shadow_masks *masks);

answers answers_new(host *h, const sight *v, uint32_t light_count);

// It makes room for shares if the scene has glass or a light with a size.
answers answers_for(host *h, const sight *v, const scene *s);
void answers_free(host *h, answers *a);

// Records visibility and shadows, and then a kernel that reads the mask with gn_next_light.
gn_result answers_record(answers *a, host *h, gn_view *view, VkCommandBuffer commands);
void answers_read_mask(answers *a, host *h, const gn_view *view, VkCommandBuffer commands, bool by_id);

// Both draw one whole frame in a view of its own. The second also makes its own world.
void answers_fill(answers *a, host *h, const mirror *m);
answers answers_draw(host *h, const mirror *m, const sight *v);
answers answers_of_scene(host *h, gn_tracer tracer, const scene *s, const shadow_masks *masks,
                         const sight *v);

// Returns the index in the handle of a sample's instance, or 0.
uint32_t answers_instance(const answers *a, size_t sample);
bool answers_lit(const answers *a, size_t sample, uint32_t light); // Any light at all counts.
double answers_share(const answers *a, size_t sample, uint32_t light);

// This compares every sample and every light.
size_t answers_count_lit(const answers *a);
size_t answers_count_differences(const answers *a, const answers *b);

#endif
