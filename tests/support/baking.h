// Bakes geographic coordinates into a scene's vertices, as GIS and BIM exporters do.
#ifndef GNOMON_TESTS_BAKING_H
#define GNOMON_TESTS_BAKING_H

#include "support/scenes.h"

// Floats lie 4 and 8 mm apart here, which leaves the tests' shapes recognisable.
#define MAP_SITE ((dvec3){40000, 300, -70000})

// Scales and then shifts every vertex, and gives its node or joints the inverse transform. The scene
// therefore stays in place, apart from rounding. Each instance must have its own node, with no children.
static inline void bake_coordinates(scene *s, dvec3 shift, double scale) {
    affine baked_from_mesh = shape_placed(shift, 0, scale),
           mesh_from_baked = affine_inverse(&baked_from_mesh);
    for (const scene_mesh *mesh = s->meshes; mesh < s->meshes + s->mesh_count; mesh++)
        for (float *p = mesh->positions; p < mesh->positions + 3 * (size_t)mesh->vertex_count; p += 3)
            kit_store(p, affine_point(&baked_from_mesh, dvec3_from_floats(p)));
    for (uint32_t i = 0; i < s->instance_count; i++) {
        affine *placement = &s->nodes[s->instances[i].node].parent_from_node;
        *placement = affine_multiply(placement, &mesh_from_baked);
    }
    for (const scene_skin *skin = s->skins; skin && skin < s->skins + s->skin_count; skin++)
        for (uint32_t i = 0; i < skin->joint_count; i++)
            skin->joint_from_mesh[i] = affine_multiply(&skin->joint_from_mesh[i], &mesh_from_baked);
    scene_place(s);
}

// Rounds the vertices as baking at MAP_SITE would, but leaves them near the origin.
static inline void round_as_baked(scene *s) {
    bake_coordinates(s, MAP_SITE, 1);
    bake_coordinates(s, dvec3_scale(MAP_SITE, -1), 1);
}

#endif
