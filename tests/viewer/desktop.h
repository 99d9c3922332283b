// A virtual display of the test's own with the viewer on it, and what a desktop and its user do to a window.
#ifndef GNOMON_TESTS_DESKTOP_H
#define GNOMON_TESTS_DESKTOP_H

#include "cli/sandbox.h"

// Also a sandbox.
#define ON_DESKTOP(test) cmocka_unit_test_setup_teardown(test, desktop_enter, desktop_leave)
int desktop_enter(void **state);
int desktop_leave(void **state);

// Starts `gnomon view` with these words, and waits for its window, which stands at the display's corner.
void desktop_start_viewer(const char *words);

// Presses Escape. The texts are all that the viewer wrote.
outcome desktop_quit_viewer(void);

// Does the same by the window's close button.
outcome desktop_close_window(void);

// Asks whether the window still answers, as a desktop does, and gives the seconds that it took.
double desktop_ping(void);

// The processor time that the viewer has used. Unlike a clock's, it does not depend on the machine's load.
double desktop_viewer_seconds(void);

// Waits until the viewer does no work at all for a while.
void desktop_await_sleep(void);

// Real key and mouse events, in xdotool's words.
void desktop_do(const char *words);

// The same, reaching the viewer all at once however busy the machine is, as a double click must.
void desktop_do_at_once(const char *words);

// Presses P, and gives the line printed. It holds until the next call.
const char *desktop_ask_command(void);

void desktop_resize(unsigned width, unsigned height);
void desktop_set_minimised(bool is_minimised);

// Drags a file of the working folder onto the window.
void desktop_drop(const char *name);

// Waits until the window shows this picture in all but `least` to `most` of its pixels.
void desktop_await_picture(const char *path, size_t least, size_t most);

#endif
