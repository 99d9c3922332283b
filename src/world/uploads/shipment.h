// One frame's uploads of built meshes and alpha maps. The copies are recorded first, and their staging memory
// is filled at the end, on several threads if there is much of it.
#ifndef GNOMON_WORLD_UPLOADS_SHIPMENT_H
#define GNOMON_WORLD_UPLOADS_SHIPMENT_H

#include "world/built/built.h"

// An upload may stop at any multiple of this many bytes, which divides no vertex, child, triangle or cache
// line.
#define CARGO_GRAIN 192

typedef enum cargo_kind {
    CARGO_TEXELS,
    CARGO_GEOMETRY,
    CARGO_BLAS,
} cargo_kind;

// An array in CPU memory, and the range that it goes to.
typedef struct cargo {
    cargo_kind kind;
    const char *bytes;
    VkDeviceSize size;
    const world_mesh *mesh; // It is null for texels.
    gpu_range **range;
    uint64_t *account;
    VkDeviceSize *sent;
} cargo;

typedef struct shipment {
    gn_world *world;
    VkCommandBuffer commands;
    struct parcel *parcels;
    uint32_t count, capacity;
    uint64_t bytes;
} shipment;

// Records the upload of a cargo's next `size` bytes, and counts them as sent.
gn_result gn_ship(shipment *s, const cargo *c, VkDeviceSize size);

// Fills the staging memory, and frees the shipment. It must be called even after a failure.
void gn_finish_shipment(shipment *s);

// Returns a child's box relative to a local origin. Rounding is monotonic, so it still holds its triangles.
static inline bvh_child child_less_origin(bvh_child child, vec3 origin) {
    child.lo = vertex_less_origin(child.lo, origin);
    child.hi = vertex_less_origin(child.hi, origin);
    return child;
}

#endif
