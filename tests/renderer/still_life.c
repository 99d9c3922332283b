#include "still_life.h"

static dvec3 paint_speckles(double u, double v, const void *context) {
    (void)context;
    return paint_hue(paint_noise(u, v, 32));
}

static affine posed_at(dvec3 place, dvec3 axis, double angle, dvec3 scale) {
    return affine_from_trs(place, dquat_from_axis_angle(dvec3_normalize(axis), angle), scale);
}

static void add_ball(kit *k) {
    shape_sphere(&k->shape, 0.6, 128, 64);
    for (shape_vertex *v = k->shape.vertices; v < k->shape.vertices + k->shape.vertex_count; v++)
        v->color = dvec3_abs(v->normal);
    kit_place(k, kit_mesh(k, SHAPE_NORMALS | SHAPE_COLORS), kit_material(k, (dvec3){0.9, 0.8, 0.7}, 0.4),
              posed_at((dvec3){-0.2, 0.6, 0.9}, (dvec3){1, 2, 3}, 1, (dvec3){1.2, 0.8, 1}));
}

// A wire is a third of a pixel wide, and its triangles are slivers.
static void add_boxes_and_wires(kit *k) {
    shape_box(&k->shape, (dvec3){-0.3, 0, -0.2}, (dvec3){0.3, 0.8, 0.2});
    uint32_t box = kit_mesh(k, 0), red = kit_material(k, (dvec3){0.8, 0.2, 0.1}, 0.4);
    kit_place(k, box, red, posed_at((dvec3){1.3, 0, 1.2}, (dvec3){0, 1, 0}, 0.4, (dvec3){-1, 1.3, 1}));
    uint32_t node = kit_place(k, box, red, shape_placed((dvec3){-1.4, 0, -0.2}, 1, 1));
    k->shape.mesh_from_shape = posed_at((dvec3){0, 0, 0}, (dvec3){-1, 0, 1}, 0.2, (dvec3){1, 1, 1});
    shape_cylinder(&k->shape, 0.012, 2.2, 12);
    kit_instance(k, kit_mesh(k, SHAPE_NORMALS), kit_material(k, paint_grey(0.1), 1), node);
    k->shape.mesh_from_shape = posed_at((dvec3){-1.9, 0.1, 1.9}, (dvec3){-0.3, 0, -1}, 1.1, (dvec3){1, 1, 1});
    shape_cylinder(&k->shape, 0.012, 4, 12);
    kit_place(k, kit_mesh(k, SHAPE_NORMALS), k->scene->material_count - 1, affine_identity());
}

// Its top follows the second joint, which leans. The weights sum to exactly 1, as pose_vertex needs far from
// the origin.
static void add_column(kit *k) {
    scene *s = k->scene;
    k->shape.mesh_from_shape = affine_from_trs((dvec3){0, 1, 0}, (dquat){.w = 1}, (dvec3){0.35, 1, 0.35});
    shape_sphere(&k->shape, 1, 12, 10);
    uint32_t index = kit_mesh(k, 0), foot = kit_moving_node(k, SCENE_NONE), top = kit_moving_node(k, foot);
    kit_instance(k, index, kit_material(k, (dvec3){0.2, 0.7, 0.3}, 0.8), foot);
    s->nodes[foot].parent_from_node = shape_at(0.1, 0, -1.2);
    s->nodes[top].parent_from_node = posed_at((dvec3){0, 0.1, 0}, (dvec3){1, 0, 2}, 0.5, (dvec3){1, 1, 1});
    s->instances[s->instance_count - 1].skin = s->skin_count++;
    scene_skin *skin = s->skins = zeroed(1, sizeof *skin);
    *skin = (scene_skin){2, zeroed(2, sizeof(uint32_t)), zeroed(2, sizeof(affine))};
    memcpy(skin->joints, (uint32_t[2]){foot, top}, sizeof(uint32_t[2]));
    skin->joint_from_mesh[0] = skin->joint_from_mesh[1] = affine_identity();
    scene_mesh *mesh = &s->meshes[index];
    mesh->influence_count = 4;
    mesh->joints = zeroed(mesh->vertex_count, sizeof(uint16_t[4]));
    mesh->weights = zeroed(mesh->vertex_count, sizeof(float[4]));
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        mesh->joints[4 * v + 1] = 1;
        mesh->weights[4 * v + 1] = roundf(128 * mesh->positions[3 * v + 1]) / 256;
        mesh->weights[4 * v] = 1 - mesh->weights[4 * v + 1];
    }
}

// The camera sees the back of the cut-out.
static void add_cards(kit *k) {
    shape_plane(&k->shape, 0.6, 0.6);
    uint32_t card = kit_mesh(k, SHAPE_NORMALS | SHAPE_UVS), leaf = add_cutout_material(k, 0);
    kit_last_material(k)->double_sided = true;
    kit_place(k, card, leaf, posed_at((dvec3){1.4, 1, -0.9}, (dvec3){1, 0, 0}, -1.9, (dvec3){1, 1, 1}));
    kit_place(k, card, kit_material(k, (dvec3){0.2, 0.5, 1}, 0.3),
              posed_at((dvec3){-1, 1.2, 1.6}, (dvec3){1, 0.2, 0}, 1, (dvec3){1, 1, 1}));
    kit_last_material(k)->alpha = SCENE_ALPHA_BLEND;
    kit_last_material(k)->base_color[3] = 0.4f;
}

kit still_life_begin(scene *s) {
    kit k = kit_begin(s);
    kit_sun(&k, (dvec3){1, -1.5, -0.6}, paint_grey(1), 40000);
    s->lights[0].size = is_lavapipe() ? 0 : 0.05f;
    kit_lamp_at(&k, (dvec3){2, 2.5, 1}, (dvec3){1, 0.6, 0.3}, 100000, 5);
    shape_plane(&k.shape, STILL_SIZE / 2, STILL_SIZE / 2);
    uint32_t floor = kit_mesh(&k, SHAPE_NORMALS | SHAPE_UVS);
    kit_place(&k, floor, kit_textured(&k, kit_image(&k, 128, 128, paint_speckles, NULL), 1),
              affine_identity());
    add_ball(&k);
    add_boxes_and_wires(&k);
    add_column(&k);
    add_cards(&k);
    return k;
}

void still_life_finish(kit *k) {
    finish_with_camera(k, (dvec3){0.9, 3, 4.2}, (dvec3){0, 0.5, 0.2});
    kit_daylight(k, 14);
    scene_pose(k->scene, SCENE_NONE, 0);
}

scene still_life(void) {
    scene s;
    kit k = still_life_begin(&s);
    still_life_finish(&k);
    return s;
}

gnr_renderer_desc still_setup(uint32_t samples) {
    return plain_setup(STILL_WIDTH, STILL_HEIGHT, samples);
}
