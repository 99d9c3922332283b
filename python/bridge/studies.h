// What a study in Python shares with `gnomon study`: its period, its files, its sensors and its columns.
// bridge.h's conventions hold.
#ifndef GNOMON_PYTHON_STUDIES_H
#define GNOMON_PYTHON_STUDIES_H

#include "bridge.h"

typedef struct gnp_study gnp_study;

// Fails if the flags of `study` do not go together. It touches no file. They must outlive the result.
GNP_API gnp_study *gnp_create_study(const gnp_options *parsed, char *error);
GNP_API void gnp_destroy_study(gnp_study *planned);

// The name of each column of results in turn, or null past the last.
GNP_API const char *gnp_get_column(const gnp_study *planned, uint32_t index);

// Loads the weather, and looks for the flags' names among the files. Call it once, before those below.
GNP_API bool gnp_start_study(gnp_study *planned,
                             void (*hear)(void *user, bool is_warning, const char *message), char *error);

// Loads the scene, the other design or one of their contexts.
GNP_API gnr_scene *gnp_load_study_file(const gnp_study *planned, const char *path, char *error);

// Reads the file of --points, or lays the grid.
GNP_API gnr_sensors *gnp_open_sensors(const gnp_study *planned, gnr_scene *scene, char *error);

// Fills an array for each column. `scenes` are the scene, then any other design, and then the contexts. `run`
// has the sensors and the progress.
GNP_API bool gnp_run_study(gnp_study *planned, gnr_device *device, gnr_scene *const *scenes,
                           const gnr_run_desc *run, float *const *arrays, char *error);

// The command's warning of a likely mistake in the study that has run, or an empty string.
GNP_API const char *gnp_get_doubt(const gnp_study *planned);

// Gives the azimuth, the elevation and the true elevation at each time of --at, in turn.
GNP_API bool gnp_find_suns(const gnp_options *parsed, double *angles, char *error);

GNP_API double gnp_get_north(const gnp_options *parsed);

#endif
