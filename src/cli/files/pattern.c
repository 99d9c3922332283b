#include "cli/files/pattern.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Of the pattern at a percent sign, or 0. Widths end at 19, since %20 is a URL's space.
static int pattern_length(const char *at) {
    int digits = (int)strspn(at + 1, "0123456789");
    return at[1 + digits] == 'd' && digits <= 3 && strtol(at + 1, NULL, 10) < 20 ? digits + 2 : 0;
}

static const char *find_pattern(const char *name) {
    const char *at = strchr(name, '%');
    while (at && !pattern_length(at))
        at = strchr(at + 1, '%');
    return at;
}

bool pattern_is_in(const char *name) {
    return find_pattern(name) != NULL;
}

// Such as %s, %-4d or %04x, but not "50%-off", nor the escapes that a name keeps from a URL.
static bool is_other_conversion(const char *at) {
    bool is_escape = isxdigit((unsigned char)at[1]) && at[1] >= '2' && isxdigit((unsigned char)at[2]);
    const char *letter = at + 1 + strspn(at + 1, "-+#.0123456789l");
    return !is_escape && isalpha((unsigned char)letter[0]) && !isalpha((unsigned char)letter[1]);
}

// With a letter or digit after it, as in "100%dark", it is taken for text.
static bool check_unnumbered(const char *name, failure *why) {
    for (const char *at = find_pattern(name); at; at = find_pattern(at + 1)) {
        const char *next = at + pattern_length(at), *slash = strchr(next, '/');
        if (!isalnum((unsigned char)*next) && (!slash || slash[1] == '\0'))
            return FAIL(why, "%s: %.*s numbers only the pictures of --frames, --turntable or several times",
                        name, pattern_length(at), at);
    }
    return true;
}

bool pattern_check(const char *name, bool is_numbered, failure *why) {
    if (!is_numbered)
        return check_unnumbered(name, why);
    const char *pattern = find_pattern(name), *slash = strrchr(name, '/');
    if (pattern && pattern > name && pattern[-1] == '%')
        return FAIL(why, "%s: %%%% is not read as a percent sign; a frame's number is written %%d or %%04d",
                    name);
    if (pattern)
        return !find_pattern(pattern + 1) ||
               FAIL(why, "%s has more than one place for a frame's number", name);
    for (const char *at = strchr(slash ? slash : name, '%'); at; at = strchr(at + 1, '%'))
        if (is_other_conversion(at))
            return FAIL(why, "%s: a frame's number is written %%d or %%04d", name);
    return true;
}

int pattern_fill(const char *name, uint32_t frame, char path[PATH_MAX]) {
    const char *pattern = find_pattern(name);
    if (pattern)
        return snprintf(path, PATH_MAX, "%.*s%0*u%s", (int)(pattern - name), name,
                        (int)strtol(pattern + 1, NULL, 10), frame, pattern + pattern_length(pattern));
    const char *dot = strrchr(name, '.');
    return snprintf(path, PATH_MAX, "%.*s_%04u%s", (int)(dot - name), name, frame, dot);
}
