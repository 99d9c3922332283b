#include "cli/flags/colors.h"

#include "base/srgb.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool color_parse(const char *text, uint8_t color[3]) {
    text = strcasecmp(text, "white") == 0 ? "fff" : strcasecmp(text, "black") == 0 ? "000" : text;
    text += *text == '#';
    size_t length = strlen(text), step = length / 3;
    if ((length != 3 && length != 6) || strspn(text, "0123456789abcdefABCDEF") != length)
        return false;
    for (size_t i = 0; i < 3; i++)
        color[i] = (uint8_t)strtol((char[]){text[i * step], text[i * step + step - 1], '\0'}, NULL, 16);
    return true;
}

// Krystek's fit of the Planckian locus (1985) gives CIE 1960's u and v, which lead to XYZ.
static void black_body(double t, double rgb[3]) {
    double u = (0.860117757 + 1.54118254e-4 * t + 1.28641212e-7 * t * t) /
               (1 + 8.42420235e-4 * t + 7.08145163e-7 * t * t);
    double v = (0.317398726 + 4.22806245e-5 * t + 4.20481691e-8 * t * t) /
               (1 - 2.89741816e-5 * t + 1.61456053e-7 * t * t);
    double x = 3 * u, y = 2 * v, z = 4 - u - 10 * v;
    rgb[0] = 3.2406 * x - 1.5372 * y - 0.4986 * z;
    rgb[1] = -0.9689 * x + 1.8758 * y + 0.0415 * z;
    rgb[2] = 0.0557 * x - 0.2040 * y + 1.0570 * z;
}

bool color_parse_temperature(const char *text, uint8_t color[3]) {
    char *end;
    double kelvin = strtod(text, &end), rgb[3];
    if (strcasecmp(end + strspn(end, " "), "K") != 0 ||
        !(kelvin >= COOLEST_KELVIN && kelvin <= HOTTEST_KELVIN))
        return false;
    black_body(kelvin, rgb);
    double strongest = fmax(rgb[0], fmax(rgb[1], rgb[2]));
    for (int i = 0; i < 3; i++)
        color[i] = (uint8_t)lround(255 * linear_to_srgb(fmax(rgb[i], 0) / strongest));
    return true;
}
