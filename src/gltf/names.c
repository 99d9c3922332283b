#include "gltf/names.h"

#include "base/name_search.h"

#include <stdio.h>

#define STAND_IN_SIZE 24

static const list named_lists[] = {[GLTF_NAME_VARIANT] = LIST_VARIANTS,
                                   [GLTF_NAME_NODE] = LIST_NODES,
                                   [GLTF_NAME_MESH] = LIST_MESHES,
                                   [GLTF_NAME_MATERIAL] = LIST_MATERIALS};

// A material with no name goes by its place, so that a file with no names at all can still be glazed.
static const char *name_at(const reader *r, list which, uint32_t index, char stand_in[STAND_IN_SIZE]) {
    const char *name = name_of(json_array_get(r->lists[which], index));
    if (name || which != LIST_MATERIALS)
        return name;
    snprintf(stand_in, STAND_IN_SIZE, "materials[%u]", index);
    return stand_in;
}

bool list_names(const reader *r, gltf_name_taker take, void *user) {
    for (gltf_name_kind kind = GLTF_NAME_VARIANT; kind <= GLTF_NAME_MATERIAL; kind++) {
        for (uint32_t i = 0; i < list_size(r, named_lists[kind]); i++) {
            char stand_in[STAND_IN_SIZE];
            const char *name = name_at(r, named_lists[kind], i, stand_in);
            if ((name || kind == GLTF_NAME_VARIANT) && !take(user, kind, i, name))
                return false;
        }
    }
    return true;
}

uint32_t keep_name(reader *r, list which, uint32_t index) {
    char stand_in[STAND_IN_SIZE];
    const char *name = index == SCENE_NONE ? NULL : name_at(r, which, index, stand_in);
    if (name && !r->kept_names[which])
        r->kept_names[which] = reader_scratch(r, list_size(r, which), sizeof(uint32_t));
    if (!name || r->failed)
        return 0;
    uint32_t *kept = &r->kept_names[which][index];
    if (*kept == 0)
        *kept = scene_add_name(r->scene, name);
    if (*kept == 0)
        reader_out_of_memory(r);
    return *kept;
}

typedef struct marking {
    reader *reader;
    name_search search;
    treatment bit;
} marking;

static bool consider(void *user, gltf_name_kind kind, uint32_t index, const char *name) {
    (void)index;
    if (kind != GLTF_NAME_VARIANT)
        name_search_consider(&((marking *)user)->search, name);
    return true;
}

static bool mark(void *user, gltf_name_kind kind, uint32_t index, const char *name) {
    const marking *m = user;
    if (kind != GLTF_NAME_VARIANT && name_compare(m->search.typed, name) == m->search.best)
        m->reader->treatments[named_lists[kind]][index] |= (uint8_t)m->bit;
    return true;
}

static void treat(reader *r, gltf_names names, treatment bit, const char *flag) {
    for (uint32_t i = 0; i < names.count && !r->failed; i++) {
        marking m = {r, {.typed = names.names[i]}, bit};
        list_names(r, consider, &m);
        if (m.search.best != NAME_DIFFERS) {
            list_names(r, mark, &m);
        } else if (!r->options.choices.skips_unknown_names) {
            failure why = name_search_explain(&m.search, flag);
            reader_fail(r, NULL, NULL, "%s", why.message);
        }
    }
}

void find_treatments(reader *r) {
    const gltf_choices *choices = &r->options.choices;
    if (choices->hidden.count == 0 && choices->glass.count == 0)
        return;
    for (gltf_name_kind kind = GLTF_NAME_NODE; kind <= GLTF_NAME_MATERIAL; kind++)
        r->treatments[named_lists[kind]] = reader_scratch(r, list_size(r, named_lists[kind]), 1);
    treat(r, choices->hidden, TREAT_HIDDEN, "--hide");
    treat(r, choices->glass, TREAT_GLASS, "--glass");
}

unsigned treatment_of(const reader *r, list which, uint32_t index) {
    return r->treatments[which] && index != SCENE_NONE ? r->treatments[which][index] : 0;
}
