// A file of sensors. It is checked whole when it is loaded, and a range is read from it again when it is
// needed, so only an index of it is held.
#ifndef GNOMON_STUDY_SENSORS_FILE_FILE_H
#define GNOMON_STUDY_SENSORS_FILE_FILE_H

#include "study/sensors/sensors.h"

typedef struct sensor_file sensor_file;

sensor_file *sensor_file_load(const char *path, bool is_z_up, failure *why);
void sensor_file_destroy(sensor_file *f);

uint32_t sensor_file_count(const sensor_file *f);

// The range must lie within the file.
bool sensor_file_read(const sensor_file *f, const gnr_sensor_range *range, failure *why);

#endif
