#include "cli/study/figure/legend.h"

#include "base/srgb.h"
#include "cli/study/figure/text.h"
#include "cli/study/figure/ticks.h"

#include <stdio.h>

// Lengths are in units, which are pixels in a figure of 1280 x 720.
#define PANEL_WIDTH 280
#define PADDING 26
#define SMALLEST_LEGIBLE 0.7 // Pixels to a unit.
#define BAR_WIDTH 22
#define LONGEST_BAR 320
#define SHORTEST_BAR 110
#define COMPASS_RADIUS 22
#define COMPASS_ROOM 84 // The side of a square that holds it and its letter.
#define FLATTEST_COMPASS 0.45

typedef struct panel {
    page *page;
    const legend *legend;
    double unit, left, right;
    rgba ink, faint_ink;
} panel;

// The panel grows with the figure. In a small one it stays legible for as long as it leaves the model room.
static double unit_of(uint32_t width, uint32_t height) {
    double unit = fmax(fmin(width / 1100.0, height / 720.0), SMALLEST_LEGIBLE);
    return fmin(unit, fmin(0.4 * width / PANEL_WIDTH, height / 370.0));
}

uint32_t legend_width(uint32_t width, uint32_t height) {
    return (uint32_t)lround(PANEL_WIDTH * unit_of(width, height));
}

static text_style style_of(const panel *p, double size, bool is_bold, rgba color) {
    return (text_style){size * p->unit, is_bold, color};
}

static double line_width(const panel *p) {
    return fmax(round(p->unit), 1);
}

// Leaves out the captions that would pass `bottom`, and returns where it ends.
static double draw_heading(const panel *p, double top, double bottom) {
    const figure_desc *f = p->legend->figure;
    double width = p->right - p->left;
    top += text_wrap(p->page, style_of(p, 22, true, p->ink), (point){p->left, top}, width, f->title) +
           4 * p->unit;
    text_style small = style_of(p, 14, false, p->faint_ink);
    for (size_t i = 0; i < sizeof f->captions / sizeof *f->captions; i++) {
        point corner = {p->left, top + 2 * p->unit};
        if (f->captions[i] && corner.y + text_wrap(NULL, small, corner, width, f->captions[i]) <= bottom)
            top = corner.y + text_wrap(p->page, small, corner, width, f->captions[i]);
    }
    return top;
}

static rgba color_of(const panel *p, double value) {
    uint8_t c[3] = {0};
    gnr_get_heatmap_color(p->legend->heatmap, value, c, NULL);
    return (rgba){c[0], c[1], c[2], 255};
}

// Labels the swatch or the place on the bar whose middle is at `y`.
static void draw_label(const panel *p, double y, const char *text) {
    text_style style = style_of(p, 15, false, p->ink);
    text_draw(p->page, style, (point){p->left + (BAR_WIDTH + 11) * p->unit, y + CAP_HEIGHT * style.size / 2},
              text);
}

static void draw_tick(const panel *p, double top, double length, double value, double step) {
    const legend *l = p->legend;
    const double *range = l->heatmap->range;
    double share = (value - range[0]) / (range[1] - range[0]), thickness = line_width(p);
    double y = top + round((1 - share) * (length - thickness));
    page_rectangle(p->page, (point){p->left + BAR_WIDTH * p->unit, y}, 5 * p->unit, thickness, p->ink);
    char number[TICK_TEXT_SIZE], label[2 * TICK_TEXT_SIZE];
    format_tick(value, step, number);
    snprintf(label, sizeof label, "%s%s%s", l->figure->quantity == FIGURE_DIFFERENCE && value > 0 ? "+" : "",
             number,
             value == range[1] && l->has_higher  ? " or more"
             : value == range[0] && l->has_lower ? " or less"
                                                 : "");
    draw_label(p, y + thickness / 2, label);
}

// Both ends are always marked, and round values between them wherever they have room.
static void draw_ticks(const panel *p, double top, double length) {
    const double *range = p->legend->heatmap->range;
    double span = range[1] - range[0], room = 22 * p->unit / length * span;
    double step = round_step(fmax(room, span / 12));
    for (int i = 0; i < 13; i++) {
        double value = step * (ceil(range[0] / step) + i);
        if (value - range[0] > 0.8 * room && range[1] - value > 0.8 * room)
            draw_tick(p, top, length, value, step);
    }
    for (int end = 0; end < 2; end++) {
        bool is_round = fabs(remainder(range[end], step)) < 1e-6 * step;
        draw_tick(p, top, length, range[end], is_round ? step : fabs(range[end]));
    }
}

static void draw_scale(const panel *p, double top, double bottom) {
    const legend *l = p->legend;
    const double *range = l->heatmap->range;
    static const char *const comparisons[] = {
        [FIGURE_AMOUNT] = "", [FIGURE_DIFFERENCE] = "difference", [FIGURE_RATIO] = "ratio"};
    const char *comparison = comparisons[l->figure->quantity], *unit = l->figure->unit;
    char heading[64];
    snprintf(heading, sizeof heading, "%s%s%s", comparison, *comparison && *unit ? ", " : "", unit);
    top +=
        text_wrap(p->page, style_of(p, 15, true, p->ink), (point){p->left, top}, p->right - p->left, heading);
    top = floor(top + 12 * p->unit);
    int length = (int)fmin(bottom - top - (l->has_gaps ? 34 * p->unit : 0), LONGEST_BAR * p->unit);
    if (length < 2)
        return;
    for (int row = 0; row < length; row++)
        page_rectangle(p->page, (point){p->left, top + row}, BAR_WIDTH * p->unit, 1,
                       color_of(p, range[1] + (range[0] - range[1]) * row / (length - 1)));
    draw_ticks(p, top, length);
    if (l->has_gaps) {
        top += length + 18 * p->unit;
        page_rectangle(p->page, (point){p->left, top}, BAR_WIDTH * p->unit, 16 * p->unit, color_of(p, NAN));
        draw_label(p, top + 8 * p->unit, "no value");
    }
}

// The compass lies on the ground, as the camera sees it. A low camera would see it edge on, so it is tipped
// up.
static void draw_compass(const panel *p, point centre) {
    affine axes = affine_from_doubles(p->legend->camera->world_from_camera);
    dvec3 back = dvec3_normalize(affine_column(&axes, 2));
    dvec3 right = dvec3_cross(affine_column(&axes, 1), back);
    double bearing = radians(p->legend->figure->north) - atan2(right.z, right.x);
    double squash = back.y < -FLATTEST_COMPASS ? back.y : fmax(back.y, FLATTEST_COMPASS);
    double radius = COMPASS_RADIUS * p->unit;
    point north = {radius * sin(bearing), -radius * cos(bearing) * squash};
    point east = {radius * cos(bearing), radius * sin(bearing) * squash};

    page_ellipse(p->page, centre, (point){radius, radius * fabs(squash)}, p->unit, p->faint_ink);
    point tip = {centre.x + north.x, centre.y + north.y};
    point notch = {centre.x - 0.4 * north.x, centre.y - 0.4 * north.y};
    for (int side = -1; side <= 1; side += 2) {
        point barb = {centre.x - 0.75 * north.x + 0.42 * side * east.x,
                      centre.y - 0.75 * north.y + 0.42 * side * east.y};
        page_triangle(p->page, tip, notch, barb, side < 0 ? p->ink : p->faint_ink);
    }
    text_style style = style_of(p, 15, true, p->ink);
    double beyond = 11 * p->unit / hypot(north.x, north.y);
    text_draw(p->page, style,
              (point){tip.x + beyond * north.x - text_width(style, "N") / 2,
                      tip.y + beyond * north.y + CAP_HEIGHT * style.size / 2},
              "N");
}

static void draw_scale_bar(const panel *p, point start, double room) {
    double pixel_size = p->legend->pixel_size;
    double distance = round_step(room * pixel_size / 10);
    while (round_step(1.5 * distance) <= room * pixel_size)
        distance = round_step(1.5 * distance);
    double length = distance / pixel_size;
    int parts = fabs(remainder(log10(distance / 2), 1)) < 0.01 ? 4 : 5;
    double edge = line_width(p), height = 2 * edge + round(4 * p->unit);
    page_rectangle(p->page, start, length, edge, p->ink);
    page_rectangle(p->page, (point){start.x, start.y + height - edge}, length, edge, p->ink);
    page_rectangle(p->page, (point){start.x + length - edge, start.y}, edge, height, p->ink);
    for (int i = 0; i < parts; i += 2)
        page_rectangle(p->page, (point){start.x + length * i / parts, start.y}, length / parts, height,
                       p->ink);

    text_style style = style_of(p, 13, false, p->ink);
    char number[TICK_TEXT_SIZE], label[2 * TICK_TEXT_SIZE];
    format_tick(distance, distance, number);
    snprintf(label, sizeof label, "%s %s", number, p->legend->figure->length_unit);
    double baseline = start.y - 6 * p->unit, width = text_width(style, label);
    text_draw(p->page, style, (point){start.x - text_width(style, "0") / 2, baseline}, "0");
    text_draw(p->page, style,
              (point){fmin(start.x + length - width / 2, p->page->width - 6 * p->unit - width), baseline},
              label);
}

void legend_draw(page *to, const legend *l) {
    double unit = unit_of(to->width, to->height), edge = to->width - legend_width(to->width, to->height);
    rgba paper = to->pixels[to->width - 1];
    bool is_dark = paper.a > 0 && luminance_of((dvec3){paper.r, paper.g, paper.b}) < 128;
    panel p = {to,
               l,
               unit,
               round(edge + PADDING * unit),
               to->width - PADDING * unit,
               is_dark ? (rgba){240, 240, 240, 255} : (rgba){32, 32, 32, 255},
               is_dark ? (rgba){185, 185, 185, 255} : (rgba){100, 100, 100, 255}};
    page_rectangle(to, (point){edge, 0}, line_width(&p), to->height, (rgba){128, 128, 128, 72});

    double foot = to->height - (COMPASS_ROOM + 14) * unit;
    double top = draw_heading(&p, (PADDING - 4) * unit, foot - (SHORTEST_BAR + 60) * unit);
    draw_scale(&p, top + 18 * unit, foot - 10 * unit);
    point centre = {p.left + 28 * unit, foot + COMPASS_ROOM * unit / 2};
    draw_compass(&p, centre);
    double bar_left = round(p.left + COMPASS_ROOM * unit);
    if (l->pixel_size > 0)
        draw_scale_bar(&p, (point){bar_left, round(centre.y + 4 * unit)}, p.right - bar_left - 6 * unit);
}
