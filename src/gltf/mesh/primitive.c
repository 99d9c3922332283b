#include "gltf/mesh/primitive.h"

#include "gltf/mesh/geometry.h"
#include "gltf/mesh/tangents.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct attribute_name {
    char text[24];
} attribute_name;

static attribute_name numbered(const char *prefix, uint32_t set) {
    attribute_name name;
    snprintf(name.text, sizeof name.text, "%s_%u", prefix, set);
    return name;
}

static int compare_indices(const void *a, const void *b) {
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

// Lists in order the vertices that the triangles use, and renumbers the indices to match. CAD exporters point
// thousands of primitives at one array of vertices, so the cost here follows the indices alone.
static uint32_t *keep_used_vertices(reader *r, const geometry *g, vertex_table *table, scene_mesh *mesh) {
    if (table->size < g->vertex_count) {
        free(table->entries);
        *table = (vertex_table){reader_allocate(r, g->vertex_count, sizeof(uint32_t)), g->vertex_count};
    }
    uint32_t index_count = 3 * mesh->triangle_count, count = 0;
    uint32_t *used =
        reader_allocate(r, index_count < g->vertex_count ? index_count : g->vertex_count, sizeof *used);
    if (!used)
        return NULL;
    for (uint32_t i = 0; i < index_count; i++) {
        if (!table->entries[mesh->indices[i]])
            used[count++] = mesh->indices[i];
        table->entries[mesh->indices[i]] = 1;
    }
    if (count == g->vertex_count) {
        for (uint32_t i = 0; i < count; i++)
            used[i] = i;
    } else {
        qsort(used, count, sizeof *used, compare_indices);
        for (uint32_t i = 0; i < count; i++)
            table->entries[used[i]] = i;
        for (uint32_t i = 0; i < index_count; i++)
            mesh->indices[i] = table->entries[mesh->indices[i]];
    }
    for (uint32_t i = 0; i < count; i++)
        table->entries[used[i]] = 0;
    mesh->vertex_count = count;
    return used;
}

// Exporters write NaN for the normals and UVs of degenerate faces. Those only shade, so they become zero.
static void zero_non_finite(float *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            values[i] = 0;
}

static float *read_shading(reader *r, const geometry *g, const json_t *attributes, const char *name,
                           shape width, selection vertices) {
    accessor a;
    if (!geometry_attribute(r, g, attributes, name, width, width, &a))
        return NULL;
    float *values = accessor_floats(r, &a, vertices);
    if (values)
        zero_non_finite(values, (size_t)vertices.count * width);
    return values;
}

static float *read_positions(reader *r, const geometry *g, const json_t *attributes, selection vertices) {
    accessor a;
    bool present = geometry_attribute(r, g, attributes, "POSITION", SHAPE_VEC3, SHAPE_VEC3, &a);
    return present ? accessor_finite_floats(r, &a, vertices) : NULL;
}

static float *read_normals(reader *r, const geometry *g, selection vertices) {
    float *normals = read_shading(r, g, g->attributes, "NORMAL", SHAPE_VEC3, vertices);
    for (size_t i = 0; normals && i < vertices.count; i++)
        store_unit(dvec3_from_floats(normals + 3 * i), normals + 3 * i);
    return normals;
}

// `alpha` is for colours that have none.
static float *read_colors(reader *r, const geometry *g, const json_t *attributes, float alpha,
                          selection vertices) {
    accessor a;
    if (!geometry_attribute(r, g, attributes, "COLOR_0", SHAPE_VEC3, SHAPE_VEC4, &a))
        return NULL;
    float *colors = reader_allocate(r, vertices.count, 4 * sizeof(float));
    if (!colors)
        return NULL;
    for (size_t i = 0; i < vertices.count; i++)
        colors[4 * i + 3] = alpha;
    a.normalized = true; // Integer colours can mean nothing else, whatever the file says.
    accessor_copy(&a, vertices, 4, colors);
    zero_non_finite(colors, 4 * (size_t)vertices.count);
    return colors;
}

static float *read_uvs(reader *r, const geometry *g, const json_t *attributes, uint32_t set,
                       selection vertices) {
    attribute_name name = numbered("TEXCOORD", set);
    return read_shading(r, g, attributes, name.text, SHAPE_VEC2, vertices);
}

// A vertex that no joint pulls follows the first, and a joint with no weight need not exist.
static void normalize_influences(uint32_t count, uint16_t *joints, float *weights) {
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!(weights[i] > 0 && isfinite(weights[i]))) {
            weights[i] = 0;
            joints[i] = 0;
        }
        sum += weights[i];
    }
    if (sum == 0)
        weights[0] = 1;
    for (uint32_t i = 0; sum > 0 && i < count; i++)
        weights[i] = (float)(weights[i] / sum);
}

static bool read_influence_set(reader *r, const geometry *g, uint32_t set, selection vertices,
                               scene_mesh *mesh) {
    attribute_name joints_name = numbered("JOINTS", set), weights_name = numbered("WEIGHTS", set);
    accessor joints, weights;
    if (!require(r, g->attributes, weights_name.text) ||
        !geometry_attribute(r, g, g->attributes, joints_name.text, SHAPE_VEC4, SHAPE_VEC4, &joints) ||
        !geometry_attribute(r, g, g->attributes, weights_name.text, SHAPE_VEC4, SHAPE_VEC4, &weights))
        return false;
    accessor_copy(&weights, vertices, mesh->influence_count, mesh->weights + 4 * set);
    for (size_t i = 0; i < vertices.count; i++) {
        for (size_t part = 0; part < 4; part++) {
            uint32_t joint = accessor_integer(&joints, vertices.items[i], part);
            mesh->joints[i * mesh->influence_count + 4 * set + part] =
                joint < UINT16_MAX ? (uint16_t)joint : UINT16_MAX;
        }
    }
    return true;
}

static void read_influences(reader *r, const geometry *g, selection vertices, scene_mesh *mesh) {
    uint32_t set_count = 0;
    for (attribute_name name = numbered("JOINTS", 0); has(g->attributes, name.text);)
        name = numbered("JOINTS", ++set_count);
    if (set_count == 0)
        return;
    uint32_t count = mesh->influence_count = 4 * set_count;
    mesh->joints = reader_allocate(r, vertices.count, count * sizeof(uint16_t));
    mesh->weights = reader_allocate(r, vertices.count, count * sizeof(float));
    for (uint32_t set = 0; set < set_count; set++)
        if (!read_influence_set(r, g, set, vertices, mesh))
            return;
    for (size_t i = 0; i < vertices.count; i++)
        normalize_influences(count, mesh->joints + i * count, mesh->weights + i * count);
}

static void read_targets(reader *r, const geometry *g, selection vertices, scene_mesh *mesh) {
    json_t *targets = get_array(r, g->primitive, "targets");
    size_t count = json_array_size(targets);
    mesh->targets = count > 0 ? reader_allocate(r, count, sizeof *mesh->targets) : NULL;
    if (!mesh->targets)
        return;
    mesh->target_count = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        json_t *target = object_at(r, targets, i);
        mesh->targets[i].positions = read_positions(r, g, target, vertices);
        if (mesh->normals)
            mesh->targets[i].normals = read_shading(r, g, target, "NORMAL", SHAPE_VEC3, vertices);
        if (mesh->tangents)
            mesh->targets[i].tangents = read_shading(r, g, target, "TANGENT", SHAPE_VEC3, vertices);
        if (mesh->colors)
            mesh->targets[i].colors = read_colors(r, g, target, 0, vertices);
        for (uint32_t set = 0; set < SCENE_MAX_UV_SETS; set++)
            if (mesh->uvs[set])
                mesh->targets[i].uvs[set] = read_uvs(r, g, target, set, vertices);
    }
}

static void read_vertices(reader *r, const geometry *g, selection vertices, bool with_tangents,
                          scene_mesh *mesh) {
    mesh->positions = read_positions(r, g, g->attributes, vertices);
    mesh->normals = read_normals(r, g, vertices);
    if (mesh->normals && with_tangents)
        mesh->tangents = read_shading(r, g, g->attributes, "TANGENT", SHAPE_VEC4, vertices);
    mesh->colors = read_colors(r, g, g->attributes, 1, vertices);
    for (uint32_t set = 0; set < SCENE_MAX_UV_SETS; set++)
        mesh->uvs[set] = read_uvs(r, g, g->attributes, set, vertices);
    read_influences(r, g, vertices, mesh);
    read_targets(r, g, vertices, mesh);
}

bool read_primitive(reader *r, const json_t *primitive, uint32_t tangent_set, vertex_table *table,
                    scene_mesh *mesh) {
    geometry g;
    uint32_t *used = geometry_open(r, primitive, &g, mesh) ? keep_used_vertices(r, &g, table, mesh) : NULL;
    if (used)
        read_vertices(r, &g, (selection){used, mesh->vertex_count}, tangent_set != SCENE_NONE, mesh);
    free(used);
    geometry_close(&g);
    if (r->failed)
        return false;
    if (mesh->tangents)
        mend_tangents(mesh);
    else if (mesh->normals && tangent_set != SCENE_NONE &&
             geometry_topology(r, primitive) >= TOPOLOGY_TRIANGLES)
        generate_tangents(r, mesh, tangent_set);
    return !r->failed;
}
