// A scene's life: where it comes from, and its end.
#include "api/objects.h"
#include "api/source.h"
#include "base/threads.h"
#include "gltf/io/references.h"
#include "scene/reference/reference.h"

#include <stdlib.h>

_Static_assert(GNR_MAX_THREADS == MAX_THREADS, "render.h states the limit on threads");

gnr_scene *gnr_create_scene(char *error) {
    gnr_scene *s = malloc(sizeof *s);
    if (s)
        *s = (gnr_scene){.default_material = SCENE_NONE, .was_unlit = true};
    else
        failure_set(FAILURE_IN(error), "out of memory");
    return s;
}

// Whatever made the scene may have left gaps among the numbers.
static bool close_up_objects(scene *data, failure *why) {
    uint32_t *ids = calloc((size_t)data->object_count + 1, sizeof *ids);
    EXPECT(ids, "out of memory");
    data->object_count = 0;
    for (uint32_t i = 0; i < data->instance_count; i++) {
        uint32_t *id = &ids[data->instances[i].object];
        if (*id == 0)
            *id = ++data->object_count;
        data->instances[i].object = *id - 1;
    }
    free(ids);
    return true;
}

bool scene_adopt_data(gnr_scene *s, failure *why) {
    if (!scene_reserve_wholes(s, s->data.instance_count, why) || !close_up_objects(&s->data, why))
        return false;
    for (uint32_t i = 0; i < s->data.instance_count; i++) {
        s->data.instances[i].number = i;
        s->wholes[s->whole_count++] = (whole_instance){i, s->data.instances[i].mesh};
    }
    s->loaded_node_count = s->data.node_count;
    s->was_unlit = lights_first_shining(&s->data) == SCENE_NONE;
    return true;
}

gnr_scene *gnr_load_scene(const gnr_load_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_load_desc d;
    gnr_scene *s = TAKE(gnr_load_desc, desc, &d) ? gnr_create_scene(error) : NULL;
    if (!s || !source_load(&d, &s->data, &s->report, why) || !scene_adopt_data(s, why)) {
        gnr_destroy_scene(s);
        return NULL;
    }
    return s;
}

void gnr_destroy_scene(gnr_scene *s) {
    if (!s)
        return;
    probe_destroy(s->probe);
    gltf_report_free(&s->report);
    scene_free(&s->data);
    free(s->wholes);
    free(s);
}

bool check_scene(const gnr_scene *s, failure *why) {
    EXPECT(s, "scene is null");
    EXPECT(s->state != SCENE_SPOILT, "the scene could not be staged, so it can only be destroyed");
    return true;
}

bool gnr_get_reference_scene(uint32_t index, const char **name, const char **summary) {
    uint32_t count;
    const reference_scene *all = reference_list(&count);
    if (index < count && name)
        *name = all[index].name;
    if (index < count && summary)
        *summary = all[index].summary;
    return index < count;
}

typedef struct listing {
    bool (*take)(void *user, const char *path, const char *referrer);
    void *user;
    const char *referrer;
} listing;

static bool list_reference(void *user, const char *path) {
    const listing *to = user;
    return to->take(to->user, path, to->referrer);
}

bool gnr_list_files(const gnr_load_desc *desc,
                    bool (*take)(void *user, const char *path, const char *referrer), void *user,
                    char *error) {
    failure *why = FAILURE_IN(error);
    gnr_load_desc d;
    char path[PATH_MAX];
    EXPECT(take, "take is null");
    if (!TAKE(gnr_load_desc, desc, &d) || !source_find_file(&d, path, why))
        return false;
    EXPECT(!*path || (take(user, path, NULL) &&
                      gltf_list_references(path, list_reference, &(listing){take, user, path})),
           "the listing of the files of %s was cut short", path);
    return true;
}

_Static_assert((int)GNR_NAME_VARIANT == GLTF_NAME_VARIANT && (int)GNR_NAME_NODE == GLTF_NAME_NODE &&
                   (int)GNR_NAME_MESH == GLTF_NAME_MESH && (int)GNR_NAME_MATERIAL == GLTF_NAME_MATERIAL,
               "kinds of names pass through as they are");

typedef struct name_listing {
    bool (*take)(void *user, gnr_name_kind kind, uint32_t index, const char *name);
    void *user;
} name_listing;

static bool list_name(void *user, gltf_name_kind kind, uint32_t index, const char *name) {
    const name_listing *to = user;
    return to->take(to->user, (gnr_name_kind)kind, index, name);
}

bool gnr_list_names(const gnr_load_desc *desc,
                    bool (*take)(void *user, gnr_name_kind kind, uint32_t index, const char *name),
                    void *user, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_load_desc d;
    char path[PATH_MAX];
    EXPECT(take, "take is null");
    return TAKE(gnr_load_desc, desc, &d) && source_find_file(&d, path, why) &&
           (d.reference || gltf_list_names(path, list_name, &(name_listing){take, user}, why));
}
