// Copies a model into a heatmap as if it were made of clay: one matt grey, but for its glass and cut-outs.
#ifndef GNOMON_STUDY_HEATMAP_CLAY_H
#define GNOMON_STUDY_HEATMAP_CLAY_H

#include "study/heatmap/parts.h"

#define GLASS_ALPHA 0.25

// A camera frames only the parts that stand within `framed`, as seen from above. Returns false when memory
// runs out.
bool clay_add(const scene *model, const model_parts *parts, dbox framed, heatmap *map);

#endif
