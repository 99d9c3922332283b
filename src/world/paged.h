// An array that grows by whole pages, so that growing never copies it and its elements never move.
#ifndef GNOMON_WORLD_PAGED_H
#define GNOMON_WORLD_PAGED_H

#include "gpu/gpu.h"

#define PAGE_ELEMENTS 64u

typedef struct paged {
    size_t element_size;
    char **pages;
    uint32_t page_count, page_capacity;
} paged;

// Makes room for `count` elements. The new ones are zero.
static inline gn_result paged_reserve(const gpu *g, paged *p, uint32_t count) {
    for (; p->page_count * PAGE_ELEMENTS < count; p->page_count++) {
        TRY(gn_host_reserve(g, &p->pages, &p->page_capacity, p->page_count + 1, sizeof *p->pages));
        TRY(gn_host_new(g, &p->pages[p->page_count], PAGE_ELEMENTS, p->element_size));
    }
    return GN_SUCCESS;
}

static inline void *paged_at(const paged *p, uint32_t index) {
    return p->pages[index / PAGE_ELEMENTS] + index % PAGE_ELEMENTS * p->element_size;
}

static inline uint32_t *paged_word(const paged *p, uint32_t index) {
    return (uint32_t *)p->pages[index / PAGE_ELEMENTS] + index % PAGE_ELEMENTS;
}

static inline void paged_free(const gpu *g, paged *p) {
    for (uint32_t i = 0; i < p->page_count; i++)
        gn_host_free(g, p->pages[i]);
    gn_host_free(g, p->pages);
    *p = (paged){.element_size = p->element_size};
}

#endif
