// Finds the six columns of a sensor by the names in a header.
#ifndef GNOMON_STUDY_SENSORS_FILE_HEADER_H
#define GNOMON_STUDY_SENSORS_FILE_HEADER_H

#include "study/sensors/file/record.h"

#define SENSOR_COLUMNS 6
#define NO_COLUMN UINT32_MAX

typedef struct header {
    uint32_t field_count;
    uint32_t named_count;
    uint32_t columns[SENSOR_COLUMNS]; // Of x, y, z, nx, ny and nz, or NO_COLUMN.
} header;

header header_read(const record *r, char separator);

// pandas numbers the columns that have no names from 0 to 5, after an empty name if it writes its index.
header header_read_numbered(const record *r);

#endif
