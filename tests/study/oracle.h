// Holds a study to plain Embree rays, along directions that are worked out here.
#ifndef GNOMON_TESTS_STUDY_ORACLE_H
#define GNOMON_TESTS_STUDY_ORACLE_H

#include "scene/scene.h"
#include "site.h"

// `plain` is the scene that `load` gives. The sensors hover over triangles that are chosen at random.
void assert_study_matches_embree(const gnr_load_desc *load, const scene *plain, uint32_t sensor_count);

#endif
