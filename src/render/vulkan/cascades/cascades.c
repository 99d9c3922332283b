#include "render/vulkan/cascades/cascades.h"

#include "render/vulkan/cascades/fit.h"

#define SLOPE_BIAS 1.0f  // in texels
#define LONGEST_SHADOW 8 // on the stage's ground, in heights of the model

void cascades_destroy(backend *b, cascades *pass) {
    target_destroy(b, &pass->depths);
}

uint32_t cascades_choose_light(const scene *s) {
    for (uint32_t id = 0; id < s->light_count; id++)
        if (s->lights[id].kind == SCENE_LIGHT_SUN && s->lights[id].casts_shadow)
            return s->instance_count > 0 ? id : NO_LIGHT;
    return NO_LIGHT;
}

// The stage's ground is far wider than any shadow on it, and would waste the map.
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

static gn_result reserve(backend *b, cascades *pass, const instances *placed, const render_setup *setup) {
    if (!pass->list.push.draws)
        TRY(draws_create(b, placed, true, &pass->list));
    TRY(target_fit(b, (uvec2){2 * CASCADE_SIZE, 2 * CASCADE_SIZE}, 1, RENDER_DEPTH_FORMAT, &pass->depths));
    TRY(backend_fit(b, GPU_HEAP_DEVICE, CASCADES * sizeof(cascade_record), &pass->records));
    return backend_fit(b, GPU_HEAP_DEVICE, count_pixels(setup) * sizeof(u32), &pass->mapped);
}

gn_result cascades_record_map(backend *b, cascades *pass, const instances *placed, const render_setup *setup,
                              const render_frame *frame, dvec3 to_sun, look_record *look) {
    cascade_scene s = measure(placed, to_sun);
    cascade fitted[CASCADES];
    cascade_record *records;
    TRY(cascades_fit(b->g, frame, (double)setup->width / setup->height, &s, fitted));
    TRY(reserve(b, pass, placed, setup));
    TRY(gn_gpu_begin_upload(b->g, b->commands, pass->records, 0, CASCADES * sizeof *records, &records));
    gn_gpu_barrier(b->g, b->commands);
    pass->list.push.phase = PHASE_IN_VIEW;
    for (uint32_t i = 0; i < CASCADES; i++) {
        draw_targets to = {.depth = &pass->depths,
                           .corner = {(int32_t)(i % 2 * CASCADE_SIZE), (int32_t)(i / 2 * CASCADE_SIZE)},
                           .clears = true,
                           .is_first = i == 0,
                           .slope_bias = SLOPE_BIAS};
        records[i] = fitted[i].record;
        pass->list.push.camera = fitted[i].camera;
        TRY(draws_record(b, &pass->list, &to));
    }
    look->cascades = pass->records->address;
    look->mapped = pass->mapped->address;
    return GN_SUCCESS;
}

gn_result cascades_record_lookup(backend *b, const cascades *pass, const seen *layer) {
    gpu_kernel kernel;
    TRY(seen_prepare(b, layer, SEEN_CASCADES, pass->depths.as_read, 0, &kernel));
    return seen_run_pixels(b, layer, &kernel);
}
