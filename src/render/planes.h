// A plane is one output of a frame in one format, with its rows tightly packed. shading/outputs.h says what
// kind each output is, and numbers the planes.
#ifndef GNOMON_RENDER_PLANES_H
#define GNOMON_RENDER_PLANES_H

#include "shading/outputs.h"

#include <gnomon/render.h>

typedef uint64_t plane_set; // Each plane has the bit of its number.

// The picture's values are its floats, so those two formats share a plane.
uint32_t plane_number(gnr_output output, gnr_format format);

gnr_output output_of_plane(uint32_t plane);
gnr_format format_of_plane(uint32_t plane);
uint32_t plane_pixel_bytes(uint32_t plane);

// `outputs` joins any number of them by |, as the result of outputs_in does.
plane_set planes_of(uint32_t outputs, gnr_format format);
plane_set planes_in_all_formats(uint32_t outputs);
uint32_t outputs_in(plane_set planes);

static inline bool has_plane(plane_set planes, uint32_t plane) {
    return planes >> plane & 1;
}

// Allocates the wanted planes that are null, in host memory, and frees the others. Returns false if memory
// runs out.
bool planes_keep(char *planes[PLANE_COUNT], size_t pixel_count, plane_set wanted);

// Returns the plane that a window shows: the lowest output that is kept in GNR_FORMAT_SRGB8, as one must be.
uint32_t presented_plane(plane_set planes);

static inline bool is_one_output(uint32_t outputs) {
    return (outputs & ALL_OUTPUTS) && !(outputs & (outputs - 1));
}

#endif
