#include "world/built/numbering.h"

#define FIBONACCI_HASH 0x9e3779b1u

static inline uint32_t index_at(const gn_mesh_desc *d, uint32_t corner) {
    if (!d->indices)
        return corner;
    return d->index_type == VK_INDEX_TYPE_UINT16 ? ((const uint16_t *)d->indices)[corner]
                                                 : ((const uint32_t *)d->indices)[corner];
}

static inline uint32_t *slot_of(const numbering *n, uint32_t index) {
    if (n->shift == 0)
        return &n->slots[index - n->least];
    uint32_t at = index * FIBONACCI_HASH >> n->shift;
    while (n->slots[at] && n->sources[n->slots[at] - 1] != index)
        at = (at + 1) & UINT32_MAX >> n->shift;
    return &n->slots[at];
}

static gn_result find_range(const gpu *g, const gn_mesh_desc *d, uint32_t *least, uint32_t *greatest) {
    uint32_t lo = UINT32_MAX, hi = 0;
    for (uint32_t i = 0; i < 3 * d->triangle_count; i++) {
        uint32_t index = index_at(d, i);
        REQUIRE(g, index < d->vertex_count, "desc.indices[%u] is %u, past the %u vertices", i, index,
                d->vertex_count);
        lo = min_u32(lo, index);
        hi = max_u32(hi, index);
    }
    *least = lo;
    *greatest = hi;
    return GN_SUCCESS;
}

gn_result gn_number_vertices(const gpu *g, const gn_mesh_desc *d, numbering *n) {
    uint32_t corners = 3 * d->triangle_count, greatest, bits = 1;
    *n = (numbering){.count = d->indices ? 0 : corners};
    if (!d->indices)
        return GN_SUCCESS;
    TRY(find_range(g, d, &n->least, &greatest));
    // A hash table is at most half full, and is used only where it is the smaller.
    while (1u << bits < 2 * corners)
        bits++;
    uint32_t range = greatest - n->least + 1;
    n->shift = range > 1u << bits ? 32 - bits : 0;
    TRY(gn_host_new(g, &n->slots, min_u32(range, 1u << bits), sizeof *n->slots));
    TRY(gn_host_new(g, &n->sources, min_u32(range, corners), sizeof *n->sources));
    for (uint32_t i = 0; i < corners; i++) {
        uint32_t index = index_at(d, i), *slot = slot_of(n, index);
        if (*slot == 0) {
            n->sources[n->count++] = index;
            *slot = n->count;
        }
    }
    if (n->count == greatest + 1)
        gn_numbering_free(g, n);
    return GN_SUCCESS;
}

void gn_numbering_free(const gpu *g, numbering *n) {
    gn_host_free(g, n->slots);
    gn_host_free(g, n->sources);
    n->slots = n->sources = NULL;
}

void gn_renumber_indices(const gn_mesh_desc *d, const numbering *n, uint32_t *indices) {
    for (uint32_t i = 0, corners = 3 * d->triangle_count; i < corners; i++)
        indices[i] = n->sources ? *slot_of(n, index_at(d, i)) - 1 : index_at(d, i);
    // Everything after this sees the usual winding.
    for (size_t first = 0; d->reversed_winding && first < 3 * (size_t)d->triangle_count; first += 3) {
        uint32_t second = indices[first + 1];
        indices[first + 1] = indices[first + 2];
        indices[first + 2] = second;
    }
}
