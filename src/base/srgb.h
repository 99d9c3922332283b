// The sRGB transfer function of IEC 61966-2-1, for the CPU.
#ifndef GNOMON_BASE_SRGB_H
#define GNOMON_BASE_SRGB_H

#include <math.h>

static inline double srgb_to_linear(double stored) {
    return stored <= 0.04045 ? stored / 12.92 : pow((stored + 0.055) / 1.055, 2.4);
}

#endif
