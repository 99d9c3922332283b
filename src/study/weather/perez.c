#include "study/weather/perez.h"

#include "study/weather/sun_path.h"

#define BIN_COUNT 8

// The sky's clearness at which each bin but the last ends.
static const double bin_ends[BIN_COUNT - 1] = {1.065, 1.23, 1.5, 1.95, 2.8, 4.5, 6.2};

// The paper's table 1: for each bin, four coefficients of each of a, b, c, d and e.
static const double coefficients[BIN_COUNT][5][4] = {
    {{1.3525, -0.2576, -0.2690, -1.4366},
     {-0.7670, 0.0007, 1.2734, -0.1233},
     {2.8000, 0.6004, 1.2375, 1.0000},
     {1.8734, 0.6297, 0.9738, 0.2809},
     {0.0356, -0.1246, -0.5718, 0.9938}},
    {{-1.2219, -0.7730, 1.4148, 1.1016},
     {-0.2054, 0.0367, -3.9128, 0.9156},
     {6.9750, 0.1774, 6.4477, -0.1239},
     {-1.5798, -0.5081, -1.7812, 0.1080},
     {0.2624, 0.0672, -0.2190, -0.4285}},
    {{-1.1000, -0.2515, 0.8952, 0.0156},
     {0.2782, -0.1812, -4.5000, 1.1766},
     {24.7219, -13.0812, -37.7000, 34.8438},
     {-5.0000, 1.5218, 3.9229, -2.6204},
     {-0.0156, 0.1597, 0.4199, -0.5562}},
    {{-0.5484, -0.6654, -0.2672, 0.7117},
     {0.7234, -0.6219, -5.6812, 2.6297},
     {33.3389, -18.3000, -62.2500, 52.0781},
     {-3.5000, 0.0016, 1.1477, 0.1062},
     {0.4659, -0.3296, -0.0876, -0.0329}},
    {{-0.6000, -0.3566, -2.5000, 2.3250},
     {0.2937, 0.0496, -5.6812, 1.8415},
     {21.0000, -4.7656, -21.5906, 7.2492},
     {-3.5000, -0.1554, 1.4062, 0.3988},
     {0.0032, 0.0766, -0.0656, -0.1294}},
    {{-1.0156, -0.3670, 1.0078, 1.4051},
     {0.2875, -0.5328, -3.8500, 3.3750},
     {14.0000, -0.9999, -7.1406, 7.5469},
     {-3.4000, -0.1078, -1.0750, 1.5702},
     {-0.0672, 0.4016, 0.3017, -0.4844}},
    {{-1.0000, 0.0211, 0.5025, -0.5119},
     {-0.3000, 0.1922, 0.7023, -1.6317},
     {19.0000, -5.0000, 1.2438, -1.9094},
     {-4.0000, 0.0250, 0.3844, 0.2656},
     {1.0468, -0.3788, -2.4517, 1.4656}},
    {{-1.0500, 0.0289, 0.4260, 0.3590},
     {-0.3250, 0.1156, 0.7781, 0.0025},
     {31.0625, -14.5000, -46.1148, 55.3750},
     {-7.2312, 0.4050, 13.3500, 0.6234},
     {1.5000, -0.6426, 1.8564, 0.5636}},
};

static double clamp(double value, double low, double high) {
    return fmin(fmax(value, low), high);
}

// Away from the skies that were measured, the fits give a radiance that is negative, that grows without bound
// toward the horizon, or that grows away from the sun.
static perez_sky tame(perez_sky sky) {
    sky.b = fmin(sky.b, -0.02);
    sky.a = fmax(sky.a, -0.95 * exp(-sky.b));
    sky.c = fmax(sky.c, 0);
    sky.d = fmin(sky.d, 0);
    sky.e = fmax(sky.e, -0.95);
    return sky;
}

perez_sky perez_fit(double sun_height, double direct, double diffuse, double extraterrestrial) {
    double zenith = acos(fmin(sun_height, 1)), slant = 1.041 * zenith * zenith * zenith;
    double clearness = ((diffuse + direct) / diffuse + slant) / (1 + slant);
    int bin = 0;
    while (bin < BIN_COUNT - 1 && clearness >= bin_ends[bin])
        bin++;
    // The floor of 0.2 for the intermediate skies is not in the paper. Radiance has it too.
    double dimmest = bin >= 1 && bin <= 4 ? 0.2 : 0.01;
    double brightness = clamp(air_mass(sun_height) * diffuse / extraterrestrial, dimmest, 0.6);

    const double(*k)[4] = coefficients[bin];
    double p[5];
    for (int i = 0; i < 5; i++)
        p[i] = k[i][0] + k[i][1] * zenith + brightness * (k[i][2] + k[i][3] * zenith);
    if (bin == 0) {
        p[2] = exp(pow(brightness * (k[2][0] + k[2][1] * zenith), k[2][2])) - k[2][3];
        p[3] = -exp(brightness * (k[3][0] + k[3][1] * zenith)) + k[3][2] + brightness * k[3][3];
    }
    return tame((perez_sky){p[0], p[1], p[2], p[3], p[4]});
}

double perez_gradation(const perez_sky *sky, double height) {
    return height > 0 ? 1 + sky->a * exp(sky->b / height) : 1;
}

double perez_indicatrix(const perez_sky *sky, double angle) {
    return 1 + sky->c * exp(sky->d * angle) + sky->e * cos(angle) * cos(angle);
}
