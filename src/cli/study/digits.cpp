#include "cli/study/digits.h"

#include <charconv>
#include <cmath>

template <typename real> static char *write(char *text, real number) {
    if (std::isnan(number))
        return text;
    // A map coordinate reads better as 5000000 than as 5e+06.
    double size = std::fabs(static_cast<double>(number));
    bool is_plain = size == 0 || (size >= 1e-5 && size < 1e15);
    std::chars_format format = is_plain ? std::chars_format::fixed : std::chars_format::scientific;
    return std::to_chars(text, text + MOST_DIGITS, size == 0 ? real(0) : number, format).ptr;
}

char *digits_of_double(char *text, double number) {
    return write(text, number);
}

char *digits_of_float(char *text, float number) {
    return write(text, number);
}
