#include "journey.h"

#include "answers.h"
#include "jumble.h"
#include "probe.h"

#define MODELS 12
#define FIGURES 3 // The first models are deformable.
#define THINGS 700
#define POSES 3
#define SHAPES 7 // A jumble has these meshes. The first is its ground.
#define LIGHTS 2
#define REACH 16 // Things stay about this near the camera's target.
#define SPEED 0.5

typedef enum way {
    PLAIN,
    BUILT,
    FROM_DEVICE,
    FIGURE
} way;

typedef struct model {
    gn_mesh mesh; // It is null while the world lacks the model.
    way way;
    uint32_t shape, pose;
    bool is_posed;
    gn_opacity opacity;
} model;

typedef struct thing {
    gn_instance instance; // It is null while the world lacks the thing.
    uint32_t model;
    gn_instance_desc desc;
    dvec3 velocity;
} thing;

// A shape's arrays on the device. Each pose stretches it, and the first leaves it as it is.
typedef struct device_shape {
    gpu_range *indices, *uvs, *poses[POSES];
} device_shape;

struct journey {
    jumble shapes;
    device_shape buffers[SHAPES];
    rng random;
    gn_tracer tracer;
    bool has_glass;
    uint32_t frame;
    gn_world *world;
    gn_build_desc build;
    gn_built_alpha_map *built_map;
    gn_alpha_map map;
    gn_light lights[LIGHTS];
    model models[MODELS];
    thing things[THINGS];
};

static const uint8_t checks[] = {255, 0, 0, 255};

static gn_alpha_map_desc describe_map(void) {
    gn_alpha_map_desc desc = gn_default_alpha_map();
    desc.width = desc.height = 2;
    desc.alphas = checks;
    return desc;
}

static gpu_range *buffer_of(const void *data, size_t size) {
    gpu_range *buffer = host_buffer(&test_host, size);
    memcpy(buffer->mapped, data, size);
    return buffer;
}

// The UVs are two of the coordinates.
static device_shape put_on_device(const scene_mesh *mesh) {
    size_t bytes = mesh->vertex_count * sizeof(vec3);
    device_shape shape = {.indices = buffer_of(mesh->indices, 3 * sizeof(uint32_t) * mesh->triangle_count),
                          .uvs = buffer_of(mesh->positions, bytes)};
    for (uint32_t pose = 0; pose < POSES; pose++) {
        shape.poses[pose] = buffer_of(mesh->positions, bytes);
        for (uint32_t i = 0; i < mesh->vertex_count; i++)
            ((vec3 *)shape.poses[pose]->mapped)[i].x *= 1 + 0.5f * (float)pose;
    }
    return shape;
}

static gn_world *new_world(gn_tracer tracer) {
    gn_world_desc desc = gn_default_world();
    desc.tracer = tracer;
    desc.traces_visibility = true;
    gn_world *world;
    assert_ok(gn_create_world(test_host.context, &desc, &world));
    return world;
}

static dvec3 target_of(const journey *j) {
    return (dvec3){SPEED * j->frame, 0, -0.4 * SPEED * j->frame};
}

static gn_light_desc describe_light(const journey *j, uint32_t index) {
    gn_light_desc desc = gn_default_light();
    desc.id = LIGHT_ID(index);
    desc.kind = index ? GN_LIGHT_POINT : GN_LIGHT_SUN;
    desc.mask = index ? 1 : 3;
    desc.direction[0] = 0.6f;
    dvec3_store(desc.position, dvec3_add(target_of(j), (dvec3){1, 7, 2}));
    return desc;
}

journey *journey_open(gn_tracer tracer, bool has_glass) {
    journey *j = zeroed(1, sizeof *j);
    j->shapes = jumble_make(2, 1, 1);
    assert_int_equal(j->shapes.scene.mesh_count, SHAPES);
    for (uint32_t i = 0; i < SHAPES; i++)
        j->buffers[i] = put_on_device(&j->shapes.scene.meshes[i]);
    j->random = (rng){16};
    j->tracer = tracer;
    j->has_glass = has_glass;
    j->world = new_world(tracer);
    j->build = gn_default_build();
    gn_alpha_map_desc map = describe_map();
    assert_ok(gn_get_build_desc(j->world, &j->build));
    assert_ok(gn_build_alpha_map(&j->build, &map, &j->built_map));
    assert_ok(gn_add_built_alpha_map(j->world, j->built_map, &j->map));
    for (uint32_t i = 0; i < LIGHTS; i++) {
        gn_light_desc light = describe_light(j, i);
        assert_ok(gn_add_light(j->world, &light, &j->lights[i]));
    }
    return j;
}

void journey_close(journey *j) {
    host_finish(&test_host);
    gn_destroy_world(j->world);
    gn_release_built_alpha_map(j->built_map);
    for (device_shape *shape = j->buffers; shape < j->buffers + SHAPES; shape++) {
        gn_gpu_release(&test_host.own, &shape->indices);
        gn_gpu_release(&test_host.own, &shape->uvs);
        for (uint32_t pose = 0; pose < POSES; pose++)
            gn_gpu_release(&test_host.own, &shape->poses[pose]);
    }
    scene_free(&j->shapes.scene);
    free(j);
}

gn_world *journey_world(const journey *j) {
    return j->world;
}

static gn_mesh_desc describe_model(const journey *j, const model *m, gn_alpha_map map) {
    const scene_mesh *mesh = &j->shapes.scene.meshes[m->shape];
    gn_mesh_desc desc = gn_default_mesh();
    desc.vertex_count = mesh->vertex_count;
    desc.triangle_count = mesh->triangle_count;
    desc.indices = mesh->indices;
    desc.positions = desc.uvs = mesh->positions;
    desc.uv_stride = sizeof(vec3);
    desc.deformable = m->way == FIGURE;
    desc.opacity = m->opacity;
    desc.alpha = m->opacity == GN_OPACITY_TRANSLUCENT ? 0.5f : 1;
    desc.alpha_map = m->opacity == GN_OPACITY_CUTOUT ? map : (gn_alpha_map){0};
    return desc;
}

static const float bounds[2][3] = {{-4, -2, -2}, {4, 2, 2}};

static gn_result deform(const journey *j, gn_world *world, gn_mesh mesh, uint32_t shape, uint32_t pose) {
    gn_deform_desc desc = gn_default_deform();
    desc.positions = j->buffers[shape].poses[pose]->address;
    memcpy(desc.bounds_min, bounds[0], sizeof desc.bounds_min);
    memcpy(desc.bounds_max, bounds[1], sizeof desc.bounds_max);
    return gn_deform_mesh(world, mesh, &desc);
}

static gn_result add_from_device(const journey *j, model *m, gn_mesh_desc desc) {
    const device_shape *shape = &j->buffers[m->shape];
    gn_mesh_buffers buffers = gn_default_mesh_buffers();
    buffers.indices = shape->indices->address;
    buffers.positions = shape->poses[0]->address;
    buffers.uvs = shape->uvs->address;
    // Ray offsets follow the bounds, so these are the ones that gn_add_mesh would find.
    memcpy(buffers.bounds_min, desc.positions, sizeof buffers.bounds_min);
    memcpy(buffers.bounds_max, desc.positions, sizeof buffers.bounds_max);
    for (uint32_t i = 0; i < 3 * desc.vertex_count; i++) {
        buffers.bounds_min[i % 3] = fminf(buffers.bounds_min[i % 3], desc.positions[i]);
        buffers.bounds_max[i % 3] = fmaxf(buffers.bounds_max[i % 3], desc.positions[i]);
    }
    desc.indices = desc.positions = desc.uvs = NULL;
    return gn_add_device_mesh(j->world, &desc, &buffers, &m->mesh);
}

static gn_result add_model(journey *j, model *m) {
    bool is_figure = m < j->models + FIGURES;
    const model *other = &j->models[rng_below(&j->random, FIGURES)];
    if (is_figure && other->mesh.index) {
        *m = *other;
        return gn_copy_mesh(j->world, other->mesh, &m->mesh);
    }
    *m = (model){.way = is_figure ? FIGURE : (way)rng_below(&j->random, FIGURE)};
    m->shape = 1 + rng_below(&j->random, SHAPES - 1);
    m->opacity = (gn_opacity)rng_below(&j->random, j->has_glass ? 3 : 2);
    gn_mesh_desc desc = describe_model(j, m, j->map);
    if (m->way == FROM_DEVICE)
        return add_from_device(j, m, desc);
    if (m->way == PLAIN)
        return gn_add_mesh(j->world, &desc, &m->mesh);
    gn_built_mesh *built;
    TRY(gn_build_mesh(&j->build, &desc, desc.alpha_map.index ? j->built_map : NULL, &built));
    gn_result result = gn_add_built_mesh(j->world, built, desc.alpha_map, &m->mesh);
    gn_release_built_mesh(built);
    return result;
}

static gn_result drop_thing(const journey *j, thing *t) {
    if (t->instance.index)
        TRY(gn_remove_instance(j->world, t->instance));
    t->instance = (gn_instance){0};
    return GN_SUCCESS;
}

static gn_result change_model(journey *j, uint32_t index) {
    model *m = &j->models[index];
    if (!m->mesh.index)
        return add_model(j, m);
    if (m->way == FIGURE && rng_below(&j->random, 4) > 0) {
        uint32_t pose = rng_below(&j->random, POSES);
        TRY(deform(j, j->world, m->mesh, m->shape, pose));
        m->pose = pose;
        m->is_posed = true;
    } else if (rng_below(&j->random, 4) == 0) {
        for (thing *t = j->things; t < j->things + THINGS; t++)
            if (t->model == index)
                TRY(drop_thing(j, t));
        TRY(gn_remove_mesh(j->world, m->mesh));
        m->mesh = (gn_mesh){0};
    }
    return GN_SUCCESS;
}

static dvec3 within(rng *random, dvec3 half) {
    dvec3 p;
    p.x = rng_between(random, -half.x, half.x);
    p.y = rng_between(random, -half.y, half.y);
    p.z = rng_between(random, -half.z, half.z);
    return p;
}

// The moving things are by turns few enough to be built anew in each frame, and a crowd.
static gn_result toss_thing(journey *j, thing *t) {
    rng *random = &j->random;
    thing tossed = {t->instance, rng_below(random, MODELS), gn_default_instance(), {0, 0, 0}};
    tossed.desc.mesh = j->models[tossed.model].mesh;
    // Half of the things wait for their mesh, as a host would.
    if (!tossed.desc.mesh.index || ((t - j->things) % 2 && !gn_is_mesh_ready(j->world, tossed.desc.mesh)))
        return drop_thing(j, t);
    tossed.desc.moving = rng_below(random, 10) < (j->frame / 250 % 2 ? 1 : 7);
    if (!tossed.desc.moving && j->models[tossed.model].way == FIGURE)
        return drop_thing(j, t);
    tossed.desc.mask = (uint8_t)(1 + rng_below(random, 3));
    tossed.desc.double_sided = rng_below(random, 2);
    tossed.velocity = tossed.desc.moving || rng_below(random, 50) == 0
                          ? within(random, (dvec3){0.2, 0.02, 0.2})
                          : (dvec3){0, 0, 0};
    dvec3 place = dvec3_add(target_of(j), within(random, (dvec3){REACH, 2, REACH}));
    dquat turn = dquat_from_axis_angle(dvec3_normalize(within(random, (dvec3){1, 1, 1})), place.x);
    double size = rng_below(random, 50) ? rng_between(random, 1, 2) : 0;
    affine placed = affine_from_trs(place, turn, (dvec3){size, place.y > 0 ? size : -size, size});
    memcpy(tossed.desc.world_from_object, placed.m, sizeof placed.m);
    TRY(t->instance.index ? gn_set_instance(j->world, t->instance, &tossed.desc)
                          : gn_add_instance(j->world, &tossed.desc, &tossed.instance));
    *t = tossed;
    return GN_SUCCESS;
}

static gn_result change_thing(journey *j, thing *t) {
    uint32_t chance = rng_below(&j->random, 400);
    if (!t->instance.index)
        return chance < 100 ? toss_thing(j, t) : GN_SUCCESS;
    if (chance < 2)
        return chance ? drop_thing(j, t) : gn_set_instance(j->world, t->instance, &t->desc);
    return t->desc.world_from_object[0][3] < target_of(j).x - REACH ? toss_thing(j, t) : GN_SUCCESS;
}

static gn_result move_things(journey *j) {
    gn_instance instances[THINGS];
    affine transforms[THINGS];
    uint32_t count = 0;
    for (thing *t = j->things; t < j->things + THINGS; t++) {
        if (!t->instance.index)
            continue;
        t->desc.world_from_object[0][3] += t->velocity.x;
        t->desc.world_from_object[1][3] += t->velocity.y;
        t->desc.world_from_object[2][3] += t->velocity.z;
        memcpy(&transforms[count], t->desc.world_from_object, sizeof(affine));
        instances[count++] = t->instance;
    }
    return gn_set_transforms(j->world, count, instances, (const double *)transforms);
}

static sight sight_now(const journey *j) {
    sight v = sight_of(&j->shapes.scene, 48, 32, 1);
    v.world_from_camera = affine_look_at(dvec3_add(target_of(j), (dvec3){3, 14, 12}), target_of(j));
    return v;
}

gn_result journey_step(journey *j) {
    j->frame++;
    TRY(change_model(j, rng_below(&j->random, MODELS)));
    for (thing *t = j->things; t < j->things + THINGS; t++)
        TRY(change_thing(j, t));
    TRY(move_things(j));
    gn_light_desc lamp = describe_light(j, 1);
    TRY(gn_set_light(j->world, j->lights[1], &lamp));
    gn_update_desc update = gn_default_update();
    dvec3_store(update.focus, target_of(j));
    update.upload_budget = 20000;
    gn_result result = gn_record_world(j->world, host_begin(&test_host), &update);
    host_submit(&test_host);
    return result;
}

// It takes only the calls that release 0.1 had.
static gn_world *make_afresh(const journey *j) {
    gn_world *world = new_world(j->tracer);
    gn_alpha_map_desc map_desc = describe_map();
    gn_alpha_map map;
    assert_ok(gn_add_alpha_map(world, &map_desc, &map));
    gn_mesh meshes[MODELS] = {0};
    for (uint32_t i = 0; i < MODELS; i++) {
        const model *m = &j->models[i];
        if (!m->mesh.index)
            continue;
        gn_mesh_desc desc = describe_model(j, m, map);
        assert_ok(gn_add_mesh(world, &desc, &meshes[i]));
        if (m->is_posed)
            assert_ok(deform(j, world, meshes[i], m->shape, m->pose));
    }
    for (const thing *t = j->things; t < j->things + THINGS; t++) {
        gn_instance_desc desc = t->desc;
        desc.mesh = meshes[t->model];
        if (t->instance.index)
            assert_ok(gn_add_instance(world, &desc, &(gn_instance){0}));
    }
    for (uint32_t i = 0; i < LIGHTS; i++) {
        gn_light_desc light = describe_light(j, i);
        assert_ok(gn_add_light(world, &light, &(gn_light){0}));
    }
    return world;
}

static answers draw(const journey *j, gn_world *world) {
    sight v = sight_now(j);
    answers a = answers_new(&test_host, &v, LIGHTS);
    if (j->has_glass)
        a.shares = host_buffer(&test_host, sight_sample_count(&v) * LIGHTS * sizeof(float));
    answers_fill(&a, &test_host, &(mirror){.world = world});
    return a;
}

void journey_assert_fresh(journey *j) {
    gn_world *world = make_afresh(j);
    answers worn = draw(j, j->world), fresh = draw(j, world);
    size_t samples = sight_sample_count(&worn.sight), seen = 0, lit = answers_count_lit(&worn);
    assert_int_equal(answers_count_differences(&worn, &fresh), 0);
    for (size_t i = 0; i < samples; i++) {
        // The GPU rounds a triangle's normal differently than the CPU does.
        assert_near(((float *)worn.depth->mapped)[i], ((float *)fresh.depth->mapped)[i], 1e-6);
        seen += answers_instance(&worn, i) != 0;
        for (uint32_t light = 0; light < LIGHTS; light++)
            assert_true(answers_share(&worn, i, light) == answers_share(&fresh, i, light));
    }
    // Arrays keep the size of their fullest frame, but anything that leaked would soon be far more.
    assert_in_range(worn.stats.geometry_bytes + worn.stats.tree_bytes, 1,
                    4 * (fresh.stats.geometry_bytes + fresh.stats.tree_bytes));
    assert_in_range(seen, samples / 10, samples);
    assert_in_range(lit, seen / 4, LIGHTS * seen - seen / 4);
    answers_free(&test_host, &worn);
    answers_free(&test_host, &fresh);
    gn_destroy_world(world);
}
