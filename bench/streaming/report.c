#include "report.h"

#include "measure.h"

#include <stdarg.h>

static const char *const headings[SECTION_COUNT] = {
    [SECTION_TIMES] = "| CPU time in gnomon | Frames | Median ms | Worst ms |\n|---|--:|--:|--:|\n",
    [SECTION_COUNTS] = "| Counted | Result |\n|---|---|\n",
    [SECTION_TREES] =
        "| Shadow pass | Changed ms | Fresh ms | Ratio | Mask values | In shadow | Differing |\n"
        "|---|--:|--:|--:|--:|--:|--:|\n",
    [SECTION_SLOWEST] = "| Slowest frames | Frame | ms | By call, in ms |\n|---|--:|--:|---|\n"};

static void *must_exist(void *memory) {
    if (!memory) {
        fputs("out of memory\n", stderr);
        exit(1);
    }
    return memory;
}

void *must_allocate(size_t count, size_t size) {
    return must_exist(calloc(count, size));
}

void *must_resize(void *memory, size_t size) {
    return must_exist(realloc(memory, size));
}

FILE *report_line(report *r, section s) {
    if (!r->streams[s])
        r->streams[s] = must_exist(open_memstream(&r->texts[s], &r->sizes[s]));
    return r->streams[s];
}

void report_frame(report *r) {
    r->pages = must_resize(r->pages, (r->page_count + 1) * sizeof *r->pages);
    r->pages[r->page_count] = ledger_turn_page();
    r->pages[r->page_count].frame = r->page_count;
    r->page_count++;
}

static int slower_first(const void *a, const void *b) {
    return compare_doubles(&((const page *)b)->ms, &((const page *)a)->ms);
}

static void print_page(FILE *stream, const char *title, const page *p) {
    fprintf(stream, "| %s | %u | %.3f |", title, p->frame, p->ms);
    for (uint32_t i = 0; i < p->account_count; i++) {
        const account *a = &p->accounts[i];
        fprintf(stream, "%s %u `%s` %.3f", i ? "," : "", a->calls, a->name, a->ms);
    }
    fputs(" |\n", stream);
}

void report_row(report *r, const char *format, ...) {
    char title[128];
    va_list values;
    va_start(values, format);
    vsnprintf(title, sizeof title, format, values);
    va_end(values);

    uint32_t count = r->page_count;
    qsort(r->pages, count, sizeof *r->pages, slower_first);
    double median = (r->pages[(count - 1) / 2].ms + r->pages[count / 2].ms) / 2;
    fprintf(report_line(r, SECTION_TIMES), "| %s | %u | %.3f | %.3f |\n", title, count, median, r->pages->ms);
    for (uint32_t i = 0; i < r->slowest && i < count; i++)
        print_page(report_line(r, SECTION_SLOWEST), title, &r->pages[i]);
    r->page_count = 0;
}

void report_print(report *r) {
    for (int s = 0; s < SECTION_COUNT; s++) {
        if (r->streams[s] && fclose(r->streams[s]) == 0)
            printf("\n%s%s", headings[s], r->texts[s]);
        free(r->texts[s]);
    }
    free(r->pages);
    *r = (report){.slowest = r->slowest};
}
