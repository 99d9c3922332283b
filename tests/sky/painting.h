// Paints equirectangular maps whose light is known, by render.h's conventions.
#ifndef GNOMON_TESTS_SKY_PAINTING_H
#define GNOMON_TESTS_SKY_PAINTING_H

#include "base/linear.h"

#include <stdint.h>

// Free `colors`, which has three floats for each texel.
typedef struct painting {
    uint32_t width, height;
    float *colors;
} painting;

// All angles are in degrees.
dvec3 toward(double azimuth, double elevation);
double degrees_between(dvec3 a, dvec3 b);

painting paint_even(uint32_t width, uint32_t height, dvec3 color);

// Adds a disc with a smooth edge, and returns the illuminance that it adds for each unit of its colour.
double paint_disc(painting p, dvec3 middle, double radius, dvec3 color);

dvec3 painted_direction(painting p, double x, double y);
double painted_solid_angle(painting p, uint32_t row);

#endif
