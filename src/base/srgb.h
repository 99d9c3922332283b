// The sRGB transfer function and luminance of IEC 61966-2-1, for the CPU.
#ifndef GNOMON_BASE_SRGB_H
#define GNOMON_BASE_SRGB_H

#include "base/linear.h"

static inline double srgb_to_linear(double stored) {
    return stored <= 0.04045 ? stored / 12.92 : pow((stored + 0.055) / 1.055, 2.4);
}

static inline double linear_to_srgb(double value) {
    return value <= 0.0031308 ? value * 12.92 : 1.055 * pow(value, 1 / 2.4) - 0.055;
}

static inline double luminance_of(dvec3 color) {
    return dvec3_dot(color, (dvec3){0.2126, 0.7152, 0.0722});
}

#endif
