// Shorthands for modelling the town. Each works within the builder's current transform.
#ifndef GNOMON_SCENE_REFERENCE_TOWN_MODEL_H
#define GNOMON_SCENE_REFERENCE_TOWN_MODEL_H

#include "scene/reference/town/town.h"

#define IRON 0x23292eu
#define CREAM 0xf1e8d6u
#define STONE 0xa9a093u
#define TIMBER 0x4d3426u

// Picks one of an array's elements by paint_chance.
#define PICK(array, seed, index) ((array)[(uint32_t)(paint_chance(seed, index) * COUNT_OF(array))])

// These call shape_lathe and shape_tube with their points written in place.
#define LATHE(b, foot, sides, ...) \
    model_lathe(b, foot, (shape_ring[]){__VA_ARGS__}, COUNT_OF(((shape_ring[]){__VA_ARGS__})), sides)
#define TUBE(b, sides, ...) \
    shape_tube(b, (shape_knot[]){__VA_ARGS__}, COUNT_OF(((shape_knot[]){__VA_ARGS__})), sides)

static inline dvec3 xyz(double x, double y, double z) {
    return (dvec3){x, y, z};
}

void model_color(shape_builder *b, uint32_t srgb);

// Moves into a part's own frame, and returns the transform to restore afterwards.
affine model_enter(shape_builder *b, affine outer_from_part);

// Adds a box from `bottom` to `top` and from `back` to `front`, centred on `x`.
void model_slab(shape_builder *b, double x, double width, double bottom, double top, double back,
                double front);

void model_rod(shape_builder *b, dvec3 from, dvec3 to, double radius, uint32_t sides);
void model_ball(shape_builder *b, dvec3 centre, dvec3 radii, uint32_t sides);
void model_lathe(shape_builder *b, dvec3 foot, const shape_ring *outline, uint32_t count, uint32_t sides);

// Adds a bar across the XY plane from `from` to `to`. It reaches `thickness` to their left and `depth` toward
// -Z.
void model_bar(shape_builder *b, dvec3 from, dvec3 to, double thickness, double depth);

// Each sets the UVs of the vertices from `first` on. A prop that glows first calls model_glow for all of its
// body, with GLOW_NONE.
void model_finish(shape_builder *b, uint32_t first, town_finish finish);
void model_glow(shape_builder *b, uint32_t first, town_glow glow);

// Darkens the vertices from `first` on toward the height `dark`, in place of ambient occlusion.
void model_shade(shape_builder *b, uint32_t first, double dark, double light, double darkest);

// Finishes the mesh that is being built, with normals, colours and UVs, and returns its index.
uint32_t model_mesh(town *t);

#endif
