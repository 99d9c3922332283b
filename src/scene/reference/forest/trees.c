#include "scene/reference/forest/foliage.h"

#include "base/random.h"

#define LIMBS 28
#define CARDS_ON_A_LIMB 40
#define CARD_METRES 1.1
#define GOLDEN_ANGLE 2.399963229728653

typedef struct limb {
    dvec3 root, tip;
} limb;

static dvec3 random_offset(rng *r, double reach) {
    dvec3 offset;
    offset.x = rng_between(r, -reach, reach);
    offset.y = rng_between(r, -reach, reach);
    offset.z = rng_between(r, -reach, reach);
    return offset;
}

// The card's normals lean away from the crown's centre, as artists bend them to light a crown as one body.
static void add_card(shape_builder *b, rng *r, dvec3 foot, dvec3 growth, dvec3 crown_centre) {
    dvec3 up = dvec3_normalize(dvec3_add(growth, random_offset(r, 1.1)));
    dvec3 right = dvec3_normalize(dvec3_cross(up, dvec3_add((dvec3){0, 0.5, 0}, random_offset(r, 1))));
    dvec3 front = dvec3_cross(right, up), outward = dvec3_normalize(dvec3_sub(foot, crown_centre));
    double size = CARD_METRES * rng_between(r, 0.75, 1.25);
    double spray_u = floor(rng_between(r, 0, FOLIAGE_SPRAYS_ACROSS));
    double spray_v = floor(rng_between(r, 0, FOLIAGE_SPRAYS_ACROSS));
    uint32_t first = b->vertex_count;
    for (int row = 0; row < 2; row++)
        for (int column = 0; column < 2; column++) {
            dvec3 offset = dvec3_add(dvec3_scale(right, column - 0.5), dvec3_scale(up, 1 - row));
            shape_add_vertex(b, (shape_vertex){.position = dvec3_add(foot, dvec3_scale(offset, size)),
                                               .normal = dvec3_add(front, dvec3_scale(outward, 0.4)),
                                               .tangent = right,
                                               .u = (spray_u + column) / FOLIAGE_SPRAYS_ACROSS,
                                               .v = (spray_v + row) / FOLIAGE_SPRAYS_ACROSS});
        }
    shape_add_grid(b, first, 2, 2);
}

foliage_tree foliage_grow_tree(kit *k, uint32_t seed) {
    rng r = {seed};
    double height = rng_between(&r, 9, 12), spread = rng_between(&r, 2.6, 3.3);
    const shape_knot trunk[] = {{{0, -0.2, 0}, 0.34},
                                {{0, 0.6, 0}, 0.23},
                                {{0.06, 0.4 * height, 0}, 0.17},
                                {{0, 0.9 * height, 0}, 0.03}};
    shape_tube(&k->shape, trunk, COUNT_OF(trunk), 10);
    limb limbs[LIMBS];
    for (uint32_t i = 0; i < LIMBS; i++) {
        double level = (i + 0.5) / LIMBS, yaw = GOLDEN_ANGLE * i + rng_between(&r, 0, 0.6);
        double reach = spread * sin(PI * (0.25 + 0.7 * level)) * rng_between(&r, 0.8, 1.1);
        dvec3 root = {0, height * (0.26 + 0.62 * level), 0};
        limbs[i] = (limb){root, {reach * cos(yaw), root.y + 0.6 + 0.6 * level, reach * sin(yaw)}};
        dvec3 elbow = dvec3_add(paint_mix(root, limbs[i].tip, 0.5), random_offset(&r, 0.15));
        shape_tube(&k->shape,
                   (shape_knot[]){{root, 0.07 - 0.04 * level}, {elbow, 0.035}, {limbs[i].tip, 0.01}}, 3, 5);
    }
    uint32_t wood = kit_mesh(k, SHAPE_NORMALS);
    for (const limb *l = limbs; l < limbs + LIMBS; l++)
        for (uint32_t i = 0; i < CARDS_ON_A_LIMB; i++) {
            dvec3 foot = paint_mix(l->root, l->tip, sqrt(rng_between(&r, 0.1, 1)));
            foot = dvec3_add(foot, random_offset(&r, 0.45));
            add_card(&k->shape, &r, foot, dvec3_normalize(dvec3_sub(l->tip, l->root)),
                     (dvec3){0, 0.55 * height, 0});
        }
    return (foliage_tree){wood, kit_mesh(k, SHAPE_NORMALS | SHAPE_UVS)};
}
