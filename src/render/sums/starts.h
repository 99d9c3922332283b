// Chooses where the rays start of a point that may lie on triangles, at a crease or a corner too. The point
// gets one start in each space between those triangles that it belongs to.
#ifndef GNOMON_RENDER_SUMS_STARTS_H
#define GNOMON_RENDER_SUMS_STARTS_H

#include "base/linear.h"

#include <stdint.h>

#define MOST_CONTACTS 64
#define MOST_STARTS 10

// The plane of one or more triangles that the point lies on.
typedef struct contact {
    dvec3 normal;             // It has unit length, and points to their front.
    double to_front, to_back; // How far the point must move to be clear of them on each side.
    bool is_double_sided;
} contact;

typedef struct contact_list {
    uint32_t count;
    contact each[MOST_CONTACTS];
} contact_list;

typedef struct point_starts {
    uint32_t count;              // It is at least 1.
    float steps[MOST_STARTS][3]; // From the point.
} point_starts;

// Merges it with one that has nearly the same plane, if there is one.
void contacts_add(contact_list *list, contact added);

// `normal` has unit length, or is zero if the point has none.
void starts_choose(const contact_list *list, dvec3 normal, point_starts *starts);

#endif
