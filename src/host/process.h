// The settings of the whole process that a library must leave to its host.
#ifndef GNOMON_HOST_PROCESS_H
#define GNOMON_HOST_PROCESS_H

#include <stdbool.h>

// Fills those of the three standard descriptors that are closed, or an output file would take the number and
// get our messages. Writing to such a standard output still fails.
bool process_reserve_descriptors(void);

// Keeps Mesa from writing to standard error about conformance, and about a display that a container lacks.
void process_quieten_drivers(void);

#endif
