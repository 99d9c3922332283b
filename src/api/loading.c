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

// Whatever made the scene may have left gaps among its objects, which are closed up.
static bool number_instances(gnr_scene *s, failure *why) {
    uint32_t *ids = calloc((size_t)s->data.object_count + 1, sizeof *ids), number;
    bool ok = ids || FAIL(why, "out of memory");
    for (uint32_t i = 0; ok && i < s->data.instance_count; i++) {
        uint32_t *id = &ids[s->data.instances[i].object], object = *id - 1;
        ok = whole_adopt(s, i, s->data.instances[i].mesh, &object, &number, why);
        *id = object + 1;
    }
    free(ids);
    return ok;
}

bool scene_adopt_data(gnr_scene *s, failure *why) {
    if (!numbers_extend(&s->meshes, s->data.mesh_count, why) ||
        !numbers_extend(&s->materials, s->data.material_count, why) || !scene_number_lights(s, why) ||
        !number_instances(s, why))
        return false;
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
    numbers_destroy(&s->meshes);
    numbers_destroy(&s->materials);
    numbers_destroy(&s->instances);
    numbers_destroy(&s->objects);
    numbers_destroy(&s->lights);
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
