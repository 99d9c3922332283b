// Finds the share of light that gets through from each of many points, in each of many directions.
#ifndef GNOMON_STUDY_VISIBILITY_H
#define GNOMON_STUDY_VISIBILITY_H

#include "render/sums/summer.h"

#include <gnomon/study.h>

// The descriptor has been checked. `shift` takes its positions to the summer's.
bool visibility_find(summer *s, dvec3 shift, const gnr_visibility_desc *desc, failure *why);

#endif
