#include "props.h"

#include <stdio.h>
#include <string.h>

int note_count;
char notes[4096];

uint32_t add_shape(kit *k, affine place) {
    kit_place(k, kit_mesh(k, SHAPE_UVS), kit_material(k, paint_grey(0.5), 1), place);
    assert_false(k->out_of_memory);
    return k->scene->instance_count - 1;
}

uint32_t add_box(kit *k, dvec3 lo, dvec3 hi) {
    shape_box(&k->shape, lo, hi);
    return add_shape(k, affine_identity());
}

uint32_t add_ball(kit *k, dvec3 centre, double radius) {
    shape_sphere(&k->shape, radius, 16, 8);
    return add_shape(k, shape_placed(centre, 0, 1));
}

uint32_t add_sheet(kit *k, double height, double half_width) {
    shape_plane(&k->shape, half_width, half_width);
    return add_shape(k, shape_at(0, height, 0));
}

uint32_t inside_out(scene *s, uint32_t instance) {
    scene_mesh *mesh = &s->meshes[s->instances[instance].mesh];
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        uint32_t *corners = mesh->indices + 3 * t, first = corners[0];
        corners[0] = corners[1];
        corners[1] = first;
    }
    return instance;
}

scene_material *material_of(scene *s, uint32_t instance) {
    return &s->materials[s->instances[instance].material];
}

scene_camera *add_camera(kit *k, dvec3 eye, dvec3 target) {
    scene_camera *camera = scene_add_camera(k->scene, kit_node(k, SCENE_NONE, affine_look_at(eye, target)));
    assert_non_null(camera);
    camera->near = 1e-9;
    return camera;
}

void add_channel(scene *s, uint32_t node, scene_path path, uint32_t key_count, const float *times,
                 const float *values, uint32_t width) {
    if (s->animation_count == 0) {
        s->animations = zeroed(1, sizeof *s->animations);
        s->animations->channels = zeroed(4, sizeof(scene_channel));
        s->animation_count = 1;
    }
    assert_in_range(s->animations->channel_count, 0, 3);
    s->animations->duration = times[key_count - 1];
    s->animations->channels[s->animations->channel_count++] =
        (scene_channel){node,
                        path,
                        SCENE_LINEAR,
                        key_count,
                        copy_of(times, key_count * sizeof(float)),
                        .values = copy_of(values, (size_t)key_count * width * sizeof(float))};
    s->nodes[node].translation = affine_column(&s->nodes[node].parent_from_node, 3);
}

void add_skin(scene *s, const uint32_t *joints, uint32_t count) {
    s->skins = zeroed(s->skin_count = 1, sizeof *s->skins);
    *s->skins = (scene_skin){count, copy_of(joints, count * sizeof *joints), zeroed(count, sizeof(affine))};
    for (uint32_t i = 0; i < count; i++)
        s->skins->joint_from_mesh[i] = affine_identity();
    for (scene_instance *instance = s->instances; instance < s->instances + s->instance_count; instance++) {
        scene_mesh *mesh = &s->meshes[instance->mesh];
        instance->skin = 0;
        mesh->influence_count = 1;
        mesh->joints = zeroed(mesh->vertex_count, sizeof *mesh->joints);
        mesh->weights = zeroed(mesh->vertex_count, sizeof *mesh->weights);
        for (uint32_t i = 0; i < mesh->vertex_count; i++) {
            mesh->joints[i] = (uint16_t)(i * count / mesh->vertex_count);
            mesh->weights[i] = 1;
        }
    }
}

scene box_scene(dvec3 lo, dvec3 hi, affine place) {
    scene s;
    kit k = kit_begin(&s);
    shape_box(&k.shape, lo, hi);
    add_shape(&k, place);
    scene_place(&s);
    return s;
}

scene unit_box(void) {
    return box_scene(ZERO, ONE, affine_identity());
}

affine disguise(int round) {
    rng r = {(uint64_t)round};
    double scale = pow(10, rng_between(&r, -3, 3)), yaw = rng_between(&r, 0, 2 * PI);
    dvec3 place = dvec3_scale((dvec3){4.5e5, -321, 5.4e6}, scale * rng_between(&r, -1, 1));
    return round ? shape_placed(place, yaw, scale) : affine_identity();
}

void disguise_scene(scene *s, int round) {
    affine map = disguise(round);
    for (scene_node *node = s->nodes; node < s->nodes + s->node_count; node++)
        if (node->parent == SCENE_NONE)
            node->parent_from_node = affine_multiply(&map, &node->parent_from_node);
}

void *copy_of(const void *data, size_t size) {
    return memcpy(zeroed(size, 1), data, size);
}

static void keep_note(void *user, const char *message) {
    (void)user;
    note_count++;
    snprintf(notes + strlen(notes), sizeof notes - strlen(notes), "%s\n", message);
}

stage_view stage(scene *s, stage_options options) {
    stage_view view;
    failure why;
    note_count = 0;
    notes[0] = '\0';
    options.listener.note = keep_note;
    scene_place(s);
    if (!scene_stage(s, &options, &view, &why))
        fail_msg("%s", why.message);
    return view;
}

dvec3 axis_of(const scene *s, uint32_t node, int column) {
    return affine_column(&s->nodes[node].world_from_node, column);
}

void assert_point(dvec3 p, dvec3 expected) {
    assert_near(dvec3_length(dvec3_sub(p, expected)), 0, 1e-6);
}
