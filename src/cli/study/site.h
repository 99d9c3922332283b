// What a study measures: one design or two, each among the same surroundings, and the sensors that they
// share.
#ifndef GNOMON_CLI_STUDY_SITE_H
#define GNOMON_CLI_STUDY_SITE_H

#include "cli/flags/options.h"
#include "host/shot.h"

#include <gnomon/study.h>

#define MOST_DESIGNS 2

typedef struct site {
    uint32_t design_count;
    gnr_scene *designs[MOST_DESIGNS]; // The scene, and then that of --against.
    gnr_sensors *sensors;
    gnr_sensors_info sensors_info;
} site;

// Checks that the flags ask for a measure, and for one kind of sensors. Any failure is wrong usage.
bool site_check_flags(const study_options *s, failure *why);

// Warnings go to standard error. Call site_free whether or not this succeeds.
bool site_load(site *s, const options *o, failure *why);
void site_free(site *s);

// ---- The steps of site_load ----

// A name in the flags need be in only one of the files, and the others pass over it.
typedef struct site_loader {
    shot_settings settings;
    shot_listener listener;
    bool is_variant_known;
} site_loader;

bool site_start_loader(site_loader *l, const options *o, shot_listener listener, failure *why);

// A file that is repeated gives no warnings.
gnr_scene *site_load_file(const site_loader *l, const char *file, bool is_repeated, failure *why);

gnr_sensors *site_open_sensors(const options *o, gnr_scene *scene, failure *why);

#endif
