#include "study/decimal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define LONGEST_NUMBER 400 // As %f writes the largest double.

static bool is_digit(const char *at, const char *end) {
    return at < end && *at >= '0' && *at <= '9';
}

// Typeset text has a minus sign of its own.
static const char *take_sign(const char *at, const char *end, bool *is_negative) {
    bool is_typeset = end - at > 3 && memcmp(at, "\xe2\x88\x92", 3) == 0;
    *is_negative = is_typeset || (at < end && *at == '-');
    return at + (is_typeset ? 3 : *is_negative || (at < end && *at == '+'));
}

static const char *take_digits(const char *at, const char *end, uint64_t *digits) {
    for (; is_digit(at, end); at++)
        *digits = *digits * 10 + (uint64_t)(*at - '0');
    return at;
}

static bool is_word(const char *at, const char *end, const char *word) {
    return (size_t)(end - at) == strlen(word) && strncasecmp(at, word, strlen(word)) == 0;
}

// With no decimal mark in its text, strtod has no use for the locale.
static double convert_long(const char *from, const char *to, long exponent) {
    char text[LONGEST_NUMBER + 32], *at = text;
    for (; from < to; from++)
        if (is_digit(from, to))
            *at++ = *from;
    *at++ = 'e';
    *at++ = exponent < 0 ? '-' : '+';
    for (long unit = 100000; unit > 0; unit /= 10)
        *at++ = (char)('0' + labs(exponent) / unit % 10);
    *at = '\0';
    return strtod(text, NULL);
}

bool decimal_read(field f, decimal *d) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    bool is_negative;
    uint64_t digits = 0;
    const char *end = f.text + f.length, *first = take_sign(f.text, end, &is_negative);
    const char *at = take_digits(first, end, &digits);
    long whole = at - first, fraction = 0, exponent = 0;
    *d = (decimal){.value = NAN};
    if (at < end && (*at == '.' || (*at == ',' && is_digit(at + 1, end)))) {
        d->mark = *at;
        at = take_digits(at + 1, end, &digits);
        fraction = at - first - whole - 1;
        d->may_be_thousands = at == end && fraction == 3 && whole >= 1 && whole <= 3 && *first != '0';
    }
    if (whole + fraction == 0)
        return is_word(first, end, "nan") || is_word(first, end, "inf") || is_word(first, end, "infinity");

    const char *last = at;
    if (at < end && (*at == 'e' || *at == 'E')) {
        bool is_small;
        uint64_t size = 0;
        const char *from = take_sign(at + 1, end, &is_small);
        at = take_digits(from, end, &size);
        if (at == from || at - from > 5)
            return false;
        exponent = is_small ? -(long)size : (long)size;
    }
    if (at != end || f.length > LONGEST_NUMBER)
        return false;
    exponent -= fraction;
    // Where the digits and the power of ten are both exact, one operation rounds rightly (Clinger 1990).
    if (whole + fraction > 19 || digits > (uint64_t)1 << 53 || labs(exponent) > 22)
        d->value = convert_long(first, last, exponent);
    else
        d->value = exponent < 0 ? (double)digits / powers[-exponent] : (double)digits * powers[exponent];
    d->value = is_negative ? 0 - d->value : d->value;
    return true;
}

bool decimal_is_grouped(field f) {
    const char *end = f.text + f.length, *at = take_sign(f.text, end, &(bool){false});
    bool has_group = false;
    if (!is_digit(at, end))
        return false;
    while (at < end) {
        // The wide marks are the no-break spaces and the apostrophe.
        const char *mark = at;
        while (at < end && ((unsigned char)*at >= 0x80 || strchr("., '_", *at)))
            at++;
        const char *after = take_digits(at, end, &(uint64_t){0});
        if (after == at)
            return false;
        has_group |= at > mark && after - at == 3;
        at = after;
    }
    return has_group;
}
