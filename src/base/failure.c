#include "base/failure.h"

#include <stdarg.h>
#include <stdio.h>

void failure_set(failure *why, const char *format, ...) {
    // Formats into a copy, so that a caller may wrap the message that is already there.
    failure next;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(next.message, sizeof next.message, format, arguments);
    va_end(arguments);
    *why = next;
}
