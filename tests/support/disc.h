// Directions that cover the disc of a light evenly, by solid angle.
#ifndef GNOMON_TESTS_DISC_H
#define GNOMON_TESTS_DISC_H

#include "scene/scene.h"

// Returns a light's angular radius as seen from `distance` away. The radius of a lamp's disc is limited to
// 1.25 times that of its sphere, and to 4 times its distance.
static inline double disc_radius(const scene_light *light, double distance) {
    double ratio = light->size / distance;
    return light->kind == SCENE_LIGHT_SUN ? light->size
                                          : fmin(asin(fmin(ratio, 1)), atan(fmin(1.25 * ratio, 4)));
}

// Returns direction `index` of `count`, on a Fibonacci spiral around the unit vector `centre`.
static inline dvec3 disc_direction(dvec3 centre, double radius, uint32_t index, uint32_t count) {
    double cosine = 1 - (1 - cos(radius)) * (index + 0.5) / count, sine = sqrt(1 - cosine * cosine);
    double angle = index * PI * (3 - sqrt(5));
    affine frame = affine_look_at((dvec3){0, 0, 0}, centre);
    return affine_direction(&frame, (dvec3){sine * cos(angle), sine * sin(angle), -cosine});
}

#endif
