#include "scene/shapes.h"

#include <stdlib.h>

shape_builder shape_begin(void) {
    return (shape_builder){.mesh_from_shape = affine_identity(), .color = {1, 1, 1}};
}

affine shape_at(double x, double y, double z) {
    return shape_placed((dvec3){x, y, z}, 0, 1);
}

affine shape_placed(dvec3 position, double yaw, double scale) {
    dquat turn = dquat_from_axis_angle((dvec3){0, 1, 0}, yaw);
    return affine_from_trs(position, turn, (dvec3){scale, scale, scale});
}

// Returns the array with room for one more element. If memory runs out, it marks the builder and returns the
// array as it was.
static void *with_room(shape_builder *b, void *array, uint32_t count, uint32_t *capacity, size_t size) {
    if (count < *capacity || b->out_of_memory)
        return array;
    uint32_t larger = count ? 2 * count : 64;
    void *moved = larger > count ? realloc(array, larger * size) : NULL;
    if (!moved) {
        b->out_of_memory = true;
        return array;
    }
    *capacity = larger;
    return moved;
}

uint32_t shape_add_vertex(shape_builder *b, shape_vertex vertex) {
    b->vertices = with_room(b, b->vertices, b->vertex_count, &b->vertex_capacity, sizeof vertex);
    if (b->out_of_memory)
        return 0;
    const affine *map = &b->mesh_from_shape;
    affine inverse = affine_inverse(map);
    dvec3 n = vertex.normal;
    vertex.position = affine_point(map, vertex.position);
    vertex.normal = dvec3_normalize((dvec3){dvec3_dot(affine_column(&inverse, 0), n),
                                            dvec3_dot(affine_column(&inverse, 1), n),
                                            dvec3_dot(affine_column(&inverse, 2), n)});
    vertex.tangent = dvec3_normalize(affine_direction(map, vertex.tangent));
    vertex.color = b->color;
    vertex.mirrored = affine_determinant(map) < 0;
    b->vertices[b->vertex_count] = vertex;
    return b->vertex_count++;
}

void shape_add_triangle(shape_builder *b, uint32_t i, uint32_t j, uint32_t k) {
    b->indices = with_room(b, b->indices, b->triangle_count, &b->triangle_capacity, 3 * sizeof(uint32_t));
    if (b->out_of_memory)
        return;
    bool mirrored = b->vertices[i].mirrored;
    uint32_t *corners = b->indices + 3 * (size_t)b->triangle_count++;
    corners[0] = i;
    corners[1] = mirrored ? k : j;
    corners[2] = mirrored ? j : k;
}

static bool apart(const shape_builder *b, uint32_t i, uint32_t j) {
    return dvec3_length(dvec3_sub(b->vertices[i].position, b->vertices[j].position)) > 0;
}

void shape_add_grid(shape_builder *b, uint32_t first, uint32_t columns, uint32_t rows) {
    for (uint32_t row = 0; row + 1 < rows; row++)
        for (uint32_t column = 0; column + 1 < columns && !b->out_of_memory; column++) {
            uint32_t upper = first + row * columns + column;
            uint32_t lower = upper + columns;
            if (apart(b, lower, lower + 1) && apart(b, upper, lower))
                shape_add_triangle(b, upper, lower, lower + 1);
            if (apart(b, upper, upper + 1) && apart(b, upper + 1, lower + 1))
                shape_add_triangle(b, upper, lower + 1, upper + 1);
        }
}

static void store(float *to, dvec3 v) {
    to[0] = (float)v.x;
    to[1] = (float)v.y;
    to[2] = (float)v.z;
}

static void store_vertex(scene_mesh *mesh, size_t i, const shape_vertex *vertex) {
    store(mesh->positions + 3 * i, vertex->position);
    if (mesh->normals)
        store(mesh->normals + 3 * i, vertex->normal);
    if (mesh->colors) {
        store(mesh->colors + 4 * i, vertex->color);
        mesh->colors[4 * i + 3] = 1;
    }
    if (mesh->tangents) {
        store(mesh->tangents + 4 * i, vertex->tangent);
        mesh->tangents[4 * i + 3] = vertex->mirrored ? -1.0f : 1.0f;
    }
    if (mesh->uvs[0]) {
        mesh->uvs[0][2 * i] = (float)vertex->u;
        mesh->uvs[0][2 * i + 1] = (float)vertex->v;
    }
}

static float *new_attribute(shape_builder *b, unsigned wanted, size_t width) {
    if (!wanted)
        return NULL;
    float *values = malloc(b->vertex_count * width * sizeof *values);
    b->out_of_memory |= !values;
    return values;
}

uint32_t shape_finish(shape_builder *b, scene *s, unsigned attributes) {
    scene_mesh *mesh = b->out_of_memory || !b->triangle_count ? NULL : scene_add_mesh(s);
    if (mesh) {
        mesh->vertex_count = b->vertex_count;
        mesh->triangle_count = b->triangle_count;
        mesh->indices = b->indices;
        b->indices = NULL;
        mesh->positions = new_attribute(b, true, 3);
        mesh->normals = new_attribute(b, attributes & SHAPE_NORMALS, 3);
        mesh->colors = new_attribute(b, attributes & SHAPE_COLORS, 4);
        mesh->tangents = new_attribute(b, attributes & SHAPE_TANGENTS, 4);
        mesh->uvs[0] = new_attribute(b, attributes & SHAPE_UVS, 2);
        for (size_t i = 0; i < b->vertex_count && !b->out_of_memory; i++)
            store_vertex(mesh, i, &b->vertices[i]);
    }
    uint32_t index = mesh && !b->out_of_memory ? s->mesh_count - 1 : SCENE_NONE;
    free(b->vertices);
    free(b->indices);
    *b = shape_begin();
    return index;
}

// Corner i of the face is corners[i * step] + offset.
static void add_face(shape_builder *b, const dvec3 *corners, ptrdiff_t step, uint32_t count, dvec3 offset) {
    dvec3 right = dvec3_normalize(dvec3_sub(corners[step], corners[0]));
    dvec3 normal = dvec3_normalize(dvec3_cross(right, dvec3_sub(corners[2 * step], corners[0])));
    dvec3 down = dvec3_cross(right, normal);
    uint32_t first = b->vertex_count;
    for (ptrdiff_t i = 0; i < count; i++) {
        dvec3 p = dvec3_add(corners[i * step], offset);
        shape_add_vertex(b, (shape_vertex){.position = p,
                                           .normal = normal,
                                           .tangent = right,
                                           .u = dvec3_dot(p, right),
                                           .v = dvec3_dot(p, down)});
    }
    for (uint32_t i = 2; i < count; i++)
        shape_add_triangle(b, first, first + i - 1, first + i);
}

void shape_polygon(shape_builder *b, const dvec3 *corners, uint32_t count) {
    add_face(b, corners, 1, count, (dvec3){0, 0, 0});
}

// The corners start at the lower left, and the rectangle shows the whole of a texture.
static void add_rectangle(shape_builder *b, const dvec3 corners[4]) {
    shape_polygon(b, corners, 4);
    for (uint32_t i = 0; i < 4 && !b->out_of_memory; i++) {
        shape_vertex *vertex = &b->vertices[b->vertex_count - 4 + i];
        vertex->u = i == 1 || i == 2;
        vertex->v = i < 2;
    }
}

void shape_plane(shape_builder *b, double half_x, double half_z) {
    dvec3 corners[] = {
        {-half_x, 0, half_z}, {half_x, 0, half_z}, {half_x, 0, -half_z}, {-half_x, 0, -half_z}};
    add_rectangle(b, corners);
}

void shape_box(shape_builder *b, dvec3 lo, dvec3 hi) {
    // A corner's bits say which of x, y and z are high.
    static const uint8_t faces[6][4] = {{4, 5, 7, 6}, {5, 1, 3, 7}, {1, 0, 2, 3},
                                        {0, 4, 6, 2}, {6, 7, 3, 2}, {0, 1, 5, 4}};
    for (int face = 0; face < 6; face++) {
        dvec3 corners[4];
        for (int i = 0; i < 4; i++) {
            unsigned bits = faces[face][i];
            corners[i] = (dvec3){bits & 1 ? hi.x : lo.x, bits & 2 ? hi.y : lo.y, bits & 4 ? hi.z : lo.z};
        }
        add_rectangle(b, corners);
    }
}

void shape_prism(shape_builder *b, const dvec3 *outline, uint32_t count, dvec3 sweep) {
    shape_polygon(b, outline, count);
    add_face(b, outline + count - 1, -1, count, sweep);
    for (uint32_t i = 0; i < count; i++) {
        dvec3 from = outline[i];
        dvec3 to = outline[(i + 1) % count];
        shape_polygon(b, (dvec3[]){from, dvec3_add(from, sweep), dvec3_add(to, sweep), to}, 4);
    }
}

// Adds a circle around `frame`'s Y axis, starting from its -Z. The seam repeats the first vertex, with
// another UV.
static void add_circle(shape_builder *b, const affine *frame, shape_ring place, shape_ring normal, double v,
                       uint32_t sides) {
    for (uint32_t i = 0; i <= sides; i++) {
        double angle = 2 * PI * (i % sides) / sides;
        double x = -sin(angle);
        double z = -cos(angle);
        shape_vertex vertex = {
            .position = affine_point(frame, (dvec3){x * place.radius, place.y, z * place.radius}),
            .normal = affine_direction(frame, (dvec3){x * normal.radius, normal.y, z * normal.radius}),
            .tangent = affine_direction(frame, (dvec3){z, 0, -x}),
            .u = (double)i / sides,
            .v = v};
        shape_add_vertex(b, vertex);
    }
}

void shape_sphere(shape_builder *b, double radius, uint32_t segments, uint32_t rings) {
    affine frame = affine_identity();
    uint32_t first = b->vertex_count;
    for (uint32_t i = 0; i <= rings; i++) {
        double v = (double)i / rings;
        shape_ring normal = {i < rings ? sin(PI * v) : 0, cos(PI * v)};
        add_circle(b, &frame, (shape_ring){normal.radius * radius, normal.y * radius}, normal, v, segments);
    }
    shape_add_grid(b, first, segments + 1, rings + 1);
}

// Returns the normal of the band that follows `ring`, with its radial part in x.
static dvec3 band_normal(const shape_ring *ring) {
    return dvec3_normalize((dvec3){ring[0].y - ring[1].y, ring[1].radius - ring[0].radius, 0});
}

void shape_lathe(shape_builder *b, const shape_ring *outline, uint32_t count, uint32_t sides) {
    affine frame = affine_identity();
    uint32_t first = b->vertex_count;
    uint32_t rows = count;
    for (uint32_t i = 0; i < count; i++) {
        dvec3 above = band_normal(&outline[i > 0 ? i - 1 : i]);
        dvec3 below = band_normal(&outline[i + 1 < count ? i : i - 1]);
        double v = (double)i / (count - 1);
        if (dvec3_dot(above, below) < cos(radians(50))) {
            add_circle(b, &frame, outline[i], (shape_ring){above.x, above.y}, v, sides);
            rows++;
        } else {
            below = dvec3_add(above, below);
        }
        add_circle(b, &frame, outline[i], (shape_ring){below.x, below.y}, v, sides);
    }
    shape_add_grid(b, first, sides + 1, rows);
}

void shape_cylinder(shape_builder *b, double radius, double height, uint32_t sides) {
    shape_lathe(b, (shape_ring[]){{0, height}, {radius, height}, {radius, 0}, {0, 0}}, 4, sides);
}

static void add_cap(shape_builder *b, const affine *frame, double radius, bool top, uint32_t sides) {
    shape_ring normal = {0, top ? 1 : -1};
    uint32_t first = b->vertex_count;
    add_circle(b, frame, (shape_ring){radius, 0}, normal, top ? 0 : 1, sides);
    for (uint32_t i = 2; i < sides; i++)
        shape_add_triangle(b, first, first + (top ? i - 1 : i), first + (top ? i : i - 1));
}

// The frame's Y points back along the path. Its X stays as near to the last frame's as it can, so that the
// tube does not twist.
static affine knot_frame(const shape_knot *path, uint32_t count, uint32_t i, const affine *last) {
    dvec3 y =
        dvec3_normalize(dvec3_sub(path[i > 0 ? i - 1 : i].centre, path[i + 1 < count ? i + 1 : i].centre));
    dvec3 z = dvec3_cross(affine_column(last, 0), y);
    z = dvec3_normalize(dvec3_length(z) > 1e-3 ? z : dvec3_cross(affine_column(last, 1), y));
    return affine_from_columns(dvec3_cross(y, z), y, z, path[i].centre);
}

void shape_tube(shape_builder *b, const shape_knot *path, uint32_t count, uint32_t sides) {
    affine frame = affine_identity();
    affine start = knot_frame(path, count, 0, &frame);
    uint32_t first = b->vertex_count;
    for (uint32_t i = 0; i < count; i++) {
        frame = knot_frame(path, count, i, &frame);
        add_circle(b, &frame, (shape_ring){path[i].radius, 0}, (shape_ring){1, 0}, i / (count - 1.0), sides);
    }
    shape_add_grid(b, first, sides + 1, count);
    add_cap(b, &start, path[0].radius, true, sides);
    add_cap(b, &frame, path[count - 1].radius, false, sides);
}
