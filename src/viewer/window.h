// A GLFW window. Its input is queued, so it can keep answering the desktop while a slow frame is drawn.
#ifndef GNOMON_VIEWER_WINDOW_H
#define GNOMON_VIEWER_WINDOW_H

#include "base/failure.h"

#include <gnomon/present.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

typedef enum event_kind {
    EVENT_PRESS, // These first three are about keys.
    EVENT_REPEAT,
    EVENT_RELEASE,
    EVENT_BUTTON_DOWN,
    EVENT_BUTTON_UP,
    EVENT_MOVE,
    EVENT_WHEEL,
    EVENT_DROP,
    EVENT_RESIZE,
    EVENT_EXPOSE,
} event_kind;

typedef struct event {
    event_kind kind;
    int code, modifiers; // GLFW's codes for a key or a button.
    double x, y;         // The pointer in pixels from the top left, or the new size.
    double notches;      // How far the wheel turned away from the user.
    double time;         // As seconds_now gives it.
    char *path;          // The file that was dropped. Whoever takes the event frees it.
} event;

typedef struct window {
    GLFWwindow *handle;
    double x, y;
    event *events;
    uint32_t taken, count, capacity;
    int windowed[4]; // Its place and size before it filled the screen.
} window;

// Connects to the display, and says what a device needs to draw on it. Call display_close if this succeeds.
bool display_open(gnr_display_desc *display, failure *why);
void display_close(void);

// `w` starts zeroed and must not move. Close it whether or not this succeeds.
bool window_open(window *w, uint32_t width, uint32_t height, failure *why);
void window_close(window *w);

// Gathers events, waiting for the first up to `seconds`, which may be 0 or INFINITY.
void window_wait(window *w, double seconds);
bool window_take(window *w, event *e);

// Whether the user has done something that is still in the queue. Moving the pointer does not count, and
// neither does a release or a modifier key.
bool window_has_input(const window *w);

// Queues the events that arrive during slow work. It is false once the user has closed the window.
bool window_keep_answering(window *w);

// The size in pixels, which is zero while the window is minimised.
VkExtent2D window_size(const window *w);

// The desktop's pixels for each pixel of an ordinary screen.
double window_scale(const window *w);

// The window's side of a swapchain.
gnr_swapchain_desc window_describe_swapchain(window *w);

void window_set_title(window *w, const char *scene_name);
void window_toggle_full_screen(window *w);

#endif
