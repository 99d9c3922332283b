#include "study/weather/sky_dome.h"

#include <stdlib.h>

// The rows run from the horizon to the zenith. They crowd toward the horizon, where the gradation is steep.
#define ROWS 33
#define COLUMNS 72

// The indicatrix is tabled by the chord from the sun, from 0 to 2, which spares each node an acos and an exp.
#define CHORD_STEPS 64

struct sky_dome {
    double heights[ROWS], radii[ROWS];
    double node_weights[ROWS]; // The solid angle of one node, times its height.
    double xs[COLUMNS], zs[COLUMNS];
    double angles[CHORD_STEPS + 1];
    double latest[ROWS][COLUMNS], sums[ROWS][COLUMNS];
};

sky_dome *sky_dome_create(void) {
    sky_dome *dome = calloc(1, sizeof *dome);
    if (!dome)
        return NULL;
    for (int row = 0; row < ROWS; row++) {
        double u = (double)row / (ROWS - 1), elevation = PI / 2 * u * u, rise = PI * u / (ROWS - 1);
        dome->heights[row] = sin(elevation);
        dome->radii[row] = cos(elevation);
        dome->node_weights[row] = dome->heights[row] * dome->radii[row] * rise * 2 * PI / COLUMNS;
    }
    for (int column = 0; column < COLUMNS; column++) {
        dome->xs[column] = cos(2 * PI * column / COLUMNS);
        dome->zs[column] = sin(2 * PI * column / COLUMNS);
    }
    for (int i = 0; i <= CHORD_STEPS; i++)
        dome->angles[i] = 2 * asin((double)i / CHORD_STEPS);
    return dome;
}

static double mix(double from, double to, double share) {
    return from + (to - from) * share;
}

void sky_dome_add(sky_dome *dome, const perez_sky *sky, dvec3 sun, double diffuse) {
    double indicatrix[CHORD_STEPS + 2], on_ground = 0;
    for (int i = 0; i <= CHORD_STEPS; i++)
        indicatrix[i] = perez_indicatrix(sky, dome->angles[i]);
    indicatrix[CHORD_STEPS + 1] = indicatrix[CHORD_STEPS];

    for (int row = 0; row < ROWS; row++) {
        double gradation = perez_gradation(sky, dome->heights[row]), row_sum = 0;
        for (int column = 0; column < COLUMNS; column++) {
            double cosine = dome->heights[row] * sun.y +
                            dome->radii[row] * (dome->xs[column] * sun.x + dome->zs[column] * sun.z);
            double place = CHORD_STEPS * sqrt(fabs(1 - cosine) / 2);
            int i = (int)place;
            dome->latest[row][column] = gradation * mix(indicatrix[i], indicatrix[i + 1], place - i);
            row_sum += dome->latest[row][column];
        }
        on_ground += row_sum * dome->node_weights[row];
    }

    double scale = diffuse / on_ground;
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            dome->sums[row][column] += scale * dome->latest[row][column];
}

double sky_dome_read(const sky_dome *dome, dvec3 toward) {
    double up = (ROWS - 1) * sqrt(asin(fmin(fmax(toward.y, 0), 1)) / (PI / 2));
    double around = COLUMNS * (atan2(toward.z, toward.x) / (2 * PI) + 1);
    int row = (int)fmin(up, ROWS - 2), column = (int)around;
    const double *low = dome->sums[row], *high = dome->sums[row + 1];
    int left = column % COLUMNS, right = (column + 1) % COLUMNS;
    return mix(mix(low[left], low[right], around - column), mix(high[left], high[right], around - column),
               up - row);
}
