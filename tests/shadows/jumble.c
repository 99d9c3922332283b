#include "jumble.h"

#include "support/scenes.h"

enum {
    MESH_GROUND,
    MESH_BOX,
    MESH_BALL,
    MESH_POST,
    MESH_SHARD,
    MESH_SHARDS,
    MESH_LEAVES,
};

enum {
    MATERIAL_SINGLE_SIDED,
    MATERIAL_DOUBLE_SIDED,
    MATERIAL_CUT_OUT,
};

static dvec3 in_cube(rng *random, double half) {
    dvec3 p;
    p.x = rng_between(random, -half, half);
    p.y = rng_between(random, -half, half);
    p.z = rng_between(random, -half, half);
    return p;
}

static dvec3 over_ground(rng *random, double low, double high) {
    dvec3 p = in_cube(random, 6);
    p.y = rng_between(random, low, high);
    return p;
}

static uint32_t add_shards(kit *k, rng *random, uint32_t count, double size, unsigned attributes) {
    for (uint32_t i = 0; i < count; i++) {
        dvec3 centre = in_cube(random, 0.8), corners[3];
        for (int j = 0; j < 3; j++)
            corners[j] = dvec3_add(centre, in_cube(random, size));
        shape_polygon(&k->shape, corners, 3);
    }
    return kit_mesh(k, attributes);
}

static void add_meshes(kit *k, rng *random, uint32_t seed) {
    kit_ground(k, 9, paint_grey(0.5));
    shape_box(&k->shape, (dvec3){-0.5, -0.3, -0.4}, (dvec3){0.5, 0.3, 0.4});
    kit_mesh(k, 0);
    shape_sphere(&k->shape, 0.5, 32, 16);
    kit_mesh(k, SHAPE_NORMALS);
    shape_cylinder(&k->shape, 0.15, 2, 14);
    kit_mesh(k, SHAPE_NORMALS);
    add_shards(k, random, 1, 1, 0);
    add_shards(k, random, 300, 0.15, 0);
    uint32_t leaves = add_shards(k, random, 20, 0.6, SHAPE_COLORS | SHAPE_UVS);
    const scene_mesh *mesh = &k->scene->meshes[leaves];
    for (size_t i = 0; i < mesh->vertex_count; i++)
        mesh->colors[4 * i + 3] = (float)rng_between(random, 0.5, 1);

    kit_material(k, paint_grey(0.5), 1);
    kit_last_material(k)->double_sided = true;
    add_cutout_material(k, seed / 2);
}

static uint8_t random_mask(rng *random) {
    uint32_t bits = rng_below(random, 64);
    return (uint8_t)(rng_below(random, 3) ? 0xffu : 1u << bits % 8 | 1u << bits / 8);
}

static void place(scene *s, uint32_t node, affine parent_from_node) {
    s->nodes[node].parent_from_node = parent_from_node;
    affine shift = shape_at(s->origin.x, s->origin.y, s->origin.z);
    s->nodes[node].world_from_node = affine_multiply(&shift, &parent_from_node);
}

void jumble_toss_instance(jumble *j, uint32_t index) {
    rng *random = &j->random;
    dvec3 scale = dvec3_add(in_cube(random, 0.7), (dvec3){1.2, 1.2, 1.2}), axis = in_cube(random, 1);
    scale.x *= rng_below(random, 3) ? 1 : -1;
    dquat turn = dquat_from_axis_angle(dvec3_normalize(axis), rng_between(random, 0, PI));
    scene_instance *instance = &j->scene.instances[index];
    place(&j->scene, instance->node, affine_from_trs(over_ground(random, 0, 3), turn, scale));
    j->scene.nodes[instance->node].moving = rng_below(random, 3) == 0;
    instance->material = instance->mesh == MESH_LEAVES ? MATERIAL_CUT_OUT : rng_below(random, 2);
    j->masks.instances[index] = random_mask(random);
}

void jumble_toss_light(jumble *j, uint32_t index) {
    rng *random = &j->random;
    scene_light *light = &j->scene.lights[index];
    light->kind = index ? (scene_light_kind)((rng_below(random, 7) + 2) / 3) : SCENE_LIGHT_SUN;
    light->range = rng_below(random, 3) ? (float)rng_between(random, 2, 12) : INFINITY;
    light->outer_cone = (float)rng_between(random, 0.2, 1.5);
    light->casts_shadow = index == 0 || rng_below(random, 8) > 0;
    dvec3 position = over_ground(random, 0.5, 6);
    place(&j->scene, light->node, affine_look_at(position, over_ground(random, -1, 0)));
    j->masks.lights[index] = index ? random_mask(random) : 0xff;
}

jumble jumble_make(uint64_t seed, uint32_t instances, uint32_t lights) {
    assert_true(instances <= MAX_MASKS && lights <= MAX_MASKS);
    jumble j = {.masks.instances = {0xff}, .random = {seed}};
    kit k = kit_begin(&j.scene);
    add_meshes(&k, &j.random, (uint32_t)seed);
    for (uint32_t i = 1; i < instances; i++) {
        kit_place(&k, MESH_BOX + i % (seed % 2 ? MESH_SHARDS : MESH_LEAVES), MATERIAL_SINGLE_SIDED,
                  affine_identity());
        jumble_toss_instance(&j, i);
    }
    for (uint32_t i = 0; i < lights; i++) {
        kit_lamp_at(&k, (dvec3){0, 0, 0}, paint_grey(1), 1, 1);
        jumble_toss_light(&j, i);
    }
    dvec3 eye = over_ground(&j.random, 2, 9);
    eye.z += 7;
    finish_with_camera(&k, eye, in_cube(&j.random, 1));
    j.scene.cameras->vertical_fov = radians(rng_between(&j.random, 35, 80));
    return j;
}

void jumble_glaze(jumble *j) {
    scene *s = &j->scene;
    for (uint32_t mesh = MESH_BOX; mesh <= MESH_LEAVES; mesh++) {
        if (mesh == MESH_POST || mesh == MESH_SHARDS)
            continue;
        scene_material *glass = scene_add_material(s);
        assert_non_null(glass);
        *glass = s->materials[mesh == MESH_LEAVES ? MATERIAL_CUT_OUT : mesh % 2];
        glass->alpha = SCENE_ALPHA_BLEND;
        glass->base_color[3] = (float)rng_between(&j->random, 0.2, 0.6);
        for (uint32_t i = 0; i < s->instance_count; i++)
            if (s->instances[i].mesh == mesh)
                s->instances[i].material = s->material_count - 1;
    }
}

void jumble_soften(jumble *j) {
    for (uint32_t i = 0; i < j->scene.light_count; i++) {
        scene_light *light = &j->scene.lights[i];
        double size = rng_between(&j->random, 0.2, 1) * (light->kind == SCENE_LIGHT_SUN ? 0.1 : 0.5);
        light->size = i % 3 == 2 ? 0 : (float)size;
    }
}
