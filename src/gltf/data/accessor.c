#include "gltf/data/accessor.h"

#include "gltf/data/buffer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *const shape_names[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", "MAT2", "MAT3", NULL};

size_t component_size(component type) {
    static const size_t sizes[] = {1, 1, 2, 2, 4, 4, 4};
    return sizes[type - COMPONENT_I8];
}

static size_t value_size(const accessor *a) {
    return a->width * component_size(a->type);
}

static double stored_number(const accessor *a, size_t item, size_t part) {
    const uint8_t *at = a->data + item * a->stride;
    union {
        int16_t i16;
        uint16_t u16;
        int32_t i32;
        uint32_t u32;
        float f32;
    } number;
    switch (a->type) {
    case COMPONENT_I8:
        return (int8_t)at[part];
    case COMPONENT_U8:
        return at[part];
    case COMPONENT_I16:
    case COMPONENT_U16:
        memcpy(&number, at + 2 * part, 2);
        return a->type == COMPONENT_I16 ? (double)number.i16 : (double)number.u16;
    case COMPONENT_I32:
    case COMPONENT_U32:
        memcpy(&number, at + 4 * part, 4);
        return a->type == COMPONENT_I32 ? (double)number.i32 : (double)number.u32;
    default:
        memcpy(&number, at + 4 * part, 4);
        return number.f32;
    }
}

uint32_t accessor_integer(const accessor *a, size_t item, size_t part) {
    double number = stored_number(a, item, part);
    return number >= 0 && number < UINT32_MAX && number == (uint32_t)number ? (uint32_t)number : UINT32_MAX;
}

void accessor_copy(const accessor *a, selection which, size_t out_width, float *out) {
    static const double largest[] = {INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX, INT32_MAX, UINT32_MAX};
    for (size_t i = 0; i < which.count; i++, out += out_width) {
        size_t item = which.items ? which.items[i] : i;
        if (a->type == COMPONENT_F32) {
            memcpy(out, a->data + item * a->stride, a->width * sizeof(float));
            continue;
        }
        for (size_t part = 0; part < a->width; part++) {
            double number = stored_number(a, item, part);
            out[part] = (float)(a->normalized ? fmax(number / largest[a->type - COMPONENT_I8], -1) : number);
        }
    }
}

selection accessor_all(const accessor *a) {
    return (selection){NULL, a->count};
}

float *accessor_floats(reader *r, const accessor *a, selection which) {
    float *values = reader_allocate(r, which.count, a->width * sizeof(float));
    if (values)
        accessor_copy(a, which, a->width, values);
    return values;
}

float *accessor_finite_floats(reader *r, const accessor *a, selection which) {
    float *values = accessor_floats(r, a, which);
    for (size_t i = 0; values && i < (size_t)which.count * a->width; i++) {
        if (isfinite(values[i]))
            continue;
        size_t item = which.items ? which.items[i / a->width] : i / a->width;
        reader_fail(r, a->json, NULL, "value %zu is %s", item, isnan(values[i]) ? "NaN" : "infinite");
        free(values);
        return NULL;
    }
    return values;
}

static component require_component(reader *r, const json_t *owner) {
    uint64_t code = require_size(r, owner, "componentType");
    if (code >= COMPONENT_I8 && code <= COMPONENT_F32)
        return (component)code;
    reader_fail(r, owner, "componentType", "%" PRIu64 " is not a value that glTF defines", code);
    return COMPONENT_F32;
}

static bool fits(const accessor *a, uint64_t offset, uint64_t stride, size_t view_size) {
    if (offset + (a->count > 0 ? value_size(a) : 0) > view_size)
        return false;
    return a->count <= 1 || stride <= (view_size - offset - value_size(a)) / (a->count - 1);
}

// Points `a`, whose type and count are known, at the view that `a->json` names.
static bool find_data(reader *r, bool is_attribute, accessor *a) {
    entry view = require_entry(r, a->json, "bufferView", LIST_VIEWS);
    uint64_t offset = get_size(r, a->json, "byteOffset", 0), stride = get_size(r, view.json, "byteStride", 0);
    bytes stored = view_bytes(r, view);
    if (r->failed)
        return false;
    if (stride == 0 || (!is_attribute && (stride < value_size(a) || !fits(a, offset, stride, stored.size))))
        stride = value_size(a);
    if (stride < value_size(a))
        return REFUSE(r, a->json, NULL,
                      "values of %zu bytes overlap at the stride of bufferViews[%u], %" PRIu64, value_size(a),
                      view.index, stride);
    if (!fits(a, offset, stride, stored.size))
        return REFUSE(r, a->json, NULL, "%u values run past the end of bufferViews[%u]", a->count,
                      view.index);
    a->data = stored.data + offset;
    a->stride = stride;
    return true;
}

// Makes a packed copy of `a` in scratch, with its sparse values substituted.
static uint8_t *make_dense(reader *r, const json_t *sparse, const accessor *a) {
    uint64_t count = require_size(r, sparse, "count");
    if (count > a->count)
        reader_fail(r, sparse, "count", "is more than the accessor's %u", a->count);
    require(r, sparse, "indices");
    require(r, sparse, "values");
    accessor indices = {.json = get_object(r, sparse, "indices"), .count = (uint32_t)count, .width = 1};
    indices.type = require_component(r, indices.json);
    accessor values = *a;
    values.json = get_object(r, sparse, "values");
    values.count = indices.count;
    if (!find_data(r, false, &indices) || !find_data(r, false, &values))
        return NULL;
    size_t size = value_size(a);
    uint8_t *dense = reader_scratch(r, a->count, size);
    if (!dense)
        return NULL;
    for (size_t i = 0; a->stride > 0 && i < a->count; i++)
        memcpy(dense + i * size, a->data + i * a->stride, size);
    for (size_t i = 0; i < count; i++) {
        uint32_t item = accessor_integer(&indices, i, 0);
        if (item >= a->count) {
            reader_fail(r, indices.json, NULL, "value %zu is %u, but the accessor has %u values", i, item,
                        a->count);
            return NULL;
        }
        memcpy(dense + item * size, values.data + i * values.stride, size);
    }
    return dense;
}

static bool open_entry(reader *r, entry source, bool is_attribute, accessor *a) {
    static const uint8_t zeros[SHAPE_MAT4 * sizeof(float)];
    uint64_t count = require_size(r, source.json, "count");
    if (count > GLTF_MAX_ACCESSOR_COUNT)
        return REFUSE(r, source.json, "count", "%" PRIu64 " is past the limit of %d", count,
                      GLTF_MAX_ACCESSOR_COUNT);
    a->json = source.json;
    a->data = zeros;
    a->count = (uint32_t)count;
    a->type = require_component(r, source.json);
    a->normalized = get_bool(r, source.json, "normalized");
    if (has(source.json, "bufferView") && !find_data(r, is_attribute, a))
        return false;
    json_t *sparse = get_object(r, source.json, "sparse");
    if (sparse) {
        uint8_t **dense = reader_slot(r, LIST_ACCESSORS, source.index, sizeof(uint8_t *));
        if (!dense)
            return false;
        if (!*dense)
            *dense = make_dense(r, sparse, a);
        a->data = *dense;
        a->stride = value_size(a);
    }
    return !r->failed;
}

static bool open_member(reader *r, const json_t *owner, const char *key, shape least, shape most,
                        bool is_attribute, accessor *out) {
    static const uint32_t widths[] = {1, 2, 3, 4, 16, 0, 0};
    entry source = require_entry(r, owner, key, LIST_ACCESSORS);
    require(r, source.json, "type");
    int name = get_choice(r, source.json, "type", shape_names, 0);
    *out = (accessor){.width = widths[name]};
    if (out->width < least || out->width > most)
        return REFUSE(r, owner, key, "accessors[%u] is %s, not %s", source.index, shape_names[name],
                      most == SHAPE_MAT4 ? "MAT4" : shape_names[most - 1]);
    return open_entry(r, source, is_attribute, out);
}

bool accessor_open(reader *r, const json_t *owner, const char *key, shape wanted, accessor *out) {
    return open_member(r, owner, key, wanted, wanted, false, out);
}

bool accessor_open_attribute(reader *r, const json_t *owner, const char *key, shape least, shape most,
                             accessor *out) {
    return open_member(r, owner, key, least, most, true, out);
}

uint64_t accessor_count(reader *r, const json_t *owner, const char *key) {
    return require_size(r, require_entry(r, owner, key, LIST_ACCESSORS).json, "count");
}
