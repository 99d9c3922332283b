// Words for the user: names that stay text on a terminal and in JSON, messages and suggestions.
#ifndef GNOMON_CLI_TEXT_H
#define GNOMON_CLI_TEXT_H

#include "base/failure.h"

#include <jansson.h>
#include <stdio.h>

// Writes UTF-8 text, with `\xNN` for each byte that is not part of a printable character.
void text_print(FILE *stream, const char *text);

// Writes one word for bash or zsh, in quotes if it needs them.
void text_print_quoted(FILE *stream, const char *text);

// One printable line on standard error, after "gnomon: ".
void text_complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

// A JSON string, or JSON's null for null. Text that is not UTF-8 comes out as text_print writes it.
json_t *text_to_json(const char *text);

// Prints a value on standard output, in ASCII alone. Null stands for a value that memory ran out for.
bool text_print_json(const json_t *value, failure *why);

// Finds what a mistyped word was meant to be.
typedef struct suggestion {
    const char *typed;
    const char *best; // null while no word is near enough
    size_t distance;
} suggestion;

void suggestion_consider(suggestion *s, const char *word);

#endif
