// The default values of gnomon.h's descriptors. A field that is not set here is zero. The functions are
// inline so that `size` is the size that the application was compiled with, whichever library it loads.
#ifndef GNOMON_DEFAULTS_H
#define GNOMON_DEFAULTS_H

#include "gnomon.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the macro declares a variable.
#define GN_ZEROED(type, name)      \
    type name;                     \
    memset(&name, 0, sizeof name); \
    name.size = sizeof name
// NOLINTEND(bugprone-macro-parentheses)

static inline gn_context_desc gn_default_context(void) {
    GN_ZEROED(gn_context_desc, desc);
    desc.frames_in_flight = 2;
    return desc;
}

static inline gn_needs gn_default_needs(void) {
    GN_ZEROED(gn_needs, needs);
    return needs;
}

static inline gn_world_desc gn_default_world(void) {
    GN_ZEROED(gn_world_desc, desc);
    return desc;
}

static inline gn_alpha_map_desc gn_default_alpha_map(void) {
    GN_ZEROED(gn_alpha_map_desc, desc);
    desc.texel_stride = 1;
    return desc;
}

static inline gn_mesh_desc gn_default_mesh(void) {
    GN_ZEROED(gn_mesh_desc, desc);
    desc.index_type = VK_INDEX_TYPE_UINT32;
    desc.alpha = 1;
    desc.alpha_cutoff = 0.5f;
    return desc;
}

static inline gn_build_desc gn_default_build(void) {
    GN_ZEROED(gn_build_desc, desc);
    return desc;
}

static inline gn_deform_desc gn_default_deform(void) {
    GN_ZEROED(gn_deform_desc, desc);
    desc.bounds_min[0] = 1; // The minimum exceeds the maximum, so that bounds left unset are an error.
    desc.position_format = desc.normal_format = VK_FORMAT_R32G32B32_SFLOAT;
    desc.position_scale[0] = desc.position_scale[1] = desc.position_scale[2] = 1;
    return desc;
}

static inline gn_mesh_buffers gn_default_mesh_buffers(void) {
    GN_ZEROED(gn_mesh_buffers, buffers);
    buffers.bounds_min[0] = 1; // As in gn_default_deform.
    buffers.position_format = buffers.normal_format = VK_FORMAT_R32G32B32_SFLOAT;
    buffers.vertex_transmittance_format = VK_FORMAT_R32G32B32_SFLOAT;
    buffers.uv_format = VK_FORMAT_R32G32_SFLOAT;
    buffers.position_scale[0] = buffers.position_scale[1] = buffers.position_scale[2] = 1;
    return buffers;
}

static inline gn_instance_desc gn_default_instance(void) {
    GN_ZEROED(gn_instance_desc, desc);
    desc.mask = 0xff;
    desc.world_from_object[0][0] = desc.world_from_object[1][1] = desc.world_from_object[2][2] = 1;
    return desc;
}

static inline gn_light_desc gn_default_light(void) {
    GN_ZEROED(gn_light_desc, desc);
    desc.mask = 0xff;
    desc.casts_shadow = true;
    desc.direction[1] = -1;
    desc.cone_angle = 0.78539816f;
    return desc;
}

static inline gn_update_desc gn_default_update(void) {
    GN_ZEROED(gn_update_desc, desc);
    desc.upload_budget = 2u << 20;
    return desc;
}

static inline gn_view_desc gn_default_view(void) {
    GN_ZEROED(gn_view_desc, desc);
    desc.samples = 1;
    desc.light_lists = true;
    return desc;
}

static inline gn_region gn_default_region(void) {
    GN_ZEROED(gn_region, region);
    region.width = region.height = GN_MAX_VIEW_SIZE;
    region.last_light_id = UINT32_MAX;
    return region;
}

static inline gn_camera gn_default_camera(void) {
    GN_ZEROED(gn_camera, camera);
    return camera;
}

static inline gn_visibility_desc gn_default_visibility(void) {
    GN_ZEROED(gn_visibility_desc, desc);
    return desc;
}

static inline gn_shadow_desc gn_default_shadows(void) {
    GN_ZEROED(gn_shadow_desc, desc);
    desc.world_from_input[0][0] = desc.world_from_input[1][1] = desc.world_from_input[2][2] = 1;
    desc.penumbra_rays = 32;
    return desc;
}

static inline gn_estimate gn_default_estimate(void) {
    GN_ZEROED(gn_estimate, estimate);
    return estimate;
}

static inline gn_points_desc gn_default_points(void) {
    GN_ZEROED(gn_points_desc, desc);
    desc.radius = 1e18f;
    desc.penumbra_rays = 32;
    return desc;
}

static inline gn_sum_desc gn_default_sum(void) {
    GN_ZEROED(gn_sum_desc, desc);
    desc.weighs_by_cosine = true;
    desc.mask = 0xff;
    return desc;
}

static inline gn_sensors_desc gn_default_sensors(void) {
    GN_ZEROED(gn_sensors_desc, desc);
    desc.group_count = 1;
    desc.weighs_by_cosine = true;
    desc.mask = 0xff;
    return desc;
}

static inline gn_sky_desc gn_default_sky(void) {
    GN_ZEROED(gn_sky_desc, desc);
    desc.rays = 3;
    desc.mask = 0xff;
    return desc;
}

static inline gn_prepare_desc gn_default_prepare(void) {
    GN_ZEROED(gn_prepare_desc, desc);
    desc.penumbra_rays = 32;
    return desc;
}

static inline gn_stats gn_default_stats(void) {
    GN_ZEROED(gn_stats, stats);
    return stats;
}

#undef GN_ZEROED

#endif
