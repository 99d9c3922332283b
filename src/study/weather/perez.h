// The all-weather sky of Perez, Seals and Michalsky (Solar Energy 50, 1993, with the erratum in volume 51).
// Its relative radiance is the product of a gradation and an indicatrix, and both are positive.
#ifndef GNOMON_STUDY_WEATHER_PEREZ_H
#define GNOMON_STUDY_WEATHER_PEREZ_H

typedef struct perez_sky {
    double a, b, c, d, e;
} perez_sky;

// The irradiances are in one unit, and `diffuse` is above 0. A height is the sine of an elevation, from 0
// to 1.
perez_sky perez_fit(double sun_height, double direct, double diffuse, double extraterrestrial);

double perez_gradation(const perez_sky *sky, double height);

// The angle from the sun is in radians.
double perez_indicatrix(const perez_sky *sky, double angle);

#endif
