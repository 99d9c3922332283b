#include "desktop.h"

#include "base/clock.h"

#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define PAUSE_NANOSECONDS 20000000
#define MOST_PAUSES 9000 // only a viewer that hangs is ever given up on

static struct {
    pid_t server, viewer;
    Display *display;
    Window window;
    int lines_printed;
} desktop;

static void pause_for(const char *awaited, int *pauses) {
    if (desktop.viewer && waitpid(desktop.viewer, NULL, WNOHANG) != 0) {
        desktop.viewer = 0;
        fail_msg("the viewer ended before %s: %s", awaited, read_document("../viewer.err"));
    }
    if (++*pauses > MOST_PAUSES)
        fail_msg("gave up waiting for %s", awaited);
    nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
}

// Numbered from 1.
static const char *await_line(const char *path, int number) {
    static char line[4096];
    for (int pauses = 0;; pause_for(path, &pauses)) {
        FILE *file = fopen(path, "r");
        int found = 0;
        while (file && found < number && fgets(line, sizeof line, file) && strchr(line, '\n'))
            found++;
        if (file)
            fclose(file);
        if (found == number) {
            line[strcspn(line, "\n")] = '\0';
            return line;
        }
    }
}

int desktop_enter(void **state) {
    if (sandbox_enter(state))
        return 1;
    desktop.server = sandbox_start((const char *[]){
        "sh", "-c",
        "exec Xvfb -displayfd 1 -terminate -nolisten tcp -screen 0 800x600x24 >../display 2>../server.err",
        NULL});
    char name[32];
    snprintf(name, sizeof name, ":%.16s", await_line("../display", 1));
    desktop.display = XOpenDisplay(name);
    return !desktop.display || setenv("DISPLAY", name, 1) || unsetenv("WAYLAND_DISPLAY");
}

static void stop(pid_t *program) {
    if (*program && kill(*program, SIGTERM) == 0 && kill(*program, SIGCONT) == 0)
        waitpid(*program, NULL, 0);
    *program = 0;
}

int desktop_leave(void **state) {
    stop(&desktop.viewer);
    XCloseDisplay(desktop.display);
    stop(&desktop.server);
    return unsetenv("DISPLAY") || sandbox_leave(state);
}

static XEvent await_event(int type, const char *awaited) {
    XEvent e;
    for (int pauses = 0; !XCheckTypedEvent(desktop.display, type, &e);)
        pause_for(awaited, &pauses);
    return e;
}

void desktop_start_viewer(const char *words) {
    XSelectInput(desktop.display, DefaultRootWindow(desktop.display), SubstructureNotifyMask);
    XSync(desktop.display, False);
    desktop.lines_printed = 0;
    char script[1024];
    snprintf(script, sizeof script, "exec \"$0\" \"$@\" %s >../viewer.out 2>../viewer.err", words);
    desktop.viewer = sandbox_start((const char *[]){"sh", "-c", script, GNOMON_COMMAND, "view", NULL});
    desktop.window = await_event(MapNotify, "its window").xmap.window;
    // With no window manager, keys go to the window under the pointer.
    desktop_do("mousemove 5 5");
}

static outcome await_end(void) {
    int status = sandbox_wait(desktop.viewer).status;
    desktop.viewer = 0;
    outcome texts = RUN("sh", "-c", "cat ../viewer.out; cat ../viewer.err >&2");
    return (outcome){status, texts.out, texts.err};
}

outcome desktop_quit_viewer(void) {
    desktop_do("key Escape");
    return await_end();
}

void desktop_do(const char *words) {
    assert_succeeds(RUN("sh", "-c", "set -f; exec xdotool $0", words));
}

void desktop_do_at_once(const char *words) {
    assert_int_equal(kill(desktop.viewer, SIGSTOP), 0);
    assert_int_equal(waitpid(desktop.viewer, NULL, WUNTRACED), desktop.viewer);
    desktop_do(words);
    assert_int_equal(kill(desktop.viewer, SIGCONT), 0);
}

const char *desktop_ask_command(void) {
    desktop_do("key p");
    return await_line("../viewer.out", ++desktop.lines_printed);
}

void desktop_resize(unsigned width, unsigned height) {
    XResizeWindow(desktop.display, desktop.window, width, height);
    XSync(desktop.display, False);
}

static long atom(const char *name) {
    return (long)XInternAtom(desktop.display, name, False);
}

// As a window manager does it.
void desktop_set_minimised(bool is_minimised) {
    const long state[2] = {is_minimised ? IconicState : NormalState, None};
    XChangeProperty(desktop.display, desktop.window, (Atom)atom("WM_STATE"), (Atom)atom("WM_STATE"), 32,
                    PropModeReplace, (const unsigned char *)state, 2);
    (is_minimised ? XUnmapWindow : XMapWindow)(desktop.display, desktop.window);
    XSync(desktop.display, False);
}

static void tell_window(const char *message, Window source, long first, long second) {
    XEvent e = {.xclient = {.type = ClientMessage,
                            .window = desktop.window,
                            .message_type = (Atom)atom(message),
                            .format = 32,
                            .data.l = {(long)source, first, second}}};
    XSendEvent(desktop.display, desktop.window, False, NoEventMask, &e);
}

outcome desktop_close_window(void) {
    tell_window("WM_PROTOCOLS", (Window)atom("WM_DELETE_WINDOW"), CurrentTime, 0);
    XSync(desktop.display, False);
    return await_end();
}

double desktop_ping(void) {
    double start = seconds_now();
    tell_window("WM_PROTOCOLS", (Window)atom("_NET_WM_PING"), CurrentTime, (long)desktop.window);
    await_event(ClientMessage, "the answer to a ping");
    return seconds_now() - start;
}

double desktop_viewer_seconds(void) {
    clockid_t clock;
    struct timespec used;
    assert_int_equal(clock_getcpuclockid(desktop.viewer, &clock), 0);
    assert_int_equal(clock_gettime(clock, &used), 0);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

void desktop_await_sleep(void) {
    for (int pauses = 0, quiet = 0; quiet < 15;) {
        double before = desktop_viewer_seconds();
        pause_for("its sleep", &pauses);
        quiet = desktop_viewer_seconds() == before ? quiet + 1 : 0;
    }
}

// The source's side of the XDND protocol, which xdotool lacks.
void desktop_drop(const char *name) {
    Display *d = desktop.display;
    char folder[PATH_MAX], uri[2 * PATH_MAX];
    assert_non_null(getcwd(folder, sizeof folder));
    int length = snprintf(uri, sizeof uri, "file://%s/%s\r\n", folder, name);
    Window source = XCreateSimpleWindow(d, DefaultRootWindow(d), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(d, (Atom)atom("XdndSelection"), source, CurrentTime);
    const long version = 5L << 24;
    tell_window("XdndEnter", source, version, atom("text/uri-list"));
    tell_window("XdndDrop", source, 0, CurrentTime);

    XSelectionRequestEvent request =
        await_event(SelectionRequest, "a request for the file").xselectionrequest;
    XChangeProperty(d, request.requestor, request.property, request.target, 8, PropModeReplace,
                    (const unsigned char *)uri, length);
    XEvent answer = {.xselection = {.type = SelectionNotify,
                                    .requestor = request.requestor,
                                    .selection = request.selection,
                                    .target = request.target,
                                    .property = request.property}};
    XSendEvent(d, request.requestor, False, NoEventMask, &answer);
    await_event(ClientMessage, "the end of the drop");
}

static size_t count_differences(const scene_image *wanted) {
    XImage *seen =
        XGetImage(desktop.display, desktop.window, 0, 0, wanted->width, wanted->height, AllPlanes, ZPixmap);
    size_t count = 0;
    for (uint32_t i = 0; i < wanted->width * wanted->height; i++) {
        const uint8_t *p = wanted->pixels + 4 * (size_t)i;
        count += (XGetPixel(seen, (int)(i % wanted->width), (int)(i / wanted->width)) & 0xffffff) !=
                 (unsigned long)(p[0] << 16 | p[1] << 8 | p[2]);
    }
    XDestroyImage(seen);
    return count;
}

void desktop_await_picture(const char *path, size_t least, size_t most) {
    scene_image wanted = read_png(path);
    for (int pauses = 0;; pause_for(path, &pauses)) {
        size_t count = count_differences(&wanted);
        if (count >= least && count <= most)
            break;
    }
    free(wanted.pixels);
}
