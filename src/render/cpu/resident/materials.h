// Prepares the scene's materials and textures for shading. Level 0 of an image is the scene's own pixels.
#ifndef GNOMON_CPU_RESIDENT_MATERIALS_H
#define GNOMON_CPU_RESIDENT_MATERIALS_H

#include "render/common/material_records.h"
#include "render/cpu/resident/holdings.h"

// Returns a record for each material, or null if memory runs out.
material_record *cpu_hold_materials(holdings *h, const scene *s, uint32_t threads);

// Brings those records to the current pose.
void cpu_follow_materials(const scene *s, material_record *records);

#endif
