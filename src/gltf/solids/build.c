#include "gltf/solids/build.h"

#include "scene/vertices.h"

#include <float.h>
#include <stdlib.h>

#define DISC_THICKNESS 0.05 // As a share of its width.

typedef struct polyhedron {
    uint32_t corner_count, face_count;
    dvec3 corners[12];
    uint8_t faces[20][3];
} polyhedron;

#define PHI 1.618033988749895

// clang-format off
static const polyhedron icosahedron = {12, 20,
    {{-1, PHI, 0}, {1, PHI, 0}, {-1, -PHI, 0}, {1, -PHI, 0}, {0, -1, PHI}, {0, 1, PHI},
     {0, -1, -PHI}, {0, 1, -PHI}, {PHI, 0, -1}, {PHI, 0, 1}, {-PHI, 0, -1}, {-PHI, 0, 1}},
    {{0, 11, 5}, {0, 5, 1}, {0, 1, 7}, {0, 7, 10}, {0, 10, 11}, {1, 5, 9}, {5, 11, 4}, {11, 10, 2}, {10, 7, 6},
     {7, 1, 8}, {3, 9, 4}, {3, 4, 2}, {3, 2, 6}, {3, 6, 8}, {3, 8, 9}, {4, 9, 5}, {2, 4, 11}, {6, 2, 10},
     {8, 6, 7}, {9, 8, 1}}};
static const polyhedron octahedron = {6, 8,
    {{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}},
    {{0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}, {1, 0, 5}, {2, 1, 5}, {3, 2, 5}, {0, 3, 5}}};
static const polyhedron tetrahedron = {4, 4,
    {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}},
    {{0, 1, 2}, {0, 2, 3}, {0, 3, 1}, {1, 3, 2}}};

// A wire is a prism of unit width. Its first three corners surround the start of its segment.
static const polyhedron prism = {6, 8,
    {{0, 0.577, -0.5}, {-0.5, -0.289, -0.5}, {0.5, -0.289, -0.5},
     {0, 0.577, 0.5}, {-0.5, -0.289, 0.5}, {0.5, -0.289, 0.5}},
    {{0, 2, 1}, {3, 4, 5}, {0, 1, 4}, {0, 4, 3}, {1, 2, 5}, {1, 5, 4}, {2, 0, 3}, {2, 3, 5}}};
// clang-format on

static float finite_float(double value) {
    return value > -FLT_MAX ? (value < FLT_MAX ? (float)value : FLT_MAX) : -FLT_MAX;
}

void store_finite(dvec3 v, float *out) {
    out[0] = finite_float(v.x);
    out[1] = finite_float(v.y);
    out[2] = finite_float(v.z);
}

static dvec3 vector_at(const float *values, size_t index) {
    return dvec3_from_floats(values + 3 * index);
}

// Gives each point or segment a copy of the shape, with all its corners still at their vertices.
static bool repeat_shape(reader *r, const scene_mesh *from, const polyhedron *shape, const solid_space *space,
                         scene_mesh *out) {
    uint32_t count = from->triangle_count * shape->corner_count;
    uint32_t *vertices = reader_allocate(r, count, sizeof *vertices);
    out->triangle_count = from->triangle_count * shape->face_count;
    out->indices = reader_allocate(r, out->triangle_count, sizeof(uint32_t[3]));
    if (reader_charge(r, count, mesh_vertex_bytes(from))) {
        uint32_t *vertex = vertices, *index = out->indices;
        for (uint32_t i = 0; i < from->triangle_count; i++) {
            for (uint32_t k = 0; k < shape->corner_count; k++)
                *vertex++ = from->indices[3 * (size_t)i + (2 * k >= shape->corner_count)];
            for (uint32_t k = 0; k < 3 * shape->face_count; k++)
                *index++ = i * shape->corner_count + shape->faces[k / 3][k % 3];
        }
        if (!mesh_select_vertices(from, vertices, count, out))
            reader_out_of_memory(r);
    }
    free(vertices);
    for (size_t i = 0; !r->failed && i < count; i++)
        store_finite(dvec3_sub(vector_at(out->positions, i), space->origin), out->positions + 3 * i);
    return !r->failed;
}

// Returns a rotation whose z is along `axis`, and whose x is as near to that of `like` as it can be.
static affine frame_along(dvec3 axis, const affine *like) {
    dvec3 z = dvec3_normalize(axis);
    if (!(dvec3_dot(z, z) > 0.5))
        return *like;
    dvec3 y = dvec3_cross(z, affine_column(like, 0));
    if (dvec3_dot(y, y) < 0.01)
        y = dvec3_cross(z, affine_column(like, 2));
    y = dvec3_normalize(y);
    return affine_from_columns(dvec3_cross(y, z), y, z, (dvec3){0, 0, 0});
}

// Adds the shape's corners, scaled and then placed by `frame` in the world, to as many positions.
static void spread(const polyhedron *shape, const solid_space *space, const affine *frame, dvec3 scale,
                   float *positions) {
    affine mesh_from_shape = affine_multiply(&space->mesh_from_world, frame);
    for (size_t k = 0; k < shape->corner_count; k++) {
        dvec3 offset = affine_point(&mesh_from_shape, dvec3_multiply(shape->corners[k], scale));
        store_finite(dvec3_add(vector_at(positions, k), offset), positions + 3 * k);
    }
}

// A convex solid's mean outline is a quarter of its surface (Cauchy), so at this scale it covers as much as a
// unit ball.
static double unit_scale(const polyhedron *shape) {
    dvec3 a = shape->corners[shape->faces[0][0]], b = shape->corners[shape->faces[0][1]],
          c = shape->corners[shape->faces[0][2]];
    return sqrt(8 * PI / (shape->face_count * dvec3_length(dvec3_cross(dvec3_sub(b, a), dvec3_sub(c, a)))));
}

static dvec3 world_normal(const solid_space *space, dvec3 normal) {
    const affine *inverse = &space->mesh_from_world;
    return (dvec3){dvec3_dot(affine_column(inverse, 0), normal), dvec3_dot(affine_column(inverse, 1), normal),
                   dvec3_dot(affine_column(inverse, 2), normal)};
}

bool build_dots(reader *r, const scene_mesh *points, const solid_space *space, dot_style style,
                scene_mesh *out) {
    const polyhedron *shape = style.dot_count <= 20000    ? &icosahedron
                              : style.dot_count <= 200000 ? &octahedron
                                                          : &tetrahedron;
    if (!repeat_shape(r, points, shape, space, out))
        return false;
    const affine upright = affine_identity();
    double unit = unit_scale(shape);
    for (size_t i = 0; i < points->triangle_count; i++) {
        uint32_t vertex = points->indices[3 * i];
        dvec3 normal = style.lies_flat && points->normals
                           ? world_normal(space, vector_at(points->normals, vertex))
                           : (dvec3){0, 0, 0};
        affine frame = frame_along(normal, &upright);
        double size = unit * style.radii[vertex], depth = dvec3_dot(normal, normal) > 0 ? DISC_THICKNESS : 1;
        for (int k = 0; depth < 1 && k < 3; k++)
            frame.m[k][3] = -style.sinking * style.radii[vertex] * frame.m[k][2];
        spread(shape, space, &frame, (dvec3){size, size, depth * size},
               out->positions + 3 * i * shape->corner_count);
    }
    return true;
}

static dvec3 world_span(const solid_space *space, const float *positions, const uint32_t *ends) {
    return affine_direction(&space->world_from_mesh,
                            dvec3_sub(vector_at(positions, ends[1]), vector_at(positions, ends[0])));
}

bool build_wires(reader *r, const scene_mesh *lines, const solid_space *space, double width,
                 scene_mesh *out) {
    if (!repeat_shape(r, lines, &prism, space, out))
        return false;
    const affine upright = affine_identity();
    const dvec3 scale = {width, width, width};
    for (size_t i = 0; i < lines->triangle_count; i++) {
        size_t first = 3 * i * prism.corner_count;
        dvec3 span = world_span(space, lines->positions, lines->indices + 3 * i);
        affine frame = frame_along(span, &upright);
        spread(&prism, space, &frame, scale, out->positions + first);
        // A target that turns the segment turns its wire too, which would otherwise be sheared flat.
        for (uint32_t t = 0; t < lines->target_count; t++) {
            if (!lines->targets[t].positions)
                continue;
            dvec3 change = world_span(space, lines->targets[t].positions, lines->indices + 3 * i);
            affine turned = frame_along(dvec3_add(span, change), &frame);
            for (int k = 0; k < 9; k++)
                turned.m[k / 3][k % 3] -= frame.m[k / 3][k % 3];
            spread(&prism, space, &turned, scale, out->targets[t].positions + first);
        }
    }
    return true;
}
