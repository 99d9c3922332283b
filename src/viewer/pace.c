#include "viewer/pace.h"

#include <math.h>

#define FEWEST_PIXELS (112 * 63)

// Seconds.
static const double budgets[] = {[PACE_MOTION] = 1.0 / 25, [PACE_CHANGE] = 0.25, [PACE_SHARPEN] = 0.5};

static double pixels_at(const pace *p, int level) {
    return ldexp((double)p->size[0] * p->size[1], -level);
}

double pace_estimate(const pace *p, int level) {
    return p->pixels > 0 ? p->seconds * pixels_at(p, level) / p->pixels : INFINITY;
}

int pace_choose(const pace *p, pace_need need) {
    int level = 0;
    for (; pixels_at(p, level + 1) >= FEWEST_PIXELS; level++) {
        // A finer level must fit with room to spare, or the picture would pulse between two.
        double budget = budgets[need] * (need == PACE_MOTION && level < p->level ? 0.75 : 1);
        if (pace_estimate(p, level) <= budget)
            break;
    }
    // Sharpening goes in steps that the user can interrupt, each with at least four times the pixels.
    if (need == PACE_SHARPEN && level > p->level - 2)
        level = p->level - 2;
    return need == PACE_SHARPEN && level < 2 ? 0 : level;
}

void pace_size(const pace *p, int level, uint32_t size[2]) {
    for (int i = 0; i < 2; i++)
        size[i] = (uint32_t)fmax(round(p->size[i] * exp2(-level / 2.0)), 1);
}

void pace_record(pace *p, int level, double seconds) {
    p->level = level;
    p->pixels = pixels_at(p, level);
    p->seconds = seconds;
}
