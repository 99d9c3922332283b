#include "api/source.h"

#include "scene/reference/reference.h"
#include "scene/reference/suite.h"

#include <stdio.h>

static bool find_model(const gnr_load_desc *desc, char path[PATH_MAX], failure *why) {
    const reference_scene *reference = reference_find(desc->reference);
    const suite_scene *benchmark = suite_find(desc->reference);
    if (!reference && !benchmark)
        return FAIL(why, "gnr_load_desc.reference is '%s', which names no scene", desc->reference);
    const char *model = reference ? reference->model_path : suite_model_path(benchmark);
    if (model && !desc->models)
        return FAIL(why, "%s needs --models DIR, a folder that holds %s", desc->reference, model);
    return !model || snprintf(path, PATH_MAX, "%s/%s", desc->models, model) < PATH_MAX ||
           FAIL(why, "gnr_load_desc.models is too long a path");
}

bool source_find_file(const gnr_load_desc *desc, char path[PATH_MAX], failure *why) {
    path[0] = '\0';
    if (!desc->path == !desc->reference)
        return FAIL(why, "one of gnr_load_desc.path and gnr_load_desc.reference must be set, and only one");
    if (desc->reference)
        return find_model(desc, path, why);
    return snprintf(path, PATH_MAX, "%s", desc->path) < PATH_MAX ||
           FAIL(why, "gnr_load_desc.path is too long: %s", desc->path);
}

static bool check_names(const char *field, gltf_names list, failure *why) {
    for (uint32_t i = 0; i < list.count; i++)
        if (!list.names || !list.names[i])
            return FAIL(why, "gnr_load_desc.%s%s is null", field, list.names ? " has a name that" : "");
    return true;
}

static bool take_choices(const gnr_load_desc *desc, gltf_choices *choices, failure *why) {
    *choices = (gltf_choices){.variant_name = desc->variant_name,
                              .has_variant = desc->variant != GNR_NONE,
                              .variant = desc->variant,
                              .hidden = {desc->hidden_count, desc->hidden},
                              .glass = {desc->glass_count, desc->glass},
                              .skips_unknown_names = desc->skips_unknown_names};
    if (choices->variant_name && choices->has_variant)
        return FAIL(why, "gnr_load_desc.variant cannot go with variant_name");
    if (desc->reference && (choices->variant_name || choices->has_variant))
        return FAIL(why, "%s: a reference scene has no variants", desc->reference);
    if (desc->reference && (desc->hidden_count || desc->glass_count) && !desc->skips_unknown_names)
        return FAIL(why, "%s: a reference scene has no names for --hide or --glass", desc->reference);
    return check_names("hidden", choices->hidden, why) && check_names("glass", choices->glass, why);
}

bool source_load(const gnr_load_desc *desc, scene *out, gltf_report *report, failure *why) {
    *out = (scene){0};
    if (report)
        *report = (gltf_report){0};
    char path[PATH_MAX];
    if (!source_find_file(desc, path, why))
        return false;
    if (desc->town_scale != 1 && desc->town_scale != 10)
        return FAIL(why, "gnr_load_desc.town_scale is %u, but must be 1 or 10", desc->town_scale);
    gltf_options options = {.asset_root = desc->asset_root,
                            .strict = desc->strict,
                            .warn = desc->warn,
                            .user = desc->user,
                            .memory_limit = desc->memory_limit,
                            .threads = desc->threads};
    gltf_choices choices;
    if (!take_choices(desc, &choices, why))
        return false;
    if (desc->path) {
        options.choices = choices;
        return gltf_load(path, &options, out, report, why);
    }

    scene model = {0};
    if (*path && !gltf_load(path, &options, &model, NULL, why))
        return false;
    const reference_scene *reference = reference_find(desc->reference);
    reference_options settings = {
        .model = *path ? &model : NULL, .scale = desc->town_scale, .threads = desc->threads};
    bool ok = reference ? reference->build(out, &settings, why)
                        : suite_build(suite_find(desc->reference), &model, out, why);
    scene_free(&model);
    return ok;
}
