#include "render/vulkan/shade/shading.h"

#include "render/common/camera.h"

#define TILES_A_TURN 256 // bounds the memory that holds their progress

_Static_assert(RENDER_SHOW_LIGHT == SHOW_LIGHT && RENDER_SHOW_LIGHTS == SHOW_LIGHTS &&
                   RENDER_SHOW_COST == SHOW_COST && RENDER_SHOW_NORMALS == SHOW_NORMALS &&
                   RENDER_SHOW_DEPTH == SHOW_DEPTH && RENDER_BACKGROUND_SKY == BACKGROUND_SKY &&
                   RENDER_BACKGROUND_COLOR == BACKGROUND_COLOR,
               "shaders number the choices as a render_frame does");

static vec3 vec3_of(const float *v) {
    return (vec3){v[0], v[1], v[2]};
}

static uint32_t count_turns(const backend *b, const scene *s) {
    return b->g->limits_loops ? max_u32(1, divide_up(s->light_count, LIGHTS_A_TURN)) : 1;
}

gn_result shading_create(backend *b, const instances *placed, shading *pass) {
    pass->placed = placed;
    TRY(backend_range(b, GPU_HEAP_DEVICE, RENDER_MEMORY_TARGETS, sizeof(frame_counts), &pass->counts));
    return backend_range(b, GPU_HEAP_DEVICE, RENDER_MEMORY_TARGETS, sizeof(look_record), &pass->look_range);
}

gn_result shading_resize(backend *b, const render_setup *setup, shading *pass) {
    return backend_fit(b, GPU_HEAP_DEVICE, count_pixels(setup) * sizeof(u32), &pass->picture);
}

static gn_result reserve_progress(backend *b, uint32_t samples, shading *pass) {
    VkDeviceSize size = 0, tiles = TILES_A_TURN;
    VkDeviceSize pending_at = gpu_pack(&size, tiles * sizeof(u32));
    VkDeviceSize progress_at = gpu_pack(&size, tiles * TURN_TILE * TURN_TILE * samples * PROGRESS_BYTES);
    TRY(backend_fit(b, GPU_HEAP_DEVICE, size, &pass->progress));
    pass->look.tiles_pending = pass->progress->address + pending_at;
    pass->look.progress = pass->progress->address + progress_at;
    return GN_SUCCESS;
}

static gn_result clear_veil(backend *b, const render_setup *setup, shading *pass) {
    VkDeviceSize size = count_pixels(setup) * setup->samples * sizeof(uvec4);
    TRY(backend_fit(b, GPU_HEAP_DEVICE, size, &pass->veil));
    gn_gpu_zero(b->g, b->commands, pass->veil, size);
    pass->look.veil = pass->veil->address;
    return GN_SUCCESS;
}

static look_record look_of(const scene *s, const render_frame *frame) {
    const scene_sky *sky = &s->sky;
    bool has_color = frame->background == RENDER_BACKGROUND_COLOR;
    return (look_record){.sky = {vec3_of(sky->zenith), vec3_of(sky->horizon), vec3_of(sky->ground),
                                 vec3_of(sky->glow), vec3_of(sky->glow_direction), (float)frame->ambient},
                         .exposure = (float)(1 / (1.2 * exp2(frame->exposure_ev100))),
                         .emissive_luminance = (float)s->emissive_luminance,
                         .is_neutral = frame->tonemap == RENDER_TONEMAP_NEUTRAL,
                         .background = frame->background,
                         .background_color = has_color ? vec3_of(frame->background_color) : (vec3){1, 1, 1},
                         .show = frame->show,
                         .shown_light = frame->shown_light,
                         .mapped_light = NO_LIGHT};
}

gn_result shading_begin(backend *b, shading *pass, const render_setup *setup, const render_frame *frame,
                        bool has_glass) {
    look_record *look = &pass->look;
    *look = look_of(pass->placed->s, frame);
    look->picture = pass->picture->address;
    look->counts = pass->counts->address;
    look->last_turn = count_turns(b, pass->placed->s) - 1;
    if (frame->show == RENDER_SHOW_DEPTH) {
        depth_span span = camera_depths(frame, instances_bounds(pass->placed, false));
        look->shown_depths = (vec2){(float)span.near, (float)span.far};
    }
    if (frame->keeps_linear) {
        TRY(backend_fit(b, GPU_HEAP_DEVICE, count_pixels(setup) * sizeof(vec4), &pass->linear));
        look->linear = pass->linear->address;
    }
    if (look->last_turn > 0)
        TRY(reserve_progress(b, setup->samples, pass));
    return has_glass ? clear_veil(b, setup, pass) : GN_SUCCESS;
}

static gn_result shade(backend *b, const shading *pass, const seen *layer, uint32_t makes) {
    bool in_turns = pass->look.last_turn > 0;
    gpu_kernel kernel;
    TRY(seen_prepare(b, layer, SEEN_SHADE, (gn_image){0}, pass->placed->materials.roles, &kernel));
    kernel.constants[3] = in_turns;
    kernel.constants[4] = makes;

    shade_push push = layer->push;
    uint32_t side = in_turns ? TURN_TILE : SHADE_TILE;
    uint32_t count = divide_up(push.camera.size.x, side) * divide_up(push.camera.size.y, side);
    for (uint32_t tiles; push.first_tile < count; push.first_tile += tiles) {
        tiles = min_u32(in_turns ? TILES_A_TURN : count, count - push.first_tile);
        for (push.turn = 0; push.turn <= pass->look.last_turn; push.turn++) {
            TRY(gn_gpu_dispatch_flat(b->g, b->commands, &kernel, &push, sizeof push, tiles));
            gn_gpu_barrier(b->g, b->commands);
        }
    }
    return GN_SUCCESS;
}

gn_result shading_record_glass(backend *b, const shading *pass, const seen *layer) {
    return shade(b, pass, layer, MAKES_VEIL);
}

gn_result shading_record_picture(backend *b, const shading *pass, const seen *layer) {
    const look_record *look = &pass->look;
    if (look->show == RENDER_SHOW_PICTURE)
        return shade(b, pass, layer,
                     look->veil || look->background != BACKGROUND_SKY ? MAKES_COMPOSITE : MAKES_PICTURE);
    gpu_kernel kernel;
    uint32_t roles = look->show == SHOW_NORMALS ? pass->placed->materials.roles & 1u << ROLE_NORMAL : 0;
    TRY(seen_prepare(b, layer, SEEN_SHOW, (gn_image){0}, roles, &kernel));
    return seen_run_pixels(b, layer, &kernel);
}
