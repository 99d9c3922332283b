#include "study/heatmap/clay.h"

#include "base/integers.h"
#include "scene/material.h"
#include "study/heatmap/cutaway.h"

#include <stdlib.h>
#include <string.h>

#define CLAY_GREY 0.8f
#define LONGEST_MASK 512 // Texels along a side of a cut-out's image.

// Each of these is an index in the heatmap plus 1, or 0 until there is one.
typedef struct copier {
    const scene *model;
    heatmap *map;
    uint32_t solid, glass;
    uint32_t *cut_outs, *images; // By the model's materials and images.
    struct mesh_copy {
        uint32_t mesh;
        const scene_texture *mask;
    } * meshes; // The latest copy of each of the model's.
} copier;

static const scene_texture *mask_of(const scene_material *m) {
    const scene_texture *texture = &m->textures[SCENE_SLOT_BASE_COLOR];
    return m->alpha != SCENE_ALPHA_OPAQUE && texture->image != SCENE_NONE ? texture : NULL;
}

static bool copy_alpha(const scene_image *from, scene_image *to) {
    to->width = min_u32(from->width, LONGEST_MASK);
    to->height = min_u32(from->height, LONGEST_MASK);
    to->pixels = malloc(4 * (size_t)to->width * to->height);
    for (size_t i = 0; to->pixels && i < (size_t)to->width * to->height; i++) {
        size_t x = i % to->width * from->width / to->width, y = i / to->width * from->height / to->height;
        memcpy(to->pixels + 4 * i, (uint8_t[]){255, 255, 255, from->pixels[4 * (y * from->width + x) + 3]},
               4);
    }
    return to->pixels;
}

static bool give_mask(copier *c, const scene_material *from, scene_material *to) {
    const scene_texture *mask = mask_of(from);
    scene *s = &c->map->scene;
    if (!c->images[mask->image]) {
        scene_image *image = scene_add_image(s);
        if (!image || !copy_alpha(&c->model->images[mask->image], image))
            return false;
        c->images[mask->image] = s->image_count;
    }
    to->alpha = SCENE_ALPHA_MASK;
    to->alpha_cutoff = from->alpha == SCENE_ALPHA_MASK ? from->alpha_cutoff : 0.5f;
    to->base_color[3] = from->base_color[3];
    scene_texture *texture = &to->textures[SCENE_SLOT_BASE_COLOR];
    texture->image = c->images[mask->image] - 1;
    texture->wrap_u = mask->wrap_u;
    texture->wrap_v = mask->wrap_v;
    return true;
}

static uint32_t find_material(copier *c, uint32_t index) {
    const scene_material *from = &c->model->materials[index];
    bool is_glass =
        material_clarity(from) > 0.5f || (from->alpha == SCENE_ALPHA_BLEND && from->base_color[3] < 0.9f);
    uint32_t *slot = is_glass ? &c->glass : mask_of(from) ? &c->cut_outs[index] : &c->solid;
    if (*slot)
        return *slot - 1;
    scene_material *m = scene_add_material(&c->map->scene);
    if (!m)
        return SCENE_NONE;
    memcpy(m->base_color, (float[]){CLAY_GREY, CLAY_GREY, CLAY_GREY, is_glass ? (float)GLASS_ALPHA : 1},
           sizeof m->base_color);
    m->metallic = m->specular = 0;
    m->double_sided = true;
    m->alpha = is_glass ? SCENE_ALPHA_BLEND : SCENE_ALPHA_OPAQUE;
    if (!is_glass && mask_of(from) && !give_mask(c, from, m))
        return SCENE_NONE;
    *slot = c->map->scene.material_count;
    return *slot - 1;
}

static void *duplicate(const void *from, size_t bytes) {
    void *copy = malloc(bytes);
    return copy ? memcpy(copy, from, bytes) : NULL;
}

// The texture's transform is applied here, so that the copy needs none.
static void copy_uv(const scene_mesh *from, uint32_t vertex, const scene_texture *mask, float uv[2]) {
    const float *own = from->uvs[mask->uv_set] ? from->uvs[mask->uv_set] + 2 * (size_t)vertex : (float[2]){0};
    for (int i = 0; i < 2; i++)
        uv[i] =
            mask->uv_transform[i][0] * own[0] + mask->uv_transform[i][1] * own[1] + mask->uv_transform[i][2];
}

// glTF allows no normal of length zero.
static bool has_sound_normals(const scene_mesh *mesh) {
    for (size_t i = 0; mesh->normals && i < mesh->vertex_count; i++)
        if (dvec3_length(dvec3_from_floats(mesh->normals + 3 * i)) < 0.5)
            return false;
    return mesh->normals;
}

static bool copy_mesh(const scene_mesh *from, const scene_texture *mask, scene_mesh *to) {
    size_t count = from->vertex_count;
    bool has_normals = has_sound_normals(from);
    *to = (scene_mesh){.vertex_count = from->vertex_count,
                       .triangle_count = from->triangle_count,
                       .indices = duplicate(from->indices, sizeof(uint32_t[3]) * from->triangle_count),
                       .positions = duplicate(from->positions, sizeof(float[3]) * count),
                       .normals = has_normals ? duplicate(from->normals, sizeof(float[3]) * count) : NULL,
                       .uvs = {mask ? malloc(sizeof(float[2]) * count) : NULL}};
    for (uint32_t i = 0; mask && to->uvs[0] && i < count; i++)
        copy_uv(from, i, mask, to->uvs[0] + 2 * (size_t)i);
    return to->indices && to->positions && (to->normals || !has_normals) && (to->uvs[0] || !mask);
}

static uint32_t count_kept(const model_part *part) {
    uint32_t count = 0;
    for (uint32_t t = 0; t < part->mesh->triangle_count; t++) {
        dvec3 corners[3];
        part_triangle(part, t, corners);
        count += cutaway_keeps(corners, part->cut);
    }
    return count;
}

// Copies the `count` triangles that a part keeps, on the world's axes and from the middle of its box.
static bool bake_mesh(const model_part *part, uint32_t count, const scene_texture *mask, scene_mesh *to) {
    *to = (scene_mesh){.triangle_count = count,
                       .indices = malloc(sizeof(uint32_t[3]) * count),
                       .positions = malloc(sizeof(float[9]) * count),
                       .uvs = {mask ? malloc(sizeof(float[6]) * count) : NULL}};
    if (!to->indices || !to->positions || (mask && !to->uvs[0]))
        return false;
    for (uint32_t t = 0; t < part->mesh->triangle_count; t++) {
        dvec3 corners[3];
        part_triangle(part, t, corners);
        for (size_t i = 0, kept = cutaway_keeps(corners, part->cut); kept && i < 3; i++) {
            size_t vertex = to->vertex_count++;
            dvec3 p = dvec3_sub(corners[i], dbox_centre(part->bounds));
            memcpy(to->positions + 3 * vertex, (float[]){(float)p.x, (float)p.y, (float)p.z},
                   sizeof(float[3]));
            to->indices[vertex] = (uint32_t)vertex;
            if (mask)
                copy_uv(part->mesh, part->mesh->indices[3 * (size_t)t + i], mask, to->uvs[0] + 2 * vertex);
        }
    }
    return true;
}

// A glTF node cannot shear or flatten.
static bool fits_node(const affine *a) {
    double volume = 1;
    for (int i = 0; i < 3; i++)
        volume *= dvec3_length(affine_column(a, i));
    return fabs(affine_determinant(a)) > (1 - 1e-10) * volume;
}

static bool is_within(dbox framed, dbox box) {
    framed.lo.y = -INFINITY;
    framed.hi.y = INFINITY;
    return dbox_holds(framed, box.lo) && dbox_holds(framed, box.hi);
}

static bool copy_part(copier *c, const model_part *part, dbox framed) {
    scene *s = &c->map->scene;
    const scene_texture *mask = mask_of(&c->model->materials[part->instance->material]);
    affine placement = part->world_from_mesh;
    struct mesh_copy *shared = &c->meshes[part->instance->mesh], own = {0};
    if (part->posed || isfinite(part->cut) || !fits_node(&placement)) {
        uint32_t count = count_kept(part);
        if (count == 0)
            return true;
        scene_mesh *mesh = scene_add_mesh(s);
        if (!mesh || !bake_mesh(part, count, mask, mesh))
            return false;
        own.mesh = s->mesh_count;
        placement = affine_from_trs(dbox_centre(part->bounds), (dquat){.w = 1}, (dvec3){1, 1, 1});
    } else if (!shared->mesh || (mask && mask != shared->mask)) {
        scene_mesh *mesh = scene_add_mesh(s);
        if (!mesh || !copy_mesh(part->mesh, mask, mesh))
            return false;
        *shared = (struct mesh_copy){s->mesh_count, mask};
    }
    uint32_t material = find_material(c, part->instance->material);
    uint32_t node = heatmap_add_node(c->map, placement, c->model->nodes[part->instance->node].name);
    scene_instance *instance =
        material != SCENE_NONE && node != SCENE_NONE
            ? scene_add_instance(s, (own.mesh ? own.mesh : shared->mesh) - 1, material, node)
            : NULL;
    if (instance)
        instance->is_backdrop = !is_within(framed, part->bounds);
    return instance;
}

bool clay_add(const scene *model, const model_parts *parts, dbox framed, heatmap *map) {
    copier c = {model, map, .cut_outs = calloc((size_t)model->material_count + 1, sizeof *c.cut_outs),
                .images = calloc((size_t)model->image_count + 1, sizeof *c.images),
                .meshes = calloc((size_t)model->mesh_count + 1, sizeof *c.meshes)};
    bool ok = c.cut_outs && c.images && c.meshes;
    for (uint32_t i = 0; ok && i < parts->count; i++)
        ok = copy_part(&c, &parts->all[i], framed);
    free(c.cut_outs);
    free(c.images);
    free(c.meshes);
    return ok;
}
