#include "api/numbers.h"

#include "base/integers.h"

#include <stdlib.h>

void numbers_destroy(numbers *n) {
    free(n->holds);
    *n = (numbers){0};
}

bool numbers_reserve(numbers *n, uint32_t end, failure *why) {
    if (end <= n->capacity)
        return true;
    uint32_t capacity = max_u32(end, 2 * n->capacity);
    uint32_t *holds = realloc(n->holds, capacity * sizeof *holds);
    EXPECT(holds, "out of memory");
    n->holds = holds;
    n->capacity = capacity;
    return true;
}

bool numbers_find_free(numbers *n, const char *plural, uint32_t *number, failure *why) {
    while (n->free_count > 0 && n->holds[n->lowest_free] > 0)
        n->lowest_free++;
    *number = n->free_count > 0 ? n->lowest_free : n->count;
    return check_room(plural, *number, why) && numbers_reserve(n, *number + 1, why);
}

void numbers_hold(numbers *n, uint32_t number) {
    for (; n->count <= number; n->free_count++)
        n->holds[n->count++] = 0;
    n->free_count -= n->holds[number]++ == 0;
}

void numbers_release(numbers *n, uint32_t number) {
    if (--n->holds[number] > 0)
        return;
    n->lowest_free = n->free_count++ > 0 ? min_u32(n->lowest_free, number) : number;
}

bool numbers_extend(numbers *n, uint32_t end, failure *why) {
    if (!numbers_reserve(n, end, why))
        return false;
    while (n->count < end)
        numbers_hold(n, n->count);
    return true;
}

bool numbers_check(const numbers *n, const char *field, uint32_t number, const char *noun, failure *why) {
    if (!check_index(field, number, noun, n->count, why))
        return false;
    EXPECT(n->holds[number] > 0, "%s is %u, but that %s has been removed", field, number, noun);
    return true;
}
