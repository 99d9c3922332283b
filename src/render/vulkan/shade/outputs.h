// The kernels that write the outputs other than the picture. Each follows shading_begin_batch.
#ifndef GNOMON_VULKAN_SHADE_OUTPUTS_H
#define GNOMON_VULKAN_SHADE_OUTPUTS_H

#include "render/vulkan/shade/shading.h"

// `centres` is a visibility buffer of the layer's region, with one sample. No barrier follows, so that the
// kernel may run beside the next.
gn_result outputs_record_labels(workspace *w, const shading *pass, const visible_layer *layer,
                                VkDeviceAddress centres);

gn_result outputs_record_measures(workspace *w, const shading *pass, const visible_layer *layer);

// Copies the surfaces of a layer of glass that are not clear to `nearest`, and ends the peeling there.
gn_result outputs_record_nearest(workspace *w, const visible_layer *glass, VkDeviceAddress nearest);

#endif
