// Makes parts of file names out of names that may hold anything, and keeps them apart.
#ifndef GNOMON_CLI_FILES_LABELS_H
#define GNOMON_CLI_FILES_LABELS_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#define LABEL_SIZE 64        // The most that label_append adds, with the terminator.
#define LABEL_NUMBER_SIZE 16 // The most that label_claim adds.

// Appends _ and the name. Letters, digits, - and . stay, in any script, and each run of other characters
// becomes one _. `number` stands in for a name of which nothing is left.
void label_append(char *text, const char *name, uint32_t number);

// The names that are in use. Two that differ only in letter case are the same to many file systems, and so
// they are here.
typedef struct label_set {
    json_t *next_numbers; // For each name, the first number that may still be free after it.
} label_set;

label_set label_set_create(void);
void label_set_free(label_set *set);

// These two are false only if memory runs out.
bool label_reserve(label_set *set, const char *text);

// Appends _2, _3 or a later number if the text is in use, and reserves the result.
bool label_claim(label_set *set, char *text);

#endif
