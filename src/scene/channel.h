// Samples an animation channel as appendix C of the glTF 2.0 specification defines it.
#ifndef GNOMON_SCENE_CHANNEL_H
#define GNOMON_SCENE_CHANNEL_H

#include "scene/scene.h"

// Before its first keyframe and after its last, a channel holds that keyframe's value.
dvec3 channel_vector(const scene_channel *channel, double time);
dquat channel_rotation(const scene_channel *channel, double time); // Its length is not always 1.
void channel_weights(const scene_channel *channel, double time, uint32_t count, float *weights);

#endif
