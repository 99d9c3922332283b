#include "cli/files/labels.h"

#include <ctype.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

// The bytes of the UTF-8 character at `at`.
static size_t character_length(const char *at) {
    size_t length = 1;
    while (((unsigned char)at[length] & 0xc0) == 0x80)
        length++;
    return length;
}

// Beyond ASCII, only the control characters and the no-break space are left out. No locale has a say, so
// every machine gives the same name.
static bool is_kept(const char *at) {
    unsigned char first = (unsigned char)at[0];
    if (first < 0x80)
        return isalnum(first) || first == '-' || first == '.';
    return first != 0xc2 || (unsigned char)at[1] > 0xa0;
}

void label_append(char *text, const char *name, uint32_t number) {
    char *label = text + strlen(text);
    size_t used = 0;
    bool has_gap = true;
    for (const char *at = name ? name : ""; *at; at += character_length(at)) {
        size_t length = character_length(at);
        if (!is_kept(at)) {
            has_gap = true;
            continue;
        }
        if (used + has_gap + length >= LABEL_SIZE)
            break;
        if (has_gap)
            label[used++] = '_';
        memcpy(label + used, at, length);
        used += length;
        has_gap = false;
    }
    label[used] = '\0';
    if (used == 0)
        snprintf(label, LABEL_SIZE, "_%u", number);
}

label_set label_set_create(void) {
    return (label_set){json_object()};
}

void label_set_free(label_set *set) {
    json_decref(set->next_numbers);
}

// Gives the text as wide characters in lower case, or null. A byte that is not UTF-8 stands for itself.
static wchar_t *fold(const char *text, size_t *bytes) {
    const char *end = text + strlen(text);
    wchar_t *folded = malloc((size_t)(end - text + 1) * sizeof *folded);
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t previous = uselocale(utf8);
    size_t count = 0;
    while (folded && text < end) {
        wchar_t character;
        size_t length = mbrtowc(&character, text, (size_t)(end - text), &(mbstate_t){0});
        bool is_valid = length <= (size_t)(end - text);
        folded[count++] = is_valid ? (wchar_t)towlower((wint_t)character) : (unsigned char)*text;
        text += is_valid ? length : 1;
    }
    uselocale(previous);
    if (utf8)
        freelocale(utf8);
    *bytes = count * sizeof *folded;
    return folded;
}

// Gives the text's entry, which is 0 if it is new, or null if memory runs out.
static json_t *enter(label_set *set, const char *text) {
    size_t bytes;
    wchar_t *key = fold(text, &bytes);
    json_t *entry = key ? json_object_getn(set->next_numbers, (const char *)key, bytes) : NULL;
    if (key && !entry) {
        entry = json_integer(0);
        if (json_object_setn_new_nocheck(set->next_numbers, (const char *)key, bytes, entry) != 0)
            entry = NULL;
    }
    free(key);
    return entry;
}

bool label_reserve(label_set *set, const char *text) {
    json_t *entry = enter(set, text);
    return entry && (json_integer_value(entry) > 0 || json_integer_set(entry, 2) == 0);
}

bool label_claim(label_set *set, char *text) {
    char *end = text + strlen(text);
    json_t *plain = enter(set, text), *entry = plain;
    while (entry && json_integer_value(entry) > 0) {
        json_int_t number = json_integer_value(plain);
        snprintf(end, LABEL_NUMBER_SIZE, "_%u", (unsigned)number);
        json_integer_set(plain, number + 1);
        entry = enter(set, text);
    }
    return entry && json_integer_set(entry, 2) == 0;
}
