#include "game.h"

#include "gpu/gpu.h"

#define COMMANDS MOCK_HANDLE(VkCommandBuffer)
#define ADDRESS 4096 // of every buffer

#define RECORD(kind, call) TRY((mock_begin_call(kind), mock_end_call(call)))

enum {
    GROUND,
    LEAF,
    PANE,
    FRINGE,
    STAINED,
    SHEET,
    FIGURE,
    FIGURE_COPY,
    FROM_DEVICE,
};

gn_result game_open(game *g, const gn_context_desc *desc, gn_tracer tracer, uint32_t samples) {
    gn_context_desc context = *desc;
    gn_world_desc world = gn_default_world();
    gn_view_desc view = gn_default_view();
    context.enabled_tracers |= 1u << tracer;
    mock.enabled_tracers = context.enabled_tracers;
    world.tracer = tracer;
    world.traces_visibility = true;
    view.width = view.height = 1;
    view.samples = g->samples = samples;
    view.timed = true;
    if (!g->context)
        TRY(gn_create_context(&context, &g->context));
    if (!g->world)
        TRY(gn_create_world(g->context, &world, &g->world));
    return g->view ? GN_SUCCESS : gn_create_view(g->world, &view, &g->view);
}

void game_close(game *g) {
    gn_destroy_context(g->context);
    *g = (game){0};
    assert_string_equal(mock.fault, "");
    assert_int_equal(mock.alive, 0);
}

gn_result game_prepare(const game *g, uint32_t features) {
    gn_prepare_desc desc = gn_default_prepare();
    desc.features = features;
    return gn_prepare_pipelines(g->view, &desc);
}

static bool uses(const frame_plan *plan, gn_feature feature) {
    return plan->features & (uint32_t)feature;
}

static bool chooses(const frame_plan *plan, uint32_t bit) {
    return plan->choices >> bit & 1;
}

gn_mesh_desc describe_row(float (*corners)[9], uint32_t count, float x) {
    for (uint32_t i = 0; i < count; i++) {
        float left = x + 2 * (float)i / (float)count - 1;
        memcpy(corners[i], (float[]){left, 0, 0.25f, left + 0.02f, 0, 0.25f, left, 0.5f, 0.75f},
               sizeof *corners);
    }
    gn_mesh_desc desc = gn_default_mesh();
    desc.triangle_count = count;
    desc.vertex_count = 3 * count;
    desc.positions = *corners;
    return desc;
}

// Each mesh is large enough to have inner nodes.
static gn_result add_mesh(game *g, uint32_t which) {
    float corners[100][9];
    gn_mesh_desc desc = describe_row(corners, 100, 0);
    desc.opacity = which == LEAF                                          ? GN_OPACITY_CUTOUT
                   : which == PANE || which == FRINGE || which == STAINED ? GN_OPACITY_TRANSLUCENT
                                                                          : GN_OPACITY_OPAQUE;
    desc.alpha = 0.75f;
    desc.alpha_is_coverage = which == FRINGE;
    desc.transmittance[0] = which == STAINED ? 1 : 0;
    desc.thin = which == SHEET;
    desc.deformable = which == FIGURE;
    if (which == FIGURE_COPY)
        return gn_copy_mesh(g->world, g->meshes[FIGURE], &g->meshes[which]);
    if (which == FROM_DEVICE) {
        gn_mesh_buffers buffers = gn_default_mesh_buffers();
        buffers.positions = ADDRESS;
        buffers.bounds_min[0] = -1;
        desc.positions = NULL;
        return gn_add_device_mesh(g->world, &desc, &buffers, &g->meshes[which]);
    }
    return gn_add_mesh(g->world, &desc, &g->meshes[which]);
}

static gn_result put_mesh(game *g, uint32_t which, bool is_wanted) {
    gn_instance *instance = &g->instances[which];
    if (!is_wanted && instance->index) {
        TRY(gn_remove_instance(g->world, *instance));
        *instance = (gn_instance){0};
    }
    if (!is_wanted && g->meshes[which].index) {
        TRY(gn_remove_mesh(g->world, g->meshes[which]));
        g->meshes[which] = (gn_mesh){0};
    }
    if (is_wanted && !g->meshes[which].index)
        TRY(add_mesh(g, which));
    gn_instance_desc desc = gn_default_instance();
    desc.mesh = g->meshes[which];
    return is_wanted && !instance->index ? gn_add_instance(g->world, &desc, instance) : GN_SUCCESS;
}

static gn_result put_light(game *g, uint32_t id, bool is_wanted) {
    gn_light *light = &g->lights[id];
    if (!is_wanted && light->index) {
        TRY(gn_remove_light(g->world, *light));
        *light = (gn_light){0};
    }
    gn_light_desc desc = gn_default_light();
    desc.id = id;
    desc.kind = id % 2 ? GN_LIGHT_POINT : GN_LIGHT_SUN;
    desc.position[1] = 2;
    desc.radius = id < 2 ? 0 : 0.1f;
    return is_wanted && !light->index ? gn_add_light(g->world, &desc, light) : GN_SUCCESS;
}

static gn_result change_world(game *g, const frame_plan *plan) {
    TRY(put_mesh(g, GROUND, !chooses(plan, 0)));
    TRY(put_mesh(g, LEAF, uses(plan, GN_FEATURE_CUTOUTS)));
    TRY(put_mesh(g, PANE, uses(plan, GN_FEATURE_TRANSLUCENCY) && !chooses(plan, 1)));
    TRY(put_mesh(g, FRINGE, uses(plan, GN_FEATURE_TRANSLUCENCY) && chooses(plan, 1)));
    TRY(put_mesh(g, STAINED, uses(plan, GN_FEATURE_TINTS)));
    TRY(put_mesh(g, SHEET, uses(plan, GN_FEATURE_THIN)));
    TRY(put_mesh(g, FIGURE, uses(plan, GN_FEATURE_DEFORMING)));
    TRY(put_mesh(g, FIGURE_COPY, uses(plan, GN_FEATURE_DEFORMING) && !chooses(plan, 9)));
    TRY(put_mesh(g, FROM_DEVICE, uses(plan, GN_FEATURE_DEFORMING) && !chooses(plan, 10)));
    gn_deform_desc deform = gn_default_deform();
    deform.positions = ADDRESS;
    deform.bounds_min[0] = -1;
    if (uses(plan, GN_FEATURE_DEFORMING))
        TRY(gn_deform_mesh(g->world, g->meshes[FIGURE], &deform));
    for (uint32_t id = 0; id < GAME_LIGHTS; id++) {
        bool is_wanted = id < 2 ? plan->has_hard_lights : uses(plan, GN_FEATURE_SOFT_LIGHTS);
        TRY(put_light(g, id, is_wanted && (id % 2 == 0 || !chooses(plan, 2))));
    }
    return GN_SUCCESS;
}

static gn_shadow_desc describe_input(const game *g, const frame_plan *plan, uint32_t input) {
    gn_shadow_desc desc = gn_default_shadows();
    gn_image image = {MOCK_HANDLE(VkImageView), VK_IMAGE_LAYOUT_GENERAL, VK_FORMAT_R32_SFLOAT};
    desc.penumbra_rays = plan->penumbra_rays;
    desc.antialiases = uses(plan, GN_FEATURE_ANTIALIASING) && g->samples > 1;
    if (input == GN_FEATURE_VISIBILITY_BUFFER) {
        desc.buffer = ADDRESS;
        desc.packing = uses(plan, GN_FEATURE_PACKING) ? ADDRESS : 0;
        return desc;
    }
    if (input == GN_FEATURE_VISIBILITY_IMAGE) {
        desc.visibility = image;
        return desc;
    }
    desc.input = input == GN_FEATURE_SURFACE_NORMALS               ? GN_INPUT_SURFACE_NORMALS
                 : input == GN_FEATURE_GBUFFER && chooses(plan, 3) ? GN_INPUT_POSITIONS
                                                                   : GN_INPUT_DEPTH;
    desc.depth = desc.positions = image;
    desc.positions.format = VK_FORMAT_R32G32B32A32_SFLOAT;
    if (input != GN_FEATURE_DEPTH)
        desc.normals = image;
    if (uses(plan, GN_FEATURE_THIN) && chooses(plan, 4))
        desc.thin = image;
    if (uses(plan, GN_FEATURE_VARYING_GAP) && chooses(plan, 5))
        desc.gap_scales = image;
    desc.gap_per_distance = uses(plan, GN_FEATURE_VARYING_GAP) && chooses(plan, 6) ? 0.01f : 0;
    desc.noise_seed = plan->choices;
    return desc;
}

static gn_result fill_mask(game *g, const frame_plan *plan, const gn_camera *camera, uint32_t input) {
    if (input == GN_FEATURE_POINTS) {
        gn_points_desc points = gn_default_points();
        points.count = plan->width * plan->height;
        points.points = ADDRESS;
        points.penumbra_rays = plan->penumbra_rays;
        points.thin = uses(plan, GN_FEATURE_THIN) && chooses(plan, 4);
        RECORD(CALL_MASK, gn_record_points(g->view, COMMANDS, &points));
    } else {
        gn_shadow_desc shadows = describe_input(g, plan, input);
        RECORD(CALL_MASK, gn_record_shadows(g->view, COMMANDS, camera, &shadows));
    }
    gn_sky_desc sky = gn_default_sky();
    gn_sum_desc sum = gn_default_sum();
    sky.contact_reach = chooses(plan, 7);
    sky.rays = plan->penumbra_rays;
    sum.count = 1;
    sum.directions = &(gn_direction){{0, 1, 0}, 1};
    gn_sky_desc far_sky = sky;
    far_sky.far_side = true;
    if (uses(plan, GN_FEATURE_FAR_SKY) && input != GN_FEATURE_POINTS)
        RECORD(CALL_MASK, gn_record_sky(g->view, COMMANDS, &far_sky));
    if (uses(plan, GN_FEATURE_SKY))
        RECORD(CALL_MASK, chooses(plan, 8) ? gn_record_sum(g->view, COMMANDS, &sum)
                                           : gn_record_sky(g->view, COMMANDS, &sky));
    if (!uses(plan, GN_FEATURE_IMAGES) || input == GN_FEATURE_POINTS)
        return GN_SUCCESS;
    if (plan->has_hard_lights)
        RECORD(CALL_VIEW, (chooses(plan, 11) ? gn_record_light_color_image : gn_record_light_image)(
                              g->view, COMMANDS, 0, MOCK_HANDLE(VkImageView)));
    if (uses(plan, GN_FEATURE_SKY))
        RECORD(CALL_VIEW, gn_record_sky_image(g->view, COMMANDS, MOCK_HANDLE(VkImageView)));
    return GN_SUCCESS;
}

gn_result game_draw(game *g, const frame_plan *plan) {
    TRY(gn_begin_frame(g->context));
    TRY(change_world(g, plan));
    TRY(gn_resize_view(g->view, plan->width, plan->height));
    gn_region region = gn_default_region();
    region.height = chooses(plan, 11) ? GN_TILE_SIZE : region.height;
    TRY(gn_set_region(g->view, &region));
    gn_update_desc update = gn_default_update();
    update.focus[0] = plan->focus;
    RECORD(uses(plan, GN_FEATURE_DEFORMING) ? CALL_DEFORMING : CALL_WORLD,
           gn_record_world(g->world, COMMANDS, &update));

    gn_camera camera = gn_default_camera();
    for (size_t i = 0; i < 4; i++)
        camera.clip_from_relative[5 * i] = 1;
    gn_visibility_desc visibility = gn_default_visibility();
    visibility.visibility = ADDRESS;
    visibility.packing = uses(plan, GN_FEATURE_PACKING) ? ADDRESS : 0;
    uint32_t layers = uses(plan, GN_FEATURE_TRANSLUCENCY) ? 3 : 1;
    for (; uses(plan, GN_FEATURE_TRACED_VISIBILITY) && visibility.layer < layers; visibility.layer++)
        RECORD(CALL_VIEW, gn_record_visibility(g->view, COMMANDS, &camera, &visibility));
    for (uint32_t input = 1; input & INPUT_FEATURES; input <<= 1)
        if (plan->features & input)
            TRY(fill_mask(g, plan, &camera, input));
    gn_sensors_desc sensors = gn_default_sensors();
    sensors.count = min_u32(plan->width, GN_MAX_SENSORS);
    sensors.sensors = sensors.sums = ADDRESS;
    sensors.direction_count = 1;
    sensors.directions = &(gn_direction){{0, 1, 0}, 1};
    if (uses(plan, GN_FEATURE_SENSORS))
        RECORD(CALL_MASK, gn_record_sensors(g->view, COMMANDS, &sensors));
    return GN_SUCCESS;
}
