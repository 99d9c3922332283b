// Prints names and messages so that they stay text, whatever bytes a file has put in them.
#ifndef GNOMON_HOST_TERMINAL_H
#define GNOMON_HOST_TERMINAL_H

#include "base/failure.h"

#include <stdio.h>

// Writes UTF-8 text, with `\xNN` for each byte that is not part of a printable character.
void terminal_print(FILE *stream, const char *text);

// Writes one word for bash or zsh, in quotes if it needs them.
void terminal_print_quoted(FILE *stream, const char *text);

// Writes one printable line on standard error, after "gnomon: ".
void terminal_complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
