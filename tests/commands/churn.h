// Adds, copies, poses, places and removes meshes of every kind in a seeded order, while calls fail at random.
#ifndef GNOMON_TESTS_CHURN_H
#define GNOMON_TESTS_CHURN_H

#include "game.h"

// Asserts that each placed mesh is whole after a recording, and that removing them all frees their memory.
void churn_meshes(const game *g, uint64_t seed, uint32_t steps);

#endif
