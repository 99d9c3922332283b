// Accessors, checked against their views and read as floats or whole numbers.
#ifndef GNOMON_GLTF_DATA_ACCESSOR_H
#define GNOMON_GLTF_DATA_ACCESSOR_H

#include "gltf/data/component.h"
#include "gltf/json.h"

// A shape is glTF's accessor type, and its value is its number of components.
typedef enum shape {
    SHAPE_SCALAR = 1,
    SHAPE_VEC2,
    SHAPE_VEC3,
    SHAPE_VEC4,
    SHAPE_MAT4 = 16,
} shape;

// An open accessor has `count` values that are all safe to read, with any sparse ones already substituted.
typedef struct accessor {
    const json_t *json;
    const uint8_t *data;
    size_t stride;
    uint32_t count, width;
    component type;
    bool normalized;
} accessor;

// A selection is the values that `items` lists, or the first `count` if it is null.
typedef struct selection {
    const uint32_t *items;
    uint32_t count;
} selection;

// Each of these opens the accessor that `owner[key]` points to. A vertex attribute keeps to its buffer view's
// stride. Other data should have no stride, and is read as packed where it does not fit the one that it has.
bool accessor_open(reader *r, const json_t *owner, const char *key, shape wanted, accessor *out);
bool accessor_open_attribute(reader *r, const json_t *owner, const char *key, shape least, shape most,
                             accessor *out);

// Returns how many values that accessor declares, without reading any.
uint64_t accessor_count(reader *r, const json_t *owner, const char *key);

selection accessor_all(const accessor *a);

// Writes each value's components, starting a value every `out_width` floats.
void accessor_copy(const accessor *a, selection which, size_t out_width, float *out);

// These return the values as packed floats that the caller owns. The second fails on one that is not finite.
float *accessor_floats(reader *r, const accessor *a, selection which);
float *accessor_finite_floats(reader *r, const accessor *a, selection which);

// Returns a component as an unsigned integer, or UINT32_MAX if it is not one.
uint32_t accessor_integer(const accessor *a, size_t item, size_t part);

size_t component_size(component type);

#endif
