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
#define TIMELINE_HEIGHT (FONT_LINE + PADDING)
#define ROOMY_HEIGHT 540 // A window needs this much for each step of scale.

#define MOST_BLOCKS 3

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

// A run of a table's rows that stand one under the other.
typedef struct table_block {
    const char *text;
    int row_count;
    int width, right_width, height;
} table_block;

// Takes rows from `*text` until `lines` of them have words. No block starts with a gap.
static table_block measure_block(const overlay *o, const char **text, int lines, bool has_figures) {
    *text += strspn(*text, "\t\n");
    table_block b = {.text = *text};
    int left = 0;
    for (table_row r; lines > 0 && read_row(text, !has_figures, &r); lines -= r.left.length > 0) {
        left = larger(left, font_measure(o->font, r.left).width);
        b.right_width = larger(b.right_width, font_measure(o->font, r.right).width);
        b.height += row_height(o, &r);
        b.row_count++;
    }
    b.width = left + (b.right_width ? COLUMN_GAP * o->scale + b.right_width : 0);
    return b;
}

// Figures are aligned to the right, so that their digits line up.
static void draw_block(const overlay *o, cairo_t *pen, table_block b, int x, int y, bool has_figures) {
    table_row r;
    for (int i = 0; i < b.row_count && read_row(&b.text, !has_figures, &r); i++, y += row_height(o, &r)) {
        font_draw(o->font, pen, x, y, r.left, has_figures ? dim : accent);
        int width = has_figures ? font_measure(o->font, r.right).width : b.right_width;
        font_draw(o->font, pen, x + b.width - width, y, r.right, bright);
    }
}

static void draw_figures(const overlay *o, panel *p) {
    int padding = PADDING * o->scale, y = padding * 2 / 3;
    const char *text = p->text;
    table_block b = measure_block(o, &text, PANEL_TEXT, true);
    // A panel that fitted its figures exactly would twitch with them.
    b.width += 4 * padding - b.width % (4 * padding);
    cairo_t *pen = begin_panel(o, p, b.width + 2 * padding, b.height + 2 * y);
    if (!pen)
        return;
    draw_block(o, pen, b, padding, y, true);
    canvas_end(&p->canvas, pen);
}

// The keys in blocks side by side.
typedef struct key_layout {
    table_block blocks[MOST_BLOCKS];
    int block_count, width, height;
    double zoom; // It is below 1 if they must shrink to fit.
} key_layout;

static key_layout lay_out_keys(const overlay *o, const char *text, int block_count) {
    int lines = 0, padding = PADDING * o->scale;
    table_row r;
    for (const char *rest = text; read_row(&rest, true, &r);)
        lines += r.left.length > 0;
    key_layout l = {.block_count = block_count};
    for (int i = 0; i < block_count; i++) {
        l.blocks[i] = measure_block(o, &text, (lines + block_count - 1) / block_count, false);
        l.width += l.blocks[i].width + 2 * padding;
        l.height = larger(l.height, l.blocks[i].height + 2 * (padding * 2 / 3));
    }
    l.zoom = fmin(fmin(larger(o->width - 2 * EDGE * o->scale, 1) / (double)l.width,
                       larger(o->room_for_keys, 1) / (double)l.height),
                  1);
    return l;
}

// They take the fewest blocks that fit the window, or else those that need to shrink the least.
static void draw_keys(const overlay *o, panel *p) {
    key_layout best = lay_out_keys(o, p->text, 1);
    for (int count = 2; count <= MOST_BLOCKS && best.zoom < 1; count++) {
        key_layout next = lay_out_keys(o, p->text, count);
        best = next.zoom > best.zoom ? next : best;
    }
    cairo_t *pen = begin_panel(o, p, larger((int)(best.width * best.zoom), 1),
                               larger((int)(best.height * best.zoom), 1));
    if (!pen)
        return;
    cairo_scale(pen, best.zoom, best.zoom);
    int padding = PADDING * o->scale;
    for (int i = 0, x = padding; i < best.block_count; x += best.blocks[i++].width + 2 * padding)
        draw_block(o, pen, best.blocks[i], x, padding * 2 / 3, false);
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
    int s = o->scale, height = TIMELINE_HEIGHT * s, left = (PADDING + CLOCK_WIDTH) * s;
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
    // In a narrow window the list of keys comes first, since it says how to hide itself. A one-line hint
    // gives way.
    if (keys->is_shown && figures->is_shown && keys->x < figures->x + figures->canvas.width)
        (strchr(keys->text, '\n') == strrchr(keys->text, '\n') ? keys : figures)->is_shown = false;
}

void overlay_update(overlay *o, const overlay_content *content, int width, int height, double desktop_scale) {
    bool is_first = o->scale == 0;
    if (is_first && !(o->font = font_open()))
        fputs("gnomon: warning: no font is installed, so the viewer shows no panels\n", stderr);
    int scale = larger((int)fmin(round(desktop_scale), (double)height / ROOMY_HEIGHT), 1);
    int room = height - (2 * EDGE + (*content->texts[PANEL_TIMELINE] ? TIMELINE_HEIGHT + EDGE : 0)) * scale;
    bool is_resized = scale != o->scale || width != o->width || room != o->room_for_keys;
    o->room_for_keys = room;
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
            else if (kind == PANEL_KEYS)
                draw_keys(o, p);
            else
                draw_figures(o, p);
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
