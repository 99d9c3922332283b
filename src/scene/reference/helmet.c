// Twelve copies of a real model on a ground, under a sun and four lamps.
#include "scene/reference/builders.h"
#include "scene/reference/kit.h"

#include <stdlib.h>
#include <string.h>

#define COLUMNS 4
#define ROWS 3

static void *duplicate(kit *k, const void *source, size_t size) {
    void *copy = source ? malloc(size) : NULL;
    k->out_of_memory |= source && !copy;
    return copy ? memcpy(copy, source, size) : NULL;
}

// Copies the mesh in its rest pose, without a skin or morph targets.
static void copy_mesh(kit *k, const scene_mesh *from, scene_mesh *to) {
    size_t floats = from->vertex_count * sizeof(float);
    to->vertex_count = from->vertex_count;
    to->triangle_count = from->triangle_count;
    to->indices = duplicate(k, from->indices, 3 * sizeof(uint32_t) * from->triangle_count);
    to->positions = duplicate(k, from->positions, 3 * floats);
    to->normals = duplicate(k, from->normals, 3 * floats);
    to->tangents = duplicate(k, from->tangents, 4 * floats);
    to->colors = duplicate(k, from->colors, 4 * floats);
    for (int set = 0; set < SCENE_MAX_UV_SETS; set++)
        to->uvs[set] = duplicate(k, from->uvs[set], 2 * floats);
}

// The scene is still empty, so all keep their indices.
static void copy_resources(kit *k, const scene *model) {
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        scene_mesh *mesh = scene_add_mesh(k->scene);
        if (kit_added(k, mesh))
            copy_mesh(k, &model->meshes[i], mesh);
    }
    for (uint32_t i = 0; i < model->image_count; i++) {
        const scene_image *from = &model->images[i];
        scene_image *image = scene_add_image(k->scene);
        if (kit_added(k, image))
            *image = (scene_image){from->width, from->height,
                                   duplicate(k, from->pixels, (size_t)4 * from->width * from->height)};
    }
    for (uint32_t i = 0; i < model->material_count; i++) {
        kit_added(k, scene_add_material(k->scene));
        *kit_last_material(k) = model->materials[i];
        kit_last_material(k)->properties = kit_last_material(k)->name = 0; // They stay with the model.
    }
}

static dbox model_bounds(const scene *model) {
    dbox bounds = dbox_empty();
    for (uint32_t i = 0; i < model->instance_count; i++) {
        const scene_mesh *mesh = &model->meshes[model->instances[i].mesh];
        const affine *world_from_mesh = &model->nodes[model->instances[i].node].world_from_node;
        for (size_t v = 0; v < mesh->vertex_count; v++)
            bounds = dbox_with_point(
                bounds, affine_point(world_from_mesh, dvec3_from_floats(mesh->positions + 3 * v)));
    }
    return bounds;
}

// Each copy is a metre tall.
static void place_copies(kit *k, const scene *model, dbox bounds) {
    dvec3 centre = dbox_centre(bounds);
    for (int i = 0; i < COLUMNS * ROWS; i++) {
        int row = i / COLUMNS;
        dvec3 foot = {1.4 * (i % COLUMNS - (COLUMNS - 1) / 2.0) + 0.35 * (row % 2 ? 1 : -0.5), 0,
                      1.5 * (row - 1)};
        double yaw = 1.4 * (paint_chance(1, (uint32_t)i) - 0.5);
        uint32_t stand = kit_node(k, SCENE_NONE, shape_placed(foot, yaw, 1 / (bounds.hi.y - bounds.lo.y)));
        uint32_t root = kit_node(k, stand, shape_at(-centre.x, -bounds.lo.y, -centre.z));
        for (uint32_t j = 0; j < model->instance_count; j++) {
            const scene_instance *part = &model->instances[j];
            kit_instance(k, part->mesh, part->material,
                         kit_node(k, root, model->nodes[part->node].world_from_node));
            if (j > 0)
                kit_join_object(k);
        }
    }
}

bool reference_build_helmet(scene *s, const reference_options *options, failure *why) {
    kit k = kit_begin(s);
    if (!options || !options->model)
        return FAIL(why, "helmet: the scene needs the SciFiHelmet model");
    dbox bounds = model_bounds(options->model);
    if (!(bounds.hi.y > bounds.lo.y))
        return FAIL(why, "helmet: the model is empty or flat");
    copy_resources(&k, options->model);
    place_copies(&k, options->model, bounds);
    kit_ground(&k, 60, paint_grey(0.4));

    kit_sun(&k, (dvec3){0.6, -0.6, -0.5}, (dvec3){1, 0.95, 0.88}, 32000);
    kit_lamp_at(&k, (dvec3){-3.6, 2.2, 2.8}, (dvec3){1, 0.55, 0.25}, 420000, 20);
    kit_lamp_at(&k, (dvec3){3.6, 2.2, 2.8}, (dvec3){0.3, 0.55, 1}, 520000, 20);
    kit_lamp_at(&k, (dvec3){-2.8, 2.6, -3}, (dvec3){0.5, 1, 0.7}, 300000, 20);
    kit_lamp_at(&k, (dvec3){2.8, 2.6, -3}, (dvec3){1, 0.4, 0.5}, 360000, 20);
    kit_daylight(&k, 14.2);
    kit_swinging_camera(&k, (kit_swing){.eye = {0, 2.6, 5.0},
                                        .target = {0, 0.3, 0.3},
                                        .fov_degrees = 38,
                                        .reach_degrees = 50,
                                        .duration = 12});
    return kit_finish(&k, why);
}
