// Books the time that a thread spends in gnomon, by frame and by call.
#ifndef GNOMON_BENCH_LEDGER_H
#define GNOMON_BENCH_LEDGER_H

#include <gnomon/gnomon.h>

#define MAX_ACCOUNTS 24

#define TIMED_RESULT(function, ...) (ledger_enter(), ledger_leave(#function, function(__VA_ARGS__)))
#define TIMED_BOOL(function, ...) \
    (ledger_enter(), ledger_leave(#function, (gn_result)function(__VA_ARGS__)) != 0)
#define TIMED_VOID(function, ...) (ledger_enter(), function(__VA_ARGS__), (void)ledger_leave(#function, 0))

typedef struct account {
    const char *name;
    uint32_t calls;
    double ms;
} account;

// What one frame took. The accounts of Vulkan's functions are parts of those of gnomon's.
typedef struct page {
    uint32_t frame;
    double ms;
    uint32_t account_count;
    account accounts[MAX_ACCOUNTS];
} page;

// These bracket a call, and the second returns `result`. Only the outermost bracket reads the clock, so one
// around a long loop keeps the clock's own cost out of it.
void ledger_enter(void);
gn_result ledger_leave(const char *name, gn_result result);

// Notes time that a bracket already counts.
void ledger_itemise(const char *name, double ms);

// Returns what this thread has booked since the last call.
page ledger_turn_page(void);

#endif
