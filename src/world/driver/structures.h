// The driver's acceleration structures, for the query and pipeline tracers.
#ifndef GNOMON_WORLD_DRIVER_STRUCTURES_H
#define GNOMON_WORLD_DRIVER_STRUCTURES_H

#include "world/world.h"

// The meshes' geometry must be on the device.
gn_result gn_build_structures(gn_world *world, VkCommandBuffer commands, const uint32_t *meshes,
                              uint32_t count);

// Shrinks the structures whose builds have finished, since only then is their size known.
gn_result gn_compact_structures(gn_world *world, VkCommandBuffer commands);
void gn_drop_compactions(gn_world *world);

// Always from the rest pose, so that no earlier pose affects the result.
gn_result gn_refit_structure(gn_world *world, VkCommandBuffer commands, const world_mesh *mesh);

gn_result gn_build_top_structure(gn_world *world, VkCommandBuffer commands, const index_list *instances,
                                 top_level *top);

VkDeviceAddress gn_structure_address(const gpu *g, VkAccelerationStructureKHR structure);

#endif
