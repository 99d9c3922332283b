// Finds the triangles that a host's point lies on, as far as its rounding and theirs can tell.
#ifndef GNOMON_RENDER_CPU_CONTACTS_H
#define GNOMON_RENDER_CPU_CONTACTS_H

#include "render/cpu/resident/bvh.h"
#include "render/sums/starts.h"

typedef struct contact_search {
    const cpu_instances *instances;
    const cpu_world *world;
    float placing_size; // As cpu_lift_point takes it.
    double site_radius;
    vec3 position;  // In trace space.
    dvec3 rounding; // The most that each of the host's coordinates was rounded by.
} contact_search;

void contacts_find(const contact_search *search, contact_list *found);

#endif
