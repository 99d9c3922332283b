#include "world/pool.h"

gn_result gn_pool_add(const gpu *g, pool *p, uint32_t *index, uint32_t *generation) {
    uint32_t taken = p->first_free;
    if (taken == 0) {
        taken = max_u32(p->count, 1);
        REQUIRE(g, taken <= GN_MAX_HANDLES, "the world is full: it holds at most %d %s", GN_MAX_HANDLES,
                p->kind);
        TRY(paged_reserve(g, &p->elements, taken + 1));
        p->count = taken + 1;
        ((pool_slot *)pool_at(p, taken))->generation = p->first_generation;
    }
    pool_slot *slot = pool_at(p, taken);
    p->first_free = slot->next_free;
    *index = taken;
    *generation = slot->generation + 1;
    memset(slot, 0, p->elements.element_size);
    slot->generation = *generation;
    return GN_SUCCESS;
}

void gn_pool_remove(pool *p, uint32_t index) {
    pool_slot *slot = pool_at(p, index);
    slot->generation++;
    slot->next_free = p->first_free;
    p->first_free = index;
}

gn_result gn_pool_find(const gpu *g, const pool *p, uint32_t index, uint32_t generation, const char *field,
                       void *element) {
    if (index == 0)
        return GPU_FAIL(g, GN_ERROR_HANDLE, "%s is null", field);
    if (!pool_holds(p, index, generation))
        return GPU_FAIL(g, GN_ERROR_HANDLE, "%s is stale: it was removed, or is not of this world", field);
    void *found = pool_at(p, index);
    memcpy(element, &found, sizeof found);
    return GN_SUCCESS;
}
