#include "gltf/parts/read_extensions.h"

#include "gltf/json.h"

#include <string.h>

static const char *const supported[] = {
#if GNOMON_WITH_DRACO
    "KHR_draco_mesh_compression",
#endif
#if GNOMON_WITH_MESHOPT
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
#endif
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    NULL};

// These describe a model, its sound, or how it collides and is picked. Nothing in them can change its
// picture, so passing over them supports them in full.
static const char *const metadata[] = {"AGI_stk_metadata",
                                       "EXT_feature_metadata",
                                       "EXT_instance_features",
                                       "EXT_mesh_features",
                                       "EXT_mesh_manifold",
                                       "EXT_structural_metadata",
                                       "FB_geometry_metadata",
                                       "FB_ngon_encoding",
                                       "GODOT_single_root",
                                       "GRIFFEL_bim_data",
                                       "KHR_audio_emitter",
                                       "KHR_collision_shapes",
                                       "KHR_implicit_shapes",
                                       "KHR_node_hoverability",
                                       "KHR_node_selectability",
                                       "KHR_xmp",
                                       "KHR_xmp_json_ld",
                                       "MSFT_audio_emitter",
                                       NULL};

// A model that requires these still renders if its textures have fallbacks.
static const char *const image_formats[] = {"EXT_texture_avif", "MSFT_texture_dds", NULL};

// Glass bends no light. It is drawn all the same, so a file that asks for this gets only a warning.
static const char dispersion[] = "KHR_materials_dispersion";

static bool is_among(const char *name, const char *const *names) {
    while (*names && strcmp(name, *names) != 0)
        names++;
    return *names != NULL;
}

bool is_metadata_extension(const char *name) {
    return is_among(name, metadata);
}

// `places` maps each name so far to its place in the report.
static void list_extensions(reader *r, const json_t *names, bool required, json_t *places,
                            gltf_report *report) {
    for (size_t i = 0; i < json_array_size(names) && !r->failed; i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (!name) {
            reader_fail(r, names, NULL, "must be strings");
            return;
        }
        if (required && json_object_set_new(r->required_extensions, name, json_true()) != 0)
            reader_out_of_memory(r);
        json_t *place = json_object_get(places, name);
        if (place) {
            report->extensions[json_integer_value(place)].required |= required;
            continue;
        }
        if (json_object_set_new(places, name, json_integer(report->extension_count)) != 0)
            reader_out_of_memory(r);
        report->extensions[report->extension_count++] = (gltf_extension){
            reader_copy(r, name), required, is_among(name, supported) || is_among(name, metadata)};
    }
}

// A file gets one such line at most. Nearly all glass has a volume, and that is drawn, so it earns only a
// note and only if it is required.
static void tell_of_refraction(reader *r, const json_t *places, gltf_report *report) {
    if (json_object_get(places, dispersion))
        reader_warn(r, "extensionsUsed: %s is not drawn, and nor is refraction", dispersion);
    else
        report->requires_volume = json_object_get(r->required_extensions, "KHR_materials_volume") != NULL;
}

void read_extensions(reader *r, gltf_report *report) {
    json_t *used = get_array(r, r->root, "extensionsUsed"),
           *required = get_array(r, r->root, "extensionsRequired");
    report->extensions =
        reader_allocate(r, json_array_size(used) + json_array_size(required), sizeof(gltf_extension));
    r->required_extensions = reader_allocated(r, json_object());
    json_t *places = reader_allocated(r, json_object());
    list_extensions(r, used, false, places, report);
    list_extensions(r, required, true, places, report);
    for (uint32_t i = 0; i < report->extension_count && !r->failed; i++) {
        const gltf_extension *extension = &report->extensions[i];
        if (extension->required && !extension->supported && !is_among(extension->name, image_formats) &&
            strcmp(extension->name, dispersion) != 0)
            reader_fail(r, required, NULL, "%.100s is not supported", extension->name);
    }
    for (uint32_t i = 0; i < report->extension_count && !r->failed; i++)
        if (!report->extensions[i].supported && strcmp(report->extensions[i].name, dispersion) != 0)
            reader_warn(r, "extensionsUsed: %.100s is not supported", report->extensions[i].name);
    if (!r->failed)
        tell_of_refraction(r, places, report);
    json_decref(places);
}
