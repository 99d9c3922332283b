// A build with AddressSanitizer links this into every executable, and does not instrument it. LLVM, which
// compiles lavapipe's shaders, and the validation layer make millions of small allocations. Guarding them
// takes a third of a test's time, though the sanitizer cannot see the code that uses them. So what those two
// libraries ask for comes from a plain heap. So does what lavapipe itself asks for, but only under the
// validation layer, since otherwise the sanitizer is what finds a Vulkan object that gnomon leaks.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define HOOK __attribute__((visibility("default")))
#define CALLER __builtin_return_address(0)

char *getenv(const char *name); // stdlib.h would also declare the functions that are replaced here.

// NOLINTBEGIN(bugprone-reserved-identifier): the C library, the sanitizer and C++ choose these names
void *__libc_malloc(size_t size);
void __libc_free(void *memory);
void *__interceptor_malloc(size_t size);
void *__interceptor_calloc(size_t count, size_t size);
void *__interceptor_realloc(void *memory, size_t size);
void __interceptor_free(void *memory);

// This lies before each plain block. The sanitizer's blocks have a header there too, so it can be read.
typedef struct header {
    size_t size;
    uintptr_t seal;
} header;

static uintptr_t seal_of(const header *h) {
    return (uintptr_t)h ^ 0x9e3779b97f4a7c15u;
}

static header *header_of(void *memory) {
    header *h = memory ? (header *)memory - 1 : NULL;
    return h && h->seal == seal_of(h) ? h : NULL;
}

static bool is_validated(void) {
    const char *setting = getenv("GNOMON_VALIDATE");
    return setting && strcmp(setting, "1") == 0;
}

static bool is_exempt(const void *code) {
    // Libraries stay loaded, so the last one that was found stays valid.
    static _Thread_local struct dl_find_object last;
    static _Thread_local bool is_last_exempt;
    if (code < last.dlfo_map_start || code >= last.dlfo_map_end) {
        if (_dl_find_object((void *)code, &last) != 0)
            return false;
        const char *name = last.dlfo_link_map->l_name;
        is_last_exempt = strstr(name, "/libLLVM") || strstr(name, "/libVkLayer_khronos") ||
                         (strstr(name, "/libvulkan_lvp") && is_validated());
    }
    return is_last_exempt;
}

// Returns null if the block is for the sanitizer to make.
static void *allocate(size_t size, void *caller) {
    header *h = size <= UINT32_MAX && is_exempt(caller) ? __libc_malloc(sizeof *h + size) : NULL;
    if (!h)
        return NULL;
    *h = (header){size, seal_of(h)};
    return h + 1;
}

// Returns false if the block is for the sanitizer to free.
static bool release(void *memory) {
    header *h = header_of(memory);
    if (!h)
        return false;
    h->seal = 0;
    __libc_free(h);
    return true;
}

HOOK void *malloc(size_t size) {
    void *memory = allocate(size, CALLER);
    return memory ? memory : __interceptor_malloc(size);
}

HOOK void *calloc(size_t count, size_t size) {
    void *memory = (count | size) <= UINT32_MAX ? allocate(count * size, CALLER) : NULL;
    return memory ? memset(memory, 0, count * size) : __interceptor_calloc(count, size);
}

HOOK void *realloc(void *memory, size_t size) {
    const header *h = header_of(memory);
    if (memory && !h)
        return __interceptor_realloc(memory, size);
    void *moved = allocate(size, CALLER);
    moved = moved ? moved : __interceptor_malloc(size);
    if (moved && h) {
        memcpy(moved, memory, h->size < size ? h->size : size);
        release(memory);
    }
    return moved;
}

HOOK void free(void *memory) {
    if (!release(memory))
        __interceptor_free(memory);
}

// These are C++'s operators new and delete. `next` is the sanitizer's own.
#define FIND_NEXT(name)                    \
    static __typeof__(name) *_Atomic next; \
    if (!next)                             \
        next = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and lists
#define NEW(name, parameters, arguments, alignment)                                   \
    HOOK void *name parameters {                                                      \
        FIND_NEXT(name)                                                               \
        void *memory = (alignment) <= sizeof(header) ? allocate(size, CALLER) : NULL; \
        return memory ? memory : next arguments;                                      \
    }

#define DELETE(name, parameters, arguments) \
    HOOK void name parameters {             \
        FIND_NEXT(name)                     \
        if (!release(memory))               \
            next arguments;                 \
    }
// NOLINTEND(bugprone-macro-parentheses)

NEW(_Znwm, (size_t size), (size), 1)
NEW(_Znam, (size_t size), (size), 1)
NEW(_ZnwmRKSt9nothrow_t, (size_t size, void *tag), (size, tag), 1)
NEW(_ZnwmSt11align_val_tRKSt9nothrow_t, (size_t size, size_t align, void *tag), (size, align, tag), align)
DELETE(_ZdlPv, (void *memory), (memory))
DELETE(_ZdaPv, (void *memory), (memory))
DELETE(_ZdlPvm, (void *memory, size_t size), (memory, size))
DELETE(_ZdaPvm, (void *memory, size_t size), (memory, size))
DELETE(_ZdlPvSt11align_val_t, (void *memory, size_t align), (memory, align))
DELETE(_ZdlPvmSt11align_val_t, (void *memory, size_t size, size_t align), (memory, size, align))
// NOLINTEND(bugprone-reserved-identifier)
