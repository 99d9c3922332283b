// A deferred renderer in which a sun and 16 point lights all cast shadows. It keeps two frames in flight,
// moves a ball, changes resolution halfway without waiting for the GPU, and saves its last frame.
#include "engine/pass.h"
#include "shadows.h"
#include "targets.h"

#define FRAME_COUNT 8

static const uint32_t gbuffer_code[] = {
#include "gbuffer.frag.inc"
};
static const uint32_t lighting_code[] = {
#include "lighting.frag.inc"
};

typedef struct lighting_push {
    VkDeviceAddress mask, lights;
    float eye[3], near;
    float right[4], down[4], forward[4];
} lighting_push;

typedef struct renderer {
    engine engine;
    scene scene;
    shadows shadows;
    pass gbuffer, lighting;
    buffer lights;
    VkDescriptorSetLayout set_layout;
    targets targets[FRAMES_IN_FLIGHT];
} renderer;

static bool start(renderer *r) {
    engine *e = &r->engine;
    scene_build(&r->scene);
    engine_open(e);
    if (!shadows_start(&r->shadows, e, &r->scene))
        return false;
    r->lights = buffer_create(e, r->scene.lights, sizeof r->scene.lights);
    r->set_layout = targets_create_layout(e);
    r->gbuffer = pass_create(e, (pass_desc){.scene = &r->scene,
                                            .fragment = SHADER(gbuffer_code),
                                            .target_count = DEPTH,
                                            .formats = target_formats});
    r->lighting = pass_create(e, (pass_desc){.fragment = SHADER(lighting_code),
                                             .set_layout = r->set_layout,
                                             .target_count = 1,
                                             .formats = &target_formats[PICTURE]});
    return true;
}

// The shader reads the shadow mask by its address, so it needs no descriptor. gnomon records the barrier.
static void light_picture(const renderer *r, VkCommandBuffer commands, const camera *lens, targets *t) {
    lighting_push push = {
        .mask = gn_get_mask(r->shadows.view), .lights = r->lights.address, .near = lens->near};
    for (int i = 0; i < 3; i++) {
        push.eye[i] = (float)lens->position[i];
        push.right[i] = lens->right[i];
        push.down[i] = lens->down[i];
        push.forward[i] = lens->forward[i];
    }
    pass_cover(&r->lighting, commands, &t->images[PICTURE], t->set, &push, sizeof push);
}

static bool draw_frame(renderer *r, VkExtent2D size) {
    VkCommandBuffer commands = engine_begin_frame(&r->engine);
    targets *t = &r->targets[r->engine.slot];
    targets_resize(&r->engine, t, r->set_layout, size);
    camera lens = scene_camera(size.width, size.height);

    pass_draw_scene(&r->gbuffer, commands, &lens, t->images, &t->images[DEPTH]);
    targets_finish_gbuffer(t, commands);
    bool has_mask = shadows_record(&r->shadows, commands, &r->scene, &lens, &t->images[DEPTH],
                                   &t->images[SURFACE_NORMALS]);
    if (has_mask)
        light_picture(r, commands, &lens, t);
    // Submit even after a failure, because gnomon may have recorded part of its work.
    engine_submit(&r->engine);
    return has_mask;
}

static void stop(renderer *r) {
    engine *e = &r->engine;
    VULKAN(vkDeviceWaitIdle(e->device));
    gn_destroy_context(r->shadows.context);
    for (uint32_t i = 0; i < FRAMES_IN_FLIGHT; i++)
        targets_destroy(e, &r->targets[i]);
    pass_destroy(e, &r->gbuffer);
    pass_destroy(e, &r->lighting);
    vkDestroyDescriptorSetLayout(e->device, r->set_layout, NULL);
    buffer_destroy(e, &r->lights);
    engine_close(e);
}

int main(int argc, char **argv) {
    static renderer r;
    if (!start(&r))
        return 1;
    bool is_drawn = true;
    for (uint32_t frame = 0; frame < FRAME_COUNT && is_drawn; frame++) {
        scene_move_ball(&r.scene, frame);
        is_drawn = draw_frame(&r, frame < FRAME_COUNT / 2 ? (VkExtent2D){240, 180} : (VkExtent2D){640, 360});
    }
    if (is_drawn)
        image_save(&r.engine, &r.targets[r.engine.slot].images[PICTURE], argc > 1 ? argv[1] : "deferred.ppm");
    stop(&r);
    return is_drawn ? 0 : 1;
}
