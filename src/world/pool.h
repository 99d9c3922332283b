// An array whose elements are reached by index and generation.
#ifndef GNOMON_WORLD_POOL_H
#define GNOMON_WORLD_POOL_H

#include "world/paged.h"

// Every element starts with this.
typedef struct pool_slot {
    uint32_t generation; // odd while in use
    uint32_t next_free;
} pool_slot;

typedef struct pool {
    paged elements;
    const char *kind; // what errors call the elements
    uint32_t count;   // one more than the highest index ever used, as 0 never is
    uint32_t first_free;
    uint32_t first_generation; // It is even, and differs between worlds so that their handles do not match.
} pool;

typedef struct index_list {
    uint32_t *indices;
    uint32_t count, capacity;
} index_list;

// Takes an element, zeroed but for its slot.
gn_result gn_pool_add(const gpu *g, pool *p, uint32_t *index, uint32_t *generation);
void gn_pool_remove(pool *p, uint32_t index);

// Sets the pointer at `element`, or fails with the name of the field that held the handle.
gn_result gn_pool_find(const gpu *g, const pool *p, uint32_t index, uint32_t generation, const char *field,
                       void *element);

#define POOL_FIND(g, p, handle, element) \
    gn_pool_find(g, p, (handle).index, (handle).generation, #handle, element)

static inline void *pool_at(const pool *p, uint32_t index) {
    return paged_at(&p->elements, index);
}

static inline bool pool_is_live(const pool *p, uint32_t index) {
    return ((const pool_slot *)pool_at(p, index))->generation & 1;
}

static inline bool pool_holds(const pool *p, uint32_t index, uint32_t generation) {
    return index > 0 && index < p->count && pool_is_live(p, index) &&
           ((const pool_slot *)pool_at(p, index))->generation == generation;
}

// Makes room for `more`, so that the appends themselves cannot fail.
static inline gn_result index_list_reserve(const gpu *g, index_list *list, uint32_t more) {
    return gn_host_reserve(g, &list->indices, &list->capacity, list->count + more, sizeof *list->indices);
}

#endif
