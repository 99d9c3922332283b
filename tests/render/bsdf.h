// The BSDF of glTF and of its material extensions, worked out from their specifications in double precision.
// It shares nothing with src/shading. Vectors are in tangent space, where the normal is +Z.
#ifndef GNOMON_TESTS_BSDF_H
#define GNOMON_TESTS_BSDF_H

#include "scene/scene.h"

// A material with its textures applied, and seen from one direction.
typedef struct bsdf {
    scene_material m;
    dvec3 to_eye, normal, coat_normal;
    double sheen_albedo; // toward the eye
} bsdf;

// Each texture must be of one colour.
bsdf bsdf_of(const scene *s, const scene_material *m, dvec3 to_eye);

// Returns one channel of the BSDF, times the cosine of incidence.
double bsdf_scattered(const bsdf *b, dvec3 to_light, int channel);

// Returns the share of light that the coat reflects.
double bsdf_coat_weight(const bsdf *b);

#endif
