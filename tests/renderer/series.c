// Tests that a series on Vulkan checks each of its frames, though it waits for none. No small scene makes a
// driver cut a ray short, so one frame's report is made to say that it did.
#include "series.h"

#include "tabletop.h"

#include "render/vulkan/state.h"
#include "shadows/view.h"

#define FRAMES 5

typedef struct plot {
    vulkan_renderer *r;
    render_frame frame;
    uint32_t inexact;
    bool replaces_view; // The next frame does, as when its layout changes.
} plot;

static bool draw_next(void *user, uint32_t index, failure *why) {
    const plot *p = user;
    if (!render_draw(&p->r->base, &p->frame, why))
        return false;
    if (index != p->inexact)
        return true;
    const render_queue *q = p->r->w.queue;
    assert_int_equal(q->vk->DeviceWaitIdle(q->g.device), VK_SUCCESS);
    const gn_view *view = p->r->view;
    for (const view_report *report = view->reports; report <= view->reports + FRAMES_IN_FLIGHT; report++)
        if (report->frame == view->g->frame)
            ((report_counters *)report->readback->mapped)->unfinished_tasks = 1;
    p->r->layout.most_tiles = p->replaces_view;
    return true;
}

static void assert_each_frame_is_checked(bool has_glass, bool replaces_view) {
    scene s;
    kit k = tabletop_begin(&s);
    tabletop_sheet(&k, -3, 3, 0, paint_grey(0.5));
    if (has_glass) {
        scene_material *pane = tabletop_sheet(&k, -1, 1, 1, paint_grey(0.5));
        pane->alpha = SCENE_ALPHA_BLEND;
        pane->base_color[3] = 0.5f;
    }
    plot p = {.frame = tabletop_finish(&k), .replaces_view = replaces_view};
    gnr_renderer_desc setup = tabletop_setup(1);
    p.r = (vulkan_renderer *)start_renderer(&s, &setup);
    static uint8_t pixels[FRAMES][TABLETOP_SIZE * TABLETOP_SIZE][4];
    gnr_target target = {sizeof target, GNR_OUTPUT_PICTURE, GNR_FORMAT_SRGB8, pixels, sizeof pixels};
    render_series series = {
        .count = FRAMES, .target_count = 1, .targets = &target, .threads = 1, .draw = draw_next, .user = &p};
    for (p.inexact = 0; p.inexact < FRAMES; p.inexact++) {
        failure why;
        assert_false(render_draw_series(&p.r->base, &series, &why));
        assert_non_null(strstr(why.message, "cut some rays short"));
    }
    assert_true(render_draw_series(&p.r->base, &series, &(failure){0}));
    render_destroy(&p.r->base);
    scene_free(&s);
}

void a_series_fails_if_any_frame_is_inexact(void **state) {
    (void)state;
    assert_each_frame_is_checked(false, false);
    assert_each_frame_is_checked(false, true);
    assert_each_frame_is_checked(true, false);
}
