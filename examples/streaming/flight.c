#include "flight.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// A whole row of cells leaves at once, and this spreads the work of placing and dropping over several frames.
#define CELLS_PER_SECOND 25

// These two run on the loader thread.
static void load_cell(void *data) {
    berth *b = data;
    land_generate(&b->cell, b->flight->desc.grid);
    memcpy(b->ground.mapped, &b->cell.ground, sizeof b->cell.ground);
    shadows_build_cell(&b->flight->shadows, &b->cell, &b->shadows);
    b->state = BERTH_LOADED;
}

static void release_cell(void *data) {
    shadows_release_cell(&((berth *)data)->shadows);
}

// Returns the one coordinate within reach of `position` that leaves this remainder.
static int32_t wanted_cell(const flight *f, double position, uint32_t remainder) {
    double side = f->renderer.side;
    return (int32_t)(remainder + side * round((round(position / CELL_WIDTH) - remainder) / side));
}

// Takes a berth one step further, and returns whether that placed or dropped a cell.
static bool advance(flight *f, uint32_t index, const frame *now, bool has_time) {
    berth *b = &f->berths[index];
    int32_t x = wanted_cell(f, now->lens.position[0], index % f->renderer.side);
    int32_t z = wanted_cell(f, now->lens.position[2], index / f->renderer.side);
    berth_state state = b->state;
    if (state == BERTH_FREE && f->frame_count >= b->free_from) {
        b->cell.x = x;
        b->cell.z = z;
        b->state = BERTH_LOADING;
        loader_post(&f->loader, (job){load_cell, b});
    } else if (state == BERTH_LOADED) {
        shadows_add_cell(&f->shadows, &b->shadows);
        b->state = BERTH_UPLOADING;
    } else if (state == BERTH_UPLOADING && has_time && shadows_is_cell_ready(&f->shadows, &b->shadows)) {
        shadows_place_cell(&f->shadows, &b->cell, &b->shadows, renderer_first_lamp(index), now->seconds);
        loader_post(&f->loader, (job){release_cell, b});
        b->state = BERTH_PLACED;
        f->cells_placed++;
        return true;
    } else if (state == BERTH_PLACED && has_time && (b->cell.x != x || b->cell.z != z)) {
        shadows_drop_cell(&f->shadows, &b->cell, &b->shadows);
        b->free_from = f->frame_count + FRAMES_IN_FLIGHT - 1;
        b->state = BERTH_FREE;
        f->cells_dropped++;
        return true;
    }
    return false;
}

static frame update(flight *f, double seconds, bool is_loading) {
    frame now = {.commands = engine_begin_frame(f->engine),
                 .seconds = seconds,
                 .lens = land_camera(seconds, f->desc.size.width, f->desc.size.height)};
    now.slot = f->engine->slot;
    gn_begin_frame(f->context);
    renderer_skin(&f->renderer, &now);
    uint32_t changes = 0, allowed = 1 + (uint32_t)((seconds - f->seconds) * CELLS_PER_SECOND);
    for (uint32_t i = 0; i < f->berth_count; i++) {
        changes += advance(f, i, &now, is_loading || changes < allowed);
        const berth *b = &f->berths[i];
        if (b->state == BERTH_PLACED)
            shadows_animate_cell(&f->shadows, &b->cell, &b->shadows, seconds,
                                 renderer_figures(&f->renderer, i), f->renderer.figure_bytes);
    }
    shadows_record_world(&f->shadows, now.commands, &now.lens, is_loading);
    f->frame_count++;
    f->seconds = seconds;
    return now;
}

frame flight_update(flight *f, double seconds) {
    return update(f, seconds, false);
}

void flight_draw(flight *f, const frame *now) {
    renderer_begin_gbuffer(&f->renderer, now);
    for (uint32_t i = 0; i < f->berth_count; i++)
        if (f->berths[i].state == BERTH_PLACED)
            renderer_draw_cell(&f->renderer, now, &f->berths[i].cell, &f->berths[i].ground, i);
    renderer_end_gbuffer(&f->renderer, now);

    gn_camera eye = shadows_camera(&now->lens);
    gn_shadow_desc input = shadows_input(&f->renderer);
    gn_record_shadows(f->shadows.view, now->commands, &eye, &input);
    renderer_light(&f->renderer, now, gn_get_mask(f->shadows.view));
}

flight *flight_create(engine *e, gn_context *context, flight_desc desc) {
    uint32_t side = 2 * desc.reach + 1;
    flight *f = calloc(1, sizeof *f + sizeof(berth) * side * side);
    if (!f) {
        perror("the cells");
        exit(1);
    }
    f->desc = desc;
    f->engine = e;
    f->context = context;
    f->berth_count = side * side;
    models_build(f->art.models, f->art.leaves);
    f->renderer = renderer_create(e, &f->art, side, desc.size);
    f->shadows = shadows_create(context, desc.tracer, &f->art, desc.size);
    for (uint32_t i = 0; i < f->berth_count; i++) {
        f->berths[i].flight = f;
        f->berths[i].ground = buffer_create(e, NULL, sizeof(geometry));
    }
    loader_start(&f->loader);
    while (f->cells_placed < f->berth_count) {
        update(f, 0, true);
        engine_submit(e);
        loader_wait(&f->loader);
    }
    return f;
}

void flight_destroy(flight *f) {
    loader_stop(&f->loader);
    VULKAN(vkDeviceWaitIdle(f->engine->device));
    gn_destroy_world(f->shadows.world);
    for (uint32_t i = 0; i < f->berth_count; i++) {
        release_cell(&f->berths[i]);
        buffer_destroy(f->engine, &f->berths[i].ground);
    }
    renderer_destroy(f->engine, &f->renderer);
    free(f);
}
