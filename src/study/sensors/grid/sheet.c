#include "study/sensors/grid/sheet.h"

#include "scene/winding.h"
#include "stage/sight/material_sample.h"
#include "stage/sight/posed.h"

#include <stdlib.h>
#include <string.h>

#define FAINTEST_SOLID 0.02 // A pane that blends with a greater alpha is still a surface.

typedef struct cut_out {
    scene_material material;
    scene_image image; // Its pixels are the grid's.
} cut_out;

bool may_be_clear(const scene *s, const scene_instance *instance) {
    const scene_material *m = &s->materials[instance->material];
    return m->alpha != SCENE_ALPHA_OPAQUE &&
           (m->textures[SCENE_SLOT_BASE_COLOR].image != SCENE_NONE || s->meshes[instance->mesh].colors ||
            material_coverage(m, 1) < FAINTEST_SOLID);
}

static void *copy_of(const void *values, size_t size, bool *ok) {
    void *copy = values ? malloc(size) : NULL;
    *ok &= copy || !values;
    return copy ? memcpy(copy, values, size) : NULL;
}

// Returns 1 or -1 if all three normals clearly lie before or behind the triangle, and otherwise 0.
static int side_of_normals(const scene_mesh *mesh, uint32_t triangle) {
    dvec3 first = posed_corner(mesh, mesh->positions, triangle, 0);
    dvec3 front = dvec3_cross(dvec3_sub(posed_corner(mesh, mesh->positions, triangle, 1), first),
                              dvec3_sub(posed_corner(mesh, mesh->positions, triangle, 2), first));
    double clearly = 0.5 * dvec3_length(front);
    int sum = 0;
    for (int corner = 0; corner < 3; corner++) {
        double along = dvec3_dot(front, posed_corner(mesh, mesh->normals, triangle, corner));
        sum += (along > clearly) - (along < -clearly);
    }
    return sum / 3;
}

// Smooth normals lean far from a sharp corner's triangles, so those follow the mesh as a whole.
static void wind_by_normals(const scene_mesh *from, uint32_t *indices) {
    int usual = winding_of_normals(from);
    for (uint32_t t = 0; t < from->triangle_count; t++) {
        int side = side_of_normals(from, t);
        if ((side ? side : usual) < 0) {
            indices[3 * (size_t)t + 1] = from->indices[3 * (size_t)t + 2];
            indices[3 * (size_t)t + 2] = from->indices[3 * (size_t)t + 1];
        }
    }
}

static bool copy_cut_out(sheet *to, const scene *s, const scene_instance *instance, uint8_t **texels) {
    const scene_mesh *from = &s->meshes[instance->mesh];
    to->cut_out = malloc(sizeof *to->cut_out);
    if (!to->cut_out)
        return false;
    *to->cut_out = (cut_out){.material = s->materials[instance->material]};
    scene_texture *texture = &to->cut_out->material.textures[SCENE_SLOT_BASE_COLOR];
    bool ok = true;
    if (texture->image != SCENE_NONE) {
        scene_image image = s->images[texture->image];
        if (!texels[texture->image])
            texels[texture->image] = copy_of(image.pixels, 4 * (size_t)image.width * image.height, &ok);
        image.pixels = texels[texture->image];
        to->cut_out->image = image;
        texture->image = 0;
    }
    uint32_t set = texture->uv_set;
    to->mesh.uvs[set] = copy_of(from->uvs[set], from->vertex_count * sizeof(float[2]), &ok);
    to->mesh.colors = copy_of(from->colors, from->vertex_count * sizeof(float[4]), &ok);
    return ok;
}

bool sheet_copy(sheet *to, const scene *s, const scene_instance *instance, uint8_t **texels,
                affine *world_from_mesh) {
    const scene_mesh *from = &s->meshes[instance->mesh];
    posed_mesh posed = posed_create(s, instance);
    bool ok = posed.positions != NULL;
    *world_from_mesh = posed.world_from_mesh;
    *to = (sheet){.mesh = {.vertex_count = from->vertex_count,
                           .triangle_count = from->triangle_count,
                           .indices = copy_of(from->indices, from->triangle_count * sizeof(uint32_t[3]), &ok),
                           .positions = posed.positions}};
    // The pose of a mirrored skin has consulted the normals already.
    bool is_wound =
        instance->skin != SCENE_NONE && (affine_determinant(&posed.world_from_mesh) < 0 ||
                                         affine_determinant(&s->nodes[instance->node].world_from_node) < 0);
    if (ok && from->normals && !is_wound)
        wind_by_normals(from, to->mesh.indices);
    return ok && (!may_be_clear(s, instance) || copy_cut_out(to, s, instance, texels));
}

bool sheet_make_square(sheet *to) {
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    static const float positions[] = {0, 0, 0, 0, 0, 1, 1, 0, 1, 1, 0, 0};
    bool ok = true;
    *to = (sheet){.mesh = {.vertex_count = 4, .triangle_count = 2}};
    to->mesh.indices = copy_of(indices, sizeof indices, &ok);
    to->mesh.positions = copy_of(positions, sizeof positions, &ok);
    return ok;
}

void sheet_free(sheet *s) {
    scene_free_mesh(&s->mesh);
    free(s->cut_out);
}

bool sheet_is_solid_at(const sheet *s, triangle_point point) {
    if (!s->cut_out)
        return true;
    scene alone = {
        .meshes = (scene_mesh *)&s->mesh, .materials = &s->cut_out->material, .images = &s->cut_out->image};
    return sample_coverage(&alone, &(scene_instance){0}, point) >= FAINTEST_SOLID;
}
