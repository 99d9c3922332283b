// The extensions that a file declares.
#ifndef GNOMON_GLTF_PARTS_READ_EXTENSIONS_H
#define GNOMON_GLTF_PARTS_READ_EXTENSIONS_H

#include "gltf/reader.h"

// Lists the extensions in the report. An unsupported one fails the load if it is required, and otherwise
// gives a warning.
void read_extensions(reader *r, gltf_report *report);

// Returns whether nothing in the extension can change a picture.
bool is_metadata_extension(const char *name);

#endif
