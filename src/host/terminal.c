#include "host/terminal.h"

#include <ctype.h>
#include <locale.h>
#include <stdarg.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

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

void terminal_print(FILE *stream, const char *text) {
    print_escaped(stream, text, "");
}

void terminal_print_quoted(FILE *stream, const char *text) {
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

void terminal_complain(const char *format, ...) {
    char line[2 * sizeof(failure)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fputs("gnomon: ", stderr);
    terminal_print(stderr, line);
    fputc('\n', stderr);
}
