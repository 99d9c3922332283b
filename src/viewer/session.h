// What the viewer shows: a scene, its settings and the renderer that draws them.
#ifndef GNOMON_VIEWER_SESSION_H
#define GNOMON_VIEWER_SESSION_H

#include "viewer/adaptation.h"
#include "viewer/rig.h"

typedef enum picture_grade {
    GRADE_DRAFT,   // Its sky has at most a real-time quality.
    GRADE_REFINED, // Its sky has the quality of the settings.
    GRADE_EXACT,   // It is what `gnomon render` would draw, and is never called off.
} picture_grade;

typedef struct session {
    char *name; // Of the scene.
    shot_settings settings;

    gnr_device *device;
    bool is_device_named;
    shot shot;
    adaptation adaptation;
    gnr_renderer *renderer;
    bool has_picture; // The renderer holds a frame that is fit to show.
    bool is_draft;    // A refined picture would differ from that frame.

    // The rig drives the camera while the settings have an eye. Otherwise a camera of the scene does.
    rig rig, first_rig;
    double first_fov;
    bool is_rig_moved; // It has moved in a way that is not eased.
    bool is_playing;
    double clock; // In seconds, before rounding.

    bool is_changed, is_moving; // Since the last frame. To be moving is to change in every frame.
    failure notice;             // The latest words for the user.
    double notice_time;

    // Is called before slow work, so that the notice is seen.
    void (*show_notice)(void *user);
    // Is called during a slow frame. It is false once the frame is no longer wanted.
    bool (*keep_answering)(void *user);
    void *user;
} session;

// Loads a scene and makes its renderer. A failure leaves the session as it was.
bool session_load(session *s, const char *name, const shot_settings *settings, failure *why);
void session_free(session *s);

// The same for a change that the user asks for, whose failure is only a notice.
bool session_try_load(session *s, const char *name, const shot_settings *settings);

// Tries another file, with none of the settings that were about the last one.
bool session_open_file(session *s, const char *path);

// Tries settings with another tracer or visibility, which need a new renderer.
void session_try_method(session *s, const shot_settings *settings);

void session_say(session *s, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Says which of a scene's cameras, lights or animations was picked. `name` may be null.
void session_say_named(session *s, const char *noun, uint32_t number, const char *name);

// Gives a notice that also goes to standard error.
void session_report(session *s, const char *message);

void session_set_time(session *s, double seconds);

// The box around the model, and half its diagonal.
dbox session_bounds(const session *s);
double session_radius(const session *s);

// The renderer's size and choices as they are now.
gnr_renderer_desc session_method(const session *s);

// The settings with which `gnomon render` takes the same device, and so draws the same picture.
shot_settings session_recited_settings(const session *s);

// Poses the scene as the settings say, and gives their camera.
gnr_camera session_pose(session *s);

// Lets the exposure adapt to a view that has come to rest.
void session_settle(session *s);

// Starts a frame of the current pose at this size, which need not be the settings'.
bool session_draw(session *s, const gnr_camera *camera, const gnr_frame_desc *frame, const uint32_t size[2],
                  failure *why);

// The same for the picture that the settings describe.
bool session_draw_picture(session *s, const uint32_t size[2], picture_grade grade, failure *why);

uint32_t session_sky_rays(const session *s, picture_grade grade);

static inline gnr_output session_output(const session *s) {
    return s->settings.shown.items[0].output;
}

#endif
