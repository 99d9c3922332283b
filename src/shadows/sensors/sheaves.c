// The directions are cut as a k-d tree's points are. The cuts make as few sheaves as can hold them, of even
// size.
#include "shadows/sensors/sheaves.h"

#include "base/anchor.h"
#include "base/integers.h"
#include "base/linear.h"

#define WIDEST_SHEAF \
    1.0 // The diagonal of the box around its directions, which keeps them within 31 degrees of its axis.
#define DIRECTION_ROUNDING 0x1p-20

typedef struct binder {
    located *directions;
    sheaf *sheaves;
    uint32_t size, sheaf_count;
    rng random;
} binder;

static dbox box_around(const located *directions, uint32_t count) {
    dbox box = dbox_empty();
    for (uint32_t i = 0; i < count; i++)
        box = dbox_with_point(box, dvec3_from_floats(directions[i].at));
    return box;
}

static void add_sheaf(binder *b, uint32_t first, uint32_t count, dbox box) {
    dvec3 centre = dbox_centre(box), axes[3];
    // Most edges are level or upright, and with a level first axis they fill their rectangles in the plane.
    axes[2] = dvec3_normalize(centre);
    axes[0] =
        dvec3_normalize(dvec3_cross(fabs(axes[2].y) < 0.99 ? (dvec3){0, 1, 0} : (dvec3){1, 0, 0}, axes[2]));
    axes[1] = dvec3_cross(axes[2], axes[0]);
    double reach[2] = {0, 0};
    for (uint32_t i = first; i < first + count; i++) {
        dvec3 toward = dvec3_from_floats(b->directions[i].at);
        for (int axis = 0; axis < 2; axis++)
            reach[axis] = fmax(reach[axis], fabs(dvec3_dot(toward, axes[axis]) / dvec3_dot(toward, axes[2])));
    }
    // A least reach keeps the rounding of a place in the plane well within the margin of its bin.
    const double least = 0x1p-7;
    b->sheaves[b->sheaf_count++] =
        (sheaf){.centre = vec3_rounded(centre),
                .half_size = vec3_rounded(dvec3_sub(dbox_widened(box, DIRECTION_ROUNDING).hi, centre)),
                .first = first,
                .count = count,
                .x = vec3_rounded(axes[0]),
                .y = vec3_rounded(axes[1]),
                .z = vec3_rounded(axes[2]),
                .reach = {(float)fmax(reach[0] + DIRECTION_ROUNDING, least),
                          (float)fmax(reach[1] + DIRECTION_ROUNDING, least)}};
}

// NOLINTNEXTLINE(misc-no-recursion): each call takes at most two thirds of the directions
static void bind(binder *b, uint32_t first, uint32_t count) {
    dbox box = box_around(b->directions + first, count);
    if (count <= b->size && dbox_diagonal(box) <= WIDEST_SHEAF) {
        add_sheaf(b, first, count, box);
        return;
    }
    dvec3 size = dvec3_sub(box.hi, box.lo);
    int axis = size.x > fmax(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
    uint32_t sheaves = count <= b->size ? 2 : divide_up(count, b->size);
    uint32_t lower = (uint32_t)((uint64_t)count * (sheaves / 2) / sheaves);
    gn_split_at_rank(b->directions + first, count, lower, axis, &b->random);
    bind(b, first, lower);
    bind(b, first + lower, count - lower);
}

uint32_t gn_bind_sheaves(located *directions, uint32_t count, uint32_t size, sheaf *sheaves) {
    binder b = {.directions = directions, .sheaves = sheaves, .size = max_u32(size, 1)};
    bind(&b, 0, count);
    return b.sheaf_count;
}
