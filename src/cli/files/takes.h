// The pictures, sequences or films that `render` makes of its scenes: one for each variant and each view.
#ifndef GNOMON_CLI_FILES_TAKES_H
#define GNOMON_CLI_FILES_TAKES_H

#include "cli/flags/options.h"

typedef struct take {
    uint32_t scene;
    uint32_t variant;               // Its number in the file under --variant all, and otherwise GNR_NONE.
    uint32_t view;                  // Its place in a list of several views, and otherwise GNR_NONE.
    char *variant_name, *view_name; // As they were written, or null.
    char *suffix; // It ends the output's name, and is empty or starts with _. No two of a scene are alike.
} take;

// They are in the order of scenes, then variants, then views.
typedef struct take_list {
    const options *options;
    uint32_t count, capacity;
    take *takes;
} take_list;

// Call takes_free whether or not this succeeds.
bool takes_create(take_list *list, const options *o, failure *why);
void takes_free(take_list *list);

// Adds a take for each pair of a variant and a view. An empty list counts as one with no name, and adds
// nothing to the suffix. A name may be null, empty or repeated.
bool takes_add(take_list *list, uint32_t scene, word_list variants, word_list views, failure *why);

// The views of one variant share a load. This gives the first take after `index` that needs another.
uint32_t takes_next_load(const take_list *list, uint32_t index);

// A load uses the settings of its first take, and each take is then posed and drawn with its own.
shot_settings takes_settings(const take_list *list, uint32_t index);

#endif
