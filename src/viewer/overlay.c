#include "viewer/overlay.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// At a scale of 1.
#define EDGE 10
#define PADDING 10
#define COLUMN_GAP 18
#define CORNER 7
#define CLOCK_WIDTH 130
#define ROOMY_HEIGHT 540 // holds the keys

static const ink backing = {16, 18, 22, 200}, dim = {168, 174, 184, 255}, bright = {245, 246, 248, 255};
static const ink accent = {255, 190, 92, 255}, groove = {255, 255, 255, 70};

static int larger(int a, int b) {
    return a > b ? a : b;
}

static bool start_panel(panel *p, int scale, int width, int height) {
    if (!canvas_reset(&p->canvas, width, height))
        return false;
    canvas_box(&p->canvas, 0, 0, width, height, CORNER * scale, backing);
    return true;
}

typedef struct row {
    const char *left, *right;
    size_t left_length, right_length;
} row;

static bool read_row(const char **text, row *r) {
    if (!**text)
        return false;
    *r = (row){.left = *text, .left_length = strcspn(*text, "\t\n")};
    r->right = r->left + r->left_length + (r->left[r->left_length] == '\t');
    r->right_length = strcspn(r->right, "\n");
    *text = r->right + r->right_length + (r->right[r->right_length] == '\n');
    return true;
}

// An empty line is half as high.
static int row_height(const font *f, const row *r) {
    return (r->left_length ? FONT_LINE : FONT_LINE / 2) * f->scale;
}

// Figures stand to the right, so that their digits line up.
static void draw_table(const font *f, panel *p, bool has_figures) {
    int left = 0, right = 0, height = 0, padding = PADDING * f->scale;
    row r;
    for (const char *text = p->text; read_row(&text, &r); height += row_height(f, &r)) {
        left = larger(left, font_draw(f, NULL, 0, 0, r.left, r.left_length, dim));
        right = larger(right, font_draw(f, NULL, 0, 0, r.right, r.right_length, dim));
    }
    int inner = left + (right ? COLUMN_GAP * f->scale + right : 0), y = padding * 2 / 3;
    // A panel that fitted its figures exactly would twitch with them.
    if (has_figures)
        inner += 4 * padding - inner % (4 * padding);
    if (!start_panel(p, f->scale, inner + 2 * padding, height + 2 * y))
        return;
    for (const char *text = p->text; read_row(&text, &r); y += row_height(f, &r)) {
        int width = has_figures ? font_draw(f, NULL, 0, 0, r.right, r.right_length, dim) : right;
        font_draw(f, &p->canvas, padding, y, r.left, r.left_length, has_figures ? dim : accent);
        font_draw(f, &p->canvas, padding + inner - width, y, r.right, r.right_length, bright);
    }
}

// The bytes that fit in one line, up to a space where there is one.
static size_t fit_line(const font *f, const char *text, int room) {
    size_t length = 0, at_space = 0;
    for (int width = 0; text[length]; length++) {
        width += font_draw(f, NULL, 0, 0, text + length, 1, dim);
        if (width > room && length > 0)
            return at_space ? at_space : length;
        if (text[length] == ' ')
            at_space = length + 1;
    }
    return length;
}

static void draw_paragraph(const font *f, panel *p, int window_width) {
    int padding = PADDING * f->scale, room = window_width - 2 * (EDGE * f->scale + padding);
    int width = 0, height = 0, y = padding * 2 / 3;
    for (const char *text = p->text; *text; text += fit_line(f, text, room)) {
        width = larger(width, font_draw(f, NULL, 0, 0, text, fit_line(f, text, room), dim));
        height += FONT_LINE * f->scale;
    }
    if (!start_panel(p, f->scale, width + 2 * padding, height + 2 * y))
        return;
    for (const char *text = p->text; *text; text += fit_line(f, text, room), y += FONT_LINE * f->scale)
        font_draw(f, &p->canvas, padding, y, text, fit_line(f, text, room), bright);
}

static void draw_timeline(overlay *o, panel *p, double progress) {
    int s = o->font.scale, height = (FONT_LINE + PADDING) * s, left = (PADDING + CLOCK_WIDTH) * s;
    o->track_x = EDGE * s + left;
    o->track_width = larger(o->width - o->track_x - (EDGE + 2 * PADDING) * s, 1);
    if (!start_panel(p, s, o->width - 2 * EDGE * s, height))
        return;
    double played = progress * o->track_width, middle = height / 2.0;
    font_draw(&o->font, &p->canvas, PADDING * s, PADDING * s / 2, p->text, strlen(p->text), bright);
    canvas_box(&p->canvas, left, middle - 2 * s, o->track_width, 4 * s, 2 * s, groove);
    canvas_box(&p->canvas, left, middle - 2 * s, played, 4 * s, 2 * s, accent);
    canvas_box(&p->canvas, left + played - 6 * s, middle - 6 * s, 12 * s, 12 * s, 6 * s, bright);
}

static void place_panels(overlay *o) {
    int edge = EDGE * o->font.scale;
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
    int scale = larger((int)fmin(round(desktop_scale), (double)height / ROOMY_HEIGHT), 1);
    bool is_resized = scale != o->font.scale || width != o->width;
    bool has_font = font_set_scale(&o->font, scale);
    o->width = width;
    o->height = height;
    for (int kind = 0; kind < PANEL_COUNT; kind++) {
        panel *p = &o->panels[kind];
        bool is_changed = is_resized || strcmp(p->text, content->texts[kind]) != 0;
        memcpy(p->text, content->texts[kind], sizeof p->text);
        if (is_changed && has_font && *p->text) {
            if (kind == PANEL_TIMELINE)
                draw_timeline(o, p, content->progress);
            else if (kind == PANEL_NOTICE)
                draw_paragraph(&o->font, p, width);
            else
                draw_table(&o->font, p, kind == PANEL_FIGURES);
        }
        p->is_shown = has_font && *p->text && p->canvas.pixels;
    }
    place_panels(o);
}

void overlay_free(overlay *o) {
    font_free(&o->font);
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
