// A builder keeps one kind of acceleration structure up to date: a BLAS (bottom level) for each mesh, and a
// TLAS (top level) for each set of instances. Each tracer names the builder whose structures it traces.
#ifndef GNOMON_WORLD_BUILDER_H
#define GNOMON_WORLD_BUILDER_H

#include "world/world.h"

struct builder {
    // Builds the BLASes of new meshes, whose geometry has just been uploaded. It may be null.
    gn_result (*build_blases)(gn_world *world, VkCommandBuffer commands, const uint32_t *meshes,
                              uint32_t count);

    // Shrinks the BLASes that earlier frames built. It may be null.
    gn_result (*compact_blases)(gn_world *world, VkCommandBuffer commands);

    // Builds the BLASes of new meshes whose geometry kernels have just written, and the CPU has never seen.
    gn_result (*build_device_blases)(gn_world *world, VkCommandBuffer commands, const uint32_t *meshes,
                                     uint32_t count);

    // Makes the BLASes of at least one deformable mesh follow the vertices that a kernel has just written.
    gn_result (*refit_blases)(gn_world *world, VkCommandBuffer commands, const uint32_t *meshes,
                              uint32_t count);

    // Gives a copy of a deformable mesh a BLAS of its own, in the source's pose.
    gn_result (*copy_blas)(gn_world *world, VkCommandBuffer commands, const world_mesh *source,
                           world_mesh *copy);

    // Brings the TLAS of a level that has instances up to date. It is called in every gn_record_world.
    gn_result (*update_tlas)(gn_world *world, VkCommandBuffer commands, top_level *top);

    // Frees what the builder keeps for a world, apart from the structures. It may be null.
    void (*forget)(gn_world *world);

    bool takes_host_tlas; // A host's own TLAS can stand in for the world's.
};

// gnomon's own wide BVHs, which the CPU builds and the beam walks.
extern const builder gn_bvh_builder;

// These are its `build_device_blases`, `refit_blases` and `copy_blas`.
gn_result gn_build_hilbert_bvhs(gn_world *world, VkCommandBuffer commands, const uint32_t *meshes,
                                uint32_t count);
gn_result gn_refit_bvhs(gn_world *world, VkCommandBuffer commands, const uint32_t *meshes, uint32_t count);
gn_result gn_copy_bvh(gn_world *world, VkCommandBuffer commands, const world_mesh *source, world_mesh *copy);

// The driver's structures, from VK_KHR_acceleration_structure.
extern const builder gn_driver_builder;

// Returns the address of one of the driver's structures.
VkDeviceAddress gn_structure_address(const gpu *g, VkAccelerationStructureKHR structure);

#endif
