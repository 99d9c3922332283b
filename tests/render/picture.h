// Reads, compares and keeps pictures. Free the `pixels` of any that is returned.
#ifndef GNOMON_TESTS_PICTURE_H
#define GNOMON_TESTS_PICTURE_H

#include "scene/scene.h"

scene_image picture_new(uint32_t width, uint32_t height);
scene_image picture_read(const char *path);
void picture_write(const char *path, const scene_image *picture);

// Writes a picture for a person to look at, in `failures` beside the program, and says where.
void picture_keep(const char *name, const char *kind, const scene_image *picture);

size_t picture_area(const scene_image *picture);

// These return the most that a colour channel of a pixel rises from `from` to `to`, and the most it changes
// either way.
int picture_rise(const scene_image *from, const scene_image *to, size_t pixel);
int picture_change(const scene_image *a, const scene_image *b, size_t pixel);

// Returns whether at most `allowed` pixels differ by more than `steps`. If more do, it writes both pictures
// and their difference.
bool pictures_agree(const char *name, const scene_image *got, const scene_image *expected, int steps,
                    size_t allowed);

#endif
