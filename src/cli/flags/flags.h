// The one table of commands and flags, which drives parsing, help, the man page and completion.
#ifndef GNOMON_CLI_FLAGS_FLAGS_H
#define GNOMON_CLI_FLAGS_FLAGS_H

#include "cli/flags/options.h"

// Beside each kind is the type of the field that it fills.
typedef enum flag_kind {
    FLAG_SWITCH,   // bool
    FLAG_TEXT,     // const char *
    FLAG_FILE,     // const char *
    FLAG_FOLDER,   // const char *
    FLAG_SELECTOR, // selector
    FLAG_WORDS,    // word_list, a word each time the flag is given
    FLAG_FILES,    // the same, of files
    FLAG_CHOICE,   // uint32_t or an enum of render.h
    FLAG_AXIS,     // axis_values, several in `bench`
    FLAG_CHOICES,  // axis_values, one or more each time the flag is given
    FLAG_PART,     // study_part, within the limits
    FLAG_COUNT,    // uint32_t, within the limits
    FLAG_NUMBER,   // double, within the limits
    FLAG_ANGLE,    // the same, in degrees
    FLAG_RATE,     // frame_rate, within the limits
    FLAG_POINT,    // double[3], each within the limits
    FLAG_SIZE,     // uint32_t[2], each within the limits
    FLAG_RANGE,    // frame_range, within the limits
    FLAG_SPAN,     // double[2], rising and within the limits
    FLAG_SUN,      // double[2]
    FLAG_PLACE,    // double[2]
    FLAG_BACKDROP, // backdrop
    FLAG_LAMP,     // lamp_list, a lamp each time the flag is given
    FLAG_SHARE,    // double, within the limits, which may be typed as a percentage
    FLAG_SIZED,    // sized_switch, whose number is within the limits
    FLAG_VIEWS,    // view_list, one or more views each time the flag is given
    FLAG_SHOWN,    // shown_list
} flag_kind;

typedef struct flag {
    const char *name;
    const char *value;  // How help shows the value. A switch has none, and a choice needs none.
    const char *preset; // The default as it would be typed, or null.
    const char *help;
    const char *heading; // Of the group that the flag is in.
    unsigned commands;   // A bit for each command that takes it.
    flag_kind kind;
    size_t offset; // Of its field in `options`.
    double least, most;
    const choice *choice; // The words of a FLAG_CHOICE, a FLAG_CHOICES, a FLAG_AXIS or a FLAG_SHOWN.
    char letter;          // Its short form, or 0.
} flag;

typedef struct command_text {
    const char *name, *operands, *summary;
    const char *examples[12][2]; // Each is what it does and its line. Null ends them.
} command_text;

extern const command_text command_texts[COMMAND_COUNT];

// The sides that a FLAG_VIEWS takes by name.
#define SIDE_WORDS "front|back|left|right|top"

// Ends with a null name.
extern const flag flags[];

bool flag_applies(const flag *f, command c);

// How help shows the value, or null for a switch.
const char *flag_value_text(const flag *f);

// The number of doubles in its field.
int flag_number_count(const flag *f);

#endif
