#include "host/interrupts.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <unistd.h>

#define LAST_WORDS_SECONDS 10 // A reader that has stalled must not keep the process alive.

// A signal handler takes no argument of ours, and may run on any thread, a driver's included.
static atomic_int holding_threads, pending_signal;
static _Thread_local int holds;
static _Atomic(const char *) unfinished;

// A handler cannot print, so it wakes a thread that can.
static struct {
    atomic_bool is_waiting;
    sem_t woken;
    pthread_t thread;
    void (*say)(void *user);
    void *user;
} speaker;

static void end_now(void) {
    const char *path = unfinished;
    if (path)
        unlink(path);
    signal(pending_signal, SIG_DFL);
    raise(pending_signal);
}

static void end(void) {
    if (speaker.is_waiting)
        sem_post(&speaker.woken);
    else
        end_now();
}

static void note_signal(int signal_number) {
    pending_signal = signal_number;
    if (holding_threads == 0)
        end();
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

// After a signal, the thread goes no further, and the last one to let go ends the process.
static void let_go(void) {
    bool is_last = --holding_threads == 0;
    if (!pending_signal)
        return;
    if (is_last)
        end();
    for (;;)
        pause();
}

void interrupts_hold(void) {
    if (holds++ > 0)
        return;
    holding_threads++;
    // A handler on another thread may have seen no hold, and be about to end the process.
    if (pending_signal)
        let_go();
}

void interrupts_release(void) {
    if (--holds == 0)
        let_go();
}

void interrupts_would_remove(const char *path) {
    unfinished = path;
}

static void *speak_when_woken(void *unused) {
    (void)unused;
    while (sem_wait(&speaker.woken) != 0)
        continue;
    if (pending_signal) {
        const char *path = atomic_exchange(&unfinished, NULL);
        if (path)
            unlink(path);
        alarm(LAST_WORDS_SECONDS);
        signal(SIGPIPE, SIG_IGN);
        speaker.say(speaker.user);
        end_now();
    }
    return NULL;
}

void interrupts_set_last_words(void (*say)(void *user), void *user) {
    speaker.say = say;
    speaker.user = user;
    speaker.is_waiting = sem_init(&speaker.woken, 0, 0) == 0 &&
                         pthread_create(&speaker.thread, NULL, speak_when_woken, NULL) == 0;
}

void interrupts_drop_last_words(void) {
    if (!atomic_exchange(&speaker.is_waiting, false))
        return;
    sem_post(&speaker.woken);
    pthread_join(speaker.thread, NULL);
}
