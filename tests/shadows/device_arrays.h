// Gives the library geometry from device buffers, which last until release_device_arrays.
#ifndef GNOMON_TESTS_DEVICE_ARRAYS_H
#define GNOMON_TESTS_DEVICE_ARRAYS_H

#include "host.h"

// Returns the address of a copy in a buffer of the test host, or 0 for null.
VkDeviceAddress put_on_device(const void *bytes, size_t size);
void release_device_arrays(void);

// Does as gn_add_mesh does for 32-bit indices, but through gn_add_device_mesh.
gn_result add_from_device(gn_world *world, const gn_mesh_desc *desc, gn_mesh *mesh);

// Deforms a mesh into the positions and normals of a descriptor.
gn_result deform_into(gn_world *world, gn_mesh mesh, const gn_mesh_desc *pose);

#endif
