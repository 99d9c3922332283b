#include "cli/study/figure/ticks.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define SLACK 1e-4 // Of a step. A float's rounding must not cost a whole one.

double round_step(double least) {
    double power = pow(10, floor(log10(least))), leading = least / power - SLACK;
    return power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}

void round_range(double range[2]) {
    double step = round_step((range[1] - range[0]) / 12);
    range[0] = step * floor(range[0] / step + SLACK);
    range[1] = step * ceil(range[1] / step - SLACK);
}

void format_tick(double value, double step, char text[TICK_TEXT_SIZE]) {
    int decimals = 0;
    while (decimals < 8 && fabs(remainder(step * pow(10, decimals), 1)) > SLACK * step * pow(10, decimals))
        decimals++;
    char digits[16];
    if (fabs(value) >= 1e9 || step < 1e-8)
        snprintf(digits, sizeof digits, "%.3g", fabs(value));
    else
        snprintf(digits, sizeof digits, "%.*f", decimals, fabs(value));
    size_t whole = strspn(digits, "0123456789");
    text += snprintf(text, TICK_TEXT_SIZE, "%s", value < 0 && strpbrk(digits, "123456789") ? "–" : "");
    for (size_t i = 0; digits[i]; i++) {
        if (whole > 4 && i > 0 && i < whole && (whole - i) % 3 == 0)
            *text++ = ',';
        *text++ = digits[i];
    }
    *text = '\0';
}
