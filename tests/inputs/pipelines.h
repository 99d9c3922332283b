// The rasteriser's pipelines, which are kept until the test host closes.
#ifndef GNOMON_TESTS_INPUTS_PIPELINES_H
#define GNOMON_TESTS_INPUTS_PIPELINES_H

#include "gbuffer.h"

VkPipeline pipeline_for(const gbuffer *g, uint32_t samples);

// Use this in place of close_test_host.
int close_raster_host(void **state);

#endif
