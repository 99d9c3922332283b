#include "study/append.h"

#include "scene/property.h"

#include <stdlib.h>
#include <string.h>

// One kind of element, in both scenes.
typedef struct element_arrays {
    void *to_pointer;
    uint32_t *to_count;
    const void *from;
    uint32_t *from_count;
    size_t size;
} element_arrays;

#define ARRAYS_OF(array, count) \
    { &s->array, &s->count, other->array, &other->count, sizeof *s->array }

static bool make_room(const element_arrays *a) {
    if (*a->from_count == 0)
        return true;
    size_t capacity = (size_t)*a->to_count + *a->from_count;
    void *array;
    memcpy(&array, a->to_pointer, sizeof array);
    array = realloc(array, capacity * a->size);
    if (array)
        memcpy(a->to_pointer, &array, sizeof array);
    return array != NULL;
}

static void move_elements(const element_arrays *a) {
    char *array;
    memcpy(&array, a->to_pointer, sizeof array);
    if (*a->from_count > 0)
        memcpy(array + *a->to_count * a->size, a->from, *a->from_count * a->size);
    *a->to_count += *a->from_count;
    *a->from_count = 0;
}

static void shift_index(uint32_t *index, uint32_t by) {
    if (*index != SCENE_NONE)
        *index += by;
}

// Properties and names are numbered from 1.
static void shift_number(uint32_t *number, uint32_t by) {
    if (*number != 0)
        *number += by;
}

// Gives the elements of `other` the indices that they will have in `s`.
static void renumber(scene *other, const scene *s) {
    for (uint32_t i = 0; i < other->material_count; i++) {
        for (int slot = 0; slot < SCENE_SLOT_COUNT; slot++)
            shift_index(&other->materials[i].textures[slot].image, s->image_count);
        shift_number(&other->materials[i].properties, s->property_count);
        shift_index(&other->materials[i].number, s->material_count);
        shift_number(&other->materials[i].name, s->name_count);
    }
    for (uint32_t i = 0; i < other->node_count; i++) {
        shift_index(&other->nodes[i].parent, s->node_count);
        shift_number(&other->nodes[i].properties, s->property_count);
    }
    for (uint32_t i = 0; i < other->skin_count; i++)
        for (uint32_t joint = 0; joint < other->skins[i].joint_count; joint++)
            shift_index(&other->skins[i].joints[joint], s->node_count);
    for (uint32_t i = 0; i < other->instance_count; i++) {
        scene_instance *instance = &other->instances[i];
        shift_index(&instance->mesh, s->mesh_count);
        shift_index(&instance->material, s->material_count);
        shift_index(&instance->node, s->node_count);
        shift_index(&instance->skin, s->skin_count);
        shift_index(&instance->number, s->instance_count);
        shift_index(&instance->object, s->object_count);
        shift_number(&instance->mesh_name, s->name_count);
        shift_number(&instance->material_name, s->name_count);
    }
    for (uint32_t i = 0; i < other->property_count; i++)
        shift_number(&other->properties[i].next, s->property_count);
}

bool scene_append(scene *s, scene *other) {
    const element_arrays kinds[] = {
        ARRAYS_OF(meshes, mesh_count),         ARRAYS_OF(images, image_count),
        ARRAYS_OF(materials, material_count),  ARRAYS_OF(nodes, node_count),
        ARRAYS_OF(skins, skin_count),          ARRAYS_OF(instances, instance_count),
        ARRAYS_OF(properties, property_count), ARRAYS_OF(names, name_count),
    };
    const size_t kind_count = sizeof kinds / sizeof *kinds;
    for (size_t i = 0; i < kind_count; i++)
        if (!make_room(&kinds[i]))
            return false;
    renumber(other, s);
    s->object_count += other->object_count;
    for (size_t i = 0; i < kind_count; i++)
        move_elements(&kinds[i]);
    return true;
}
