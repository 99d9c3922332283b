// The extensions that a file declares.
#ifndef GNOMON_GLTF_PARTS_READ_EXTENSIONS_H
#define GNOMON_GLTF_PARTS_READ_EXTENSIONS_H

#include "gltf/reader.h"

// Lists them in the report. Of those that are not supported, refuses a required one and notes the others.
void read_extensions(reader *r, gltf_report *report);

#endif
