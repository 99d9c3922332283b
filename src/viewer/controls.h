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
    bool has_dragged;  // The pointer has gone too far for a click.
    event press, last; // The drag's first event, and its latest.
    event click;       // The last press that was no drag.
    event wheel;       // The wheel's last turn.
    dvec3 grip;        // The point that a pan holds, or that the wheel zooms toward.
    double sun_azimuth, sun_elevation;
    double sun_turn; // It is 1 if the sun goes to the right as its azimuth grows, and otherwise -1.

    unsigned held, tapped; // A bit for each flight key. Tapped ones have not moved the camera yet.
    bool is_hurried;
    double speed; // The speed of flight, or 0 until it is chosen.
} controls;

void controls_handle(controls *c, const event *e);

// Lets time pass for flight, for the animation and for the easing of the camera.
void controls_advance(controls *c, double seconds);

#endif
