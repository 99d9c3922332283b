#include "cli/reports/progress.h"

#include "base/clock.h"

#include <stdio.h>
#include <unistd.h>

static void draw(progress *p) {
    static const char bar[] = "##############################";
    int width = (int)sizeof bar - 1;
    p->drawn = seconds_now();
    fprintf(stderr, "\r[%-*.*s] %u/%u", width, (int)((double)width * p->done / p->total), bar, p->done,
            p->total);
    if (p->done) {
        long left = (long)((p->drawn - p->start) / p->done * (p->total - p->done) + 1);
        fprintf(stderr, "  %ld:%02ld left", left / 60, left % 60);
    }
    fputs("\033[K", stderr);
    fflush(stderr);
}

progress progress_begin(uint32_t total) {
    progress p = {.total = total, .start = seconds_now(), .shown = total > 1 && isatty(STDERR_FILENO)};
    if (p.shown)
        draw(&p);
    return p;
}

void progress_step(progress *p) {
    p->done++;
    if (p->shown && seconds_now() - p->drawn > 0.1)
        draw(p);
}

void progress_end(const progress *p) {
    if (p->shown) {
        fputs("\r\033[K", stderr);
        fflush(stderr);
    }
}
