#include "cli/text.h"

#include <ctype.h>
#include <locale.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#define LONGEST_WORD 32

static void print_escaped(FILE *stream, const char *text, const char *also_escaped) {
    // Names in glTF are UTF-8 whatever the user's locale is.
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t previous = uselocale(utf8);
    for (const char *end = text + strlen(text); text < end;) {
        wchar_t character = 0;
        size_t length = mbrtowc(&character, text, (size_t)(end - text), &(mbstate_t){0});
        if (length <= (size_t)(end - text) && iswprint((wint_t)character) && !strchr(also_escaped, *text)) {
            fwrite(text, 1, length, stream);
            text += length;
        } else {
            fprintf(stream, "\\x%02x", (unsigned char)*text++);
        }
    }
    uselocale(previous);
    if (utf8)
        freelocale(utf8);
}

void text_print(FILE *stream, const char *text) {
    print_escaped(stream, text, "");
}

void text_print_quoted(FILE *stream, const char *text) {
    bool is_bare = *text != '\0', needs_escapes = false;
    for (const char *at = text; *at; at++) {
        is_bare &= isalnum((unsigned char)*at) || strchr("_-+.,/:", *at);
        needs_escapes |= !isprint((unsigned char)*at) || *at == '\'';
    }
    fputs(needs_escapes ? "$" : "", stream);
    fputs(is_bare ? "" : "'", stream);
    print_escaped(stream, text, needs_escapes ? "'\\" : "");
    fputs(is_bare ? "" : "'", stream);
}

void text_complain(const char *format, ...) {
    char line[2 * sizeof(failure)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fputs("gnomon: ", stderr);
    text_print(stderr, line);
    fputc('\n', stderr);
}

json_t *text_to_json(const char *text) {
    if (!text)
        return json_null();
    json_t *value = json_string(text);
    if (value)
        return value;
    char *printed = NULL;
    size_t size;
    FILE *stream = open_memstream(&printed, &size);
    if (!stream)
        return NULL;
    text_print(stream, text);
    if (fclose(stream) == 0)
        value = json_string(printed);
    free(printed);
    return value;
}

bool text_print_json(const json_t *value, failure *why) {
    char *text = json_dumps(value, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12));
    if (!text)
        return FAIL(why, "out of memory");
    puts(text);
    free(text);
    return true;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

// Letters added, dropped, changed, or swapped with the next.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t d[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            d[i][j] = i + j;
            if (i > 0 && j > 0)
                d[i][j] =
                    smaller(smaller(d[i - 1][j], d[i][j - 1]) + 1, d[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                d[i][j] = smaller(d[i][j], d[i - 2][j - 2] + 1);
        }
    }
    return d[a_length][b_length];
}

void suggestion_consider(suggestion *s, const char *word) {
    size_t typed_length = strlen(s->typed), length = strlen(word);
    if (typed_length > LONGEST_WORD || length > LONGEST_WORD)
        return;
    char typed[LONGEST_WORD] = "";
    for (size_t i = 0; i < typed_length; i++)
        typed[i] = (char)tolower((unsigned char)s->typed[i]);
    size_t distance = edit_distance(typed, typed_length, word, length);
    bool abbreviates = typed_length >= 3 && strncmp(typed, word, typed_length) == 0;
    if ((abbreviates || distance <= (typed_length + 1) / 3) && (!s->best || distance < s->distance)) {
        s->best = word;
        s->distance = distance;
    }
}
