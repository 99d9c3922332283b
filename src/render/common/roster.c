#include "render/common/roster.h"

#include "base/refresh.h"
#include "render/common/motion.h"

#include <stdlib.h>

// All the plain materials of a mesh share the kind whose material is SCENE_NONE. Their own kinds only
// remember their occluders.
typedef struct roster_kind {
    uint32_t material;
    uint32_t next; // As in `first_kinds`, it is an index plus one, or 0.
    occluder occluder;
} roster_kind;

static bool resize(void *pointer, uint32_t count, size_t size) {
    void *array;
    memcpy(&array, pointer, sizeof array);
    array = realloc(array, ((size_t)count + 1) * size);
    if (array)
        memcpy(pointer, &array, sizeof array);
    return array != NULL;
}

static bool reserve(roster *r) {
    if (r->entries && r->s->instance_count <= r->capacity)
        return true;
    r->capacity = max_u32(r->s->instance_count, 2 * r->capacity);
    return resize(&r->entries, r->capacity, sizeof *r->entries) &&
           resize(&r->occluders, r->capacity, sizeof *r->occluders) &&
           resize(&r->changed, r->capacity, sizeof *r->changed);
}

static uint32_t find_kind(const roster *r, uint32_t mesh, uint32_t material) {
    uint32_t link = r->first_kinds[mesh];
    while (link && r->kinds[link - 1].material != material)
        link = r->kinds[link - 1].next;
    return link - 1;
}

static bool add_kind(roster *r, uint32_t mesh, uint32_t material, const occluder *o, uint32_t *kind) {
    if (r->kind_count == r->kind_capacity) {
        r->kind_capacity = 2 * r->kind_capacity + 1;
        if (!resize(&r->kinds, r->kind_capacity, sizeof *r->kinds))
            return false;
    }
    *kind = r->kind_count++;
    r->kinds[*kind] = (roster_kind){material, r->first_kinds[mesh], *o};
    r->first_kinds[mesh] = r->kind_count;
    return true;
}

static bool has_kind(const roster *r, uint32_t index) {
    const occluder *o = &r->occluders[index];
    return !instance_deforms(r->s, &r->s->instances[index]) && !o->is_animated && !o->glass.absorbs;
}

bool roster_create(const scene *s, roster *r) {
    *r = (roster){.s = s,
                  .survey = occluder_survey_create(s),
                  .count = s->instance_count,
                  .first_kinds = calloc((size_t)s->mesh_count + 1, sizeof *r->first_kinds)};
    if (!r->survey || !r->first_kinds || !reserve(r) || !describe_occluders(r->survey, r->occluders))
        return false;
    for (uint32_t i = 0; i < r->count; i++) {
        const scene_instance *instance = &s->instances[i];
        const occluder *o = &r->occluders[i];
        r->entries[i] =
            (roster_entry){*instance, .kind = SCENE_NONE, .is_dynamic = instance_is_dynamic(s, instance)};
        r->removed_count += instance->is_removed;
        uint32_t material = occluder_is_plain(s, instance, o) ? SCENE_NONE : instance->material;
        if (o->twin == i && has_kind(r, i) && !add_kind(r, instance->mesh, material, o, &r->entries[i].kind))
            return false;
    }
    for (uint32_t i = 0; i < r->count; i++)
        r->entries[i].kind = r->entries[r->occluders[i].twin].kind;
    return true;
}

void roster_destroy(roster *r) {
    occluder_survey_destroy(r->survey);
    free(r->entries);
    free(r->occluders);
    free(r->changed);
    free(r->kinds);
    free(r->first_kinds);
}

static bool choose_kind(roster *r, uint32_t index) {
    const scene_instance *instance = &r->s->instances[index];
    occluder *o = &r->occluders[index];
    uint32_t *kind = &r->entries[index].kind;
    *kind = find_kind(r, instance->mesh, instance->material);
    *o = *kind == SCENE_NONE ? describe_occluder(r->survey, instance) : r->kinds[*kind].occluder;
    if (!has_kind(r, index) ||
        (*kind == SCENE_NONE && !add_kind(r, instance->mesh, instance->material, o, kind)))
        return false;
    if (!occluder_is_plain(r->s, instance, o))
        return true;
    *kind = find_kind(r, instance->mesh, SCENE_NONE);
    return *kind != SCENE_NONE || add_kind(r, instance->mesh, SCENE_NONE, o, kind);
}

// A volume that stood still was described for its scale alone.
static bool keeps_occluder(const roster *r, uint32_t index) {
    const scene_instance *now = &r->s->instances[index];
    const roster_entry *known = &r->entries[index];
    bool deformed = instance_deforms(r->s, &known->instance);
    return now->mesh == known->instance.mesh && now->material == known->instance.material &&
           (deformed ? now->node == known->instance.node : !instance_deforms(r->s, now)) &&
           !(r->occluders[index].glass.absorbs && known->is_dynamic != known->was_dynamic);
}

bool roster_follow(roster *r) {
    if (!reserve(r))
        return false;
    r->changed_count = r->removed_count = 0;
    for (uint32_t i = 0; i < r->s->instance_count; i++) {
        const scene_instance *now = &r->s->instances[i];
        roster_entry *known = &r->entries[i];
        bool is_new = i >= r->count;
        if (is_new)
            *known = (roster_entry){0};
        r->removed_count += now->is_removed;
        known->was_dynamic = known->is_dynamic;
        known->is_dynamic = instance_is_dynamic(r->s, now);
        if ((is_new || !keeps_occluder(r, i)) && (known->kind == SCENE_NONE || !choose_kind(r, i)))
            return false;
        if (refresh(&known->instance, now, sizeof *now) || is_new || known->is_dynamic != known->was_dynamic)
            r->changed[r->changed_count++] = i;
    }
    r->count = r->s->instance_count;
    return true;
}
