// A view's arrays grow with its size and its lights, and may outgrow the largest buffer that the device
// allows. Such an array lies in several ranges, which are its pages. The first is the view's range of that
// name.
#ifndef GNOMON_SHADOWS_PAGES_H
#define GNOMON_SHADOWS_PAGES_H

#include "shadows/view.h"

// Grows one page to `size`, and gives its address.
gn_result gn_reserve_page(gn_view *view, view_range range, uint32_t page, VkDeviceSize size,
                          VkDeviceAddress *address);

// Returns 0 for a page that the view does not have.
VkDeviceSize gn_page_size(const gn_view *view, view_range range, uint32_t page);

void gn_release_pages(gn_view *view, view_range range);

// Makes room for `count` elements of `size` bytes each, in as few pages as it can.
gn_result gn_reserve_array(const recording *r, view_range range, uint64_t count, uint32_t size,
                           gni_array *array);

// Does the same, and records commands that zero the elements.
gn_result gn_reserve_zeros(const recording *r, view_range range, uint64_t count, uint32_t size,
                           gni_array *array);

// Describes a host's array. It lies in one buffer, but shaders may index it with only 32 bits of bytes, so a
// large one is read as pages too.
gn_result gn_borrow_array(const recording *r, VkDeviceAddress address, uint64_t count, uint32_t size,
                          gni_array *array);

#endif
