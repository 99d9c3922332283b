// Copies a view's last sum or sky to where the CPU can read it, once the frame has finished.
#ifndef GNOMON_TESTS_OPENNESS_H
#define GNOMON_TESTS_OPENNESS_H

#include "host.h"
#include "openness_probe.h"
#include "support/sight.h"

typedef struct openness {
    size_t count;
    const open_sample *at; // They are ordered as in a visibility buffer.
    gpu_range *buffer;
} openness;

// For points, the sight is one row with a sample for each.
openness openness_read(const gn_view *view, VkCommandBuffer commands, const sight *v, bool of_points);
void openness_free(openness *o);

// Compares every byte, and frees both.
void assert_same_openness(openness a, openness b);

// Checks what a shader reads where there is no surface or no sum.
void assert_is_unsummed(const open_sample *sample);

size_t openness_count_partial(const openness *o);

gn_sky_desc sky_of(uint32_t rays);
gn_sum_desc sum_of(const gn_direction *directions, uint32_t count);

#endif
