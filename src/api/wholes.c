// Keeps the host's instances, each of which is one or more parts in the scene's data. A removed part stays in
// its place, hidden, until another takes it, so that renderers can follow without a new upload.
#include "api/objects.h"

#include <stdlib.h>

#define MOST_PLACES_TRIED 64

scene_instance *whole_first_part(const gnr_scene *s, uint32_t number) {
    return &s->data.instances[s->wholes[number].first_part];
}

scene_instance *whole_next_part(const gnr_scene *s, const scene_instance *part) {
    return part->next_part ? &s->data.instances[part->next_part] : NULL;
}

bool whole_is_ground(const gnr_scene *s, uint32_t number) {
    return s->state == SCENE_STAGED && number == s->staged.ground;
}

// A material that the reader copied needs the one whose number it shows.
static void count_uses(gnr_scene *s, uint32_t number, void (*count)(numbers *, uint32_t)) {
    const scene_instance *part = whole_first_part(s, number);
    uint32_t shown = s->data.materials[part->material].number;
    count(&s->instances, number);
    count(&s->objects, part->object);
    count(&s->meshes, s->wholes[number].mesh);
    count(&s->materials, part->material);
    if (shown != part->material)
        count(&s->materials, shown);
    s->data.object_count = s->objects.count;
}

void whole_hold(gnr_scene *s, uint32_t number) {
    count_uses(s, number, numbers_hold);
}

void whole_release(gnr_scene *s, uint32_t number) {
    count_uses(s, number, numbers_release);
}

static bool find_number(gnr_scene *s, uint32_t *number, failure *why) {
    if (!numbers_find_free(&s->instances, "instances", number, why))
        return false;
    if (s->whole_capacity == s->instances.capacity)
        return true;
    whole_instance *wholes = realloc(s->wholes, s->instances.capacity * sizeof *wholes);
    EXPECT(wholes, "out of memory");
    s->wholes = wholes;
    for (; s->whole_capacity < s->instances.capacity; s->whole_capacity++)
        wholes[s->whole_capacity] = (whole_instance){.own_node = SCENE_NONE};
    return true;
}

static bool find_object(gnr_scene *s, uint32_t *object, failure *why) {
    return *object == GNR_NONE ? numbers_find_free(&s->objects, "objects", object, why)
                               : numbers_reserve(&s->objects, *object + 1, why);
}

static void enrol(gnr_scene *s, uint32_t number, uint32_t first_part, uint32_t mesh, uint32_t object) {
    whole_instance *whole = &s->wholes[number];
    *whole = (whole_instance){first_part, mesh, s->data.instances[first_part].node, whole->own_node};
    for (scene_instance *part = whole_first_part(s, number); part; part = whole_next_part(s, part)) {
        part->number = number;
        part->object = object;
    }
    whole_hold(s, number);
}

bool whole_adopt(gnr_scene *s, uint32_t part, uint32_t mesh, uint32_t *object, uint32_t *number,
                 failure *why) {
    if (!find_number(s, number, why) || !find_object(s, object, why))
        return false;
    enrol(s, *number, part, mesh, *object);
    return true;
}

bool whole_take_node(gnr_scene *s, uint32_t number, const char *name, uint32_t *node, failure *why) {
    uint32_t *own = &s->wholes[number].own_node;
    char *copy = name ? strdup(name) : NULL;
    EXPECT(copy || !name, "out of memory");
    if (*own == SCENE_NONE && !own_node_add(s, own, why)) {
        free(copy);
        return false;
    }
    free(s->data.nodes[*own].name);
    s->data.nodes[*own].name = copy;
    s->data.nodes[*own].moving = s->state == SCENE_STAGED;
    *node = *own;
    return true;
}

// A renderer can always follow a part into a place that held its like. Returns SCENE_NONE if memory runs out.
static uint32_t take_place(gnr_scene *s, const scene_instance *part) {
    scene *data = &s->data;
    if (s->first_vacancy == 0)
        return scene_add_instance(data, 0, 0, 0) ? data->instance_count - 1 : SCENE_NONE;
    uint32_t *chosen = &s->first_vacancy, *link = chosen;
    for (int tried = 0; *link && tried < MOST_PLACES_TRIED;
         tried++, link = &data->instances[*link].next_part) {
        if (data->instances[*link].mesh == part->mesh && data->instances[*link].material == part->material) {
            chosen = link;
            break;
        }
    }
    uint32_t place = *chosen;
    *chosen = data->instances[place].next_part;
    return place;
}

// Removes a part and those after it. No link can name the place 0, so it is never used again.
static void vacate(gnr_scene *s, uint32_t place) {
    do {
        scene_instance *part = &s->data.instances[place];
        uint32_t next = part->next_part;
        part->is_removed = s->has_garbage = true;
        part->next_part = place ? s->first_vacancy : 0;
        s->first_vacancy = place ? place : s->first_vacancy;
        place = next;
    } while (place != 0);
}

// Gives the place of the pattern's first part, which speaks for the whole and must lie before the others.
static bool place_parts(gnr_scene *s, const whole_pattern *pattern, uint32_t node, uint32_t *first,
                        failure *why) {
    *first = SCENE_NONE;
    for (uint32_t i = 0; i < pattern->part_count; i++) {
        uint32_t place = take_place(s, &pattern->parts[i]);
        if (place == SCENE_NONE) {
            if (i > 0)
                vacate(s, *first);
            return FAIL(why, "out of memory");
        }
        scene_instance *all = s->data.instances, part = pattern->parts[i];
        if (i == 0) {
            *first = place;
        } else if (place < *first) {
            uint32_t higher = *first;
            all[place] = all[higher];
            *first = place;
            place = higher;
        }
        part.node = node;
        part.next_part = i > 0 ? all[*first].next_part : 0;
        all[place] = part;
        all[*first].next_part = i > 0 ? place : 0;
    }
    return true;
}

bool whole_add(gnr_scene *s, const whole_pattern *pattern, gnr_instance_desc *d, uint32_t *index,
               failure *why) {
    uint32_t number, node = pattern->parts[0].node, first;
    if (!find_number(s, &number, why) || !find_object(s, &d->object, why))
        return false;
    if (node == SCENE_NONE) {
        if (!whole_take_node(s, number, d->name, &node, why))
            return false;
        own_node_place(s, node, d->world_from_object);
    }
    scene_rearrange(s);
    s->view.is_outdated = true;
    if (!place_parts(s, pattern, node, &first, why))
        return false;
    enrol(s, number, first, d->mesh, d->object);
    if (index)
        *index = number;
    return true;
}

void whole_remove(gnr_scene *s, uint32_t number) {
    scene_rearrange(s);
    s->view.is_outdated = true;
    whole_release(s, number);
    vacate(s, s->wholes[number].first_part);
}

const char *name_at(const scene *data, uint32_t name) {
    return name ? data->names[name - 1] : NULL;
}

// A copy of EXT_mesh_gpu_instancing goes by the name of the node that lists it.
const char *instance_name(const scene *data, const scene_instance *instance) {
    const scene_node *node = &data->nodes[instance->node];
    while (!node->name && node->shares_weights)
        node = &data->nodes[node->parent];
    return node->name ? node->name : name_at(data, instance->mesh_name);
}

bool instance_has_rig(const scene *data, const scene_instance *instance) {
    return instance->skin != SCENE_NONE || data->nodes[instance->node].weight_count > 0;
}
