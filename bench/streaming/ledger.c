#include "ledger.h"

#include "measure.h"

static _Thread_local page open_page;
static _Thread_local uint32_t depth;
static _Thread_local double entered_ms;

void ledger_itemise(const char *name, double ms) {
    uint32_t i = 0;
    while (i < open_page.account_count && strcmp(open_page.accounts[i].name, name) != 0)
        i++;
    if (i == MAX_ACCOUNTS)
        return;
    open_page.account_count += i == open_page.account_count;
    account *a = &open_page.accounts[i];
    *a = (account){name, a->calls + 1, a->ms + ms};
}

void ledger_enter(void) {
    if (depth++ == 0)
        entered_ms = clock_ms(CLOCK_MONOTONIC);
}

gn_result ledger_leave(const char *name, gn_result result) {
    if (--depth == 0) {
        double ms = clock_ms(CLOCK_MONOTONIC) - entered_ms;
        open_page.ms += ms;
        ledger_itemise(name, ms);
    }
    return result;
}

page ledger_turn_page(void) {
    page full = open_page;
    open_page = (page){0};
    return full;
}
