// Cameras' matrices and files, by the command's own code. Errors are as in bridge.h.
#ifndef GNOMON_PYTHON_CAMERAS_H
#define GNOMON_PYTHON_CAMERAS_H

#include "bridge.h"

typedef struct gnp_cameras gnp_cameras;

// Places a camera by a 4 x 4 matrix, which may be scaled or rounded, and checks it with its lens.
GNP_API bool gnp_place_camera(gnr_camera *camera, const double *rows, char *error);

// Gives each camera its intrinsics for this size, and takes any scale out of its matrix.
GNP_API bool gnp_calibrate_cameras(gnr_camera *cameras, uint32_t count, uint32_t width, uint32_t height,
                                   char *error);

// Reads a transforms.json. The size is for a file that has none, and may be 0.
GNP_API gnp_cameras *gnp_read_cameras(const char *path, uint32_t width, uint32_t height, bool has_z_up,
                                      uint32_t *count, char *error);
GNP_API void gnp_copy_cameras(const gnp_cameras *read, gnr_camera *cameras);
GNP_API void gnp_destroy_cameras(gnp_cameras *read);

// Each camera must have intrinsics. `pictures` has the path of each one's picture, or is null.
GNP_API bool gnp_write_cameras(const char *path, gnr_camera *cameras, uint32_t count,
                               const char *const *pictures, char *error);

#endif
