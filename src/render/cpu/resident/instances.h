// Keeps the records of the scene's instances up to date with its pose.
#ifndef GNOMON_CPU_RESIDENT_INSTANCES_H
#define GNOMON_CPU_RESIDENT_INSTANCES_H

#include "render/common/roster.h"
#include "render/cpu/resident/alphas.h"
#include "render/cpu/resident/deformer.h"

typedef struct cpu_instance {
    const cpu_mesh *mesh;
    cpu_deformer *deformer; // It is null for a rigid instance.
    bool is_dynamic;
    bool is_hidden;                // Its transform collapses it to a line or a point.
    bool has_moved, has_new_shape; // In the last update.
} cpu_instance;

typedef struct cpu_instances {
    const scene *s;
    uint32_t threads;
    roster roster;
    bool are_shaded, has_tints;
    cpu_mesh *meshes;
    cpu_instance *each;
    uint32_t capacity;     // Of the arrays that have an element for each instance.
    uint64_t *kind_alphas; // Each is the address of an alpha_source, or 0.
    uint32_t kind_capacity;

    // Instance i has the element i + 1 of these.
    mesh_instance *records;
    caster_record *casters;

    // A frame visits only the dynamic instances.
    uint32_t *dynamic, dynamic_count;
    cpu_deformer **unposed; // Scratch space for an update.

    // These follow the materials that animations change.
    material_record *materials; // It is null unless they are shaded.
    alpha_maps maps;
    alpha_source **animated_alphas; // An instance's element is null unless it owns one. So is the array, if
                                    // the scene has no property.
} cpu_instances;

// Prepares the instances with their meshes and alphas and, if they are shaded, their materials and textures.
// Returns false if memory runs out. Destroy them in any case.
bool cpu_instances_create(holdings *h, const scene *s, uint32_t threads, bool are_shaded, cpu_instances *all);
void cpu_instances_destroy(cpu_instances *all);

// Takes the changes that the roster has found. Returns false if memory runs out.
bool cpu_instances_follow(holdings *h, cpu_instances *all);

void cpu_instances_update(cpu_instances *all);

// Returns the box around the instances as of the last update, without the backdrops.
dbox cpu_instances_bounds(const cpu_instances *all);

#endif
