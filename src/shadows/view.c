#include "shadows/view.h"

#include "shadows/answers/glass_shadows.h"
#include "shadows/pages.h"

_Static_assert(GN_TILE_SIZE == GNI_TILE, "regions are made of the mask's tiles");

static gn_result check_size(const gpu *g, const char *prefix, uint32_t width, uint32_t height) {
    REQUIRE(g, width >= 1 && width <= GN_MAX_VIEW_SIZE, "%swidth is %u, not 1 to %d", prefix, width,
            GN_MAX_VIEW_SIZE);
    REQUIRE(g, height >= 1 && height <= GN_MAX_VIEW_SIZE, "%sheight is %u, not 1 to %d", prefix, height,
            GN_MAX_VIEW_SIZE);
    return GN_SUCCESS;
}

static void set_size(gn_view *view, uint32_t width, uint32_t height) {
    view->region = gn_default_region();
    view->region.width = view->desc.width = width;
    view->region.height = view->desc.height = height;
}

gn_result gn_view_reserve(gn_view *view, view_range range, VkDeviceSize size, VkDeviceAddress *address) {
    return gn_reserve_page(view, range, 0, size, address);
}

gn_result gn_create_view(gn_world *world, const gn_view_desc *desc, gn_view **view) {
    if (!world)
        return GN_ERROR_ARGUMENT;
    gpu *g = world->g;
    gn_view_desc d = gn_default_view();
    REQUIRE(g, view, "view is null");
    *view = NULL;
    TRY(GPU_READ_DESC(g, &d, desc));
    TRY(check_size(g, "desc.", d.width, d.height));
    REQUIRE(g, d.samples == 1 || d.samples == 4, "desc.samples is %u, not 1 or 4", d.samples);

    gn_view *made;
    TRY(gn_host_new(g, &made, 1, sizeof *made));
    *made = (gn_view){.world = world, .g = g, .next = world->views, .desc = d};
    set_size(made, d.width, d.height);
    world->views = made;
    VkDeviceAddress mask;
    gn_result result = gn_host_new(g, &made->last_mask, 1, sizeof *made->last_mask);
    if (result == GN_SUCCESS)
        result = gn_view_reserve(made, VIEW_MASK_FRAME, sizeof(frame_record), &mask);
    if (result == GN_SUCCESS)
        *view = made;
    else
        gn_destroy_view(made);
    return result;
}

// The memory stays, so that dynamic resolution allocates nothing once it has been at its largest.
gn_result gn_resize_view(gn_view *view, uint32_t width, uint32_t height) {
    if (!view)
        return GN_ERROR_ARGUMENT;
    TRY(check_size(view->g, "", width, height));
    set_size(view, width, height);
    return GN_SUCCESS;
}

// Checks one axis of a region, and clips it to the view's `side`.
static gn_result clip_span(const gpu *g, const char *start_name, uint32_t start, const char *length_name,
                           uint32_t *length, uint32_t side) {
    REQUIRE(g, start < side && start % GN_TILE_SIZE == 0, "region.%s is %u, not a multiple of %d below %u",
            start_name, start, GN_TILE_SIZE, side);
    REQUIRE(g, *length >= side - start || (*length > 0 && *length % GN_TILE_SIZE == 0),
            "region.%s is %u, which is not whole tiles of %d and does not reach the view's edge", length_name,
            *length, GN_TILE_SIZE);
    *length = min_u32(*length, side - start);
    return GN_SUCCESS;
}

gn_result gn_set_region(gn_view *view, const gn_region *region) {
    if (!view)
        return GN_ERROR_ARGUMENT;
    const gpu *g = view->g;
    gn_region d = gn_default_region();
    TRY(GPU_READ_DESC(g, &d, region));
    TRY(clip_span(g, "x", d.x, "width", &d.width, view->desc.width));
    TRY(clip_span(g, "y", d.y, "height", &d.height, view->desc.height));
    REQUIRE(g, d.first_light_id <= d.last_light_id, "region.first_light_id is above region.last_light_id");
    view->region = d;
    return GN_SUCCESS;
}

void gn_destroy_view(gn_view *view) {
    if (!view)
        return;
    gpu *g = view->g;
    gn_view **link = &view->world->views;
    while (*link != view)
        link = &(*link)->next;
    *link = view->next;
    for (view_range range = 0; range < VIEW_RANGES; range++)
        gn_release_pages(view, range);
    for (size_t i = 0; i < COUNT_OF(view->reports); i++)
        gn_gpu_release(g, &view->reports[i].readback);
    gn_forget_extents(view);
    gn_forget_glass_shadows(view);
    gn_host_free(g, view->entries);
    gn_host_free(g, view->froxel_sets);
    gn_host_free(g, view->last_mask);
    gn_host_free(g, view);
}

VkDeviceAddress gn_get_mask(const gn_view *view) {
    return view ? view->ranges[VIEW_MASK_FRAME]->address : 0;
}
