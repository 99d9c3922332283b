#include "render/shading.h"

#define TILES_A_TURN 1024 // bounds the memory that holds their progress

static const uint32_t from_buffer[] = {
#include "shade.comp.inc"
};
static const uint32_t from_image_1[] = {
#include "shade_image_1.inc"
};
static const uint32_t from_image_4[] = {
#include "shade_image_4.inc"
};

static gpu_shader choose_shader(const render_setup *setup) {
    if (setup->visibility == RENDER_VISIBILITY_TRACED)
        return GPU_SHADER(from_buffer);
    return setup->samples == 1 ? GPU_SHADER(from_image_1) : GPU_SHADER(from_image_4);
}

static vec3 vec3_of(const float *v) {
    return (vec3){v[0], v[1], v[2]};
}

static gn_result reserve_progress(backend *b, uint32_t samples, shading *pass) {
    pass->tiles_a_dispatch = min_u32(pass->tile_count, TILES_A_TURN);
    VkDeviceSize size = 0, tiles = pass->tiles_a_dispatch;
    VkDeviceSize pending_at = gpu_pack(&size, tiles * sizeof(u32));
    VkDeviceSize progress_at = gpu_pack(&size, tiles * TURN_TILE * TURN_TILE * samples * PROGRESS_BYTES);
    gpu_range *range;
    TRY(backend_range(b, GPU_HEAP_DEVICE, RENDER_MEMORY_TARGETS, size, &range));
    pass->look.tiles_pending = range->address + pending_at;
    pass->look.progress = range->address + progress_at;
    return GN_SUCCESS;
}

gn_result shading_create(backend *b, const render_setup *setup, const instances *placed, const lights *lit,
                         shading *pass) {
    VkDeviceSize picture_size = (VkDeviceSize)setup->width * setup->height * sizeof(u32);
    TRY(backend_range(b, GPU_HEAP_DEVICE, RENDER_MEMORY_TARGETS, picture_size, &pass->picture));
    TRY(backend_range(b, GPU_HEAP_DEVICE, RENDER_MEMORY_TARGETS, sizeof(frame_counts), &pass->counts));
    TRY(backend_range(b, GPU_HEAP_DEVICE, RENDER_MEMORY_TARGETS, sizeof(look_record), &pass->look_range));
    const scene_sky *sky = &lit->s->sky;
    pass->look = (look_record){.sky = {vec3_of(sky->zenith), vec3_of(sky->horizon), vec3_of(sky->ground),
                                       vec3_of(sky->glow), vec3_of(sky->glow_direction), 1},
                               .picture = pass->picture->address,
                               .counts = pass->counts->address};
    pass->push = (shade_push){.instances = placed->range->address,
                              .lights = lit->range->address,
                              .look = pass->look_range->address};

    pass->turns = b->g->limits_loops ? max_u32(1, divide_up(lit->s->light_count, LIGHTS_A_TURN)) : 1;
    uint32_t roles = placed->materials.roles, tile = pass->turns > 1 ? TURN_TILE : SHADE_TILE;
    pass->kernel =
        (gpu_kernel){.shader = choose_shader(setup),
                     .constants = {roles != 0, roles >> ROLE_NORMAL & 1, setup->samples, pass->turns > 1}};
    pass->tiles_a_dispatch = pass->tile_count =
        divide_up(setup->width, tile) * divide_up(setup->height, tile);
    return pass->turns > 1 ? reserve_progress(b, setup->samples, pass) : GN_SUCCESS;
}

gn_result shading_update(backend *b, shading *pass, const render_frame *frame) {
    pass->look.sky.ambient = (float)frame->ambient;
    pass->look.exposure = (float)(1 / (1.2 * exp2(frame->exposure_ev100)));
    pass->look.is_neutral = frame->tonemap == RENDER_TONEMAP_NEUTRAL;
    gn_gpu_zero(b->g, b->commands, pass->counts, sizeof(frame_counts));
    return gn_gpu_upload(b->g, b->commands, pass->look_range, 0, &pass->look, sizeof pass->look);
}

gn_result shading_record(backend *b, shading *pass, const camera_record *camera, VkDeviceAddress mask,
                         const gn_shadow_desc *visibility) {
    shade_push push = pass->push;
    push.camera = *camera;
    push.mask = mask;
    push.visibility = visibility->buffer;
    if (visibility->visibility.view)
        TRY(gn_gpu_bind_images(b->g, b->commands, (gn_image[GPU_SAMPLED_IMAGES]){visibility->visibility},
                               VK_NULL_HANDLE));
    for (push.first_tile = 0; push.first_tile < pass->tile_count; push.first_tile += pass->tiles_a_dispatch) {
        uint32_t tiles = min_u32(pass->tiles_a_dispatch, pass->tile_count - push.first_tile);
        for (push.turn = 0; push.turn < pass->turns; push.turn++) {
            TRY(gn_gpu_dispatch_flat(b->g, b->commands, &pass->kernel, &push, sizeof push, tiles));
            gn_gpu_barrier(b->g, b->commands);
        }
    }
    return GN_SUCCESS;
}
