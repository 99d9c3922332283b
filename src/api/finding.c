// Finds instances by the names of their nodes, meshes and materials.
#include "api/objects.h"
#include "base/name_search.h"

#include <stdlib.h>

static void consider(name_search *search, const char *name) {
    if (name)
        name_search_consider(search, name);
}

static bool fits(const name_search *search, const char *name) {
    return name && name_compare(search->typed, name) == search->best;
}

static const char *mesh_name(const gnr_scene *s, uint32_t number) {
    return whole_is_ground(s, number) ? GROUND_NAME
                                      : name_at(&s->data, whole_first_part(s, number)->mesh_name);
}

// Only the names of what is still there count, so `is_used` is first set for the nodes at and above it.
static void search_names(const gnr_scene *s, name_search *search, bool *is_used) {
    const scene *data = &s->data;
    for (uint32_t i = 0; i < s->instances.count; i++) {
        if (s->instances.holds[i] == 0)
            continue;
        is_used[s->wholes[i].named_node] = true;
        consider(search, mesh_name(s, i));
        consider(search, name_at(data, whole_first_part(s, i)->material_name));
    }
    for (uint32_t i = data->node_count; i-- > 0;) {
        if (is_used[i] && data->nodes[i].parent != SCENE_NONE)
            is_used[data->nodes[i].parent] = true;
        consider(search, is_used[i] ? data->nodes[i].name : NULL);
    }
}

static void mark_instances(const gnr_scene *s, const name_search *search, bool *is_within, bool *marks) {
    const scene *data = &s->data;
    for (uint32_t i = 0; i < data->node_count; i++) {
        const scene_node *node = &data->nodes[i];
        is_within[i] = fits(search, node->name) || (node->parent != SCENE_NONE && is_within[node->parent]);
    }
    for (uint32_t i = 0; i < s->instances.count; i++) {
        const scene_instance *part = s->instances.holds[i] ? whole_first_part(s, i) : NULL;
        marks[i] = part && (is_within[s->wholes[i].named_node] || fits(search, mesh_name(s, i)) ||
                            fits(search, name_at(data, part->material_name)));
    }
}

bool gnr_find_instances(const gnr_scene *s, const char *name, bool *marks, char *error) {
    failure *why = FAILURE_IN(error);
    EXPECT(name && marks, "%s is null", name ? "marks" : "name");
    if (!check_scene(s, why))
        return false;
    bool *of_nodes = calloc((size_t)s->data.node_count + 1, sizeof *of_nodes);
    EXPECT(of_nodes, "out of memory");
    name_search search = {.typed = name};
    search_names(s, &search, of_nodes);
    if (search.best == NAME_DIFFERS)
        *why = name_search_explain(&search, "name");
    else
        mark_instances(s, &search, of_nodes, marks);
    free(of_nodes);
    return search.best != NAME_DIFFERS;
}
