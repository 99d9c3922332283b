// Turns the window's events into changes of the session.
#ifndef GNOMON_VIEWER_CONTROLS_H
#define GNOMON_VIEWER_CONTROLS_H

#include "viewer/actions.h"
#include "viewer/overlay.h"

typedef enum drag {
    DRAG_NONE,
    DRAG_ORBIT,
    DRAG_PAN,
    DRAG_LOOK,
    DRAG_SUN,
    DRAG_TIME,
} drag;

typedef struct controls {
    action_context actions;
    const overlay *overlay;

    drag drag;
    bool has_dragged;  // past the slack that a click is allowed
    event press, last; // that began the drag, and its latest
    event click;       // the last press that was no drag
    event wheel;       // the last turn
    dvec3 grip;        // the point that a pan holds, or that the wheel goes toward
    double sun_azimuth, sun_elevation;
    double sun_turn; // 1 if the sun goes to the right as its azimuth grows, else -1

    unsigned held, tapped; // a bit for each key that flies; tapped ones have not moved the camera yet
    bool is_hurried;
    double speed; // of flight; 0 until it is chosen
} controls;

void controls_handle(controls *c, const event *e);

// Flies, plays and eases.
void controls_advance(controls *c, double seconds);

#endif
