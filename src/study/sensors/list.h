// Arrays that grow by doubling.
#ifndef GNOMON_STUDY_SENSORS_LIST_H
#define GNOMON_STUDY_SENSORS_LIST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define LIST_OF(type)           \
    struct {                    \
        type *at;               \
        size_t count, capacity; \
    }

// Each is false when memory runs out.
#define LIST_RESERVE(list, total) \
    ((total) <= (list).capacity || list_grow(&(list).at, &(list).capacity, total, sizeof *(list).at))
#define LIST_ADD(list, element) \
    (LIST_RESERVE(list, (list).count + 1) && ((list).at[(list).count++] = (element), true))

static inline bool list_grow(void *array_pointer, size_t *capacity, size_t total, size_t size) {
    size_t wanted = total > 2 * *capacity ? total : 2 * *capacity;
    void *array;
    memcpy(&array, array_pointer, sizeof array);
    array = realloc(array, wanted * size);
    if (!array)
        return false;
    memcpy(array_pointer, &array, sizeof array);
    *capacity = wanted;
    return true;
}

// Returns the last element whose `member` is at most `wanted`. That is a uint32_t, and rises from 0.
#define LIST_FIND_LAST(list, type, member, wanted) \
    ((const type *)list_find_last((list).at, (list).count, sizeof(type), offsetof(type, member), wanted))

static inline const void *list_find_last(const void *array, size_t count, size_t size, size_t offset,
                                         uint32_t wanted) {
    const char *found = array;
    for (; count > 1; count -= count / 2) {
        uint32_t number;
        memcpy(&number, found + count / 2 * size + offset, sizeof number);
        found += number <= wanted ? count / 2 * size : 0;
    }
    return found;
}

#endif
