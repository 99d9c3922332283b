#include "host/interrupts.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <unistd.h>

// A signal handler takes no argument of ours, and may run on any thread, a driver's included.
static atomic_int holds, pending_signal;
static _Atomic(const char *) unfinished;

static void end_if_signalled(void) {
    if (!pending_signal)
        return;
    const char *path = unfinished;
    if (path)
        unlink(path);
    signal(pending_signal, SIG_DFL);
    raise(pending_signal);
}

static void note_signal(int signal_number) {
    pending_signal = signal_number;
    if (holds == 0)
        end_if_signalled();
}

void interrupts_catch(void) {
    const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction previous;
        // The handler stays in place, since `timeout` and impatient users send a signal twice.
        struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
        // One that nohup or a shell ignores stays ignored.
        if (sigaction(signals[i], NULL, &previous) == 0 && previous.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    }
    // A file past the size limit is then a write that fails.
    signal(SIGXFSZ, SIG_IGN);
}

void interrupts_hold(void) {
    // A handler on another thread may have seen no hold, and be about to end the process.
    if (holds++ == 0)
        end_if_signalled();
}

void interrupts_release(void) {
    if (--holds == 0)
        end_if_signalled();
}

void interrupts_would_remove(const char *path) {
    unfinished = path;
}
