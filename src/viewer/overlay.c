#include "viewer/overlay.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// These are in pixels, at a scale of 1.
#define EDGE 10
#define PADDING 10
#define COLUMN_GAP 18
#define CORNER 7
#define CLOCK_WIDTH 130
#define ROOMY_HEIGHT 540 // A window this high has room for all the keys.

static const ink backing = {16, 18, 22, 200}, dim = {168, 174, 184, 255}, bright = {245, 246, 248, 255};
static const ink accent = {255, 190, 92, 255}, groove = {255, 255, 255, 70};

static int larger(int a, int b) {
    return a > b ? a : b;
}

static font_text whole_text(const panel *p) {
    return (font_text){.bytes = p->text, .length = strlen(p->text)};
}

static cairo_t *begin_panel(const overlay *o, panel *p, int width, int height) {
    cairo_t *pen = canvas_begin(&p->canvas, width, height);
    if (pen)
        canvas_box(pen, 0, 0, width, height, CORNER * o->scale, backing);
    return pen;
}

typedef struct table_row {
    font_text left, right;
} table_row;

static bool read_row(const char **text, bool has_bold_left, table_row *r) {
    if (!**text)
        return false;
    r->left = (font_text){.bytes = *text, .length = strcspn(*text, "\t\n"), .is_bold = has_bold_left};
    *text += r->left.length + ((*text)[r->left.length] == '\t');
    r->right = (font_text){.bytes = *text, .length = strcspn(*text, "\n")};
    *text += r->right.length + ((*text)[r->right.length] == '\n');
    return true;
}

// An empty line is half as high as the others.
static int row_height(const overlay *o, const table_row *r) {
    return (r->left.length ? FONT_LINE : FONT_LINE / 2) * o->scale;
}

// Figures are aligned to the right, so that their digits line up.
static void draw_table(const overlay *o, panel *p, bool has_figures) {
    int left = 0, right = 0, height = 0, padding = PADDING * o->scale;
    table_row r;
    for (const char *text = p->text; read_row(&text, !has_figures, &r); height += row_height(o, &r)) {
        left = larger(left, font_measure(o->font, r.left).width);
        right = larger(right, font_measure(o->font, r.right).width);
    }
    int inner = left + (right ? COLUMN_GAP * o->scale + right : 0), y = padding * 2 / 3;
    // A panel that fitted its figures exactly would twitch with them.
    if (has_figures)
        inner += 4 * padding - inner % (4 * padding);
    cairo_t *pen = begin_panel(o, p, inner + 2 * padding, height + 2 * y);
    if (!pen)
        return;
    for (const char *text = p->text; read_row(&text, !has_figures, &r); y += row_height(o, &r)) {
        font_draw(o->font, pen, padding, y, r.left, has_figures ? dim : accent);
        int width = has_figures ? font_measure(o->font, r.right).width : right;
        font_draw(o->font, pen, padding + inner - width, y, r.right, bright);
    }
    canvas_end(&p->canvas, pen);
}

static void draw_notice(const overlay *o, panel *p) {
    int padding = PADDING * o->scale, y = padding * 2 / 3;
    font_text text = whole_text(p);
    text.wrap_width = larger(o->width - 2 * (EDGE * o->scale + padding), 1);
    font_extent extent = font_measure(o->font, text);
    cairo_t *pen = begin_panel(o, p, extent.width + 2 * padding, extent.height + 2 * y);
    if (!pen)
        return;
    font_draw(o->font, pen, padding, y, text, bright);
    canvas_end(&p->canvas, pen);
}

static void draw_timeline(overlay *o, panel *p, double progress) {
    int s = o->scale, height = (FONT_LINE + PADDING) * s, left = (PADDING + CLOCK_WIDTH) * s;
    o->track_x = EDGE * s + left;
    o->track_width = larger(o->width - o->track_x - (EDGE + 2 * PADDING) * s, 1);
    cairo_t *pen = begin_panel(o, p, o->width - 2 * EDGE * s, height);
    if (!pen)
        return;
    double played = progress * o->track_width, middle = height / 2.0;
    font_draw(o->font, pen, PADDING * s, PADDING * s / 2, whole_text(p), bright);
    canvas_box(pen, left, middle - 2 * s, o->track_width, 4 * s, 2 * s, groove);
    canvas_box(pen, left, middle - 2 * s, played, 4 * s, 2 * s, accent);
    canvas_box(pen, left + played - 6 * s, middle - 6 * s, 12 * s, 12 * s, 6 * s, bright);
    canvas_end(&p->canvas, pen);
}

static void place_panels(overlay *o) {
    int edge = EDGE * o->scale;
    panel *figures = &o->panels[PANEL_FIGURES], *keys = &o->panels[PANEL_KEYS];
    panel *timeline = &o->panels[PANEL_TIMELINE], *notice = &o->panels[PANEL_NOTICE];
    figures->x = figures->y = keys->y = timeline->x = edge;
    keys->x = larger(o->width - edge - keys->canvas.width, 0);
    timeline->y = larger(o->height - edge - timeline->canvas.height, 0);
    notice->x = larger((o->width - notice->canvas.width) / 2, 0);
    notice->y = larger((timeline->is_shown ? timeline->y : o->height) - edge - notice->canvas.height, 0);
    // In a narrow window the keys come first, since they say how to hide themselves.
    if (keys->is_shown && keys->x < figures->x + figures->canvas.width)
        figures->is_shown = false;
}

void overlay_update(overlay *o, const overlay_content *content, int width, int height, double desktop_scale) {
    bool is_first = o->scale == 0;
    if (is_first && !(o->font = font_open()))
        fputs("gnomon: warning: no font is installed, so the viewer shows no panels\n", stderr);
    int scale = larger((int)fmin(round(desktop_scale), (double)height / ROOMY_HEIGHT), 1);
    bool is_resized = scale != o->scale || width != o->width;
    o->scale = scale;
    o->width = width;
    o->height = height;
    if (!o->font)
        return;
    font_set_scale(o->font, scale);
    for (int kind = 0; kind < PANEL_COUNT; kind++) {
        panel *p = &o->panels[kind];
        bool is_changed = is_resized || strcmp(p->text, content->texts[kind]) != 0;
        memcpy(p->text, content->texts[kind], sizeof p->text);
        if (is_changed && *p->text) {
            if (kind == PANEL_TIMELINE)
                draw_timeline(o, p, content->progress);
            else if (kind == PANEL_NOTICE)
                draw_notice(o, p);
            else
                draw_table(o, p, kind == PANEL_FIGURES);
        }
        p->is_shown = *p->text && p->canvas.pixels;
    }
    place_panels(o);
}

void overlay_free(overlay *o) {
    font_close(o->font);
    for (int kind = 0; kind < PANEL_COUNT; kind++)
        free(o->panels[kind].canvas.pixels);
}

bool overlay_timeline_holds(const overlay *o, double x, double y) {
    const panel *p = &o->panels[PANEL_TIMELINE];
    return p->is_shown && x >= p->x && x < p->x + p->canvas.width && y >= p->y && y < p->y + p->canvas.height;
}

double overlay_timeline_share(const overlay *o, double x) {
    return fmin(fmax((x - o->track_x) / o->track_width, 0), 1);
}
