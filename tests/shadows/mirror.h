// A world that mirrors a scene, or a part of it. Calls return the library's result.
#ifndef GNOMON_TESTS_MIRROR_H
#define GNOMON_TESTS_MIRROR_H

#include "support/truth.h"

// gn_add_mesh, or another way to the same end.
typedef gn_result mesh_adder(gn_world *world, const gn_mesh_desc *desc, gn_mesh *mesh);

typedef struct mirror {
    gn_world *world;
    const scene *scene;
    const shadow_masks *masks;
    bool is_deformable;                     // of the meshes that are added from then on
    bool has_thin_sheets, reverses_winding; // likewise; a sheet is a mesh whose first user is double-sided
    bool streams; // Meshes and maps come from gn_build_mesh and gn_build_alpha_map. Set it before any do.
    mesh_adder *add_mesh; // It adds those that do not stream.
    bool pauses_uploads;  // mirror_record has no budget for them.
    // These follow the scene's indices. A handle is null where the world lacks the element.
    gn_mesh *meshes;    // the opaque ones; then the others, by their first instances
    gn_alpha_map *maps; // by material
    gn_built_alpha_map **built_maps;
    gn_instance *instances;
    gn_light *lights;
} mirror;

// The mirror starts with an empty world. Close it whether or not this succeeds.
gn_result mirror_open(mirror *m, gn_context *context, gn_tracer tracer, const scene *s,
                      const shadow_masks *masks);
void mirror_close(mirror *m);

// Adds an instance's mesh if the world lacks it, and gives its handle.
gn_result mirror_put_mesh(mirror *m, uint32_t instance, gn_mesh *mesh);

// Each adds an element, or brings it up to date. An instance brings its mesh.
gn_result mirror_put_instance(mirror *m, uint32_t index);
gn_result mirror_put_light(mirror *m, uint32_t index);
gn_result mirror_put_all(mirror *m);

// Each removes an element if it is there. A mesh goes with its last instance.
gn_result mirror_drop_instance(mirror *m, uint32_t index);
gn_result mirror_drop_light(mirror *m, uint32_t index);

// The world's focus is the camera's position.
gn_result mirror_record(const mirror *m, VkCommandBuffer commands, const sight *v);

#endif
