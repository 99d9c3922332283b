// A seeded world that travels without end, and changes through every call that streaming has. A plain model
// of it is kept beside it, from which a fresh world can be made at any time.
#ifndef GNOMON_TESTS_JOURNEY_H
#define GNOMON_TESTS_JOURNEY_H

#include "host.h"

typedef struct journey journey;

// The world is on the test host's context. With `has_glass`, some of its meshes are translucent.
journey *journey_open(gn_tracer tracer, bool has_glass);
void journey_close(journey *j);

// Changes the world, and records and submits a frame of it. It stops at the first call that fails.
gn_result journey_step(journey *j);

// Asserts that a fresh world gives the same depths and the same mask, in not much less memory.
void journey_assert_fresh(journey *j);

gn_world *journey_world(const journey *j);

#endif
