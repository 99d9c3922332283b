// The part of a picture's name that tells its time, such as 2026-06-21T0930.
#ifndef GNOMON_CLI_FILES_STAMPS_H
#define GNOMON_CLI_FILES_STAMPS_H

#include "host/times.h"

// All the stamps of a list have one form: the shortest that tells its times apart.
typedef struct stamp_form {
    bool has_seconds, has_offset;
} stamp_form;

// Fails if two of the times would have one stamp in any form.
bool stamps_choose_form(const time_list *times, stamp_form *form, failure *why);

time_text stamp_text(stamp_form form, moment m);

#endif
