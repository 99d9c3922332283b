#include "viewer/font.h"

#include <pango/pangocairo.h>

// Noto's fonts match each other across scripts. fontconfig adds any others that a text needs.
#define FONT_FAMILIES "Noto Sans, Noto Sans Arabic, Noto Sans Hebrew, Noto Sans Devanagari, sans-serif"

// These are in pixels, at a scale of 1.
#define FONT_SIZE 13
#define BASELINE 14

struct font {
    PangoLayout *layout;
    int scale;
};

static PangoContext *create_context(void) {
    PangoFontMap *fonts = pango_cairo_font_map_new();
    PangoContext *context = pango_font_map_create_context(fonts);
    g_object_unref(fonts);

    // Subpixel antialiasing cannot be blended with one alpha, so it is off whatever the desktop asks for.
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    return context;
}

static PangoLayout *create_layout(void) {
    PangoContext *context = create_context();
    PangoLayout *layout = pango_layout_new(context);
    g_object_unref(context);

    // Messages are English, so they read from the left even when they start with an Arabic name.
    pango_layout_set_auto_dir(layout, FALSE);
    pango_context_set_base_dir(pango_layout_get_context(layout), PANGO_DIRECTION_LTR);
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    PangoAttrList *style = pango_attr_list_new();
    pango_attr_list_insert(style, pango_attr_font_features_new("tnum"));
    // A hyphen at a break would look like a part of a file's name.
    pango_attr_list_insert(style, pango_attr_insert_hyphens_new(FALSE));
    pango_layout_set_attributes(layout, style);
    pango_attr_list_unref(style);
    return layout;
}

static void choose_face(font *f, bool is_bold) {
    PangoFontDescription *face = pango_font_description_new();
    pango_font_description_set_family_static(face, FONT_FAMILIES);
    pango_font_description_set_absolute_size(face, FONT_SIZE * f->scale * PANGO_SCALE);
    pango_font_description_set_weight(face, is_bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
    pango_layout_set_font_description(f->layout, face);
    pango_font_description_free(face);
}

font *font_open(void) {
    font *f = g_new(font, 1);
    *f = (font){create_layout(), .scale = 1};
    choose_face(f, false);
    PangoFont *first = pango_context_load_font(pango_layout_get_context(f->layout),
                                               pango_layout_get_font_description(f->layout));
    if (!first) {
        font_close(f);
        return NULL;
    }
    g_object_unref(first);
    return f;
}

void font_close(font *f) {
    if (f)
        g_object_unref(f->layout);
    g_free(f);
}

void font_set_scale(font *f, int scale) {
    f->scale = scale;
}

// Beside the C0 and C1 controls, these are the line and paragraph separators and the bidirectional
// embeddings, overrides and isolates, with which a name could break or reverse the message around it.
static bool is_control(gunichar c) {
    return g_unichar_iscntrl(c) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

static void lay_out_text(font *f, font_text text) {
    GString *shown = g_string_sized_new(text.length);
    for (const char *at = text.bytes, *end = at + text.length; at < end;) {
        gunichar c = g_utf8_get_char_validated(at, end - at);
        if (g_unichar_validate(c) && !is_control(c)) {
            g_string_append_unichar(shown, c);
            at = g_utf8_next_char(at);
        } else {
            g_string_append_printf(shown, "\\x%02x", (unsigned char)*at++);
        }
    }
    choose_face(f, text.is_bold);
    pango_layout_set_width(f->layout, text.wrap_width > 0 ? text.wrap_width * PANGO_SCALE : -1);
    // Setting the same text again would throw away the layout that was just measured.
    if (!g_str_equal(shown->str, pango_layout_get_text(f->layout)))
        pango_layout_set_text(f->layout, shown->str, -1);
    g_string_free(shown, TRUE);
}

font_extent font_measure(font *f, font_text text) {
    lay_out_text(f, text);
    font_extent extent = {.height = pango_layout_get_line_count(f->layout) * FONT_LINE * f->scale};
    pango_layout_get_pixel_size(f->layout, &extent.width, NULL);
    return extent;
}

// Pango would space the lines by their tallest font, so a line would jump as a fallback font entered it.
void font_draw(font *f, cairo_t *pen, int x, int y, font_text text, ink color) {
    lay_out_text(f, text);
    canvas_set_ink(pen, color);
    y += BASELINE * f->scale;
    for (GSList *line = pango_layout_get_lines_readonly(f->layout); line; line = line->next) {
        cairo_move_to(pen, x, y);
        pango_cairo_show_layout_line(pen, line->data);
        y += FONT_LINE * f->scale;
    }
}
