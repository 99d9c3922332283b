// The specialisation constants that every kernel of a view has. The CPU device takes their defaults.
#ifndef GNOMON_SHADOWS_CONSTANTS_GLSL
#define GNOMON_SHADOWS_CONSTANTS_GLSL

#include "shadows/constants.h"

layout(constant_id = CONSTANT_LANES) const uint LANES = 1;
layout(constant_id = CONSTANT_SAMPLES) const uint SAMPLES = 1;
layout(constant_id = CONSTANT_INPUT) const uint INPUT = INPUT_TRIANGLES;
layout(constant_id = CONSTANT_FEATURES) const uint FEATURES = 0;
layout(constant_id = CONSTANT_ARRAYS) const uint ARRAYS = 0;
const bool IS_PAGED = (ARRAYS & ARRAYS_PAGED) != 0;
const bool IS_PACKED = (ARRAYS & ARRAYS_PACKED) != 0;
const bool IS_GATHERED_BY_SAMPLE = (ARRAYS & ARRAYS_BY_SAMPLE) != 0;
const bool HAS_TRAITS = (ARRAYS & ARRAYS_TRAITS) != 0;
const bool HAS_THIN = (ARRAYS & ARRAYS_THIN) != 0;
const bool HAS_ALPHA = (FEATURES & (FEATURE_CUTOUTS | FEATURE_TRANSLUCENCY)) != 0;
const bool HAS_TRANSLUCENCY = (FEATURES & FEATURE_TRANSLUCENCY) != 0;
const bool HAS_TINTS = (FEATURES & FEATURE_TINTS) != 0;
const bool IS_SOFT = (FEATURES & FEATURE_SOFT) != 0;
const bool IS_FAN = (FEATURES & FEATURE_FAN) != 0;
const bool IS_SUM = (FEATURES & FEATURE_SUM) != 0;
const bool IS_SENSORS = (FEATURES & FEATURE_SENSORS) != 0;
const bool TAKES_CHANNELS = IS_SUM || IS_SENSORS; // The kernel traces red, green and blue in turn by itself.
const bool HAS_LEADS = (FEATURES & FEATURE_LEADS) != 0;
const bool IS_EDGES = (FEATURES & FEATURE_EDGES) != 0;
const bool IS_BACKWARD = (FEATURES & FEATURE_BACKWARD) != 0;
const bool IS_LAVAPIPE = (FEATURES & FEATURE_LAVAPIPE) != 0;
const bool RUNS_EVERY_BRANCH = (FEATURES & FEATURE_EVERY_BRANCH) != 0; // A short cut then only adds work.

#endif
