// What the viewer shows. All of it is held as the flags that `gnomon render` would draw it from.
#ifndef GNOMON_VIEWER_SESSION_H
#define GNOMON_VIEWER_SESSION_H

#include "cli/shot.h"
#include "viewer/adaptation.h"
#include "viewer/rig.h"

typedef struct session {
    options options; // its lists and strings are borrowed, or point below
    char *name;
    char camera[12], animation[12], shown_light[12];

    render_device *device;
    shot *shot;
    adaptation adaptation;
    renderer *renderer;
    bool has_picture; // the renderer holds a frame that is fit to show

    // The rig drives the camera while the options have an eye. Otherwise a camera of the scene does.
    rig rig, first_rig;
    double first_fov;
    bool is_rig_moved; // in a way that is not eased
    bool is_playing;
    double clock; // seconds, before rounding

    bool is_changed, is_moving; // since the last frame; moving is changing all the time
    failure notice;             // the latest words for the user
    double notice_time;

    // Called before slow work, so that the notice is seen.
    void (*show_notice)(void *user);
    void *user;
} session;

// Loads the options' scene and makes its renderer. A failure leaves the session as it was.
bool session_load(session *s, const options *o, failure *why);
void session_free(session *s);

// The same for a change that the user asks for, whose failure is only a notice.
bool session_try_load(session *s, const options *o);

// Another file, with none of the flags that were about the last one.
void session_open_file(session *s, const char *path);

// For a change of tracer or of visibility.
void session_try_method(session *s, axis which, uint32_t choice);

void session_say(session *s, const char *format, ...) __attribute__((format(printf, 2, 3)));

// A notice that also goes to standard error.
void session_report(session *s, const char *message);

void session_set_time(session *s, double seconds);

// The frame that the options describe.
render_frame session_frame(session *s);

// Lets the exposure adapt to a view that has come to rest.
void session_settle(session *s);

// Submits a frame at this size, which need not be the options'.
bool session_draw(session *s, const render_frame *frame, const uint32_t size[2], failure *why);

#endif
