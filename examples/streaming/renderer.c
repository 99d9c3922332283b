#include "renderer.h"

#include <math.h>
#include <string.h>

#define SKIN_GROUP 64

static const uint32_t skin_code[] = {
#include "skin.comp.inc"
};
static const uint32_t vertex_code[] = {
#include "things.vert.inc"
};
static const uint32_t gbuffer_code[] = {
#include "things.frag.inc"
};
static const uint32_t lighting_code[] = {
#include "lighting.hlsl.inc"
};

static const VkFormat formats[TARGET_COUNT] = {
    [ALBEDO] = VK_FORMAT_R8G8B8A8_SRGB, [NORMAL] = VK_FORMAT_R16G16B16A16_SFLOAT,
    [SWAY] = VK_FORMAT_R8_UNORM,        [SURFACE_NORMALS] = VK_FORMAT_R8G8B8A8_UNORM,
    [DEPTH] = VK_FORMAT_D32_SFLOAT,     [PICTURE] = VK_FORMAT_R8G8B8A8_SRGB};

// These are in the layouts that the shaders read. Positions are relative to the camera.
typedef struct placement {
    float relative_from_object[3][4];
    float seed, unused[3];
} placement;

typedef struct skin_push {
    VkDeviceAddress rest, skinned;
    uint32_t vertex_count;
    float seconds;
} skin_push;

typedef struct things_push {
    float clip_from_relative[16];
    VkDeviceAddress vertices, placements, leaves;
    uint32_t vertices_per_instance;
    float seconds, wind;
} things_push;

typedef struct lighting_push {
    float right[4], down[4], forward[4], sun[4];
    VkDeviceAddress mask;
    float near, horizon;
} lighting_push;

renderer renderer_create(const engine *e, const art *shared, uint32_t side, VkExtent2D size) {
    renderer r = {.art = shared,
                  .side = side,
                  .figure_bytes = shared->models[MODEL_FIGURE].vertex_count * (uint32_t)sizeof(model_vertex),
                  .shared = buffer_create(e, shared, sizeof *shared),
                  .skin = kernel_create(e, SHADER(skin_code))};
    r.skinned = buffer_create(e, NULL, (VkDeviceSize)side * CELL_FIGURES * r.figure_bytes);
    for (uint32_t i = 0; i < TARGET_COUNT; i++) {
        VkImageUsageFlags written =
            i == DEPTH ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
        VkImageUsageFlags read = i == PICTURE ? VK_IMAGE_USAGE_TRANSFER_SRC_BIT : VK_IMAGE_USAGE_SAMPLED_BIT;
        r.targets[i] = image_create(e, formats[i], size, written | read);
    }
    for (uint32_t i = 0; i < FRAMES_IN_FLIGHT; i++) {
        r.placements[i] = buffer_create(e, NULL, sizeof(placement) * side * side * MAX_THINGS);
        r.lamps[i] = buffer_create(e, NULL, sizeof(float[4]) * renderer_first_lamp(side * side));
        r.inputs[i] = descriptors_create(e, r.targets, PICTURE, &r.lamps[i]);
    }
    r.gbuffer = pass_create(e, (pass_desc){.vertex = SHADER(vertex_code),
                                           .fragment = SHADER(gbuffer_code),
                                           .target_count = DEPTH,
                                           .formats = formats});
    r.lighting = pass_create(e, (pass_desc){.fragment = SHADER(lighting_code),
                                            .set_layout = r.inputs->layout,
                                            .target_count = 1,
                                            .formats = &formats[PICTURE]});
    return r;
}

void renderer_destroy(const engine *e, const renderer *r) {
    pass_destroy(e, &r->gbuffer);
    pass_destroy(e, &r->lighting);
    kernel_destroy(e, &r->skin);
    for (uint32_t i = 0; i < FRAMES_IN_FLIGHT; i++) {
        descriptors_destroy(e, &r->inputs[i]);
        buffer_destroy(e, &r->placements[i]);
        buffer_destroy(e, &r->lamps[i]);
    }
    for (uint32_t i = 0; i < TARGET_COUNT; i++)
        image_destroy(e, &r->targets[i]);
    buffer_destroy(e, &r->skinned);
    buffer_destroy(e, &r->shared);
}

void renderer_skin(const renderer *r, const frame *now) {
    skin_push push = {r->shared.address + offsetof(art, models[MODEL_FIGURE]), r->skinned.address,
                      r->art->models[MODEL_FIGURE].vertex_count, (float)now->seconds};
    memory_barrier(now->commands, VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT);
    kernel_run(&r->skin, now->commands, (push.vertex_count + SKIN_GROUP - 1) / SKIN_GROUP,
               r->side * CELL_FIGURES, &push, sizeof push);
    memory_barrier(now->commands,
                   VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT);
}

// Only one cell of a row has the road, and so any figures.
VkDeviceAddress renderer_figures(const renderer *r, uint32_t index) {
    return r->skinned.address + (VkDeviceSize)(index / r->side) * CELL_FIGURES * r->figure_bytes;
}

uint32_t renderer_first_lamp(uint32_t index) {
    return SUN_ID + 1 + index * CELL_LAMPS;
}

void renderer_begin_gbuffer(renderer *r, const frame *now) {
    pass_begin(&r->gbuffer, now->commands, r->targets, &r->targets[DEPTH]);
}

// This is a coarse test, against a wedge somewhat wider than the camera's.
static bool is_in_sight(const cell *c, const camera *lens) {
    double x = c->x * CELL_WIDTH - lens->position[0], z = c->z * CELL_WIDTH - lens->position[2];
    double ahead = x * lens->forward[0] + z * lens->forward[2];
    return ahead + 1.25 * CELL_WIDTH > fabs(z * lens->forward[0] - x * lens->forward[2]);
}

static void write_placement(const thing *t, const frame *now, placement *into) {
    transform m;
    land_place(t, now->seconds, m);
    placement p = {.seed = (float)fmod(t->site.heading, 1)};
    for (int row = 0; row < 3; row++) {
        m[row][3] -= now->lens.position[row];
        for (int column = 0; column < 4; column++)
            p.relative_from_object[row][column] = (float)m[row][column];
    }
    *into = p;
}

void renderer_draw_cell(const renderer *r, const frame *now, const cell *c, const buffer *ground,
                        uint32_t index) {
    float(*lamps)[4] = r->lamps[now->slot].mapped;
    for (uint32_t i = 0; i < c->lamp_count; i++) {
        float *lamp = lamps[renderer_first_lamp(index) + i];
        for (int axis = 0; axis < 3; axis++)
            lamp[axis] = (float)(c->lamps[i][axis] - now->lens.position[axis]);
        lamp[3] = LAMP_RANGE;
    }
    if (!is_in_sight(c, &now->lens))
        return;

    const buffer *placements = &r->placements[now->slot];
    for (uint32_t i = 0; i < c->first[MODEL_COUNT]; i++)
        write_placement(&c->things[i], now, (placement *)placements->mapped + index * MAX_THINGS + i);
    things_push push = {
        .leaves = r->shared.address + offsetof(art, leaves), .seconds = (float)now->seconds, .wind = WIND};
    memcpy(push.clip_from_relative, now->lens.clip_from_relative, sizeof push.clip_from_relative);
    for (model m = 0; m < MODEL_COUNT; m++) {
        const geometry *g = m == MODEL_GROUND ? &c->ground : &r->art->models[m];
        const buffer *source = m == MODEL_GROUND ? ground : &r->shared;
        push.vertices = m == MODEL_FIGURE ? renderer_figures(r, index) : source->address + m * sizeof *g;
        push.vertices_per_instance = m == MODEL_FIGURE ? g->vertex_count : 0;
        push.placements = placements->address + sizeof(placement) * (index * MAX_THINGS + c->first[m]);
        vkCmdPushConstants(now->commands, r->gbuffer.layout, BOTH_STAGES, 0, sizeof push, &push);
        vkCmdBindIndexBuffer(now->commands, source->handle, m * sizeof *g + offsetof(geometry, indices),
                             VK_INDEX_TYPE_UINT32);
        vkCmdDrawIndexed(now->commands, 3 * g->triangle_count, land_count(c, m), 0, 0, 0);
    }
}

void renderer_end_gbuffer(renderer *r, const frame *now) {
    vkCmdEndRendering(now->commands);
    for (uint32_t i = 0; i < PICTURE; i++)
        image_barrier(now->commands, &r->targets[i], VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL,
                      VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT);
}

void renderer_light(renderer *r, const frame *now, VkDeviceAddress mask) {
    const camera *lens = &now->lens;
    lighting_push push = {
        .mask = mask, .near = lens->near, .horizon = (float)(CELL_WIDTH * (r->side - 1) / 2)};
    memcpy(push.right, lens->right, sizeof lens->right);
    memcpy(push.down, lens->down, sizeof lens->down);
    memcpy(push.forward, lens->forward, sizeof lens->forward);
    memcpy(push.sun, sun_direction, sizeof sun_direction);
    pass_cover(&r->lighting, now->commands, &r->targets[PICTURE], r->inputs[now->slot].set, &push,
               sizeof push);
}
