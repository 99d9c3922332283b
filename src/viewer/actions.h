// What the keys do: one table, which also gives the overlay its list.
#ifndef GNOMON_VIEWER_ACTIONS_H
#define GNOMON_VIEWER_ACTIONS_H

#include "viewer/session.h"
#include "viewer/viewer.h"
#include "viewer/window.h"

typedef struct action_context {
    session *session;
    window *window;
    viewer_hooks hooks;
    uint32_t put_aside_sky_rays; // The quality that the sky's shadows had when a key turned them off.
    uint32_t listed_time;        // The last one of --at that a key went to.
    bool shows_keys, shows_figures, hides_overlay;
} action_context;

typedef struct binding {
    const char *input, *effect; // As the overlay lists them. Both are empty for a gap.
    // `step` is -1 for the first of two keys, and otherwise 1. It is null for what controls.c handles.
    void (*act)(action_context *c, int step);
    int keys[2];
    int modifiers;
    bool repeats;
    bool needs_place; // It is listed only where a place and a time give the sun.
} binding;

// Ends with a null input.
extern const binding bindings[];

void actions_press(action_context *c, const event *e);

#endif
