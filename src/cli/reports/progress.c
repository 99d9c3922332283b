#include "cli/reports/progress.h"

#include "base/clock.h"

#include <math.h>
#include <stdio.h>

#define LOG_SECONDS 60
#define LOG_SHARE 0.05
#define REDRAW_SECONDS 0.1
#define PATIENCE_SECONDS 1 // One step alone gets a bar once it has taken this long.

static void draw(progress *p, double done) {
    static const char bar[] = "##############################";
    int width = (int)sizeof bar - 1;
    p->drawn = seconds_now();
    p->is_shown = true;
    fprintf(stderr, "\r[%-*.*s] ", width, (int)(width * done / p->total), bar);
    if (p->total > 1)
        fprintf(stderr, "%u/%u", p->done, p->total);
    else
        fprintf(stderr, "%d%%", (int)(100 * done));
    if (done > 0 && done < p->total) {
        long left = (long)((p->drawn - p->start) / done * (p->total - done) + 1);
        fprintf(stderr, "  %ld:%02ld left", left / 60, left % 60);
    }
    fputs("\033[K", stderr);
    fflush(stderr);
}

progress progress_begin(uint32_t total, bool is_watched) {
    progress p = {.total = total, .start = seconds_now(), .is_watched = is_watched};
    if (p.is_watched && total > 1)
        draw(&p, 0);
    return p;
}

static void redraw(progress *p, double done) {
    p->is_shown |= p->is_watched && seconds_now() - p->start > PATIENCE_SECONDS;
    if (p->is_shown && seconds_now() - p->drawn > REDRAW_SECONDS)
        draw(p, done);
}

void progress_step(progress *p) {
    redraw(p, ++p->done);
}

void progress_within_step(progress *p, double share) {
    redraw(p, p->done + share);
}

bool progress_log_line(progress *p, double share, double now, failure *line) {
    bool is_first = p->logged == 0;
    if (now - (is_first ? p->start : p->drawn) < LOG_SECONDS ||
        share <= (is_first ? 0 : p->logged + LOG_SHARE) || share >= 1)
        return false;
    p->drawn = now;
    p->logged = share;
    failure_set(line, "%d%% done, about %.0f min left", (int)(100 * share),
                ceil((now - p->start) / share * (1 - share) / 60));
    return true;
}

void progress_end(const progress *p) {
    if (p->is_shown) {
        fputs("\r\033[K", stderr);
        fflush(stderr);
    }
}
