// Reads a number with a decimal point or a decimal comma, whatever the locale.
#ifndef GNOMON_STUDY_DECIMAL_H
#define GNOMON_STUDY_DECIMAL_H

#include <stdbool.h>
#include <stdint.h>

// One value of a line of text, with no quotes or blanks around it.
typedef struct field {
    const char *text;
    uint32_t length;
} field;

typedef struct decimal {
    double value;          // It is the nearest double, and may be infinite or NAN.
    char mark;             // It is '.', ',' or 0.
    bool may_be_thousands; // The mark stands as it does in 12,345.
} decimal;

// Returns false unless the whole field is a number.
bool decimal_read(field f, decimal *d);

// Whether a field that is no number would be one without its thousands separators.
bool decimal_is_grouped(field f);

#endif
