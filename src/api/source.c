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
                            .threads = desc->threads};
    if (desc->path)
        return gltf_load(path, &options, out, report, why);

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
