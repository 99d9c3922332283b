// Chooses the kinds of each light's answers, and gives them room in the mask. answers.glsl writes them.
#ifndef GNOMON_SHADOWS_ANSWERS_ANSWERS_H
#define GNOMON_SHADOWS_ANSWERS_ANSWERS_H

#include "shadows/lights/extent.h"

// An entry is a part of a light's extent, with a block of one kind of answer for each of its tiles.
typedef struct mask_entry {
    light_extent part;
    const light_extent *whole;
    uint32_t kind;
    bool has_colors;
    VkDeviceAddress colors; // as gni_header describes it
    uvec4 packed;           // as layout.h describes it
} mask_entry;

// Divides the view's first `light_count` extents into its `entries`, in the same order, and makes room for
// their answers. A light that would exceed the view's budget gets none.
gn_result gn_place_answers(recording *r, uint32_t light_count, uint32_t *entry_count);

// Makes the same entries, but only adds up the `size` of their answers.
gn_result gn_measure_answers(recording *r, uint32_t light_count, uint32_t *entry_count, VkDeviceSize *size);

#endif
