#include "cli/poses/transforms.h"

#include <math.h>
#include <stdlib.h>

bool transforms_create(transforms *t, uint32_t count, failure *why) {
    t->cameras = calloc(count, sizeof *t->cameras);
    t->states = calloc(count, sizeof *t->states);
    if (!t->cameras || !t->states)
        return FAIL(why, "out of memory");
    t->count = count;
    for (uint32_t i = 0; i < count; i++)
        t->states[i] = (frame_state){NAN, NAN};
    return true;
}

void transforms_free(transforms *t) {
    free(t->cameras);
    free(t->states);
    json_decref(t->staging);
    *t = (transforms){0};
}
