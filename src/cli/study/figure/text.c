#include "cli/study/figure/text.h"

#include <math.h>
#include <stb_truetype.h>
#include <stdlib.h>
#include <string.h>

#define LINE_HEIGHT 1.35
#define REPLACEMENT_CHARACTER 0xfffd

extern const unsigned char regular_font[], bold_font[];

typedef struct pen {
    stbtt_fontinfo font;
    float scale;
    int last_glyph;
    double x;
} pen;

static pen pen_for(text_style style) {
    pen p = {0};
    stbtt_InitFont(&p.font, style.is_bold ? bold_font : regular_font, 0);
    p.scale = stbtt_ScaleForMappingEmToPixels(&p.font, (float)style.size);
    return p;
}

static int next_character(const char **text) {
    int lead = (unsigned char)*(*text)++;
    if (lead < 0xc0)
        return lead < 0x80 ? lead : REPLACEMENT_CHARACTER;
    int more = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3, character = lead & (0x3f >> more);
    for (; more > 0 && (**text & 0xc0) == 0x80; more--)
        character = character << 6 | (*(*text)++ & 0x3f);
    return more == 0 ? character : REPLACEMENT_CHARACTER;
}

// Moves the pen past the next character, which becomes its last glyph, and returns where that starts.
static double advance(pen *p, const char **text) {
    int glyph = stbtt_FindGlyphIndex(&p->font, next_character(text)), width;
    stbtt_GetGlyphHMetrics(&p->font, glyph, &width, NULL);
    double start = p->x + p->scale * (float)stbtt_GetGlyphKernAdvance(&p->font, p->last_glyph, glyph);
    p->x = start + p->scale * (float)width;
    p->last_glyph = glyph;
    return start;
}

double text_width(text_style style, const char *text) {
    pen p = pen_for(style);
    while (*text)
        advance(&p, &text);
    return p.x;
}

static void draw_span(page *to, text_style style, point start, const char *text, const char *end) {
    pen p = pen_for(style);
    while (text < end) {
        double x = start.x + advance(&p, &text);
        int width, height, left, top;
        unsigned char *mask = stbtt_GetGlyphBitmapSubpixel(&p.font, p.scale, p.scale, (float)(x - floor(x)),
                                                           0, p.last_glyph, &width, &height, &left, &top);
        for (int i = 0; mask && i < width * height; i++)
            page_blend(to, (int)floor(x) + left + i % width, (int)lround(start.y) + top + i / width,
                       style.color, mask[i] / 255.0);
        stbtt_FreeBitmap(mask, NULL);
    }
}

void text_draw(page *p, text_style style, point start, const char *text) {
    draw_span(p, style, start, text, text + strlen(text));
}

// A line ends after a comma if it has one in its second half, or else at a space, or else within a word.
static const char *end_of_line(text_style style, double width, const char *text) {
    pen p = pen_for(style);
    const char *space = NULL, *comma = NULL, *at = text;
    while (*at) {
        const char *before = at;
        if (*at == ' ' && at > text) {
            space = at;
            comma = at[-1] == ',' && p.x > width / 2 ? at : comma;
        }
        advance(&p, &at);
        if (p.x > width && before > text)
            return comma ? comma : space ? space : before;
    }
    return at;
}

double text_wrap(page *p, text_style style, point corner, double width, const char *text) {
    double height = 0;
    while (*text) {
        const char *end = end_of_line(style, width, text);
        if (p)
            draw_span(p, style, (point){corner.x, corner.y + height + style.size}, text, end);
        height += LINE_HEIGHT * style.size;
        text = end + strspn(end, " ");
    }
    return height;
}
