#include "scene/scene.h"

#include "scene/property.h"
#include "scene/sky.h"

#include <stdlib.h>
#include <string.h>

void scene_free_mesh(scene_mesh *mesh) {
    free(mesh->indices);
    free(mesh->positions);
    free(mesh->normals);
    free(mesh->tangents);
    free(mesh->colors);
    for (int set = 0; set < SCENE_MAX_UV_SETS; set++)
        free(mesh->uvs[set]);
    free(mesh->joints);
    free(mesh->weights);
    for (uint32_t i = 0; i < mesh->target_count; i++) {
        free(mesh->targets[i].positions);
        free(mesh->targets[i].normals);
        free(mesh->targets[i].tangents);
        free(mesh->targets[i].colors);
        for (int set = 0; set < SCENE_MAX_UV_SETS; set++)
            free(mesh->targets[i].uvs[set]);
    }
    free(mesh->targets);
}

static void free_animation(scene_animation *animation) {
    for (uint32_t i = 0; i < animation->channel_count; i++) {
        free(animation->channels[i].times);
        free(animation->channels[i].values);
    }
    free(animation->channels);
    free(animation->name);
}

void scene_drop_animations(scene *s) {
    for (; s->animation_count > 0; s->animation_count--)
        free_animation(&s->animations[s->animation_count - 1]);
}

void scene_free(scene *s) {
    for (uint32_t i = 0; i < s->mesh_count; i++)
        scene_free_mesh(&s->meshes[i]);
    for (uint32_t i = 0; i < s->image_count; i++)
        free(s->images[i].pixels);
    for (uint32_t i = 0; i < s->node_count; i++) {
        free(s->nodes[i].name);
        free(s->nodes[i].rest_weights);
        free(s->nodes[i].weights);
    }
    for (uint32_t i = 0; i < s->skin_count; i++) {
        free(s->skins[i].joints);
        free(s->skins[i].joint_from_mesh);
    }
    for (uint32_t i = 0; i < s->light_count; i++)
        free(s->lights[i].name);
    for (uint32_t i = 0; i < s->camera_count; i++)
        free(s->cameras[i].name);
    for (uint32_t i = 0; i < s->name_count; i++)
        free(s->names[i]);
    free(s->names);
    scene_drop_animations(s);
    free(s->properties);
    sky_map_release(s->sky_map);
    void *arrays[] = {s->meshes,    s->images, s->materials, s->nodes,      s->skins,
                      s->instances, s->lights, s->cameras,   s->animations, s->drive_data};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
    *s = (scene){0};
}

// An array's capacity is its count rounded up to a power of two, so it needs no field of its own.
static void *append(void *array_pointer, uint32_t *count, const void *element, size_t size) {
    char *array;
    memcpy(&array, array_pointer, sizeof array);
    if ((*count & (*count - 1)) == 0) {
        array = realloc(array, (*count ? 2 * (size_t)*count : 1) * size);
        if (!array)
            return NULL;
        memcpy(array_pointer, &array, sizeof array);
    }
    return memcpy(array + (*count)++ * size, element, size);
}

scene_mesh *scene_add_mesh(scene *s) {
    return append(&s->meshes, &s->mesh_count, &(scene_mesh){0}, sizeof(scene_mesh));
}

scene_image *scene_add_image(scene *s) {
    return append(&s->images, &s->image_count, &(scene_image){0}, sizeof(scene_image));
}

scene_material scene_default_material(void) {
    scene_material material = {.base_color = {1, 1, 1, 1},
                               .metallic = 1,
                               .roughness = 1,
                               .normal_scale = 1,
                               .occlusion_strength = 1,
                               .ior = 1.5f,
                               .specular = 1,
                               .specular_color = {1, 1, 1},
                               .attenuation_distance = INFINITY,
                               .attenuation_color = {1, 1, 1},
                               .clearcoat_normal_scale = 1,
                               .iridescence_ior = 1.3f,
                               .iridescence_thickness_min = 100,
                               .iridescence_thickness_max = 400,
                               .diffuse_transmission_color = {1, 1, 1},
                               .alpha_cutoff = 0.5f};
    for (int slot = 0; slot < SCENE_SLOT_COUNT; slot++)
        material.textures[slot] =
            (scene_texture){.image = SCENE_NONE, .uv_transform = {{1, 0, 0}, {0, 1, 0}}};
    return material;
}

scene_material *scene_add_material(scene *s) {
    scene_material material = scene_default_material();
    material.number = s->material_count;
    return append(&s->materials, &s->material_count, &material, sizeof material);
}

scene_node *scene_add_node(scene *s, uint32_t parent, affine parent_from_node) {
    scene_node node = {.parent = parent,
                       .scale = {1, 1, 1},
                       .rotation = {0, 0, 0, 1},
                       .parent_from_node = parent_from_node,
                       .moving = parent != SCENE_NONE && s->nodes[parent].moving};
    return append(&s->nodes, &s->node_count, &node, sizeof node);
}

scene_instance *scene_add_instance(scene *s, uint32_t mesh, uint32_t material, uint32_t node) {
    const scene_instance *last = s->instance_count ? &s->instances[s->instance_count - 1] : NULL;
    scene_instance instance = {.mesh = mesh,
                               .material = material,
                               .node = node,
                               .skin = SCENE_NONE,
                               .casts_shadow = true,
                               .number = s->instance_count,
                               .object = last && last->node == node ? last->object : s->object_count++};
    return append(&s->instances, &s->instance_count, &instance, sizeof instance);
}

scene_light *scene_add_light(scene *s, scene_light_kind kind, uint32_t node) {
    scene_light light = {.node = node,
                         .kind = kind,
                         .color = {1, 1, 1},
                         .intensity = 1,
                         .range = INFINITY,
                         .outer_cone = (float)(PI / 4),
                         .casts_shadow = true};
    return append(&s->lights, &s->light_count, &light, sizeof light);
}

scene_camera *scene_add_camera(scene *s, uint32_t node) {
    scene_camera camera = {.node = node, .vertical_fov = radians(45), .near = 0.05};
    return append(&s->cameras, &s->camera_count, &camera, sizeof camera);
}

bool scene_add_skin(scene *s, scene_skin skin) {
    return append(&s->skins, &s->skin_count, &skin, sizeof skin) != NULL;
}

uint32_t scene_add_name(scene *s, const char *name) {
    char *copy = strdup(name);
    if (copy && append(&s->names, &s->name_count, &copy, sizeof copy))
        return s->name_count;
    free(copy);
    return 0;
}

bool scene_add_property(scene *s, scene_property property, uint32_t *first) {
    property.next = *first;
    memcpy(property.least, property.rest, sizeof property.rest);
    memcpy(property.greatest, property.rest, sizeof property.rest);
    if (!append(&s->properties, &s->property_count, &property, sizeof property))
        return false;
    *first = s->property_count;
    return true;
}

scene_camera scene_camera_fitted(scene_camera camera, double picture_aspect) {
    double growth = camera.aspect / picture_aspect;
    if (growth > 1 && camera.orthographic)
        camera.half_height *= growth;
    else if (growth > 1)
        camera.vertical_fov = 2 * atan(growth * tan(camera.vertical_fov / 2));
    camera.aspect = 0;
    return camera;
}

view_window scene_camera_window(const scene_camera *camera, double picture_aspect) {
    if (camera->window.half[1] > 0)
        return camera->window;
    scene_camera fitted = scene_camera_fitted(*camera, picture_aspect);
    double half_height = fitted.orthographic ? fitted.half_height : tan(fitted.vertical_fov / 2);
    return (view_window){.half = {picture_aspect * half_height, half_height}};
}

bool scene_add_weights(scene_node *node, uint32_t count) {
    node->rest_weights = calloc(count, sizeof(float));
    node->weights = calloc(count, sizeof(float));
    node->weight_count = node->rest_weights && node->weights ? count : 0;
    return node->weight_count == count;
}
