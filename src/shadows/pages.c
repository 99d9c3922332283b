#include "shadows/pages.h"

static gpu_range *page_at(const gn_view *view, view_range range, uint32_t page) {
    const view_pages *pages = &view->pages[range];
    return page == 0 ? view->ranges[range] : page <= pages->capacity ? pages->later[page - 1] : NULL;
}

static uint64_t *account_of(gn_view *view, view_range range) {
    return range >= VIEW_SURFACES ? &view->mask_bytes : &view->list_bytes;
}

gn_result gn_reserve_page(gn_view *view, view_range range, uint32_t page, VkDeviceSize size,
                          VkDeviceAddress *address) {
    view_pages *pages = &view->pages[range];
    TRY(gn_host_reserve(view->g, &pages->later, &pages->capacity, page, sizeof(gpu_range *)));
    gpu_range **reserved = page == 0 ? &view->ranges[range] : &pages->later[page - 1];
    TRY(gn_gpu_reserve(view->g, size, account_of(view, range), reserved));
    *address = (*reserved)->address;
    return GN_SUCCESS;
}

VkDeviceSize gn_page_size(const gn_view *view, view_range range, uint32_t page) {
    const gpu_range *found = page_at(view, range, page);
    return found ? found->size : 0;
}

void gn_release_pages(gn_view *view, view_range range) {
    view_pages *pages = &view->pages[range];
    gn_gpu_release(view->g, &view->ranges[range]);
    gn_gpu_release(view->g, &pages->table);
    for (uint32_t i = 0; i < pages->capacity; i++)
        gn_gpu_release(view->g, &pages->later[i]);
    gn_host_free(view->g, (void *)pages->later);
    *pages = (view_pages){0};
}

// This says how an array is divided.
typedef struct paging {
    VkDeviceSize size, page_size;
    uint32_t shift, count;
} paging;

static paging paging_of(const gpu *g, uint64_t count, uint32_t size) {
    VkDeviceSize limit = gn_gpu_largest_range(g);
    paging p = {.size = count * size, .page_size = count * size, .count = 1};
    if (p.size <= limit)
        return p;
    for (p.shift = 1; (VkDeviceSize)size << (p.shift + 1) <= limit;)
        p.shift++;
    p.page_size = (VkDeviceSize)size << p.shift;
    p.count = (uint32_t)((count - 1) >> p.shift) + 1;
    return p;
}

static VkDeviceSize used_of_page(const paging *p, uint32_t page) {
    return min_u64(p->page_size, p->size - page * p->page_size);
}

// Points `addresses` at where the caller must put those of the pages.
static gn_result start_table(const recording *r, view_range range, const paging *p, gni_array *array,
                             VkDeviceAddress **addresses) {
    *array = (gni_array){0};
    *addresses = &array->address;
    if (p->count == 1)
        return GN_SUCCESS;
    gpu_range **table = &r->view->pages[range].table;
    VkDeviceSize size = p->count * sizeof(VkDeviceAddress);
    TRY(gn_gpu_reserve(r->g, size, &r->view->list_bytes, table));
    *array = (gni_array){(*table)->address, p->shift, UINT32_MAX << p->shift};
    gn_gpu_order(r->g, r->commands, GPU_COPIES | r->shaders, GPU_COPIES);
    return gn_gpu_begin_upload(r->g, r->commands, *table, 0, size, (void *)addresses);
}

gn_result gn_reserve_array(const recording *r, view_range range, uint64_t count, uint32_t size,
                           gni_array *array) {
    paging p = paging_of(r->g, count, size);
    VkDeviceAddress *addresses;
    TRY(start_table(r, range, &p, array, &addresses));
    for (uint32_t page = 0; page < p.count; page++)
        TRY(gn_reserve_page(r->view, range, page, used_of_page(&p, page), &addresses[page]));
    return GN_SUCCESS;
}

gn_result gn_reserve_zeros(const recording *r, view_range range, uint64_t count, uint32_t size,
                           gni_array *array) {
    TRY(gn_reserve_array(r, range, count, size, array));
    paging p = paging_of(r->g, count, size);
    for (uint32_t page = 0; page < p.count; page++)
        gn_gpu_zero(r->g, r->commands, page_at(r->view, range, page), used_of_page(&p, page));
    return GN_SUCCESS;
}

gn_result gn_borrow_array(const recording *r, VkDeviceAddress address, uint64_t count, uint32_t size,
                          gni_array *array) {
    paging p = paging_of(r->g, count, size);
    VkDeviceAddress *addresses;
    TRY(start_table(r, VIEW_BORROWED, &p, array, &addresses));
    for (uint32_t page = 0; page < p.count; page++)
        addresses[page] = address + page * p.page_size;
    return GN_SUCCESS;
}
