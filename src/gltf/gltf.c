#include "gltf/gltf.h"

#include "base/path.h"
#include "base/threads.h"
#include "gltf/io/container.h"
#include "gltf/names.h"
#include "gltf/parts/read_animations.h"
#include "gltf/parts/read_cameras.h"
#include "gltf/parts/read_extensions.h"
#include "gltf/parts/read_images.h"
#include "gltf/parts/read_instances.h"
#include "gltf/parts/read_lights.h"
#include "gltf/parts/read_pointers.h"
#include "gltf/parts/read_variants.h"
#include "gltf/solids/solids.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool apply_options(reader *r, const gltf_options *options) {
    if (options)
        r->options = *options;
    r->options.threads = gn_thread_count(r->options.threads);
    if (r->options.most_dots == 0)
        r->options.most_dots = GLTF_MAX_DOTS;
    uint64_t machine = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    if (r->options.memory_limit == 0 || r->options.memory_limit > machine)
        r->options.memory_limit = machine;
    if (!path_resolve_folder(r->path, r->folder))
        return REFUSE(r, NULL, NULL, "its folder cannot be found");
    // The folder that a linked file leads to is no part of the root, or a stranger's link would choose it.
    // A model that comes through a descriptor, as /dev/stdin does, has no folder of its own.
    bool is_descriptor = strcmp(r->folder, "/dev") == 0 || strncmp(r->folder, "/proc/", 6) == 0;
    if (!r->options.asset_root && is_descriptor)
        snprintf(r->asset_root, sizeof r->asset_root, "/dev/null");
    else if (!r->options.asset_root)
        memcpy(r->asset_root, r->folder, sizeof r->asset_root);
    else if (!realpath(r->options.asset_root, r->asset_root))
        return REFUSE(r, NULL, NULL, "the asset root \"%s\": %s", r->options.asset_root, strerror(errno));
    return true;
}

// Each step does nothing once one has failed.
static void read_scene(reader *r, gltf_report *report) {
    report->generator =
        reader_copy(r, json_string_value(json_object_get(get_object(r, r->root, "asset"), "generator")));
    read_extensions(r, report);
    find_lists(r);
    if (list_size(r, LIST_TEXTURES) > GLTF_MAX_TEXTURES)
        reader_fail(r, r->root, "textures", "%u are past the limit of %d", list_size(r, LIST_TEXTURES),
                    GLTF_MAX_TEXTURES);

    // All that the JSON alone can refuse comes before any buffer or image is read.
    mesh_set meshes = {0};
    choose_variant(r);
    find_treatments(r);
    find_pointers(r);
    const node_link *links = read_nodes(r);
    read_cameras(r, links);
    read_lights(r, links);
    plan_instances(r, links, &meshes);

    read_meshes(r, &meshes);
    read_instances(r, links, &meshes);
    read_animations(r, links);
    read_images(r); // It discards the bytes that it has decoded, so no buffer is read after it.
    if (!r->failed && r->scene->instance_count == 0)
        report->why_empty = explain_emptiness(r, links, &meshes);
    if (!r->failed) {
        scene_place(r->scene);
        check_placement(r, links);
    }
    make_solids(r, &meshes);
    mesh_set_free(&meshes);
}

bool gltf_load(const char *path, const gltf_options *options, scene *out, gltf_report *report, failure *why) {
    *out = (scene){0};
    gltf_report found = {0};
    reader r = {.path = path, .scene = out, .why = why, .file = -1};
    if (apply_options(&r, options) && read_container(&r))
        read_scene(&r, &found);
    reader_close(&r);
    if (r.failed)
        scene_free(out);
    if (r.failed || !report)
        gltf_report_free(&found);
    if (report)
        *report = found;
    return !r.failed;
}

bool gltf_list_names(const char *path, gltf_name_taker take, void *user, failure *why) {
    reader r = {.path = path, .why = why, .file = -1};
    if (apply_options(&r, NULL) && read_container(&r))
        find_lists(&r);
    if (!r.failed && !list_names(&r, take, user))
        reader_fail(&r, NULL, NULL, "the listing of its names was cut short");
    reader_close(&r);
    return !r.failed;
}

void gltf_report_free(gltf_report *report) {
    for (uint32_t i = 0; i < report->extension_count; i++)
        free(report->extensions[i].name);
    free(report->extensions);
    free(report->generator);
    *report = (gltf_report){0};
}
