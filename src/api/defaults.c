// The default of every field of the public structs. What is not set here is zero.
#include "api/arguments.h"

#include <gnomon/present.h>
#include <gnomon/study.h>

#define IDENTITY                      \
    {                                 \
        {1, 0, 0, 0}, {0, 1, 0, 0}, { \
            0, 0, 1, 0                \
        }                             \
    }

#define BLANK(type)                          \
    {                                        \
#type, sizeof(type), &(const type) { \
            .size = sizeof(type)             \
        }                                    \
    }
#define PRESET(type, ...)                     \
    {                                         \
#type, sizeof(type), &(const type) {  \
            .size = sizeof(type), __VA_ARGS__ \
        }                                     \
    }

static const struct preset {
    const char *type;
    size_t size;
    const void *value;
} presets[] = {
    PRESET(gnr_load_desc, .town_scale = 1, .variant = GNR_NONE),
    BLANK(gnr_scene_info),
    BLANK(gnr_animation_info),
    BLANK(gnr_extension_info),
    BLANK(gnr_mesh_desc),
    PRESET(gnr_material_desc, .base_color = {0.8f, 0.8f, 0.8f, 1}, .roughness = 0.6f, .alpha_cutoff = 0.5f),
    BLANK(gnr_texture_desc),
    PRESET(gnr_model_desc, .world_from_model = IDENTITY),
    PRESET(gnr_instance_desc, .material = GNR_NONE, .casts_shadow = true, .world_from_object = IDENTITY,
           .object = GNR_NONE),
    PRESET(gnr_light_desc, .direction = {0, -1, 0}, .color = {1, 1, 1}, .intensity = 100000,
           .range = INFINITY, .outer_cone = (float)(PI / 4), .casts_shadow = true),
    BLANK(gnr_sky_desc),
    PRESET(gnr_stage_desc, .animation = GNR_NONE, .sun = {NAN, NAN}, .turn_sun = {NAN, NAN},
           .sun_radius = NAN, .lamp_radius = NAN, .key = NAN, .camera = GNR_NONE, .eye = {NAN, NAN, NAN},
           .target = {NAN, NAN, NAN}, .vertical_fov = NAN, .aspect = 16.0 / 9, .turn_sky = NAN,
           .view = {NAN, NAN}, .margin = NAN, .ortho_height = NAN),
    BLANK(gnr_stage_info),
    PRESET(gnr_pose_desc, .animation = GNR_NONE, .time = NAN, .turn_sun = {NAN, NAN}, .key = NAN),
    PRESET(gnr_camera, .world_from_camera = IDENTITY, .vertical_fov = PI / 4, .half_height = 1,
           .near_plane = 0.05, .far_plane = INFINITY),
    BLANK(gnr_device_info),
    BLANK(gnr_device_desc),
    PRESET(gnr_renderer_desc, .width = 1280, .height = 720, .samples = 4, .light_lists = true,
           .culling = true),
    PRESET(gnr_frame_desc, .outputs = GNR_OUTPUT_PICTURE, .light = GNR_NONE, .shadows = GNR_SHADOWS_RAYS,
           .penumbra_rays = 32, .exposure = NAN, .ambient = 1, .antialiases_shadows = true,
           .sky_rays = GNR_STILL_SKY_RAYS),
    PRESET(gnr_target, .output = GNR_OUTPUT_PICTURE),
    BLANK(gnr_views_desc),
    BLANK(gnr_stats),
    BLANK(gnr_file_info),
    PRESET(gnr_values_desc, .output = GNR_OUTPUT_DEPTH, .depth_scale = 1000),
    BLANK(gnr_display_desc),
    BLANK(gnr_swapchain_desc),
    BLANK(gnr_present_desc),
    BLANK(gnr_sun_info),
    BLANK(gnr_day_info),
    BLANK(gnr_weather_desc),
    BLANK(gnr_weather_info),
    BLANK(gnr_sensor_file_desc),
    PRESET(gnr_grid_desc, .spacing = 1, .plane_height = NAN),
    BLANK(gnr_sensors_info),
    BLANK(gnr_sensor_range),
    PRESET(gnr_study_desc, .place = {NAN, NAN}, .step = 300, .first_date = {1, 1}, .last_date = {12, 31},
           .albedo = 0.2),
    BLANK(gnr_run_desc),
    BLANK(gnr_visibility_desc),
    BLANK(gnr_study_info),
    PRESET(gnr_heatmap_desc, .range = {0, 1}, .midpoint = NAN),
};

bool gnr_get_defaults(const char *type, void *value, size_t size, char *error) {
    failure *why = FAILURE_IN(error);
    EXPECT(type && value, "%s is null", type ? "value" : "type");
    for (const struct preset *p = presets; p < presets + sizeof presets / sizeof *presets; p++) {
        if (strcmp(p->type, type) != 0)
            continue;
        EXPECT(size >= sizeof(uint32_t) && size <= UINT32_MAX, "size is %zu, which no %s has", size, type);
        // A struct from a newer header keeps its own size, so that the call that takes it can say what is
        // wrong.
        memset(value, 0, size);
        memcpy(value, p->value, size < p->size ? size : p->size);
        memcpy(value, &(uint32_t){(uint32_t)size}, sizeof(uint32_t));
        return true;
    }
    return FAIL(why, "type is '%s', which is no struct of this library", type);
}
