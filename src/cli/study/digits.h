// Writes numbers with the fewest digits that read back the same. C has no call for that, and C++ a fast one.
#ifndef GNOMON_CLI_STUDY_DIGITS_H
#define GNOMON_CLI_STUDY_DIGITS_H

#ifdef __cplusplus
extern "C" {
#endif

#define MOST_DIGITS 32 // In bytes, with the sign, the point and any exponent.

// Each returns the end of the text, which has no terminator. NAN gives no text, and -0 gives 0.
char *digits_of_double(char *text, double number);
char *digits_of_float(char *text, float number);

#ifdef __cplusplus
}
#endif

#endif
