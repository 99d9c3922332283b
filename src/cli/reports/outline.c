#include "cli/reports/outline.h"

#include "host/terminal.h"

#include <math.h>

#define MOST_WORDS 100

static void print_key(const char *key) {
    for (; *key; key++)
        putchar(*key == '_' ? ' ' : *key);
}

static void print_inline(json_t *value);

static void print_members_inline(json_t *object) {
    const char *key, *separator = "";
    json_t *member;
    json_object_foreach(object, key, member) {
        if (json_is_null(member))
            continue;
        fputs(separator, stdout);
        print_key(key);
        putchar(' ');
        print_inline(member);
        separator = ", ";
    }
}

// An array has the form that --eye and --target take.
static void print_inline(json_t *value) {
    if (json_is_object(value))
        print_members_inline(value);
    else if (json_is_string(value))
        terminal_print(stdout, json_string_value(value));
    else if (json_is_boolean(value))
        fputs(json_is_true(value) ? "yes" : "no", stdout);
    else if (json_is_number(value))
        printf("%.*g", fabs(json_number_value(value)) < 1000 ? 5 : 12, json_number_value(value));
    for (size_t i = 0; i < json_array_size(value); i++) {
        fputs(i ? "," : "", stdout);
        print_inline(json_array_get(value, i));
    }
}

// Each has a line, since a name may hold anything.
static void print_words(json_t *words, int indent) {
    size_t count = json_array_size(words);
    fputs(count ? ":" : ": none", stdout);
    for (size_t i = 0; i < count && i < MOST_WORDS; i++) {
        printf("\n%*s", indent, "");
        print_inline(json_array_get(words, i));
    }
    if (count > MOST_WORDS)
        printf("\n%*s(and %zu more, which --json lists)", indent, "", count - MOST_WORDS);
}

static void print_members(json_t *object, int indent) {
    const char *key;
    json_t *member;
    json_object_foreach(object, key, member) {
        if (json_is_null(member))
            continue;
        printf("%*s", indent, "");
        print_key(key);
        if (json_is_object(member)) {
            puts(":");
            print_members(member, indent + 2);
            continue;
        }
        if (json_is_array(member) && indent == 0) {
            fputs(json_array_size(member) ? ":" : ": none", stdout);
            for (size_t i = 0; i < json_array_size(member); i++) {
                printf("\n  %zu: ", i);
                print_inline(json_array_get(member, i));
            }
        } else if (json_is_array(member) && !json_is_number(json_array_get(member, 0))) {
            print_words(member, indent + 2);
        } else {
            fputs(": ", stdout);
            print_inline(member);
        }
        putchar('\n');
    }
}

bool outline_print(json_t *object, failure *why) {
    if (!object)
        return FAIL(why, "out of memory");
    print_members(object, 0);
    return true;
}
