#include "study/heatmap/parts.h"

#include "scene/material.h"
#include "stage/sight/posed.h"

#include <stdlib.h>

static dbox bounds_of(const scene_mesh *mesh, const float *positions) {
    dbox box = dbox_empty();
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++)
        box = dbox_with_point(box, dvec3_from_floats(positions + 3 * (size_t)mesh->indices[i]));
    return box;
}

static bool is_shown(const heatmap_source *source, uint32_t index) {
    const scene *s = source->model;
    const scene_material *m = &s->materials[s->instances[index].material];
    const struct sensor_grid *grid = source->desc->sensors->grid;
    return !scene_hides_instance(s, &s->instances[index]) &&
           !(grid && grid_covers_instance(grid, s, index)) &&
           (m->alpha != SCENE_ALPHA_MASK || material_passes_cutoff(m, 1));
}

static bool pose_part(const scene *s, model_part *part, dbox *mesh_bounds) {
    if (posed_deforms(s, part->instance)) {
        posed_mesh posed = posed_create(s, part->instance);
        if (!posed.positions)
            return false;
        part->posed = posed.positions;
        part->world_from_mesh = posed.world_from_mesh;
    } else if (dbox_is_empty(*mesh_bounds)) {
        *mesh_bounds = bounds_of(part->mesh, part->mesh->positions);
    }
    part->world_from_mesh.m[0][3] -= s->origin.x;
    part->world_from_mesh.m[1][3] -= s->origin.y;
    part->world_from_mesh.m[2][3] -= s->origin.z;
    part->bounds =
        dbox_mapped(part->posed ? bounds_of(part->mesh, part->posed) : *mesh_bounds, &part->world_from_mesh);
    return true;
}

bool parts_gather(const heatmap_source *source, model_parts *parts) {
    const scene *s = source->model;
    *parts = (model_parts){.all = calloc((size_t)s->instance_count + 1, sizeof *parts->all),
                           .bounds = dbox_empty()};
    dbox *mesh_bounds = calloc((size_t)s->mesh_count + 1, sizeof *mesh_bounds);
    bool ok = parts->all && mesh_bounds;
    for (uint32_t i = 0; ok && i < s->mesh_count; i++)
        mesh_bounds[i] = dbox_empty();
    for (uint32_t i = 0; ok && i < s->instance_count; i++) {
        const scene_instance *instance = &s->instances[i];
        if (!is_shown(source, i))
            continue;
        model_part *part = &parts->all[parts->count++];
        *part = (model_part){.instance = instance,
                             .mesh = &s->meshes[instance->mesh],
                             .world_from_mesh = s->nodes[instance->node].world_from_node,
                             .cut = INFINITY};
        ok = pose_part(s, part, &mesh_bounds[instance->mesh]);
        parts->bounds = dbox_union(parts->bounds, part->bounds);
    }
    free(mesh_bounds);
    return ok;
}

void parts_free(model_parts *parts) {
    for (uint32_t i = 0; i < parts->count; i++)
        free(parts->all[i].posed);
    free(parts->all);
}

void part_triangle(const model_part *part, uint32_t triangle, dvec3 corners[3]) {
    const float *positions = part->posed ? part->posed : part->mesh->positions;
    for (int i = 0; i < 3; i++)
        corners[i] = affine_point(&part->world_from_mesh, posed_corner(part->mesh, positions, triangle, i));
}
