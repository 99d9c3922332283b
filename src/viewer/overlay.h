// The panels that lie over the picture.
#ifndef GNOMON_VIEWER_OVERLAY_H
#define GNOMON_VIEWER_OVERLAY_H

#include "viewer/font.h"

#define PANEL_TEXT 2048

typedef enum panel_kind {
    PANEL_FIGURES,  // top left
    PANEL_KEYS,     // top right
    PANEL_TIMELINE, // along the bottom
    PANEL_NOTICE,   // above that
    PANEL_COUNT,
} panel_kind;

typedef struct panel {
    bool is_shown;
    int x, y;
    canvas canvas;
    char text[PANEL_TEXT]; // what the canvas shows
} panel;

typedef struct overlay {
    font font;
    int width, height; // the window's
    panel panels[PANEL_COUNT];
    int track_x, track_width; // of the timeline, in the window
} overlay;

// An empty text hides its panel. Figures and keys are lines with a tab between their two columns.
typedef struct overlay_content {
    char texts[PANEL_COUNT][PANEL_TEXT];
    double progress; // along the timeline, from 0 to 1
} overlay_content;

// `o` starts zeroed. A panel that there is no memory for is hidden.
void overlay_update(overlay *o, const overlay_content *content, int width, int height, double desktop_scale);
void overlay_free(overlay *o);

bool overlay_timeline_holds(const overlay *o, double x, double y);

// The share of the timeline that lies left of `x`.
double overlay_timeline_share(const overlay *o, double x);

#endif
