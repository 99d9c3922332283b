#include "gltf/promises.h"

#include "gltf/document.h"

#include <stdio.h>
#include <string.h>

#define PROMISE(condition)     \
    do {                       \
        if (!(condition))      \
            return #condition; \
    } while (0)

#define EACH(count, check)                   \
    for (uint32_t i = 0; i < (count); i++) { \
        const char *broken = check;          \
        if (broken)                          \
            return broken;                   \
    }

static bool all_finite(const float *values, size_t count) {
    for (size_t i = 0; values && i < count; i++)
        if (!isfinite(values[i]))
            return false;
    return true;
}

static const char *check_vertex(const scene_mesh *mesh, size_t i) {
    if (mesh->normals) {
        double length = dvec3_length(dvec3_from_floats(mesh->normals + 3 * i));
        PROMISE(length == 0 || fabs(length - 1) < 1e-6);
    }
    if (mesh->tangents) {
        PROMISE(fabs(dvec3_length(dvec3_from_floats(mesh->tangents + 4 * i)) - 1) < 1e-6);
        PROMISE(fabsf(mesh->tangents[4 * i + 3]) == 1);
    }
    double sum = 0;
    for (size_t k = 0; k < mesh->influence_count; k++)
        sum += mesh->weights[i * mesh->influence_count + k];
    PROMISE(mesh->influence_count == 0 || fabs(sum - 1) < 1e-6);
    return NULL;
}

static const char *check_mesh(const scene_mesh *mesh) {
    size_t count = mesh->vertex_count;
    PROMISE(mesh->triangle_count > 0);
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++)
        PROMISE(mesh->indices[i] < count);
    PROMISE(mesh->positions && all_finite(mesh->positions, 3 * count));
    PROMISE(all_finite(mesh->colors, 4 * count));
    for (int i = 0; i < SCENE_MAX_UV_SETS; i++)
        PROMISE(all_finite(mesh->uvs[i], 2 * count));
    for (uint32_t i = 0; i < mesh->target_count; i++) {
        PROMISE(all_finite(mesh->targets[i].positions, 3 * count));
        PROMISE(all_finite(mesh->targets[i].normals, 3 * count));
        PROMISE(all_finite(mesh->targets[i].tangents, 3 * count));
    }
    EACH(mesh->vertex_count, check_vertex(mesh, i))
    return NULL;
}

static const char *check_material(const scene *s, const scene_material *material) {
    PROMISE(all_finite(material->base_color, 4) && all_finite(material->emissive, 3));
    for (int slot = 0; slot < SCENE_SLOT_COUNT; slot++) {
        const scene_texture *texture = &material->textures[slot];
        PROMISE(texture->uv_set < SCENE_MAX_UV_SETS);
        if (texture->image == SCENE_NONE)
            continue;
        PROMISE(texture->image < s->image_count);
        const scene_image *image = &s->images[texture->image];
        PROMISE(image->width > 0 && image->height > 0 && image->pixels);
    }
    return NULL;
}

static const char *check_instance(const scene *s, const scene_instance *instance) {
    PROMISE(instance->mesh < s->mesh_count && instance->material < s->material_count);
    PROMISE(instance->node < s->node_count);
    const scene_mesh *mesh = &s->meshes[instance->mesh];
    bool normal_mapped = s->materials[instance->material].textures[SCENE_SLOT_NORMAL].image != SCENE_NONE;
    PROMISE(!normal_mapped || !mesh->normals || mesh->tangents);
    PROMISE(mesh->target_count <= s->nodes[instance->node].weight_count);
    if (instance->skin == SCENE_NONE)
        return NULL;
    PROMISE(instance->skin < s->skin_count && mesh->influence_count > 0);
    const scene_skin *skin = &s->skins[instance->skin];
    for (size_t i = 0; i < (size_t)mesh->vertex_count * mesh->influence_count; i++) {
        PROMISE(mesh->joints[i] < skin->joint_count);
        PROMISE(skin->joints[mesh->joints[i]] < s->node_count);
    }
    return NULL;
}

static const char *check_node(const scene *s, uint32_t index) {
    const scene_node *node = &s->nodes[index];
    PROMISE(node->parent == SCENE_NONE || node->parent < index);
    PROMISE(affine_is_finite(&node->world_from_node));
    PROMISE(all_finite(node->weights, node->weight_count));
    return NULL;
}

static const char *check_light(const scene *s, const scene_light *light) {
    PROMISE(light->node < s->node_count && light->range > 0 && light->inner_cone <= light->outer_cone);
    PROMISE(isfinite(light->intensity) && all_finite(light->color, 3));
    return NULL;
}

static const char *check_camera(const scene *s, const scene_camera *camera) {
    PROMISE(camera->node < s->node_count);
    PROMISE(camera->orthographic ? camera->half_height > 0 : camera->vertical_fov > 0 && camera->near > 0);
    return NULL;
}

// Animations may change all of these.
static const char *check_pose(scene *s, uint32_t animation, double time) {
    scene_pose(s, animation, time);
    EACH(s->material_count, check_material(s, &s->materials[i]))
    EACH(s->light_count, check_light(s, &s->lights[i]))
    EACH(s->camera_count, check_camera(s, &s->cameras[i]))
    return NULL;
}

const char *broken_promise(scene *s) {
    EACH(s->mesh_count, check_mesh(&s->meshes[i]))
    EACH(s->instance_count, check_instance(s, &s->instances[i]))
    EACH(s->node_count, check_node(s, i))
    for (int step = -1; step <= 4; step++)
        EACH(s->animation_count, check_pose(s, i, s->animations[i].duration * step / 3))
    return check_pose(s, SCENE_NONE, 0);
}

static const char *check_refusal(const scene *s, const char *path, const char *message) {
    PROMISE(s->node_count == 0 && !s->nodes && !s->meshes && !s->images);
    PROMISE(strncmp(message, path, strlen(path)) == 0 && strlen(message) > strlen(path) + 2);
    for (const char *at = message; *at; at++)
        PROMISE((unsigned char)*at >= ' ');
    return NULL;
}

const char *load_untrusted(const uint8_t *data, size_t size, bool *loaded) {
    const char *path = write_file("upload.gltf", data, size);
    scene s;
    gltf_report report;
    failure why;
    gltf_options options = {.memory_limit = 4 << 20,
                            .choices = {.hidden = {1, (const char *[]){"hidden"}},
                                        .glass = {1, (const char *[]){"g*s"}},
                                        .skips_unknown_names = true}};
    // The first variant is chosen in any file that seems to have one.
    for (size_t i = 0; i + 10 <= size; i++)
        options.choices.has_variant |= memcmp(data + i, "\"variants\"", 10) == 0;
    *loaded = gltf_load(path, &options, &s, &report, &why);
    const char *broken = *loaded ? broken_promise(&s) : check_refusal(&s, path, why.message);
    scene_free(&s);
    gltf_report_free(&report);
    return broken;
}
