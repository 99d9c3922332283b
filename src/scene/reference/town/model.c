#include "scene/reference/town/model.h"

void model_color(shape_builder *b, uint32_t srgb) {
    b->color = paint_linear(srgb);
}

affine model_enter(shape_builder *b, affine outer_from_part) {
    affine outer = b->mesh_from_shape;
    b->mesh_from_shape = affine_multiply(&outer, &outer_from_part);
    return outer;
}

void model_slab(shape_builder *b, double x, double width, double bottom, double top, double back,
                double front) {
    shape_box(b, xyz(x - width / 2, bottom, back), xyz(x + width / 2, top, front));
}

void model_rod(shape_builder *b, dvec3 from, dvec3 to, double radius, uint32_t sides) {
    TUBE(b, sides, {from, radius}, {to, radius});
}

void model_ball(shape_builder *b, dvec3 centre, dvec3 radii, uint32_t sides) {
    affine outer = model_enter(b, affine_from_trs(centre, (dquat){0, 0, 0, 1}, radii));
    shape_sphere(b, 1, sides, sides / 2 + 1);
    b->mesh_from_shape = outer;
}

void model_lathe(shape_builder *b, dvec3 foot, const shape_ring *outline, uint32_t count, uint32_t sides) {
    affine outer = model_enter(b, shape_placed(foot, 0, 1));
    shape_lathe(b, outline, count, sides);
    b->mesh_from_shape = outer;
}

void model_bar(shape_builder *b, dvec3 from, dvec3 to, double thickness, double depth) {
    dvec3 left = dvec3_scale(dvec3_normalize(xyz(from.y - to.y, to.x - from.x, 0)), thickness);
    shape_prism(b, (dvec3[]){from, to, dvec3_add(to, left), dvec3_add(from, left)}, 4, xyz(0, 0, -depth));
}

void model_finish(shape_builder *b, uint32_t first, town_finish finish) {
    for (uint32_t i = first; i < b->vertex_count; i++) {
        shape_vertex *vertex = &b->vertices[i];
        dvec3 level = dvec3_normalize(xyz(vertex->normal.z, 0, -vertex->normal.x));
        double up = dvec3_dot(vertex->position, dvec3_cross(vertex->normal, level));
        vertex->u = dvec3_dot(vertex->position, level) / FINISH_WIDTH;
        vertex->v = ((double)finish + 0.95 - fmin(fmax(up / FINISH_HEIGHT, 0), 0.9)) / FINISH_COUNT;
    }
}

void model_glow(shape_builder *b, uint32_t first, town_glow glow) {
    for (uint32_t i = first; i < b->vertex_count; i++) {
        b->vertices[i].u = ((double)glow + 0.5) / GLOW_COUNT;
        b->vertices[i].v = 0.5;
    }
}

void model_shade(shape_builder *b, uint32_t first, double dark, double light, double darkest) {
    for (uint32_t i = first; i < b->vertex_count; i++) {
        shape_vertex *vertex = &b->vertices[i];
        double open = paint_ramp(dark, light, vertex->position.y);
        vertex->color = dvec3_scale(vertex->color, darkest + (1 - darkest) * open);
    }
}

uint32_t model_mesh(town *t) {
    return kit_mesh(&t->kit, SHAPE_NORMALS | SHAPE_COLORS | SHAPE_UVS);
}
