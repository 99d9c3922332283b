// Moves a session's camera for the mouse and keys. Places in the window are in pixels from its top left.
#ifndef GNOMON_VIEWER_CAMERA_H
#define GNOMON_VIEWER_CAMERA_H

#include "viewer/session.h"

// Starts from the camera that the settings ask for, in a scene just loaded.
void camera_start(session *s);

// Hands the camera to the rig, where it stands. The rig's other moves need this first.
void camera_free(session *s);

// Lets the rig ease for `seconds`, which may be INFINITY, and writes where it is into the settings.
void camera_advance(session *s, double seconds);

// The surface under a place in the window; against the sky, the point there that is as far as the pivot.
// Returns whether it is a surface.
bool camera_pick(session *s, double x, double y, dvec3 *point);

// Frees the camera, and takes a new pivot if the last one has left the view.
void camera_begin_orbit(session *s);

// The height of the view, as far away as this point.
double camera_view_height(const session *s, dvec3 point);

void camera_zoom(session *s, dvec3 point, double factor);
void camera_focus(session *s, double x, double y);
void camera_frame_model(session *s);

// Switches to the scene's next camera, or back to the first view if it has none.
void camera_next(session *s);

#endif
