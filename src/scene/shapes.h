// Builds a mesh from simple shapes. Solids face outward and are watertight: their seams match bit for bit.
//
//     shape_builder b = shape_begin();
//     b.mesh_from_shape = shape_at(0, 1, 0);
//     shape_sphere(&b, 0.5, 48, 24);
//     uint32_t mesh = shape_finish(&b, s, SHAPE_NORMALS);
#ifndef GNOMON_SCENE_SHAPES_H
#define GNOMON_SCENE_SHAPES_H

#include "scene/scene.h"

// These flags choose the attributes that a finished mesh keeps beside its positions.
enum {
    SHAPE_NORMALS = 1,
    SHAPE_COLORS = 2,
    SHAPE_UVS = 4,
    SHAPE_TANGENTS = 8,
};

typedef struct shape_vertex {
    dvec3 position, normal;
    dvec3 tangent; // It points toward larger u.
    double u, v;
    dvec3 color;   // shape_add_vertex fills in this field and the next.
    bool mirrored; // The builder's transform mirrors the vertex.
} shape_vertex;

typedef struct shape_builder {
    // Both apply to the shapes added from then on. Under a transform that mirrors, front faces stay outside.
    affine mesh_from_shape;
    dvec3 color;

    shape_vertex *vertices; // They are in the mesh's space, and may be edited before shape_finish.
    uint32_t *indices;
    uint32_t vertex_count, triangle_count, vertex_capacity, triangle_capacity;
    bool out_of_memory; // shape_finish reports it, so no other call needs a check.
} shape_builder;

// A point of a lathe's outline.
typedef struct shape_ring {
    double radius, y;
} shape_ring;

// A point of a tube's path.
typedef struct shape_knot {
    dvec3 centre;
    double radius;
} shape_knot;

// Returns an empty builder, with a white colour and no transform.
shape_builder shape_begin(void);

// Appends the mesh to the scene with the `SHAPE_` attributes given, and returns its index. Returns SCENE_NONE
// if it is empty or memory ran out. Either way the builder is reset, and holds no memory.
uint32_t shape_finish(shape_builder *b, scene *s, unsigned attributes);

// shape_at returns a translation. shape_placed scales uniformly, turns by `yaw` radians about +Y, and then
// translates.
affine shape_at(double x, double y, double z);
affine shape_placed(dvec3 position, double yaw, double scale);

uint32_t shape_add_vertex(shape_builder *b, shape_vertex vertex);
void shape_add_triangle(shape_builder *b, uint32_t i, uint32_t j, uint32_t k);

// Joins `columns` x `rows` vertices, added row by row from `first`. Seen from the front, rows run rightward
// and follow each other downward. Degenerate triangles, as at a pole, are left out.
void shape_add_grid(shape_builder *b, uint32_t first, uint32_t columns, uint32_t rows);

// Adds a flat convex face, counter-clockwise from its front. Its UVs are in metres, with u along its first
// edge.
void shape_polygon(shape_builder *b, const dvec3 *corners, uint32_t count);

// Adds a rectangle at y = 0 that faces +Y. Its UVs run from 0 to 1, with u along +X and v along +Z.
void shape_plane(shape_builder *b, double half_x, double half_z);

// Adds a box. Each face has UVs from 0 to 1, which are upright on the four sides.
void shape_box(shape_builder *b, dvec3 lo, dvec3 hi);

// Extrudes a convex outline along `sweep`. The outline is counter-clockwise when `sweep` points away from the
// viewer.
void shape_prism(shape_builder *b, const dvec3 *outline, uint32_t count, dvec3 sweep);

// Adds a sphere around the origin, with its poles on Y and exact normals.
void shape_sphere(shape_builder *b, double radius, uint32_t segments, uint32_t rings);

// Revolves an outline, given from the top down, about Y. The solid is closed if the outline starts and ends
// at radius 0. Its normals are smooth except at corners of over 50 degrees.
void shape_lathe(shape_builder *b, const shape_ring *outline, uint32_t count, uint32_t sides);

// Adds a cylinder that stands on y = 0.
void shape_cylinder(shape_builder *b, double radius, double height, uint32_t sides);

// Adds a smooth tube with flat ends, through two or more knots of positive radius.
void shape_tube(shape_builder *b, const shape_knot *path, uint32_t count, uint32_t sides);

#endif
