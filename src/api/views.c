// Draws many views of a scene into the host's arrays.
#include "api/objects.h"
#include "base/clock.h"
#include "render/common/camera.h"

#define PROGRESS_SECONDS 0.02

typedef struct views {
    gnr_renderer *r;
    gnr_views_desc desc;
    gnr_target targets[PLANE_COUNT];
    gnr_frame_desc frame_desc;
    render_frame frame; // All that the views share.
    uint32_t current;
    double last_report, share; // The time of the last report, and what it said.
} views;

static bool check_target(const views *v, const gnr_target *t, failure *why) {
    uint32_t output = t->output, count = v->desc.camera_count;
    EXPECT(is_one_output(output), "output is %u, which is not one gnr_output", output);
    if (!check_choice("format", t->format, FORMAT_COUNT - 1, why))
        return false;
    size_t each = target_view_bytes(&v->r->desc, t);
    EXPECT(t->pixels || count == 0, "pixels is null");
    EXPECT(t->bytes / each >= count, "bytes is %zu, but each of %u views of %u x %u pixels takes %zu",
           t->bytes, count, v->r->desc.width, v->r->desc.height, each);
    return true;
}

static bool take_target(views *v, uint32_t index, failure *why) {
    uint32_t size = v->desc.targets->size;
    const gnr_target *given = (const gnr_target *)((const char *)v->desc.targets + (size_t)index * size);
    EXPECT(given->size == size, "gnr_target.size is %u, but the first target's is %u", given->size, size);
    return TAKE(gnr_target, given, &v->targets[index]);
}

static bool take_targets(views *v, plane_set *planes, failure *why) {
    const gnr_views_desc *d = &v->desc;
    EXPECT(d->target_count >= 1 && d->target_count <= PLANE_COUNT,
           "gnr_views_desc.target_count is %u, but must be from 1 to %u", d->target_count, PLANE_COUNT);
    EXPECT(d->targets, "gnr_views_desc.targets is null");
    *planes = 0;
    for (uint32_t i = 0; i < d->target_count; i++) {
        failure fault;
        EXPECT(take_target(v, i, &fault), "gnr_views_desc.targets[%u]: %s", i, fault.message);
        EXPECT(check_target(v, &v->targets[i], &fault), "gnr_views_desc.targets[%u].%s", i, fault.message);
        *planes |= planes_of(v->targets[i].output, v->targets[i].format);
    }
    return true;
}

// A host that was built with an earlier header has smaller cameras.
static bool aim(const views *v, uint32_t index, render_frame *frame, failure *why) {
    uint32_t size = v->desc.cameras->size;
    const gnr_camera *camera = (const gnr_camera *)((const char *)v->desc.cameras + (size_t)index * size);
    EXPECT(camera->size == size, "gnr_camera.size is %u, but the first camera's is %u", camera->size, size);
    *frame = v->frame;
    return take_camera(v->r->scene, camera, &frame->camera, &frame->world_from_camera, why);
}

static bool check_cameras(const views *v, failure *why) {
    EXPECT(v->desc.cameras || v->desc.camera_count == 0, "gnr_views_desc.cameras is null");
    uvec2 size = {v->r->desc.width, v->r->desc.height};
    for (uint32_t i = 0; i < v->desc.camera_count; i++) {
        render_frame frame;
        failure fault;
        EXPECT(aim(v, i, &frame, &fault) && camera_check(&frame, size, &fault),
               "gnr_views_desc.cameras[%u]: %s", i, fault.message);
    }
    return true;
}

// A view can take less time than the host's callback, so the host does not hear of each.
static bool report_progress(void *user, double done) {
    views *v = user;
    double now = seconds_now();
    if (now - v->last_report < PROGRESS_SECONDS)
        return true;
    v->last_report = now;
    v->share = fmax(v->share, (v->current + done) / v->desc.camera_count);
    return v->frame_desc.progress(v->frame_desc.user, v->share);
}

static bool draw_view(void *user, uint32_t index, failure *why) {
    views *v = user;
    v->current = index;
    EXPECT(index == 0 || !v->frame.progress || report_progress(v, 0), "the frame was cancelled");
    render_frame frame;
    return aim(v, index, &frame, why) && draw_turned(v->r, &frame, &v->frame_desc, why);
}

bool gnr_draw_views(gnr_renderer *r, const gnr_views_desc *desc, const gnr_frame_desc *frame, char *error) {
    failure *why = FAILURE_IN(error);
    EXPECT(r, "renderer is null");
    r->planes = 0;
    views v = {.r = r, .last_report = -INFINITY};
    plane_set planes;
    if (!TAKE(gnr_views_desc, desc, &v.desc) || !TAKE(gnr_frame_desc, frame, &v.frame_desc) ||
        !take_targets(&v, &planes, why))
        return false;
    v.frame_desc.outputs = outputs_in(planes);
    if (!take_frame(r->scene, &v.frame_desc, &v.frame, why) || !check_cameras(&v, why))
        return false;
    v.frame.planes = planes;
    v.frame.progress = v.frame_desc.progress ? report_progress : NULL;
    v.frame.user = &v;
    render_series series = {.count = v.desc.camera_count,
                            .target_count = v.desc.target_count,
                            .targets = v.targets,
                            .threads = r->device->backend->threads,
                            .draw = draw_view,
                            .user = &v};
    return series.count == 0 || (follow_scene(r, why) && render_draw_series(r->backend, &series, why));
}
