#include "scene/reference/kit.h"

#include <stdlib.h>

kit kit_begin(scene *s) {
    *s = (scene){0};
    return (kit){.scene = s, .shape = shape_begin(), .threads = 1};
}

bool kit_finish(kit *k, failure *why) {
    if (k->out_of_memory) {
        scene_free(k->scene);
        return FAIL(why, "out of memory while building the scene");
    }
    k->scene->has_look = true;
    k->scene->drive(k->scene, 0);
    scene_place(k->scene);
    return true;
}

bool kit_added(kit *k, const void *element) {
    k->out_of_memory |= !element;
    return !k->out_of_memory;
}

void kit_store(float to[3], dvec3 v) {
    to[0] = (float)v.x;
    to[1] = (float)v.y;
    to[2] = (float)v.z;
}

uint32_t kit_mesh(kit *k, unsigned attributes) {
    uint32_t mesh = shape_finish(&k->shape, k->scene, attributes);
    k->out_of_memory |= mesh == SCENE_NONE;
    return mesh;
}

uint32_t kit_material(kit *k, dvec3 color, double roughness) {
    scene_material *material = scene_add_material(k->scene);
    if (!kit_added(k, material))
        return SCENE_NONE;
    kit_store(material->base_color, color);
    material->metallic = 0;
    material->roughness = (float)roughness;
    return k->scene->material_count - 1;
}

scene_material *kit_last_material(kit *k) {
    return k->out_of_memory ? &k->spare_material : &k->scene->materials[k->scene->material_count - 1];
}

uint32_t kit_textured(kit *k, uint32_t image, double roughness) {
    uint32_t material = kit_material(k, paint_grey(1), roughness);
    kit_last_material(k)->textures[SCENE_SLOT_BASE_COLOR].image = image;
    return material;
}

uint32_t kit_node(kit *k, uint32_t parent, affine parent_from_node) {
    return kit_added(k, scene_add_node(k->scene, parent, parent_from_node)) ? k->scene->node_count - 1
                                                                            : SCENE_NONE;
}

uint32_t kit_moving_node(kit *k, uint32_t parent) {
    uint32_t node = kit_node(k, parent, affine_identity());
    if (node != SCENE_NONE)
        k->scene->nodes[node].moving = true;
    return node;
}

void kit_instance(kit *k, uint32_t mesh, uint32_t material, uint32_t node) {
    kit_added(k, scene_add_instance(k->scene, mesh, material, node));
}

void kit_join_object(kit *k) {
    scene *s = k->scene;
    if (!k->out_of_memory)
        s->instances[s->instance_count - 1].object = s->instances[s->instance_count - 2].object;
}

uint32_t kit_place(kit *k, uint32_t mesh, uint32_t material, affine world_from_mesh) {
    uint32_t node = kit_node(k, SCENE_NONE, world_from_mesh);
    kit_instance(k, mesh, material, node);
    return node;
}

void kit_ground(kit *k, double half_size, dvec3 color) {
    shape_plane(&k->shape, half_size, half_size);
    kit_place(k, kit_mesh(k, SHAPE_NORMALS), kit_material(k, color, 0.8), affine_identity());
}

static void add_colored_light(kit *k, scene_light_kind kind, uint32_t node, dvec3 color, double intensity,
                              double range) {
    scene_light *light = scene_add_light(k->scene, kind, node);
    if (!kit_added(k, light))
        return;
    kit_store(light->color, color);
    light->intensity = (float)intensity;
    light->range = (float)range;
}

void kit_sun(kit *k, dvec3 travel, dvec3 color, double lux) {
    uint32_t node = kit_node(k, SCENE_NONE, affine_look_at((dvec3){0, 0, 0}, travel));
    add_colored_light(k, SCENE_LIGHT_SUN, node, color, lux, INFINITY);
}

void kit_lamp(kit *k, uint32_t node, dvec3 color, double candela, double range) {
    add_colored_light(k, SCENE_LIGHT_POINT, node, color, candela, range);
}

void kit_lamp_at(kit *k, dvec3 position, dvec3 color, double candela, double range) {
    kit_lamp(k, kit_node(k, SCENE_NONE, shape_placed(position, 0, 1)), color, candela, range);
}

void *kit_drive(kit *k, void (*drive)(scene *, double), size_t size, double duration, double fov_degrees) {
    scene *s = k->scene;
    scene_camera *camera = scene_add_camera(s, kit_moving_node(k, SCENE_NONE));
    if (!kit_added(k, camera))
        return NULL;
    camera->vertical_fov = radians(fov_degrees);
    s->drive = drive;
    s->drive_duration = duration;
    s->drive_data = calloc(1, size);
    return kit_added(k, s->drive_data) ? s->drive_data : NULL;
}

void kit_pose_swing(scene *s, const kit_swing *swing, double time) {
    double yaw = radians(swing->reach_degrees) * sin(2 * PI * time / swing->duration);
    affine turn = shape_placed((dvec3){0, 0, 0}, yaw, 1);
    dvec3 arm = dvec3_sub(swing->eye, swing->target);
    // Adding the change to the eye leaves it exact at time 0.
    dvec3 eye = dvec3_add(swing->eye, dvec3_sub(affine_direction(&turn, arm), arm));
    s->nodes[s->cameras[0].node].parent_from_node = affine_look_at(eye, swing->target);
}

static void drive_swing(scene *s, double time) {
    kit_pose_swing(s, s->drive_data, time);
}

void kit_swinging_camera(kit *k, kit_swing swing) {
    kit_swing *data = kit_drive(k, drive_swing, sizeof swing, swing.duration, swing.fov_degrees);
    if (data)
        *data = swing;
}

void kit_daylight(kit *k, double exposure_ev100) {
    k->scene->sky = (scene_sky){.zenith = {3000, 5200, 10500},
                                .horizon = {10000, 12000, 15000},
                                .ground = {5200, 5200, 5400},
                                .glow_direction = {0, 1, 0}};
    k->scene->exposure_ev100 = exposure_ev100;
    k->scene->emissive_luminance = 1.2 * exp2(exposure_ev100);
}
