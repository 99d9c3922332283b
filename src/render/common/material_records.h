// Describes a scene's materials and textures for shading.
#ifndef GNOMON_RENDER_MATERIAL_RECORDS_H
#define GNOMON_RENDER_MATERIAL_RECORDS_H

#include "render/common/mipmaps.h"
#include "shading/records.h"

typedef struct texture_use {
    uint32_t role;
    mip_filter filter;
} texture_use;

// Returns whether the slot has a texture that shading reads.
bool material_reads_slot(const scene_material *m, scene_slot slot);
texture_use texture_use_of(const scene_material *m, scene_slot slot);

// `levels` is the address of the image's table of levels, which have the filter of `use`.
texture_record describe_texture(const scene_texture *t, const scene_image *image, texture_use use,
                                uint64_t levels);

// The record counts its textures, but does not point to them yet. They go in the order of their slots.
material_record describe_material(const scene_material *m);

// Brings the records of an animated material to its current pose. They keep their addresses.
void follow_material(const scene_material *m, material_record *record, texture_record *textures);

#endif
