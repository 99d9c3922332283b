#include "study/weather/rows.h"

#include "study/decimal.h"

#include <errno.h>
#include <string.h>

// DOS ends a file with the last of these.
#define BLANKS " \t\x1a"

static bool refuse_binary(const row_reader *r, size_t length, failure *why) {
    if (r->line == 1 && length >= 2 && memcmp(r->text, "PK", 2) == 0)
        return FAIL(why, "is a ZIP archive; unpack the .epw file from it");
    if (r->line == 1 && length <= 3 && (length == 0 || (unsigned char)r->text[0] >= 0xfe))
        return FAIL(why, "is UTF-16, or is not text; save it as UTF-8");
    return FAIL(why, "line %u is not text", r->line);
}

// A line ends with LF, CRLF or CR.
static bool read_line(row_reader *r, failure *why) {
    size_t length = 0;
    int c;
    r->line++;
    while ((c = getc_unlocked(r->stream)) != EOF && c != '\n' && c != '\r') {
        if (c == '\0')
            return refuse_binary(r, length, why);
        if (length + 1 == sizeof r->text)
            return FAIL(why, "line %u is longer than %zu bytes", r->line, length);
        r->text[length++] = (char)c;
    }
    r->text[length] = '\0';
    if (c == '\r' && (c = getc_unlocked(r->stream)) != '\n')
        (void)ungetc(c, r->stream);
    return !ferror(r->stream) || FAIL(why, "%s", strerror(errno));
}

static char *skip_blanks(char *text, char separator) {
    while (*text && *text != separator && strchr(BLANKS, *text))
        text++;
    return text;
}

// Ends the field that starts at `text`, and returns the start of the next, or null.
static char *cut_field(char *text, char separator) {
    char *from = skip_blanks(text, separator), *to = text;
    bool is_quoted = *from == '"';
    for (from += is_quoted; *from && (is_quoted || *from != separator); from++) {
        if (is_quoted && *from == '"' && from[1] != '"') {
            is_quoted = false;
            continue;
        }
        from += is_quoted && *from == '"';
        *to++ = *from;
    }
    char *next = *from ? from + 1 : NULL;
    while (to > text && strchr(BLANKS, to[-1]))
        to--;
    *to = '\0';
    return next;
}

static void split_line(row_reader *r) {
    char *text = r->text + (strncmp(r->text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    r->row_separator = r->separator;
    if (!r->separator)
        r->row_separator = text[strcspn(text, ",;\t")];
    for (uint32_t i = 0; text && i < ROW_MOST_FIELDS; i++) {
        r->fields[i] = text;
        text = cut_field(text, r->row_separator);
        if (*r->fields[i])
            r->field_count = i + 1;
    }
}

bool rows_read(row_reader *r, failure *why) {
    r->field_count = 0;
    while (r->field_count == 0 && !feof(r->stream)) {
        if (!read_line(r, why))
            return false;
        split_line(r);
    }
    return true;
}

const char *rows_field(const row_reader *r, uint32_t index) {
    return index < r->field_count ? r->fields[index] : "";
}

bool rows_number(const row_reader *r, uint32_t index, double *number) {
    const char *text = rows_field(r, index);
    decimal d;
    bool is_number = decimal_read((field){text, (uint32_t)strlen(text)}, &d);
    *number = d.value;
    return is_number && (d.mark != ',' || r->row_separator != ',');
}
