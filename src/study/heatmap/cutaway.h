// Chooses the parts of a model to cut away, so that a view from above shows the sensors under roofs and
// trees. A solid building stays, since nothing but its eaves hides a sensor that gets light.
#ifndef GNOMON_STUDY_HEATMAP_CUTAWAY_H
#define GNOMON_STUDY_HEATMAP_CUTAWAY_H

#include "study/heatmap/parts.h"

// Sets the `cut` of those parts. What is less than `clearance` above a sensor does not hide it. Returns false
// when memory runs out.
bool cutaway_choose(const heatmap_source *source, const census *sensors, double clearance,
                    model_parts *parts);

// Whether a triangle of a part that is cut at this height stays.
bool cutaway_keeps(const dvec3 corners[3], double cut);

#endif
