#include "study/sensors/sensors.h"

#include "study/sensors/file/file.h"
#include "study/sensors/grid/grid.h"

uint32_t sensors_count(const gnr_sensors *sensors) {
    return sensors->grid ? sensors->grid->count : sensor_file_count(sensors->file);
}

bool sensors_read(const gnr_sensors *sensors, const gnr_sensor_range *range, failure *why) {
    return sensors->grid ? grid_read(sensors->grid, range, why) : sensor_file_read(sensors->file, range, why);
}
