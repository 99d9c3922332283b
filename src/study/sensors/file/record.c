#include "study/sensors/file/record.h"

#include <string.h>

// A # after a blank starts a comment from this field on. Before it, it is more likely part of a name.
#define FIRST_COMMENTED_FIELD 5

static bool ends_line(char c) {
    return c == '\n' || c == '\r';
}

// Returns the length of the blank that starts here, or 0. They include the no-break space, and the mark with
// which DOS ends a file.
static int blank_at(const char *text, char separator) {
    if (*text == ' ' || *text == '\x1a' || (*text == '\t' && separator != '\t'))
        return 1;
    return text[0] == '\xc2' && text[1] == '\xa0' ? 2 : 0;
}

static const char *skip_blanks(const char *text, char separator) {
    for (int length; (length = blank_at(text, separator)) > 0;)
        text += length;
    return text;
}

const char *record_skip_lead(const char *text) {
    return skip_blanks(memcmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text, '\t');
}

static const char *take_quoted(const char *text, const char *end, char separator, record *r, field *f) {
    const char *at = f->text = skip_blanks(text + 1, ' ');
    for (; at < end && (at[0] != '"' || at[1] == '"'); at += 1 + (*at == '"'))
        r->line_count += *at == '\n' || (*at == '\r' && at[1] != '\n');
    f->length = (uint32_t)(at - f->text);
    while (f->length > 0 && f->text[f->length - 1] == ' ')
        f->length--;
    const char *after = at < end ? skip_blanks(at + 1, separator) : end;
    bool is_parted = separator == ' ' ? after > at + 1 : *after == separator;
    r->has_stray_quote |= at >= end || !(is_parted || ends_line(*after) || *after == '#');
    return after;
}

static const char *take_plain(const char *text, char separator, bool may_comment, field *f) {
    const char *at = text, *last = text;
    for (;;) {
        // Digits, signs and points are nearly all that there is, and none of them ends a field.
        for (; *at >= '-' && *at <= '9'; at++)
            last = at + 1;
        int blank = blank_at(at, separator);
        if (*at == separator || ends_line(*at) || (blank && separator == ' ') ||
            (*at == '#' && may_comment && at > last))
            break;
        at += blank ? blank : 1;
        last = blank ? last : at;
    }
    *f = (field){text, (uint32_t)(last - text)};
    return separator == ' ' ? skip_blanks(at, ' ') : at;
}

void record_split(const char *text, const char *end, char separator, record *r) {
    r->start = text;
    r->line_count = 1;
    r->count = r->filled_count = 0;
    r->has_stray_quote = false;
    const char *at = record_skip_lead(text);
    for (bool has_more = true; has_more;) {
        field f;
        bool may_comment = r->count >= FIRST_COMMENTED_FIELD;
        at = skip_blanks(at, separator);
        at = *at == '"' && separator != '\n' ? take_quoted(at, end, separator, r, &f)
                                             : take_plain(at, separator, may_comment, &f);
        if (r->count < RECORD_MOST_FIELDS)
            r->fields[r->count] = f;
        r->count++;
        r->filled_count = f.length ? r->count : r->filled_count;
        has_more = !ends_line(*at) && (separator == ' ' ? !(*at == '#' && may_comment) : *at == separator);
        at += has_more && separator != ' ';
    }
    while (!ends_line(*at))
        at++;
    r->next = at + 1 + (at[0] == '\r' && at[1] == '\n');
}
