// What a study measures: one design or two, each among the same surroundings, and the sensors that they
// share.
#ifndef GNOMON_CLI_STUDY_SITE_H
#define GNOMON_CLI_STUDY_SITE_H

#include "cli/flags/options.h"

#include <gnomon/study.h>

#define MOST_DESIGNS 2

typedef struct site {
    uint32_t design_count;
    gnr_scene *designs[MOST_DESIGNS]; // The scene, and then that of --against.
    gnr_sensors *sensors;
    gnr_sensors_info sensors_info;
} site;

// Warnings go to standard error. Call site_free whether or not this succeeds.
bool site_load(site *s, const options *o, failure *why);
void site_free(site *s);

#endif
