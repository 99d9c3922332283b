// The Vulkan instance, device and queue that the renderer owns.
#ifndef GNOMON_RENDER_DEVICE_H
#define GNOMON_RENDER_DEVICE_H

#include "base/failure.h"

#include <gnomon/render.h>

// ALIASES {
typedef gnr_tracer render_tracer;
typedef gnr_visibility render_visibility;
typedef gnr_renderer_desc render_setup;
typedef gnr_tonemap render_tonemap;
typedef gnr_shadows render_shadows;
typedef gnr_output render_show;
typedef gnr_background render_background;
typedef gnr_pass render_pass;
typedef gnr_memory_use render_memory;
typedef gnr_stats render_stats;
typedef gnr_device_info render_device_info;
#define RENDER_TRACER_AUTO GNR_TRACER_AUTO
#define RENDER_TRACER_BEAM GNR_TRACER_BEAM
#define RENDER_TRACER_QUERY GNR_TRACER_QUERY
#define RENDER_TRACER_PIPELINE GNR_TRACER_PIPELINE
#define RENDER_VISIBILITY_AUTO GNR_VISIBILITY_AUTO
#define RENDER_VISIBILITY_TRACED GNR_VISIBILITY_TRACED
#define RENDER_VISIBILITY_RASTER GNR_VISIBILITY_RASTER
#define RENDER_TONEMAP_NEUTRAL GNR_TONEMAP_NEUTRAL
#define RENDER_TONEMAP_NONE GNR_TONEMAP_NONE
#define RENDER_SHADOWS_OFF GNR_SHADOWS_OFF
#define RENDER_SHADOWS_RAYS GNR_SHADOWS_RAYS
#define RENDER_SHADOWS_CASCADES GNR_SHADOWS_CASCADES
#define RENDER_SHOW_PICTURE GNR_OUTPUT_PICTURE
#define RENDER_SHOW_LIGHT GNR_OUTPUT_LIGHT
#define RENDER_SHOW_LIGHTS GNR_OUTPUT_LIGHTS
#define RENDER_SHOW_COST GNR_OUTPUT_COST
#define RENDER_SHOW_NORMALS GNR_OUTPUT_NORMALS
#define RENDER_SHOW_DEPTH GNR_OUTPUT_DEPTH
#define RENDER_BACKGROUND_SKY GNR_BACKGROUND_SKY
#define RENDER_BACKGROUND_COLOR GNR_BACKGROUND_COLOR
#define RENDER_BACKGROUND_TRANSPARENT GNR_BACKGROUND_TRANSPARENT
#define RENDER_PASS_UPDATE GNR_PASS_UPDATE
#define RENDER_PASS_VISIBILITY GNR_PASS_VISIBILITY
#define RENDER_PASS_LIGHT_LISTS GNR_PASS_LIGHT_LISTS
#define RENDER_PASS_SHADOWS GNR_PASS_SHADOWS
#define RENDER_PASS_SHADING GNR_PASS_SHADING
#define RENDER_PASS_COUNT GNR_PASS_COUNT
#define RENDER_MEMORY_GEOMETRY GNR_MEMORY_GEOMETRY
#define RENDER_MEMORY_TEXTURES GNR_MEMORY_TEXTURES
#define RENDER_MEMORY_TREES GNR_MEMORY_TREES
#define RENDER_MEMORY_TARGETS GNR_MEMORY_TARGETS
#define RENDER_MEMORY_LISTS GNR_MEMORY_LISTS
#define RENDER_MEMORY_MASK GNR_MEMORY_MASK
#define RENDER_MEMORY_STAGING GNR_MEMORY_STAGING
#define RENDER_MEMORY_COUNT GNR_MEMORY_COUNT
#define RENDER_MAX_SIZE GNR_MAX_SIZE
#define RENDER_MAX_PENUMBRA_RAYS GNR_MAX_PENUMBRA_RAYS
#define RENDER_MAX_GLASS_LAYERS GNR_MAX_GLASS_LAYERS
#define RENDER_MAX_DEVICES GNR_MAX_DEVICES
// }

typedef struct render_device render_device;

// Describes every device, in the order that `--device N` counts them. Having none is a failure.
bool render_list_devices(render_device_info infos[RENDER_MAX_DEVICES], uint32_t *count, failure *why);

// `choice` is a device's number or a part of its name; null takes the best GPU, else the CPU driver.
render_device *render_open_device(const char *choice, failure *why);
void render_close_device(render_device *device);
const render_device_info *render_describe_device(const render_device *device);

#endif
