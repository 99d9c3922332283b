#include "study/sensors/grid/faces.h"

#include "base/integers.h"

// These are angles between normals, in radians.
#define FLAT_ANGLE 0.01     // It allows for positions that were compressed, or written with few digits.
#define MOST_NOISE 0.1      // Rounding may tilt a thin triangle by this much more.
#define CREASE_COSINE 0.94f // 20 degrees.

#define WIDEST_FAN 64 // The triangles of a wider one are joined through their other corners.
#define DIRECTION_BINS 90
#define PARALLEL 0.005

static uint32_t hash_of(const float *position) {
    uint64_t hash = 0;
    for (int i = 0; i < 3; i++) {
        uint32_t bits;
        memcpy(&bits, &(float){position[i] + 0.0f}, sizeof bits); // Adding 0 turns -0 into 0.
        hash = (hash ^ hash >> 29 ^ bits) * 0x9e3779b97f4a7c15u;
    }
    return (uint32_t)(hash >> 32);
}

static bool weld(face_set *set, const scene_mesh *mesh) {
    size_t size = 2;
    while (size < 2 * (size_t)mesh->vertex_count)
        size *= 2;
    uint32_t *table = calloc(size, sizeof *table); // Each holds a vertex plus one.
    for (uint32_t v = 0; table && v < mesh->vertex_count; v++) {
        const float *p = mesh->positions + 3 * (size_t)v;
        size_t slot = hash_of(p) & (size - 1);
        for (; table[slot]; slot = (slot + 1) & (size - 1)) {
            const float *q = mesh->positions + 3 * (size_t)(table[slot] - 1);
            if (p[0] == q[0] && p[1] == q[1] && p[2] == q[2])
                break;
        }
        if (!table[slot])
            table[slot] = v + 1;
        set->welded[v] = table[slot] - 1;
    }
    bool ok = table != NULL;
    free(table);
    return ok;
}

static uint32_t vertex_at(const face_set *set, uint32_t triangle, uint32_t corner) {
    return set->welded[set->layout->sheet->mesh.indices[3 * (size_t)triangle + corner % 3]];
}

// Gives each triangle its normal, its area, and the angle by which rounding may have tilted it. One that is
// only a line, such as those that close T-junctions, gets no area.
static void measure_triangles(face_set *set, float *areas, float *noises) {
    const layout *l = set->layout;
    const scene_mesh *mesh = &l->sheet->mesh;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        double longest;
        dvec3 front = layout_area_vector(l, t, &longest);
        double area = dvec3_length(front), height = 2 * area / longest;
        set->face_of[t] = SCENE_NONE;
        areas[t] = height > l->rounding || height > 1e-4 * longest ? (float)area : 0;
        if (areas[t] == 0)
            continue;
        set->normals[t] = (vec3){(float)(front.x / area), (float)(front.y / area), (float)(front.z / area)};
        noises[t] = (float)(l->rounding < MOST_NOISE * height ? l->rounding / height : MOST_NOISE);
    }
}

// Each fan lists its triangles in their order. Those with no area are left out.
static void gather_fans(face_set *set, const float *areas) {
    const scene_mesh *mesh = &set->layout->sheet->mesh;
    memset(set->fan_starts, 0, ((size_t)mesh->vertex_count + 1) * sizeof *set->fan_starts);
    for (uint32_t t = 0; t < mesh->triangle_count; t++)
        for (uint32_t corner = 0; corner < 3 && areas[t] != 0; corner++)
            set->fan_starts[vertex_at(set, t, corner)]++;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        set->fan_starts[v + 1] += set->fan_starts[v];
    for (uint32_t t = mesh->triangle_count; t-- > 0;)
        for (uint32_t corner = 0; corner < 3 && areas[t] != 0; corner++)
            set->fans[--set->fan_starts[vertex_at(set, t, corner)]] = t;
}

static uint32_t fan_size(const face_set *set, uint32_t vertex) {
    return set->fan_starts[vertex + 1] - set->fan_starts[vertex];
}

// Whether an earlier triangle has the same corners and the same front.
static bool is_repeat(const face_set *set, uint32_t triangle) {
    uint32_t own = 0;
    for (uint32_t k = 1; k < 3; k++)
        own = fan_size(set, vertex_at(set, triangle, k)) < fan_size(set, vertex_at(set, triangle, own)) ? k
                                                                                                        : own;
    uint32_t hub = vertex_at(set, triangle, own);
    const uint32_t *fan = set->fans + set->fan_starts[hub];
    for (uint32_t i = 0; i < WIDEST_FAN && fan[i] < triangle; i++)
        for (uint32_t k = 0; k < 3; k++)
            if (vertex_at(set, fan[i], k) == hub &&
                vertex_at(set, fan[i], k + 1) == vertex_at(set, triangle, own + 1) &&
                vertex_at(set, fan[i], k + 2) == vertex_at(set, triangle, own + 2))
                return true;
    return false;
}

// CAD exports often hold a face twice, which would double its area. The layers of a cut-out may differ.
static void drop_repeats(face_set *set, float *areas) {
    const sheet *s = set->layout->sheet;
    bool has_repeats = false;
    for (uint32_t t = 0; t < s->mesh.triangle_count && !s->cut_out; t++) {
        if (areas[t] != 0 && is_repeat(set, t)) {
            areas[t] = 0;
            has_repeats = true;
        }
    }
    if (has_repeats)
        gather_fans(set, areas);
}

static dvec3 normal_of(const face_set *set, uint32_t triangle) {
    vec3 n = set->normals[triangle];
    return (dvec3){n.x, n.y, n.z};
}

// The face's run of `triangles` is also the queue of those whose neighbours are yet to be tried. `visits`
// holds the last face that each vertex was tried for, plus one.
static flat_face grow_face(face_set *set, uint32_t seed, uint32_t first, const float *areas,
                           const float *noises, uint32_t *visits) {
    uint32_t index = (uint32_t)set->faces.count;
    flat_face face = {.first = first, .count = 1, .smooth = index};
    set->triangles[first] = seed;
    set->face_of[seed] = index;
    uint32_t surest = seed; // The normal that rounding has tilted least stands for the face's.
    for (uint32_t done = 0; done < face.count; done++) {
        uint32_t t = set->triangles[first + done];
        face.area += areas[t];
        surest = noises[t] < noises[surest] / 2 ? t : surest;
        for (uint32_t corner = 0; corner < 3; corner++) {
            uint32_t v = vertex_at(set, t, corner);
            if (visits[v] == index + 1 || fan_size(set, v) > WIDEST_FAN)
                continue;
            visits[v] = index + 1;
            for (uint32_t i = set->fan_starts[v]; i < set->fan_starts[v + 1]; i++) {
                uint32_t other = set->fans[i];
                if (set->face_of[other] != SCENE_NONE)
                    continue;
                dvec3 turn = dvec3_sub(normal_of(set, other), normal_of(set, surest));
                double most = FLAT_ANGLE + noises[other] + noises[surest];
                if (dvec3_dot(turn, turn) <= most * most) {
                    set->face_of[other] = index;
                    set->triangles[first + face.count++] = other;
                }
            }
        }
    }
    return face;
}

static uint32_t smooth_of(flat_face *faces, uint32_t face) {
    while (faces[face].smooth != face)
        face = faces[face].smooth = faces[faces[face].smooth].smooth;
    return face;
}

static void join_if_smooth(face_set *set, uint32_t triangle, uint32_t other) {
    flat_face *faces = set->faces.at;
    uint32_t a = set->face_of[triangle], b = set->face_of[other];
    vec3 n = set->normals[triangle], m = set->normals[other];
    if (a == b || n.x * m.x + n.y * m.y + n.z * m.z < CREASE_COSINE)
        return;
    faces[a].is_facet = faces[b].is_facet = true;
    a = smooth_of(faces, a);
    b = smooth_of(faces, b);
    faces[max_u32(a, b)].smooth = min_u32(a, b);
}

static void find_smooth_surfaces(face_set *set) {
    for (uint32_t v = 0; v < set->layout->sheet->mesh.vertex_count; v++) {
        const uint32_t *fan = set->fans + set->fan_starts[v];
        uint32_t size = fan_size(set, v);
        for (uint32_t i = 1; i < size && size <= WIDEST_FAN; i++)
            for (uint32_t k = 0; k < i; k++)
                join_if_smooth(set, fan[i], fan[k]);
    }
    flat_face *faces = set->faces.at;
    for (uint32_t i = 0; i < set->faces.count; i++)
        faces[smooth_of(faces, i)].smooth_area += faces[i].area;
    for (uint32_t i = 0; i < set->faces.count; i++)
        faces[i].smooth_area = faces[smooth_of(faces, i)].smooth_area;
}

bool faces_find(face_set *set, const layout *l) {
    const scene_mesh *mesh = &l->sheet->mesh;
    size_t triangles = mesh->triangle_count, vertices = mesh->vertex_count;
    *set = (face_set){.layout = l,
                      .triangles = malloc(triangles * sizeof(uint32_t)),
                      .normals = malloc(triangles * sizeof(vec3)),
                      .face_of = malloc(triangles * sizeof(uint32_t)),
                      .welded = calloc(vertices, sizeof(uint32_t)),
                      .fan_starts = calloc(vertices + 1, sizeof(uint32_t)),
                      .fans = calloc(triangles, sizeof(uint32_t[3]))};
    float *areas = calloc(triangles, sizeof(float)), *noises = calloc(triangles, sizeof(float));
    uint32_t *visits = calloc(vertices, sizeof *visits), taken = 0;
    bool ok = set->triangles && set->normals && set->face_of && set->welded && set->fan_starts && set->fans &&
              areas && noises && visits && weld(set, mesh);
    if (ok) {
        measure_triangles(set, areas, noises);
        gather_fans(set, areas);
        drop_repeats(set, areas);
    }
    for (uint32_t t = 0; ok && t < mesh->triangle_count; t++) {
        if (areas[t] == 0 || set->face_of[t] != SCENE_NONE)
            continue;
        flat_face face = grow_face(set, t, taken, areas, noises, visits);
        taken += face.count;
        ok = LIST_ADD(set->faces, face);
    }
    if (ok && set->faces.count > 0)
        find_smooth_surfaces(set);
    free(areas);
    free(noises);
    free(visits);
    return ok;
}

void faces_free(face_set *set) {
    void *arrays[] = {set->faces.at, set->triangles,  set->normals, set->face_of,
                      set->welded,   set->fan_starts, set->fans};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
}

// Returns the edge that follows a corner, as seen from above, or zero if it is not on its face's outline.
static dvec3 outline_edge(const face_set *set, uint32_t triangle, uint32_t corner) {
    uint32_t from = vertex_at(set, triangle, corner), to = vertex_at(set, triangle, corner + 1);
    uint32_t hub = fan_size(set, from) < fan_size(set, to) ? from : to;
    for (uint32_t i = 0; i < min_u32(fan_size(set, hub), WIDEST_FAN); i++) {
        uint32_t other = set->fans[set->fan_starts[hub] + i];
        for (uint32_t k = 0; k < 3 && set->face_of[other] == set->face_of[triangle]; k++)
            if (vertex_at(set, other, k) == to && vertex_at(set, other, k + 1) == from)
                return (dvec3){0, 0, 0};
    }
    const sheet *s = set->layout->sheet;
    dvec3 edge =
        dvec3_sub(sheet_corner(s, triangle, (int)(corner + 1) % 3), sheet_corner(s, triangle, (int)corner));
    edge = affine_direction(&set->layout->upright_from_mesh, edge);
    return (dvec3){edge.x, 0, edge.z};
}

// Turns an edge by right angles until it is nearest to a level direction.
static dvec3 folded_toward(dvec3 edge, dvec3 direction) {
    dvec3 across = {-edge.z, 0, edge.x};
    edge = fabs(dvec3_dot(across, direction)) > fabs(dvec3_dot(edge, direction)) ? across : edge;
    return dvec3_dot(edge, direction) < 0 ? dvec3_scale(edge, -1) : edge;
}

// The edges vote by their lengths. Those that are parallel to the winner are then added end to end, which
// cancels the rounding of the vertices between them.
dvec3 face_direction(const face_set *set, const flat_face *face) {
    const uint32_t *triangles = set->triangles + face->first;
    double votes[DIRECTION_BINS] = {0}, longest[DIRECTION_BINS] = {0};
    dvec3 leaders[DIRECTION_BINS], winner = {1, 0, 0};
    double most = 0;
    for (uint32_t i = 0; i < 3 * face->count; i++) {
        dvec3 edge = folded_toward(outline_edge(set, triangles[i / 3], i % 3), (dvec3){1, 0, 0});
        double length = dvec3_length(edge);
        if (length == 0)
            continue;
        long bin = lround((atan(edge.z / edge.x) / (PI / 2) + 1) * DIRECTION_BINS) % DIRECTION_BINS;
        votes[bin] += length;
        if (length > longest[bin]) {
            longest[bin] = length;
            leaders[bin] = dvec3_scale(edge, 1 / length);
        }
        if (votes[bin] > most) {
            most = votes[bin];
            winner = leaders[bin];
        }
    }
    dvec3 sum = {0, 0, 0};
    for (uint32_t i = 0; i < 3 * face->count; i++) {
        dvec3 edge = folded_toward(outline_edge(set, triangles[i / 3], i % 3), winner);
        if (fabs(dvec3_cross(edge, winner).y) <= PARALLEL * dvec3_dot(edge, winner))
            sum = dvec3_add(sum, edge);
    }
    return most > 0 ? dvec3_normalize(sum) : winner;
}
