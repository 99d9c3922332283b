// The one table of commands and flags, which drives parsing, help, the man page and completion.
#ifndef GNOMON_CLI_FLAGS_H
#define GNOMON_CLI_FLAGS_H

#include "cli/options.h"

typedef enum flag_kind {
    FLAG_SWITCH,   // bool
    FLAG_TEXT,     // const char *
    FLAG_FILE,     // const char *
    FLAG_FOLDER,   // const char *
    FLAG_WORDS,    // word_list, a word each time the flag is given
    FLAG_CHOICE,   // choices
    FLAG_AXIS,     // choices, several in `bench`
    FLAG_COUNT,    // uint32_t, within the limits
    FLAG_NUMBER,   // double, within the limits
    FLAG_ANGLE,    // the same, in degrees
    FLAG_RATE,     // frame_rate, within the limits
    FLAG_POINT,    // double[3], each within the limits
    FLAG_SIZE,     // uint32_t[2], each within the limits
    FLAG_RANGE,    // frame_range, within the limits
    FLAG_SUN,      // double[2]
    FLAG_BACKDROP, // backdrop
    FLAG_LAMP,     // lamp_list, a lamp each time the flag is given
} flag_kind;

typedef struct flag {
    const char *name;
    const char *value;  // how help shows it; a choice's words, with | between them
    const char *preset; // the default, as it would be typed; or null
    const char *help;
    const char *heading; // of the group that the flag is in
    unsigned commands;   // a bit for each command that takes it
    flag_kind kind;
    size_t offset; // in `options`
    double least, most;
    char letter; // or 0
} flag;

typedef struct command_text {
    const char *name, *operands, *summary;
    const char *examples[8][2]; // what it does, and the line; null ends them
} command_text;

extern const command_text command_texts[COMMAND_COUNT];

// Ends with a null name.
extern const flag flags[];

bool flag_applies(const flag *f, command c);

// The first that has the name.
const flag *flag_named(const char *name);

// The doubles in its field.
int flag_number_count(const flag *f);

// The words of a choice.
uint32_t flag_word_count(const flag *f);
void flag_word(const flag *f, uint32_t place, char *word, size_t size);

#endif
