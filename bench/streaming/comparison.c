#include "comparison.h"

#include "measure.h"

// A view times only its last mask of a frame, so each turn has a view of its own.
#define TURNS 5
#define GROUP_SIDE 8

static const uint32_t compare_code[] = {
#include "compare.comp.inc"
};

typedef struct totals {
    uint32_t values, shadowed, differing;
} totals;

static totals compare_masks(rig *r, const gn_view *changed, const gn_view *fresh) {
    engine *e = &r->engine;
    kernel compare = kernel_create(e, SHADER(compare_code));
    buffer sums = buffer_create(e, &(totals){0}, sizeof(totals));
    const VkDeviceAddress push[] = {gn_get_mask(changed), gn_get_mask(fresh), sums.address};
    VkCommandBuffer commands = rig_begin_frame(r);
    kernel_run(&compare, commands, (r->size.width + GROUP_SIDE - 1) / GROUP_SIDE,
               (r->size.height + GROUP_SIDE - 1) / GROUP_SIDE, push, sizeof push);
    memory_barrier(commands, VK_PIPELINE_STAGE_2_HOST_BIT);
    engine_submit(e);
    rig_finish(r);
    totals counted = *(const totals *)sums.mapped;
    buffer_destroy(e, &sums);
    kernel_destroy(e, &compare);
    return counted;
}

static double median_ms(gn_view *const views[TURNS]) {
    double times[TURNS];
    for (uint32_t i = 0; i < TURNS; i++) {
        gn_stats stats = gn_default_stats();
        gn_get_stats(views[i], &stats);
        times[i] = stats.shadows_ms;
    }
    return median_of(times, TURNS);
}

void compare_worlds(rig *r, const char *title, gn_world *changed, gn_world *fresh, const gn_camera *eye,
                    const gn_shadow_desc *input) {
    gn_world *worlds[] = {changed, fresh};
    gn_view *views[2][TURNS];
    gn_view_desc view = gn_default_view();
    view.width = r->size.width;
    view.height = r->size.height;
    view.timed = true;
    gn_update_desc update = gn_default_update();
    memcpy(update.focus, eye->position, sizeof update.focus);

    VkCommandBuffer commands = rig_begin_frame(r);
    for (uint32_t w = 0; w < 2; w++) {
        gn_record_world(worlds[w], commands, &update);
        for (uint32_t i = 0; i < TURNS; i++)
            gn_create_view(worlds[w], &view, &views[w][i]);
    }
    // The first round wakes the GPU's clock.
    for (uint32_t i = 0; i < 2 * TURNS; i++)
        for (uint32_t w = 0; w < 2; w++)
            gn_record_shadows(views[w][i % TURNS], commands, eye, input);
    engine_submit(&r->engine);
    rig_finish(r);

    double changed_ms = median_ms(views[0]), fresh_ms = median_ms(views[1]);
    totals counted = compare_masks(r, *views[0], *views[1]);
    fprintf(report_line(&r->report, SECTION_TREES), "| %s | %.3f | %.3f | %.3f | %u | %u | %u |\n", title,
            changed_ms, fresh_ms, changed_ms / fresh_ms, counted.values, counted.shadowed, counted.differing);
    for (uint32_t w = 0; w < 2; w++)
        for (uint32_t i = 0; i < TURNS; i++)
            gn_destroy_view(views[w][i]);
}
