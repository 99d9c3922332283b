// Notices a study that runs well but has likely been set up wrongly.
#ifndef GNOMON_CLI_STUDY_DOUBTS_H
#define GNOMON_CLI_STUDY_DOUBTS_H

#include "cli/study/site.h"
#include "cli/study/summary.h"

// Where the sensors of a file lie, as against the model.
typedef struct doubts {
    double low[3], high[3]; // Around both designs and their surroundings.
    double reach;           // The box's diagonal, or 0 if places are not judged.
    bool is_z_up;
    uint32_t near_count, far_count;
    uint32_t turned_near_count; // Those that would be near with the other --up.
} doubts;

// With no `scenes`, places are not judged. That suits a grid, which is always on its model.
bool doubts_start(doubts *d, gnr_scene *const *scenes, uint32_t count, bool is_z_up, failure *why);
void doubts_add(doubts *d, const gnr_sensor_range *sensors);

// Gives one line on the likeliest mistake, and returns whether there is one.
bool doubts_explain(const doubts *d, const summary *s, const study_options *o, uint32_t direction_count,
                    failure *line);

#endif
