#include "study/sensors/grid/surfaces.h"

#include "base/name_search.h"

#include <stdlib.h>

// The names of a scene are numbered from 1, first those of its meshes and materials and then its nodes'. The
// number 0 is no name.
static const char *name_at(const scene *s, uint32_t number) {
    return number == 0               ? NULL
           : number <= s->name_count ? s->names[number - 1]
                                     : s->nodes[number - s->name_count - 1].name;
}

static uint32_t number_of_node(const scene *s, uint32_t node) {
    return s->name_count + 1 + node;
}

static bool has_surface(const scene *s, const scene_instance *instance) {
    return !scene_hides_instance(s, instance) && !instance->is_points_or_lines;
}

// Gives each node the nearest marked name above it.
static void inherit(const scene *s, const bool *marks, uint32_t *above) {
    for (uint32_t i = 0; i < s->node_count; i++) {
        uint32_t parent = s->nodes[i].parent;
        above[i] = parent == SCENE_NONE               ? 0
                   : marks[number_of_node(s, parent)] ? number_of_node(s, parent)
                                                      : above[parent];
    }
}

// Returns the first of an instance's names that is marked, or 0. A material that was asked for says more
// than the group that it is in, but one that was not says less.
static uint32_t find_marked(const scene *s, const scene_instance *instance, const bool *marks,
                            const uint32_t *above, bool were_asked_for) {
    uint32_t group = above[instance->node], material = instance->material_name;
    const uint32_t numbers[] = {number_of_node(s, instance->node), instance->mesh_name,
                                were_asked_for ? material : group, were_asked_for ? group : material};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers && has_surface(s, instance); i++)
        if (marks[numbers[i]])
            return numbers[i];
    return 0;
}

// `own` and `above` are scratch.
static bool mark_matches(const scene *s, const char *typed, bool *marks, bool *own, uint32_t *above,
                         failure *why) {
    uint32_t end = number_of_node(s, s->node_count);
    name_search search = {.typed = typed};
    for (uint32_t i = 1; i < end; i++)
        if (name_at(s, i))
            name_search_consider(&search, name_at(s, i));
    if (search.best == NAME_DIFFERS) {
        *why = name_search_explain(&search, "--on");
        return false;
    }
    for (uint32_t i = 1; i < end; i++) {
        own[i] = name_at(s, i) && name_compare(typed, name_at(s, i)) == search.best;
        marks[i] |= own[i];
    }
    inherit(s, own, above);
    for (uint32_t i = 0; i < s->instance_count; i++)
        if (find_marked(s, &s->instances[i], own, above, true))
            return true;
    return FAIL(why, "--on '%.200s': what has that name is hidden, or has no faces", typed);
}

bool surfaces_choose(const scene *s, const char *const *names, uint32_t name_count, const char **surface_of,
                     failure *why) {
    uint32_t end = number_of_node(s, s->node_count);
    bool *marks = calloc(end, sizeof *marks), *own = calloc(end, sizeof *own);
    uint32_t *above = calloc((size_t)s->node_count + 1, sizeof *above);
    bool ok = (marks && own && above) || FAIL(why, "out of memory");
    for (uint32_t i = 0; ok && i < name_count; i++)
        ok = mark_matches(s, names[i], marks, own, above, why);
    for (uint32_t i = 1; ok && name_count == 0 && i < end; i++)
        marks[i] = name_at(s, i) != NULL;
    if (ok)
        inherit(s, marks, above);
    for (uint32_t i = 0; ok && i < s->instance_count; i++) {
        surface_of[i] = name_at(s, find_marked(s, &s->instances[i], marks, above, name_count > 0));
        if (!surface_of[i] && name_count == 0 && has_surface(s, &s->instances[i]))
            surface_of[i] = "unnamed";
    }
    free(marks);
    free(own);
    free(above);
    return ok;
}
