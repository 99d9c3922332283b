#include "shadows.h"

static gn_mesh_desc describe_mesh(const geometry *g) {
    gn_mesh_desc desc = gn_default_mesh();
    desc.vertex_count = g->vertex_count;
    desc.triangle_count = g->triangle_count;
    desc.indices = g->indices;
    desc.positions = g->vertices->position;
    desc.position_stride = sizeof(model_vertex);
    return desc;
}

// These are added behind the loading screen, so the thread that records may as well build them.
static void add_models(shadows *s, const art *shared) {
    gn_alpha_map_desc leaves = gn_default_alpha_map();
    leaves.width = leaves.height = LEAF_SIDE;
    leaves.alphas = *shared->leaves;
    leaves.wrap_u = leaves.wrap_v = GN_WRAP_CLAMP;
    leaves.nearest = true;
    for (model m = MODEL_TREE; m < MODEL_COUNT; m++) {
        gn_mesh_desc desc = describe_mesh(&shared->models[m]);
        desc.deformable = m == MODEL_FIGURE;
        if (m == MODEL_TREE) {
            desc.opacity = GN_OPACITY_CUTOUT;
            desc.uvs = shared->models[m].vertices->uv;
            desc.uv_stride = sizeof(model_vertex);
            gn_add_alpha_map(s->world, &leaves, &desc.alpha_map);
        }
        gn_add_mesh(s->world, &desc, &s->models[m]);
    }
}

shadows shadows_create(gn_context *context, gn_tracer tracer, const art *shared, VkExtent2D size) {
    shadows s = {.build = gn_default_build()};
    gn_world_desc world = gn_default_world();
    world.tracer = tracer;
    gn_create_world(context, &world, &s.world);
    gn_get_build_desc(s.world, &s.build);
    s.build.build_threads = 1; // The loader leaves the other cores to the frame.
    add_models(&s, shared);

    gn_light_desc sun = gn_default_light();
    sun.id = SUN_ID;
    memcpy(sun.direction, sun_direction, sizeof sun.direction);
    gn_add_light(s.world, &sun, &(gn_light){0});

    gn_view_desc view = gn_default_view();
    view.width = size.width;
    view.height = size.height;
    gn_create_view(s.world, &view, &s.view);
    gn_prepare_desc uses = gn_default_prepare();
    uses.features = GN_FEATURE_SURFACE_NORMALS | GN_FEATURE_CUTOUTS | GN_FEATURE_DEFORMING | GN_FEATURE_THIN |
                    GN_FEATURE_VARYING_GAP;
    uses.least_pixels = size.width * size.height;
    gn_prepare_pipelines(s.view, &uses);
    return s;
}

void shadows_build_cell(const shadows *s, const cell *c, cell_shadows *held) {
    gn_mesh_desc desc = describe_mesh(&c->ground);
    gn_build_mesh(&s->build, &desc, NULL, &held->built);
}

void shadows_add_cell(const shadows *s, cell_shadows *held) {
    gn_add_built_mesh(s->world, held->built, (gn_alpha_map){0}, &held->ground);
}

bool shadows_is_cell_ready(const shadows *s, const cell_shadows *held) {
    return gn_is_mesh_ready(s->world, held->ground);
}

void shadows_place_cell(const shadows *s, const cell *c, cell_shadows *held, uint32_t first_lamp_id,
                        double seconds) {
    for (uint32_t i = 0; i < c->first[MODEL_COUNT]; i++) {
        const thing *t = &c->things[i];
        gn_instance_desc desc = gn_default_instance();
        desc.mesh = t->model == MODEL_GROUND ? held->ground : s->models[t->model];
        if (t->model == MODEL_FIGURE) {
            // Each figure has vertices of its own, and shares the rest.
            gn_copy_mesh(s->world, s->models[MODEL_FIGURE], &desc.mesh);
            held->figures[i - c->first[MODEL_FIGURE]] = desc.mesh;
        }
        desc.moving = t->model >= MODEL_SAILS;
        land_place(t, seconds, desc.world_from_object);
        gn_add_instance(s->world, &desc, &held->instances[i]);
    }
    for (uint32_t i = 0; i < c->lamp_count; i++) {
        gn_light_desc lamp = gn_default_light();
        lamp.id = first_lamp_id + i;
        lamp.kind = GN_LIGHT_POINT;
        lamp.range = LAMP_RANGE;
        memcpy(lamp.position, c->lamps[i], sizeof lamp.position);
        gn_add_light(s->world, &lamp, &held->lamps[i]);
    }
}

void shadows_release_cell(cell_shadows *held) {
    gn_release_built_mesh(held->built);
    held->built = NULL;
}

// All of this is safe while the GPU still traces the cell in earlier frames.
void shadows_drop_cell(const shadows *s, const cell *c, const cell_shadows *held) {
    for (uint32_t i = 0; i < c->lamp_count; i++)
        gn_remove_light(s->world, held->lamps[i]);
    for (uint32_t i = 0; i < c->first[MODEL_COUNT]; i++)
        gn_remove_instance(s->world, held->instances[i]);
    for (uint32_t i = 0; i < land_count(c, MODEL_FIGURE); i++)
        gn_remove_mesh(s->world, held->figures[i]);
    gn_remove_mesh(s->world, held->ground);
}

void shadows_animate_cell(const shadows *s, const cell *c, const cell_shadows *held, double seconds,
                          VkDeviceAddress skinned, uint32_t figure_bytes) {
    uint32_t first = c->first[MODEL_SAILS], count = c->first[MODEL_COUNT] - first;
    transform moved[MAX_THINGS];
    for (uint32_t i = 0; i < count; i++)
        land_place(&c->things[first + i], seconds, moved[i]);
    gn_set_transforms(s->world, count, &held->instances[first], **moved);

    gn_deform_desc pose = gn_default_deform();
    pose.position_stride = sizeof(model_vertex);
    memcpy(pose.bounds_min, (const float[]){-0.4f, -0.1f, -0.7f}, sizeof pose.bounds_min);
    memcpy(pose.bounds_max, (const float[]){0.4f, 1.9f, 0.7f}, sizeof pose.bounds_max);
    for (uint32_t i = 0; i < land_count(c, MODEL_FIGURE); i++) {
        pose.positions = skinned + (VkDeviceSize)i * figure_bytes;
        gn_deform_mesh(s->world, held->figures[i], &pose);
    }
}

void shadows_record_world(const shadows *s, VkCommandBuffer commands, const camera *lens, bool is_loading) {
    gn_update_desc update = gn_default_update();
    memcpy(update.focus, lens->position, sizeof update.focus);
    if (is_loading)
        update.upload_budget = UINT64_MAX;
    gn_record_world(s->world, commands, &update);
}

gn_camera shadows_camera(const camera *lens) {
    gn_camera eye = gn_default_camera();
    eye.reversed_depth = true;
    memcpy(eye.position, lens->position, sizeof eye.position);
    memcpy(eye.clip_from_relative, lens->clip_from_relative, sizeof eye.clip_from_relative);
    return eye;
}

static gn_image describe_image(const image *i) {
    return (gn_image){i->view, i->layout, i->format};
}

gn_shadow_desc shadows_input(const renderer *r) {
    gn_shadow_desc desc = gn_default_shadows();
    desc.input = GN_INPUT_SURFACE_NORMALS;
    desc.depth = describe_image(&r->targets[DEPTH]);
    desc.normals = describe_image(&r->targets[SURFACE_NORMALS]);
    // Light passes through leaves, and the wind moves those that are drawn but not those that are traced.
    // Everything else has a sway of 0, and so keeps its contact shadows.
    desc.thin = desc.gap_scales = describe_image(&r->targets[SWAY]);
    desc.geometry_gap = WIND;
    return desc;
}
