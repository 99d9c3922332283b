#include "sky/painting.h"

#include "support/unit.h"

dvec3 toward(double azimuth, double elevation) {
    double level = cos(radians(elevation));
    return (dvec3){level * sin(radians(azimuth)), sin(radians(elevation)), -level * cos(radians(azimuth))};
}

double degrees_between(dvec3 a, dvec3 b) {
    return atan2(dvec3_length(dvec3_cross(a, b)), dvec3_dot(a, b)) / radians(1);
}

dvec3 painted_direction(painting p, double x, double y) {
    return toward(360 * (x + 0.5) / p.width - 180, 90 - 180 * (y + 0.5) / p.height);
}

double painted_solid_angle(painting p, uint32_t row) {
    return 2 * PI / p.width * (cos(PI * row / p.height) - cos(PI * (row + 1) / p.height));
}

static void add_color(float *texel, dvec3 color) {
    texel[0] += (float)color.x;
    texel[1] += (float)color.y;
    texel[2] += (float)color.z;
}

painting paint_even(uint32_t width, uint32_t height, dvec3 color) {
    painting p = {width, height, zeroed((size_t)width * height, 3 * sizeof(float))};
    for (size_t i = 0; i < (size_t)width * height; i++)
        add_color(p.colors + 3 * i, color);
    return p;
}

double paint_disc(painting p, dvec3 middle, double radius, dvec3 color) {
    double texel = 180.0 / p.height, solid_angle = 0;
    for (uint32_t y = 0; y < p.height; y++) {
        if (fabs(texel * (y + 0.5) - degrees_between(middle, (dvec3){0, 1, 0})) > radius + texel)
            continue;
        for (uint32_t x = 0; x < p.width; x++) {
            double inside = (radius - degrees_between(painted_direction(p, x, y), middle)) / texel;
            double share = fmin(fmax(2 * inside + 0.5, 0), 1);
            add_color(p.colors + 3 * ((size_t)y * p.width + x), dvec3_scale(color, share));
            solid_angle += share * painted_solid_angle(p, y);
        }
    }
    return solid_angle;
}
