// Reads the value of one flag.
#ifndef GNOMON_CLI_FLAGS_VALUES_H
#define GNOMON_CLI_FLAGS_VALUES_H

#include "cli/flags/flags.h"

// Stores `text` in the flag's field. A failure says what the flag takes.
bool value_parse(const flag *f, const char *text, options *o, failure *why);

// Whether the text reads as numbers, within the flag's limits or not.
bool value_is_number(const flag *f, const char *text);

bool word_list_add(word_list *list, const char *word, failure *why);

#endif
