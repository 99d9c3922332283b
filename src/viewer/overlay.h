// The panels that lie over the picture: the frame's figures, the keys, the timeline and a notice.
#ifndef GNOMON_VIEWER_OVERLAY_H
#define GNOMON_VIEWER_OVERLAY_H

#include "viewer/font.h"

#define PANEL_TEXT 2048

typedef enum panel_kind {
    PANEL_FIGURES,  // At the top left.
    PANEL_KEYS,     // At the top right.
    PANEL_TIMELINE, // Along the bottom.
    PANEL_NOTICE,   // Above the timeline.
    PANEL_COUNT,
} panel_kind;

typedef struct panel {
    bool is_shown;
    int x, y; // Its top left corner in the window.
    canvas canvas;
    char text[PANEL_TEXT]; // The canvas is drawn again only when this text changes.
} panel;

typedef struct overlay {
    font *font;        // It is null before the first update, and on a system with no font.
    int scale;         // All sizes are multiplied by this whole number, which keeps edges sharp.
    int width, height; // The window's size.
    int room_for_keys; // The height above the timeline.
    panel panels[PANEL_COUNT];
    int track_x, track_width; // Where the timeline's track lies in the window.
} overlay;

// An empty text hides its panel. The figures and the keys are lines with a tab between their two columns.
typedef struct overlay_content {
    char texts[PANEL_COUNT][PANEL_TEXT];
    double progress; // The place along the timeline, from 0 to 1.
} overlay_content;

// Draws the panels that have changed, and places them all. `o` starts zeroed. A panel is hidden if there is
// no memory for it. On a system with no font they all are, and one warning says so.
void overlay_update(overlay *o, const overlay_content *content, int width, int height, double desktop_scale);
void overlay_free(overlay *o);

// Returns whether a point of the window is on the timeline's panel.
bool overlay_timeline_holds(const overlay *o, double x, double y);

// Returns the share of the timeline that lies left of `x`.
double overlay_timeline_share(const overlay *o, double x);

#endif
