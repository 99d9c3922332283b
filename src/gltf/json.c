#include "gltf/json.h"

#include <stdio.h>
#include <string.h>

static const char *const list_names[LIST_COUNT] = {
    "accessors", "animations", "buffers", "bufferViews", "cameras",  "images", "materials", "meshes",
    "nodes",     "samplers",   "scenes",  "skins",       "textures", "lights", "variants"};

static const entry no_entry = {SCENE_NONE, NULL};

void find_lists(reader *r) {
    for (int which = 0; which < LIST_COUNT; which++) {
        json_t *owner = which == LIST_LIGHTS     ? get_extension(r, r->root, "KHR_lights_punctual")
                        : which == LIST_VARIANTS ? get_extension(r, r->root, "KHR_materials_variants")
                                                 : r->root;
        r->lists[which] = get_array(r, owner, list_names[which]);
    }
}

uint32_t list_size(const reader *r, list which) {
    return (uint32_t)json_array_size(r->lists[which]);
}

bool has(const json_t *owner, const char *key) {
    json_t *value = json_object_get(owner, key);
    return value && !json_is_null(value);
}

bool require(reader *r, const json_t *owner, const char *key) {
    return has(owner, key) || REFUSE(r, owner, key, "is missing");
}

static json_t *get_typed(reader *r, const json_t *owner, const char *key, json_type type, const char *kind) {
    json_t *value = json_object_get(owner, key);
    if (!value || json_is_null(value))
        return NULL;
    if (json_typeof(value) == type)
        return value;
    reader_fail(r, owner, key, "must be %s", kind);
    return NULL;
}

json_t *get_object(reader *r, const json_t *owner, const char *key) {
    return get_typed(r, owner, key, JSON_OBJECT, "an object");
}

json_t *get_array(reader *r, const json_t *owner, const char *key) {
    return get_typed(r, owner, key, JSON_ARRAY, "an array");
}

json_t *get_extension(reader *r, const json_t *owner, const char *name) {
    return get_object(r, get_object(r, owner, "extensions"), name);
}

typedef struct subscript {
    char text[24];
} subscript;

static subscript subscript_of(size_t position) {
    subscript key;
    snprintf(key.text, sizeof key.text, "[%zu]", position);
    return key;
}

json_t *object_at(reader *r, const json_t *array, size_t position) {
    json_t *value = json_array_get(array, position);
    if (json_is_object(value))
        return value;
    subscript key = subscript_of(position);
    reader_fail(r, array, key.text, "must be an object");
    return NULL;
}

const char *get_string(reader *r, const json_t *owner, const char *key) {
    return json_string_value(get_typed(r, owner, key, JSON_STRING, "a string"));
}

bool get_bool(reader *r, const json_t *owner, const char *key) {
    json_t *value = json_object_get(owner, key);
    return !json_is_false(value) && get_typed(r, owner, key, JSON_TRUE, "true or false");
}

double get_number(reader *r, const json_t *owner, const char *key, double fallback) {
    json_t *value = get_typed(r, owner, key, JSON_REAL, "a number");
    return value ? json_real_value(value) : fallback;
}

static bool is_size(const json_t *value) {
    double number = json_real_value(value);
    return json_is_real(value) && number >= 0 && number <= 0x1p53 && number == floor(number);
}

uint64_t get_size(reader *r, const json_t *owner, const char *key, uint64_t fallback) {
    json_t *value = json_object_get(owner, key);
    if (is_size(value))
        return (uint64_t)json_real_value(value);
    if (has(owner, key))
        reader_fail(r, owner, key, "must be a whole number from 0 to 2^53");
    return fallback;
}

uint64_t require_size(reader *r, const json_t *owner, const char *key) {
    return require(r, owner, key) ? get_size(r, owner, key, 0) : 0;
}

int get_choice(reader *r, const json_t *owner, const char *key, const char *const *names, int fallback) {
    const char *text = get_string(r, owner, key);
    if (!text)
        return fallback;
    for (int i = 0; names[i]; i++)
        if (strcmp(text, names[i]) == 0)
            return i;
    reader_fail(r, owner, key, "\"%.80s\" is not a value that glTF defines", text);
    return fallback;
}

void get_numbers(reader *r, const json_t *owner, const char *key, size_t count, double *values) {
    json_t *array = get_array(r, owner, key);
    for (size_t i = 0; array && i < count; i++) {
        json_t *value = json_array_get(array, i);
        if (json_array_size(array) != count || !json_is_real(value)) {
            reader_fail(r, owner, key, "must be %zu numbers", count);
            return;
        }
        values[i] = json_real_value(value);
    }
}

void get_factor(reader *r, const json_t *owner, const char *key, float most, float *value) {
    *value = (float)fmin(fmax(get_number(r, owner, key, *value), 0), most);
}

void get_factors(reader *r, const json_t *owner, const char *key, float most, size_t count, float *values) {
    double numbers[4];
    for (size_t i = 0; i < count; i++)
        numbers[i] = values[i];
    get_numbers(r, owner, key, count, numbers);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)fmin(fmax(numbers[i], 0), most);
}

static entry follow(reader *r, const json_t *owner, const char *key, const json_t *value, list which) {
    double index = json_real_value(value);
    if (!is_size(value)) {
        reader_fail(r, owner, key, "must be an index into %s", list_names[which]);
        return no_entry;
    }
    if (index >= list_size(r, which)) {
        reader_fail(r, owner, key, "there is no %s[%.0f]; the file has %u", list_names[which], index,
                    list_size(r, which));
        return no_entry;
    }
    json_t *element = object_at(r, r->lists[which], (size_t)index);
    return element ? (entry){(uint32_t)index, element} : no_entry;
}

entry get_entry(reader *r, const json_t *owner, const char *key, list which) {
    return has(owner, key) ? follow(r, owner, key, json_object_get(owner, key), which) : no_entry;
}

entry require_entry(reader *r, const json_t *owner, const char *key, list which) {
    return require(r, owner, key) ? get_entry(r, owner, key, which) : no_entry;
}

entry entry_at(reader *r, const json_t *array, size_t position, list which) {
    subscript key = subscript_of(position);
    return follow(r, array, key.text, json_array_get(array, position), which);
}

const char *name_of(const json_t *element) {
    const char *name = json_string_value(json_object_get(element, "name"));
    return name && name[0] ? name : NULL;
}

char *copy_name(reader *r, const json_t *element, const json_t *node) {
    const char *name = name_of(element);
    return reader_copy(r, name ? name : json_string_value(json_object_get(node, "name")));
}
