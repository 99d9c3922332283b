#include "viewer/window.h"

#include "base/clock.h"
#include "base/path.h"
#include "host/terminal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ADVICE "'gnomon render' draws a scene into a file, with no display"

static const char *last_error(void) {
    const char *description;
    glfwGetError(&description);
    return description ? description : "no reason given";
}

bool display_open(gnr_display_desc *display, failure *why) {
    if (!glfwInit())
        return FAIL(why, "there is no display (%s); " ADVICE, last_error());
    *display = gnr_default_display();
    display->presents = glfwGetPhysicalDevicePresentationSupport;
    display->extensions = glfwGetRequiredInstanceExtensions(&display->extension_count);
    if (display->extensions)
        return true;
    glfwTerminate();
    return FAIL(why, "no Vulkan driver can draw in a window; " ADVICE);
}

void display_close(void) {
    glfwTerminate();
}

// Without memory for it, the event is lost.
static event *add_event(GLFWwindow *handle, event e) {
    window *w = glfwGetWindowUserPointer(handle);
    if (w->count == w->capacity) {
        event *events = realloc(w->events, (2 * (size_t)w->capacity + 64) * sizeof *events);
        if (!events)
            return NULL;
        w->events = events;
        w->capacity = 2 * w->capacity + 64;
    }
    e.time = seconds_now();
    if (e.kind != EVENT_RESIZE) {
        e.x = w->x;
        e.y = w->y;
    }
    w->events[w->count] = e;
    return &w->events[w->count++];
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers) {
    (void)scancode;
    static const event_kind kinds[] = {
        [GLFW_PRESS] = EVENT_PRESS, [GLFW_REPEAT] = EVENT_REPEAT, [GLFW_RELEASE] = EVENT_RELEASE};
    add_event(handle, (event){.kind = kinds[action], .code = key, .modifiers = modifiers});
}

static void on_button(GLFWwindow *handle, int button, int action, int modifiers) {
    add_event(handle, (event){.kind = action == GLFW_PRESS ? EVENT_BUTTON_DOWN : EVENT_BUTTON_UP,
                              .code = button,
                              .modifiers = modifiers});
}

static void on_move(GLFWwindow *handle, double x, double y) {
    window *w = glfwGetWindowUserPointer(handle);
    // Some desktops count the pointer's place in units larger than a pixel.
    int units = 0, pixels = 0;
    glfwGetWindowSize(handle, &units, NULL);
    glfwGetFramebufferSize(handle, &pixels, NULL);
    w->x = units ? x * pixels / units : x;
    w->y = units ? y * pixels / units : y;
    add_event(handle, (event){.kind = EVENT_MOVE});
}

static void on_wheel(GLFWwindow *handle, double sideways, double notches) {
    (void)sideways;
    add_event(handle, (event){.kind = EVENT_WHEEL, .notches = notches});
}

static void on_drop(GLFWwindow *handle, int count, const char **paths) {
    // A .gltf is often dragged along with its buffers and textures.
    int chosen = 0;
    for (int i = count - 1; i >= 0; i--)
        if (path_has_extension(paths[i], ".gltf") || path_has_extension(paths[i], ".glb"))
            chosen = i;
    event *e = count > 0 ? add_event(handle, (event){.kind = EVENT_DROP}) : NULL;
    if (e)
        e->path = strdup(paths[chosen]);
}

static void on_resize(GLFWwindow *handle, int width, int height) {
    add_event(handle, (event){.kind = EVENT_RESIZE, .x = width, .y = height});
}

static void on_expose(GLFWwindow *handle) {
    add_event(handle, (event){.kind = EVENT_EXPOSE});
}

static void on_minimise(GLFWwindow *handle, int minimised) {
    (void)minimised;
    on_expose(handle);
}

bool window_open(window *w, uint32_t width, uint32_t height, failure *why) {
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "gnomon");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "gnomon");
    w->handle = glfwCreateWindow((int)width, (int)height, "gnomon", NULL, NULL);
    if (!w->handle)
        return FAIL(why, "cannot open a window: %s", last_error());
    glfwSetWindowUserPointer(w->handle, w);
    glfwSetKeyCallback(w->handle, on_key);
    glfwSetMouseButtonCallback(w->handle, on_button);
    glfwSetCursorPosCallback(w->handle, on_move);
    glfwSetScrollCallback(w->handle, on_wheel);
    glfwSetDropCallback(w->handle, on_drop);
    glfwSetFramebufferSizeCallback(w->handle, on_resize);
    glfwSetWindowRefreshCallback(w->handle, on_expose);
    glfwSetWindowIconifyCallback(w->handle, on_minimise);
    double x, y;
    glfwGetCursorPos(w->handle, &x, &y);
    on_move(w->handle, x, y);
    VkExtent2D size = window_size(w);
    on_resize(w->handle, (int)size.width, (int)size.height);
    return true;
}

void window_close(window *w) {
    glfwDestroyWindow(w->handle);
    for (event e; window_take(w, &e);)
        free(e.path);
    free(w->events);
}

void window_wait(window *w, double seconds) {
    if (seconds <= 0 || w->taken < w->count)
        glfwPollEvents();
    else if (isinf(seconds))
        glfwWaitEvents();
    else
        glfwWaitEventsTimeout(seconds);
}

bool window_take(window *w, event *e) {
    if (w->taken == w->count) {
        w->taken = w->count = 0;
        return false;
    }
    *e = w->events[w->taken++];
    return true;
}

bool window_has_input(const window *w) {
    for (uint32_t i = w->taken; i < w->count; i++) {
        event_kind kind = w->events[i].kind;
        if (kind == EVENT_PRESS || kind == EVENT_REPEAT ? w->events[i].code < GLFW_KEY_LEFT_SHIFT
                                                        : kind == EVENT_BUTTON_DOWN || kind == EVENT_WHEEL ||
                                                              kind == EVENT_DROP || kind == EVENT_RESIZE)
            return true;
    }
    return false;
}

VkExtent2D window_size(const window *w) {
    int width = 0, height = 0;
    if (!glfwGetWindowAttrib(w->handle, GLFW_ICONIFIED))
        glfwGetFramebufferSize(w->handle, &width, &height);
    return width > 0 && height > 0 ? (VkExtent2D){(uint32_t)width, (uint32_t)height} : (VkExtent2D){0, 0};
}

double window_scale(const window *w) {
    float scale = 1;
    glfwGetWindowContentScale(w->handle, &scale, NULL);
    return scale;
}

static VkResult create_surface(void *user, VkInstance instance, VkSurfaceKHR *surface) {
    const window *w = user;
    return glfwCreateWindowSurface(instance, w->handle, NULL, surface);
}

bool window_keep_answering(window *w) {
    window_wait(w, 0);
    // Not every frame can be called off, but nobody need watch it end.
    if (glfwWindowShouldClose(w->handle))
        glfwHideWindow(w->handle);
    return !glfwWindowShouldClose(w->handle);
}

static void keep_answering(void *user) {
    window_keep_answering(user);
}

gnr_swapchain_desc window_describe_swapchain(window *w) {
    gnr_swapchain_desc desc = gnr_default_swapchain();
    desc.create_surface = create_surface;
    desc.waiting = keep_answering;
    desc.user = w;
    return desc;
}

void window_set_title(window *w, const char *scene_name) {
    const char *slash = strrchr(scene_name, '/');
    char title[1024] = "";
    FILE *stream = fmemopen(title, sizeof title - 1, "w");
    if (!stream)
        return;
    terminal_print(stream, slash ? slash + 1 : scene_name);
    fputs(" - gnomon", stream);
    fclose(stream);
    glfwSetWindowTitle(w->handle, title);
}

// The one that holds the point, or else the main one.
static GLFWmonitor *monitor_at(int x, int y) {
    int count = 0;
    GLFWmonitor **monitors = glfwGetMonitors(&count);
    for (int i = 0; i < count; i++) {
        int left, top, width, height;
        glfwGetMonitorWorkarea(monitors[i], &left, &top, &width, &height);
        if (x >= left && x < left + width && y >= top && y < top + height)
            return monitors[i];
    }
    return glfwGetPrimaryMonitor();
}

void window_toggle_full_screen(window *w) {
    int *was = w->windowed;
    if (glfwGetWindowMonitor(w->handle)) {
        glfwSetWindowMonitor(w->handle, NULL, was[0], was[1], was[2], was[3], GLFW_DONT_CARE);
        return;
    }
    glfwGetWindowPos(w->handle, &was[0], &was[1]);
    glfwGetWindowSize(w->handle, &was[2], &was[3]);
    GLFWmonitor *monitor = monitor_at(was[0] + was[2] / 2, was[1] + was[3] / 2);
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    if (mode)
        glfwSetWindowMonitor(w->handle, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}
