#include "gltf/parts/read_pointers.h"

#include "gltf/parts/read_extensions.h"

#include <inttypes.h>
#include <string.h>

typedef struct animated_element {
    pointer *pointers;
    bool is_read;
    uint32_t properties;
} animated_element;

typedef struct pointer_set {
    pointer *each;
    uint32_t count;
    animated_element *elements[LIST_COUNT];
} pointer_set;

static const struct animated_list {
    const char *prefix, *name;
    list which;
} animated_lists[] = {{"/nodes/", "nodes", LIST_NODES},
                      {"/materials/", "materials", LIST_MATERIALS},
                      {"/cameras/", "cameras", LIST_CAMERAS},
                      {"/extensions/KHR_lights_punctual/lights/", "lights", LIST_LIGHTS},
                      {0}};

void warn_of_pointer(reader *r, pointer *p, const char *problem) {
    if (!p->has_warned)
        reader_warn(r, "KHR_animation_pointer: \"%.200s\" is not animated: %s", p->text, problem);
    p->has_warned = true;
}

// Extras, and the extensions that only describe a model, cannot change its picture.
static bool points_at_metadata(const char *text) {
    for (size_t length; *text++ == '/'; text += length) {
        char token[64] = "";
        length = strcspn(text, "/");
        memcpy(token, text, length < sizeof token ? length : 0);
        if (strcmp(token, "extras") == 0 || is_metadata_extension(token))
            return true;
    }
    return false;
}

static void attach(reader *r, list which, uint32_t index, pointer *p) {
    animated_element **elements = &r->pointers->elements[which];
    if (!*elements && !(*elements = reader_scratch(r, list_size(r, which), sizeof **elements)))
        return;
    p->element = index;
    p->next = (*elements)[index].pointers;
    (*elements)[index].pointers = p;
}

static void resolve(reader *r, const json_t *extension, pointer *p) {
    if (p->text[0] != '/') {
        reader_fail(r, extension, "pointer", "\"%.200s\" does not start with a slash", p->text);
        return;
    }
    if (points_at_metadata(p->text))
        return;
    for (const struct animated_list *l = animated_lists; l->prefix; l++) {
        const char *rest = p->text;
        uint64_t index;
        if (!take_prefix(&rest, l->prefix) || !take_pointer_index(&rest, &index) ||
            !take_prefix(&rest, "/") || !find_member(l->which, rest, &p->member))
            continue;
        if (index < list_size(r, l->which))
            attach(r, l->which, (uint32_t)index, p);
        else
            reader_fail(r, extension, "pointer", "there is no %s[%" PRIu64 "]; the file has %u", l->name,
                        index, list_size(r, l->which));
        return;
    }
    warn_of_pointer(r, p, "it is no property that gnomon can change");
}

static json_t *channels_at(reader *r, uint32_t animation) {
    return get_array(r, object_at(r, r->lists[LIST_ANIMATIONS], animation), "channels");
}

static json_t *extension_of(reader *r, const json_t *target) {
    return get_extension(r, target, "KHR_animation_pointer");
}

static void begin_pointers(reader *r) {
    uint64_t most = 0;
    for (uint32_t i = 0; i < list_size(r, LIST_ANIMATIONS); i++)
        most += json_array_size(channels_at(r, i));
    r->pointer_places = reader_allocated(r, json_object());
    r->pointers = reader_scratch(r, 1, sizeof *r->pointers);
    if (r->pointers)
        r->pointers->each = reader_scratch(r, most, sizeof(pointer));
}

static void add_pointer(reader *r, const json_t *extension) {
    require(r, extension, "pointer");
    const char *text = get_string(r, extension, "pointer");
    if (!r->pointers)
        begin_pointers(r);
    if (r->failed || json_object_get(r->pointer_places, text))
        return;
    if (json_object_set_new_nocheck(r->pointer_places, text, json_integer(r->pointers->count)) != 0)
        reader_out_of_memory(r);
    pointer *p = &r->pointers->each[r->pointers->count++];
    *p = (pointer){.text = text, .element = SCENE_NONE};
    resolve(r, extension, p);
}

void find_pointers(reader *r) {
    for (uint32_t i = 0; i < list_size(r, LIST_ANIMATIONS) && !r->failed; i++) {
        json_t *channels = channels_at(r, i);
        for (size_t k = 0; k < json_array_size(channels) && !r->failed; k++) {
            json_t *extension = extension_of(r, get_object(r, object_at(r, channels, k), "target"));
            if (extension)
                add_pointer(r, extension);
        }
    }
}

pointer *pointer_of_target(reader *r, const json_t *target) {
    const char *text = get_string(r, extension_of(r, target), "pointer");
    return text && !r->failed
               ? &r->pointers->each[json_integer_value(json_object_get(r->pointer_places, text))]
               : NULL;
}

// Members of one field share its property.
static void add_property(reader *r, pointer *p, const json_t *json, const void *element, uint32_t *first) {
    p->property = scene_find_property(r->scene, *first, p->member.offset);
    if (p->property || !reader_charge(r, 2, sizeof(scene_property)))
        return;
    if (scene_add_property(r->scene, property_of_member(r, &p->member, json, element), first))
        p->property = *first;
    else
        reader_out_of_memory(r);
}

uint32_t animate_element(reader *r, list which, entry source, const void *element) {
    if (r->failed || !r->pointers || !r->pointers->elements[which])
        return 0;
    animated_element *known = &r->pointers->elements[which][source.index];
    for (pointer *p = known->pointers; p && !known->is_read; p = p->next) {
        if (p->member.drives != SCENE_PATH_PROPERTY)
            continue;
        if (is_member_used(which, &p->member, element))
            add_property(r, p, source.json, element, &known->properties);
        else if (which == LIST_CAMERAS)
            warn_of_pointer(r, p, "the camera is of the other type");
    }
    known->is_read = true;
    return known->properties;
}
