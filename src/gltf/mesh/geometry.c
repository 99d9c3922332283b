#include "gltf/mesh/geometry.h"

#include "base/random.h"
#include "gltf/codecs/draco.h"
#include "gltf/data/buffer.h"

#include <inttypes.h>

topology geometry_topology(reader *r, const json_t *primitive) {
    uint64_t mode = get_size(r, primitive, "mode", TOPOLOGY_TRIANGLES);
    if (mode <= TOPOLOGY_FAN)
        return (topology)mode;
    reader_fail(r, primitive, "mode", "%" PRIu64 " is not a value that glTF defines", mode);
    return TOPOLOGY_TRIANGLES;
}

static uint64_t elements_of(topology mode, uint64_t corner_count) {
    switch (mode) {
    case TOPOLOGY_POINTS:
        return corner_count;
    case TOPOLOGY_LINES:
        return corner_count / 2;
    case TOPOLOGY_LINE_LOOP:
        return corner_count < 2 ? 0 : corner_count;
    case TOPOLOGY_LINE_STRIP:
        return corner_count < 2 ? 0 : corner_count - 1;
    case TOPOLOGY_TRIANGLES:
        return corner_count / 3;
    default:
        return corner_count < 3 ? 0 : corner_count - 2;
    }
}

uint64_t geometry_element_count(reader *r, const json_t *primitive) {
    uint64_t corner_count = has(primitive, "indices")
                                ? accessor_count(r, primitive, "indices")
                                : accessor_count(r, get_object(r, primitive, "attributes"), "POSITION");
    return elements_of(geometry_topology(r, primitive), corner_count);
}

// Returns which of the primitive's `place_count` indices is this corner of this element, of `count` that are
// kept. A cloud is thinned at random, since a scanner's rows would show through any regular choice.
static uint32_t corner_place(topology mode, uint32_t element, uint32_t corner, uint32_t count,
                             uint32_t place_count) {
    switch (mode) {
    case TOPOLOGY_POINTS:
        return count == place_count ? element
                                    : (uint32_t)rng_stratified(&(rng){element}, element, count, place_count);
    case TOPOLOGY_LINES:
        return 2 * element + (corner > 0);
    case TOPOLOGY_LINE_LOOP:
    case TOPOLOGY_LINE_STRIP:
        return (element + (corner > 0)) % place_count;
    case TOPOLOGY_STRIP:
        return element + (element % 2 == 1 && corner > 0 ? 3 - corner : corner);
    case TOPOLOGY_FAN:
        return corner == 2 ? 0 : element + corner + 1;
    default:
        return 3 * element + corner;
    }
}

// The plan has counted what the accessors declare, but a Draco stream can hold more.
static bool allow_triangles(reader *r, const geometry *g, uint32_t count) {
    r->triangles_read += count;
    return r->triangles_read <= GLTF_MAX_TRIANGLES ||
           REFUSE(r, g->primitive, NULL, "brings the triangles to %" PRIu64 ", past the limit of %d",
                  r->triangles_read, GLTF_MAX_TRIANGLES);
}

// With null `indices`, the vertices come in order.
static bool list_elements(reader *r, const geometry *g, const accessor *indices, scene_mesh *mesh) {
    topology mode = geometry_topology(r, g->primitive);
    uint32_t place_count = indices ? indices->count : g->vertex_count;
    uint32_t count = (uint32_t)elements_of(mode, place_count);
    if (mode == TOPOLOGY_POINTS) {
        count = (uint32_t)fmin(ceil(count * r->point_share), r->options.most_dots);
        r->points_read += count;
    }
    if (mode >= TOPOLOGY_TRIANGLES && !allow_triangles(r, g, count))
        return false;
    mesh->triangle_count = count;
    mesh->indices = reader_allocate(r, count, 3 * sizeof(uint32_t));
    if (!mesh->indices)
        return false;
    for (uint32_t i = 0; i < 3 * count; i++) {
        uint32_t place = corner_place(mode, i / 3, i % 3, count, place_count);
        mesh->indices[i] = indices ? accessor_integer(indices, place, 0) : place;
        if (mesh->indices[i] >= g->vertex_count)
            return REFUSE(r, g->primitive, "indices", "index %u is %u, but there are %u vertices", place,
                          mesh->indices[i], g->vertex_count);
    }
    return true;
}

static bool open_accessors(reader *r, geometry *g, scene_mesh *mesh) {
    accessor positions, indices;
    if (!accessor_open_attribute(r, g->attributes, "POSITION", SHAPE_VEC3, SHAPE_VEC3, &positions))
        return false;
    bool indexed = has(g->primitive, "indices");
    if (indexed && !accessor_open(r, g->primitive, "indices", SHAPE_SCALAR, &indices))
        return false;
    g->vertex_count = positions.count;
    return list_elements(r, g, indexed ? &indices : NULL, mesh);
}

#if GNOMON_WITH_DRACO

static const char damaged[] = "the compressed data is damaged";

// Draco's own counts stand: compressing drops and splits vertices, and exporters do not all update the
// accessors. But no exporter is off by this much, and a few bytes can unfold into millions of triangles.
#define DRACO_SLACK 65536
#define DRACO_MOST_GROWTH 4

static bool allow_draco(reader *r, const json_t *extension, const geometry *g, draco_size size) {
    bool wants_points = geometry_topology(r, g->primitive) == TOPOLOGY_POINTS;
    if ((wants_points ? size.vertex_count : size.triangle_count) == 0)
        return REFUSE(r, extension, NULL, "holds no %s", wants_points ? "points" : "triangles");
    if (size.vertex_count > GLTF_MAX_ACCESSOR_COUNT)
        return REFUSE(r, extension, NULL, "%u vertices are past the limit of %d", size.vertex_count,
                      GLTF_MAX_ACCESSOR_COUNT);
    if (!allow_triangles(r, g, size.triangle_count))
        return false;
    uint64_t triangle_count = geometry_element_count(r, g->primitive),
             vertex_count = accessor_count(r, g->attributes, "POSITION");
    uint64_t most = DRACO_SLACK + DRACO_MOST_GROWTH * (triangle_count + vertex_count);
    if (size.triangle_count > most || size.vertex_count > most)
        return REFUSE(r, extension, NULL,
                      "holds %u triangles and %u vertices, past the limit for accessors that declare %" PRIu64
                      " and %" PRIu64,
                      size.triangle_count, size.vertex_count, triangle_count, vertex_count);
    return reader_charge(r, size.connectivity_bytes, 1);
}

static bool decode_draco(reader *r, const json_t *extension, bytes compressed, geometry *g) {
    draco_size size;
    if (!draco_measure(compressed.data, compressed.size, &size))
        return REFUSE(r, extension, NULL, damaged);
    if (!allow_draco(r, extension, g, size))
        return false;
    uint64_t attribute_bytes;
    g->draco = draco_decode(compressed.data, compressed.size, r->options.memory_limit - r->memory_used,
                            &attribute_bytes);
    return reader_charge(r, attribute_bytes, 1) &&
           ((g->draco && draco_triangle_count(g->draco) == size.triangle_count) ||
            REFUSE(r, extension, NULL, damaged));
}

static bool open_draco(reader *r, const json_t *extension, geometry *g, scene_mesh *mesh) {
    require(r, extension, "attributes");
    g->draco_attributes = get_object(r, extension, "attributes");
    bytes compressed = view_bytes(r, require_entry(r, extension, "bufferView", LIST_VIEWS));
    if (r->failed || !decode_draco(r, extension, compressed, g))
        return false;
    g->vertex_count = draco_vertex_count(g->draco);
    if (geometry_topology(r, g->primitive) == TOPOLOGY_POINTS)
        return (g->vertex_count > 0 || REFUSE(r, extension, NULL, damaged)) &&
               list_elements(r, g, NULL, mesh);
    mesh->triangle_count = draco_triangle_count(g->draco);
    mesh->indices = reader_allocate(r, mesh->triangle_count, 3 * sizeof(uint32_t));
    if (!mesh->indices)
        return false;
    draco_copy_indices(g->draco, mesh->indices);
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++)
        if (mesh->indices[i] >= g->vertex_count)
            return REFUSE(r, extension, NULL, damaged);
    return true;
}

static bool open_draco_attribute(reader *r, const geometry *g, const char *name, shape least, shape most,
                                 accessor *out) {
    uint64_t id = require_size(r, g->draco_attributes, name);
    json_t *json = require_entry(r, g->attributes, name, LIST_ACCESSORS).json;
    *out = (accessor){.json = json, .count = g->vertex_count, .normalized = get_bool(r, json, "normalized")};
    if (!draco_find_attribute(g->draco, id, &out->type, &out->width) || out->width < least ||
        out->width > most)
        return REFUSE(r, g->draco_attributes, name, "the compressed data has no such attribute");
    out->stride = out->width * component_size(out->type);
    uint8_t *values = reader_scratch(r, out->count, out->stride);
    out->data = values;
    return values &&
           (draco_copy_attribute(g->draco, id, values) || REFUSE(r, g->draco_attributes, name, damaged));
}

#endif

bool geometry_open(reader *r, const json_t *primitive, geometry *g, scene_mesh *mesh) {
    *g = (geometry){.primitive = primitive, .attributes = get_object(r, primitive, "attributes")};
#if GNOMON_WITH_DRACO
    json_t *compressed = get_extension(r, primitive, "KHR_draco_mesh_compression");
    if (compressed)
        return open_draco(r, compressed, g, mesh);
#endif
    return open_accessors(r, g, mesh);
}

void geometry_close(geometry *g) {
#if GNOMON_WITH_DRACO
    draco_free(g->draco);
#endif
    *g = (geometry){0};
}

bool geometry_attribute(reader *r, const geometry *g, const json_t *attributes, const char *name, shape least,
                        shape most, accessor *out) {
    if (r->failed || !has(attributes, name))
        return false;
#if GNOMON_WITH_DRACO
    if (attributes == g->attributes && has(g->draco_attributes, name))
        return open_draco_attribute(r, g, name, least, most, out);
#endif
    return accessor_open_attribute(r, attributes, name, least, most, out) &&
           (out->count >= g->vertex_count ||
            REFUSE(r, attributes, name, "has %u values for %u vertices", out->count, g->vertex_count));
}
