// NOLINTNEXTLINE(bugprone-reserved-identifier): madvise is an extension, and POSIX's form of it frees nothing
#define _DEFAULT_SOURCE

#include "gltf/codecs/image_queue.h"

#include "base/integers.h"
#include "base/threads.h"
#include "gltf/codecs/image_codec.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// A lossless WebP or a progressive JPEG takes as much again as its pixels while it is decoded, or more. So
// only this many pixels, and a quarter of all that there are, are in the decoders at once.
#define PIXELS_AT_ONCE ((uint64_t)32 << 20)

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static uint64_t pixel_count(const queued_image *q) {
    return (uint64_t)q->image.width * q->image.height;
}

static int compare_bytes(bytes a, bytes b) {
    return a.size != b.size ? COMPARE(a.size, b.size) : a.data == b.data ? 0 : memcmp(a.data, b.data, a.size);
}

static int by_content(const void *first, const void *second) {
    const queued_image *a = *(queued_image *const *)first, *b = *(queued_image *const *)second;
    int order = compare_bytes(a->encoded, b->encoded);
    return order ? order : COMPARE(a, b);
}

static int by_address(const void *first, const void *second) {
    const queued_image *a = *(queued_image *const *)first, *b = *(queued_image *const *)second;
    return COMPARE((uintptr_t)a->encoded.data, (uintptr_t)b->encoded.data);
}

// A decoder's time goes about as much to each encoded byte as to each pixel.
static int slowest_first(const void *first, const void *second) {
    const queued_image *a = *(queued_image *const *)first, *b = *(queued_image *const *)second;
    return COMPARE(pixel_count(b) + b->encoded.size, pixel_count(a) + a->encoded.size);
}

uint32_t image_queue_drop_copies(queued_image **queue, uint32_t count) {
    qsort(queue, count, sizeof(queued_image *), by_content);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (kept > 0 && compare_bytes(queue[kept - 1]->encoded, queue[i]->encoded) == 0) {
            queue[i]->original = queue[kept - 1];
            queue[kept - 1]->is_normal_map |= queue[i]->is_normal_map;
        } else {
            queue[kept++] = queue[i];
        }
    }
    return kept;
}

static void find_overlaps(queued_image **queue, uint32_t count) {
    qsort(queue, count, sizeof(queued_image *), by_address);
    uintptr_t reached = 0;
    for (uint32_t i = 0; i < count; i++) {
        uintptr_t start = (uintptr_t)queue[i]->encoded.data, end = start + queue[i]->encoded.size;
        queue[i]->keeps_bytes |=
            start < reached || (i + 1 < count && (uintptr_t)queue[i + 1]->encoded.data < end);
        reached = end > reached ? end : reached;
    }
}

// An image is often a part of a buffer that cannot be freed yet, but its pages can go back to the system.
static void give_back_pages(bytes spent) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), before = -(uintptr_t)spent.data % page;
    if (spent.size >= before + page)
        (void)madvise(spent.data + before, (spent.size - before) / page * page, MADV_DONTNEED);
}

static void decode_one(void *queue, uint32_t index) {
    queued_image *q = ((queued_image **)queue)[index];
    q->problem = codec_decode(q->encoded, q->is_normal_map, &q->image);
    if (!q->keeps_bytes)
        give_back_pages(q->encoded);
}

void image_queue_decode(queued_image **queue, uint32_t count, uint32_t threads) {
    uint64_t total = 0, largest = 1;
    for (uint32_t i = 0; i < count; i++) {
        total += pixel_count(queue[i]);
        largest = max_u64(largest, pixel_count(queue[i]));
    }
    find_overlaps(queue, count);
    qsort(queue, count, sizeof(queued_image *), slowest_first);
    uint64_t at_once = max_u64(2, (PIXELS_AT_ONCE + total / 4) / largest);
    gn_parallel_for((uint32_t)min_u64(threads, at_once), count, decode_one, queue);
}
