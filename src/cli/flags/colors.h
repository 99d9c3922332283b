// Colours as they are typed. Both functions give sRGB, and are false for text that is no such colour.
#ifndef GNOMON_CLI_FLAGS_COLORS_H
#define GNOMON_CLI_FLAGS_COLORS_H

#include <stdbool.h>
#include <stdint.h>

#define COOLEST_KELVIN 1000
#define HOTTEST_KELVIN 15000

// White, black, or hexadecimal as in CSS. The # may be left out, since a shell takes that for a comment.
bool color_parse(const char *text, uint8_t color[3]);

// The colour of a black body, such as 2700K, with its strongest channel full.
bool color_parse_temperature(const char *text, uint8_t color[3]);

#endif
