#include "stage/notes.h"

#include <stdio.h>

void note_say(stage_listener to, const char *message) {
    if (to.note)
        to.note(to.user, message);
}

// A GPU instance has no name of its own, and exporters often put a mesh's name on a node above it.
static const char *name_of(const scene *s, uint32_t instance) {
    for (uint32_t node = s->instances[instance].node; node != SCENE_NONE; node = s->nodes[node].parent)
        if (s->nodes[node].name && s->nodes[node].name[0])
            return s->nodes[node].name;
    return NULL;
}

void note_about(stage_listener to, const scene *s, suspects instances, const char *what) {
    if (instances.count == 0)
        return;
    const char *name = name_of(s, instances.first);
    char subject[128] = "an unnamed part", others[32] = "", message[512];
    if (name)
        snprintf(subject, sizeof subject, "\"%.100s\"", name);
    if (instances.count > 1)
        snprintf(others, sizeof others, " and %u more", instances.count - 1);
    snprintf(message, sizeof message, "%s%s: %s", subject, others, what);
    note_say(to, message);
}
