// Keeps the signals that end the process from leaving the hidden file of an unfinished output behind.
#ifndef GNOMON_HOST_INTERRUPTS_H
#define GNOMON_HOST_INTERRUPTS_H

// Call it once, before any thread starts.
void interrupts_catch(void);

// A signal that comes between these two takes effect at the second. They may nest.
void interrupts_hold(void);
void interrupts_release(void);

// Names the one file that is too long in the making to wait for, so that a signal removes it. Null is none.
void interrupts_would_remove(const char *path);

#endif
