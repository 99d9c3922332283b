// Samples an animation channel as appendix C of the glTF 2.0 specification defines it.
#ifndef GNOMON_SCENE_CHANNEL_H
#define GNOMON_SCENE_CHANNEL_H

#include "scene/scene.h"

// Before its first keyframe and after its last, a channel holds that keyframe's value.
dvec3 channel_vector(const scene_channel *channel, double time);
dquat channel_rotation(const scene_channel *channel, double time); // Its length is not always 1.
void channel_floats(const scene_channel *channel, double time, uint32_t count, float *values);

// Returns an upper or a lower bound on one of a property's channel's `width` components. It is exact, except
// that a cubic's is that of its Bezier control points.
double channel_bound(const scene_channel *channel, uint32_t component, bool is_upper);

#endif
