// Keeps the signals that end the process from leaving the hidden file of an unfinished output behind.
#ifndef GNOMON_HOST_INTERRUPTS_H
#define GNOMON_HOST_INTERRUPTS_H

// Call it once, before any thread starts.
void interrupts_catch(void);

// A signal that comes between these two takes effect at the second, or once every other thread that is
// between them has got there too. They may nest. After a signal, neither of the outermost pair returns.
void interrupts_hold(void);
void interrupts_release(void);

// Names the one file that is too long in the making to wait for, so that a signal removes it. Null is none.
void interrupts_would_remove(const char *path);

// Has `say` called, on a thread of its own, before a signal ends the process. The other threads may still
// run, but none is between the two calls above. Drop it before `user` goes.
void interrupts_set_last_words(void (*say)(void *user), void *user);
void interrupts_drop_last_words(void);

#endif
