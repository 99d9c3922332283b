#include "render/vulkan/cascades/cascades.h"

#include "base/anchor.h"
#include "render/vulkan/cascades/fit.h"

#define SLOPE_BIAS 1.0f // It is in texels.
#define LONGEST_SHADOW \
    8 // The map covers shadows on a shadow catcher up to this many times the scene's height.

static const uint32_t lookup_buffer[] = {
#include "lookup_buffer.inc"
};
static const uint32_t lookup_image_1[] = {
#include "lookup_image_1.inc"
};
static const uint32_t lookup_image_4[] = {
#include "lookup_image_4.inc"
};

void cascades_destroy(workspace *w, cascades *pass) {
    attachment_destroy(w, &pass->depths);
}

static uint32_t first_shadowing_sun(const scene *s) {
    for (uint32_t id = 0; id < s->light_count; id++)
        if (s->lights[id].kind == SCENE_LIGHT_SUN && s->lights[id].casts_shadow)
            return s->instance_count > 0 ? id : NO_LIGHT;
    return NO_LIGHT;
}

uint32_t cascades_begin(cascades *pass, const scene *s, const render_frame *frame) {
    pass->sun = frame->shadows == GNR_SHADOWS_CASCADES ? first_shadowing_sun(s) : NO_LIGHT;
    pass->is_drawn = false;
    return pass->sun;
}

// A shadow catcher is far wider than any shadow on it, so covering all of it would waste the map.
static cascade_scene measure(const instances *placed, dvec3 to_sun) {
    cascade_scene s = {instances_bounds(placed, false), instances_bounds(placed, true), to_sun};
    if (dbox_is_empty(s.shadowed)) {
        s.shadowed = s.all;
    } else if (!dbox_is_empty(placed->catcher_bounds) && to_sun.y > 0) {
        dvec3 fall = dvec3_scale(to_sun, (s.all.lo.y - s.all.hi.y) * fmin(1 / to_sun.y, LONGEST_SHADOW));
        fall.y = 0;
        s.shadowed =
            dbox_union(s.shadowed, (dbox){dvec3_add(s.shadowed.lo, fall), dvec3_add(s.shadowed.hi, fall)});
    }
    return s;
}

static gn_result reserve(workspace *w, cascades *pass, const instances *placed) {
    if (!pass->list.push.draws)
        TRY(draw_list_fill(w, placed, true, &pass->list));
    TRY(attachment_fit(w, (uvec2){2 * CASCADE_SIZE, 2 * CASCADE_SIZE}, 1, RENDER_DEPTH_FORMAT,
                       &pass->depths));
    return workspace_fit(w, GPU_HEAP_DEVICE, sizeof(shadow_map_record), &pass->record);
}

static gn_result draw_map(workspace *w, cascades *pass, const cascade fitted[CASCADES]) {
    shadow_map_record map;
    for (uint32_t i = 0; i < CASCADES; i++)
        map.cascades[i] = fitted[i].record;
    TRY(gn_gpu_upload(w->g, w->commands, pass->record, 0, map.cascades, sizeof map.cascades));
    gn_gpu_barrier(w->g, w->commands);
    for (uint32_t i = 0; i < CASCADES; i++) {
        draw_targets to = {.depth = &pass->depths,
                           .corner = {(int32_t)(i % 2 * CASCADE_SIZE), (int32_t)(i / 2 * CASCADE_SIZE)},
                           .clears = true,
                           .is_first = i == 0,
                           .slope_bias = SLOPE_BIAS};
        pass->list.push.camera = fitted[i].camera.record;
        pass->list.push.depth = fitted[i].camera.depth;
        TRY(draw_list_record(w, &pass->list, PHASE_IN_VIEW, &to));
    }
    pass->is_drawn = true;
    return GN_SUCCESS;
}

static gn_result look_up(workspace *w, cascades *pass, const visible_layer *layer) {
    TRY(workspace_fit(w, GPU_HEAP_DEVICE, count_pixels(layer->region.size) * sizeof(u32), &pass->visibility));
    supplied_light sun = {.visibility = pass->visibility->address, .id = pass->sun};
    TRY(gn_gpu_upload(w->g, w->commands, pass->record, offsetof(shadow_map_record, sun), &sun, sizeof sun));
    gn_gpu_barrier(w->g, w->commands);
    lookup_push push = {.layer = layer->push.layer, .map = pass->record->address};
    gpu_kernel kernel = layer_kernel(layer, LAYER_SHADER(lookup), 0);
    TRY(layer_bind_images(w, layer, pass->depths.as_read));
    return layer_dispatch(w, &kernel, &push, sizeof push, layer->region.size, PIXEL_GROUP);
}

gn_result cascades_record(workspace *w, cascades *pass, const instances *placed, const lights *lit,
                          const render_frame *frame, visible_layer *layer) {
    if (pass->sun == NO_LIGHT)
        return GN_SUCCESS;
    if (pass->timer.interval_count == 0)
        TRY(pass_timer_create(w, 1, &pass->timer));
    pass_timer_mark(w, &pass->timer, 0);
    if (!pass->is_drawn) {
        uvec2 size = camera_whole_size(frame, unpack_pixel(layer->push.layer.camera.size));
        cascade_scene s = measure(placed, dvec3_normalize(dvec3_from_vec3(lit->records[pass->sun].offset)));
        cascade fitted[CASCADES];
        cascades_fit(frame, (double)size.x / size.y, &s, fitted);
        TRY(reserve(w, pass, placed));
        TRY(draw_map(w, pass, fitted));
    }
    TRY(look_up(w, pass, layer));
    pass_timer_mark(w, &pass->timer, 1);
    layer->push.supplied = pass->record->address + offsetof(shadow_map_record, sun);
    return GN_SUCCESS;
}

gn_result cascades_add_time(const workspace *w, const cascades *pass, double *ms) {
    double taken = 0;
    if (pass->sun != NO_LIGHT)
        TRY(pass_timer_read(w, &pass->timer, &taken));
    *ms += taken;
    return GN_SUCCESS;
}
