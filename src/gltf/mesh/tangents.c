// After Mikkelsen, "Simulation of Wrinkled Surfaces Revisited" (2008), the method that glTF asks for.
// Corners with the same position, normal, UV and handedness share a tangent: the mean, weighted by angle, of
// their triangles' directions of rising u in the plane of the normal. MikkTSpace also asks that such corners
// be joined by edges, which differs only where parts of a surface touch at a single point.
#include "gltf/mesh/tangents.h"

#include <stdlib.h>
#include <string.h>

typedef enum hand {
    RIGHT_HANDED,
    LEFT_HANDED,
    NO_HAND
} hand;

typedef struct vertex_sum {
    float tangents[2][3]; // There is one for each handedness, summed at the vertex that `twin` names.
    uint32_t twin;        // The first vertex that equals this one.
    uint32_t mirror;      // The vertex that its left-handed corners use.
    bool has_hand[2];
} vertex_sum;

void store_unit(dvec3 direction, float *out) {
    dvec3 unit = dvec3_normalize(direction);
    out[0] = (float)unit.x;
    out[1] = (float)unit.y;
    out[2] = (float)unit.z;
}

static dvec3 vector_of(const float *vectors, size_t vertex) {
    return dvec3_from_floats(vectors + 3 * vertex);
}

static dvec3 unit_across(dvec3 direction, dvec3 normal) {
    return dvec3_normalize(dvec3_sub(direction, dvec3_scale(normal, dvec3_dot(direction, normal))));
}

// Where the UVs give no direction, any in the surface serves.
static void store_tangent(scene_mesh *mesh, size_t vertex, dvec3 direction, hand side) {
    if (dvec3_dot(direction, direction) == 0) {
        dvec3 normal = vector_of(mesh->normals, vertex);
        direction = unit_across(fabs(normal.x) < 0.9 ? (dvec3){1, 0, 0} : (dvec3){0, 0, 1}, normal);
    }
    store_unit(direction, mesh->tangents + 4 * vertex);
    mesh->tangents[4 * vertex + 3] = side == LEFT_HANDED ? -1 : 1;
}

void mend_tangents(scene_mesh *mesh) {
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const float *tangent = mesh->tangents + 4 * i;
        store_tangent(mesh, i, dvec3_from_floats(tangent), tangent[3] < 0 ? LEFT_HANDED : RIGHT_HANDED);
    }
}

typedef struct vertex_key {
    uint32_t bits[8];
} vertex_key;

static vertex_key key_of_vertex(const scene_mesh *mesh, const float *uvs, size_t vertex) {
    const float *p = mesh->positions + 3 * vertex, *n = mesh->normals + 3 * vertex, *uv = uvs + 2 * vertex;
    float values[8] = {p[0], p[1], p[2], n[0], n[1], n[2], uv[0], uv[1]};
    for (int i = 0; i < 8; i++)
        values[i] += 0.0f; // This turns -0 into 0.
    vertex_key key;
    memcpy(key.bits, values, sizeof values);
    return key;
}

static size_t twin_table_size(uint32_t vertex_count) {
    return 2 * (size_t)vertex_count;
}

// The result must not depend on how the file happens to index its vertices. This gives the first vertex so
// far that equals this one. `table` starts zeroed, and holds vertices plus one.
static uint32_t find_twin(const scene_mesh *mesh, const float *uvs, uint32_t vertex, uint32_t *table,
                          size_t size) {
    vertex_key key = key_of_vertex(mesh, uvs, vertex);
    uint64_t hash = 0;
    for (int i = 0; i < 8; i++)
        hash = ((hash ^ hash >> 29) + key.bits[i]) * 0x9e3779b97f4a7c15u;
    size_t slot = (hash >> 32) * size >> 32;
    for (; table[slot]; slot = (slot + 1) % size) {
        vertex_key other = key_of_vertex(mesh, uvs, table[slot] - 1);
        if (memcmp(&key, &other, sizeof key) == 0)
            break;
    }
    if (!table[slot])
        table[slot] = vertex + 1;
    return table[slot] - 1;
}

static bool find_twins(reader *r, const scene_mesh *mesh, const float *uvs, vertex_sum *sums) {
    size_t size = twin_table_size(mesh->vertex_count);
    uint32_t *table = reader_allocate(r, size, sizeof *table);
    if (!table)
        return false;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        sums[vertex].twin = find_twin(mesh, uvs, vertex, table, size);
    free(table);
    return true;
}

static void sum_triangle(const scene_mesh *mesh, const float *uvs, const uint32_t *corners, vertex_sum *sums,
                         uint8_t *hands) {
    dvec3 p[3];
    double u[3], v[3];
    for (int i = 0; i < 3; i++) {
        p[i] = vector_of(mesh->positions, corners[i]);
        u[i] = (double)uvs[2 * corners[i]] - uvs[2 * corners[0]];
        v[i] = (double)uvs[2 * corners[i] + 1] - uvs[2 * corners[0] + 1];
    }
    dvec3 first = dvec3_sub(p[1], p[0]), second = dvec3_sub(p[2], p[0]), face = dvec3_cross(first, second);
    double uv_area = u[1] * v[2] - u[2] * v[1];
    dvec3 rising_u = dvec3_scale(dvec3_sub(dvec3_scale(first, v[2]), dvec3_scale(second, v[1])), uv_area);
    for (int i = 0; i < 3; i++) {
        hands[i] = NO_HAND;
        if (uv_area == 0 || dvec3_dot(face, face) == 0)
            continue;
        // v runs down the image, so a face that shows it the right way round has a negative area in UV.
        dvec3 normal = vector_of(mesh->normals, corners[i]);
        hands[i] = (uv_area < 0) == (dvec3_dot(face, normal) >= 0) ? RIGHT_HANDED : LEFT_HANDED;
        double cosine = dvec3_dot(unit_across(dvec3_sub(p[(i + 1) % 3], p[i]), normal),
                                  unit_across(dvec3_sub(p[(i + 2) % 3], p[i]), normal));
        dvec3 share = dvec3_scale(unit_across(rising_u, normal), acos(fmax(-1, fmin(cosine, 1))));
        float *sum = sums[sums[corners[i]].twin].tangents[hands[i]];
        sum[0] += (float)share.x;
        sum[1] += (float)share.y;
        sum[2] += (float)share.z;
        sums[corners[i]].has_hand[hands[i]] = true;
    }
}

// Returns the array, longer, with each vertex's value repeated at its mirror. On failure it is as it was.
static void *with_mirrors(reader *r, void *array, size_t size, const vertex_sum *sums, uint32_t old_count,
                          uint32_t count) {
    if (!array || !reader_charge(r, count - old_count, size))
        return array;
    char *longer = realloc(array, count * size);
    if (!longer) {
        reader_out_of_memory(r);
        return array;
    }
    for (size_t i = 0; i < old_count; i++)
        if (sums[i].mirror != i)
            memcpy(longer + sums[i].mirror * size, longer + i * size, size);
    return longer;
}

static bool split_at_mirrors(reader *r, scene_mesh *mesh, vertex_sum *sums, const uint8_t *hands) {
    uint32_t old_count = mesh->vertex_count, count = old_count;
    for (uint32_t i = 0; i < old_count; i++)
        sums[i].mirror = sums[i].has_hand[RIGHT_HANDED] && sums[i].has_hand[LEFT_HANDED] ? count++ : i;
    if (count == old_count)
        return true;
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++)
        if (hands[i] == LEFT_HANDED)
            mesh->indices[i] = sums[mesh->indices[i]].mirror;
#define REPEAT(array, width) \
    ((array) = with_mirrors(r, array, (width) * sizeof *(array), sums, old_count, count))
    REPEAT(mesh->positions, 3);
    REPEAT(mesh->normals, 3);
    REPEAT(mesh->colors, 4);
    REPEAT(mesh->joints, mesh->influence_count);
    REPEAT(mesh->weights, mesh->influence_count);
    for (int set = 0; set < SCENE_MAX_UV_SETS; set++)
        REPEAT(mesh->uvs[set], 2);
    for (uint32_t i = 0; i < mesh->target_count; i++) {
        REPEAT(mesh->targets[i].positions, 3);
        REPEAT(mesh->targets[i].normals, 3);
        REPEAT(mesh->targets[i].colors, 4);
        for (int set = 0; set < SCENE_MAX_UV_SETS; set++)
            REPEAT(mesh->targets[i].uvs[set], 2);
    }
#undef REPEAT
    mesh->vertex_count = count;
    return !r->failed;
}

static bool sum_and_split(reader *r, scene_mesh *mesh, const float *uvs, vertex_sum *sums) {
    uint8_t *hands = reader_allocate(r, mesh->triangle_count, 3);
    bool ready = hands && find_twins(r, mesh, uvs, sums);
    for (size_t i = 0; ready && i < mesh->triangle_count; i++)
        sum_triangle(mesh, uvs, mesh->indices + 3 * i, sums, hands + 3 * i);
    ready = ready && split_at_mirrors(r, mesh, sums, hands);
    free(hands);
    return ready;
}

// This is scratch for finding the tangents of one morph target after another.
typedef struct morphing {
    scene_mesh shape; // It holds the target's positions, normals and `uvs[0]`.
    vertex_sum *at_rest, *sums;
    uint32_t *table;
    bool *is_moved; // The target moves the vertex.
    bool *is_bent;  // A triangle around the vertex has a moved corner. It is indexed by twins at rest.
} morphing;

static void add_offsets(const float *rest, const float *offsets, size_t width, morphing *m, float *out) {
    size_t count = width * m->shape.vertex_count;
    memcpy(out, rest, count * sizeof *out);
    for (size_t i = 0; offsets && i < count; i++) {
        if (offsets[i] != 0 && isfinite(rest[i] + offsets[i])) {
            out[i] += offsets[i];
            m->is_moved[i / width] = true;
        }
    }
}

static bool is_bent(const morphing *m, uint32_t vertex) {
    return m->is_bent[m->at_rest[vertex].twin];
}

// Most targets move a small part of their mesh, and only the tangents around that part are found again.
// Returns false if the target moves nothing.
static bool take_shape(const scene_mesh *mesh, const scene_morph_target *target, uint32_t uv_set,
                       morphing *m) {
    memset(m->is_moved, 0, mesh->vertex_count * sizeof(bool));
    memset(m->is_bent, 0, mesh->vertex_count * sizeof(bool));
    add_offsets(mesh->positions, target->positions, 3, m, m->shape.positions);
    add_offsets(mesh->normals, target->normals, 3, m, m->shape.normals);
    add_offsets(mesh->uvs[uv_set], target->uvs[uv_set], 2, m, m->shape.uvs[0]);
    bool is_any = false;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = mesh->indices + 3 * i;
        if (!m->is_moved[corners[0]] && !m->is_moved[corners[1]] && !m->is_moved[corners[2]])
            continue;
        for (int k = 0; k < 3; k++)
            m->is_bent[m->at_rest[corners[k]].twin] = true;
        is_any = true;
    }
    return is_any;
}

static void sum_bent_triangles(const scene_mesh *mesh, morphing *m) {
    size_t size = twin_table_size(mesh->vertex_count);
    memset(m->table, 0, size * sizeof *m->table);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        m->sums[i] = (vertex_sum){.twin = i};
        if (!is_bent(m, i))
            continue;
        store_unit(vector_of(m->shape.normals, i), m->shape.normals + 3 * (size_t)i);
        m->sums[i].twin = find_twin(&m->shape, m->shape.uvs[0], i, m->table, size);
    }
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = mesh->indices + 3 * i;
        uint8_t hands[3];
        if (is_bent(m, corners[0]) || is_bent(m, corners[1]) || is_bent(m, corners[2]))
            sum_triangle(&m->shape, m->shape.uvs[0], corners, m->sums, hands);
    }
}

// A target cannot change a tangent's handedness. Where its UVs give no direction, the tangent stays.
static void store_offsets(const scene_mesh *mesh, const morphing *m, float *offsets) {
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        if (!is_bent(m, i))
            continue;
        const float *rest = mesh->tangents + 4 * (size_t)i;
        bool is_left = rest[3] < 0;
        bool takes_left = m->sums[i].has_hand[is_left ? LEFT_HANDED : RIGHT_HANDED] == is_left;
        dvec3 sum =
            dvec3_from_floats(m->sums[m->sums[i].twin].tangents[takes_left ? LEFT_HANDED : RIGHT_HANDED]);
        if (!(dvec3_dot(sum, sum) > 0))
            continue;
        float *offset = offsets + 3 * (size_t)i;
        store_unit(sum, offset);
        for (int k = 0; k < 3; k++)
            offset[k] -= rest[k];
    }
}

// glTF asks for each target's tangents by the same method, from the mesh with that target applied.
static void generate_target_tangents(reader *r, scene_mesh *mesh, uint32_t uv_set) {
    uint32_t count = mesh->vertex_count;
    morphing m = {.shape = {.vertex_count = count}};
    m.shape.positions = reader_allocate(r, count, 3 * sizeof(float));
    m.shape.normals = reader_allocate(r, count, 3 * sizeof(float));
    m.shape.uvs[0] = reader_allocate(r, count, 2 * sizeof(float));
    m.at_rest = reader_allocate(r, count, sizeof *m.at_rest);
    m.sums = reader_allocate(r, count, sizeof *m.sums);
    m.table = reader_allocate(r, twin_table_size(count), sizeof *m.table);
    m.is_moved = reader_allocate(r, count, sizeof(bool));
    m.is_bent = reader_allocate(r, count, sizeof(bool));
    find_twins(r, mesh, mesh->uvs[uv_set], m.at_rest);
    for (uint32_t i = 0; i < mesh->target_count && !r->failed; i++) {
        scene_morph_target *target = &mesh->targets[i];
        if (!(target->positions || target->normals || target->uvs[uv_set]) ||
            !take_shape(mesh, target, uv_set, &m))
            continue;
        sum_bent_triangles(mesh, &m);
        target->tangents = reader_allocate(r, count, 3 * sizeof(float));
        if (target->tangents)
            store_offsets(mesh, &m, target->tangents);
    }
    void *arrays[] = {m.shape.positions, m.shape.normals, m.shape.uvs[0], m.at_rest, m.sums,
                      m.table,           m.is_moved,      m.is_bent};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
}

void generate_tangents(reader *r, scene_mesh *mesh, uint32_t uv_set) {
    uint32_t old_count = mesh->vertex_count;
    vertex_sum *sums = reader_allocate(r, old_count, sizeof *sums);
    if (sums && (!mesh->uvs[uv_set] || sum_and_split(r, mesh, mesh->uvs[uv_set], sums)))
        mesh->tangents = reader_allocate(r, mesh->vertex_count, 4 * sizeof(float));
    for (uint32_t i = 0; sums && mesh->tangents && i < old_count; i++) {
        const vertex_sum *shared = &sums[sums[i].twin];
        store_tangent(mesh, i, dvec3_from_floats(shared->tangents[RIGHT_HANDED]), RIGHT_HANDED);
        if (sums[i].has_hand[LEFT_HANDED])
            store_tangent(mesh, sums[i].mirror, dvec3_from_floats(shared->tangents[LEFT_HANDED]),
                          LEFT_HANDED);
    }
    free(sums);
    if (mesh->tangents && mesh->target_count > 0 && mesh->uvs[uv_set])
        generate_target_tangents(r, mesh, uv_set);
}
