// Animates the properties of a scene that a test builds by hand.
#ifndef GNOMON_TESTS_PROPERTIES_H
#define GNOMON_TESTS_PROPERTIES_H

#include "scene/property.h"
#include "support/unit.h"

#include <string.h>

#define MOST_FADES 8

// Adds a property to an element, and a channel to the scene's one animation, which lasts a second. The
// channel takes the first `width` values in a straight line from their rest to `end`, or steps halfway for
// visibility.
static inline scene_channel *add_fade(scene *s, uint32_t *first, scene_property property, uint32_t width,
                                      const float *end) {
    if (s->animation_count == 0) {
        s->animations = zeroed(s->animation_count = 1, sizeof *s->animations);
        *s->animations =
            (scene_animation){.duration = 1, .channels = zeroed(MOST_FADES, sizeof(scene_channel))};
    }
    assert_true(s->animations->channel_count < MOST_FADES && scene_add_property(s, property, first));
    bool steps = property.form == PROPERTY_VISIBILITY;
    scene_channel *channel = &s->animations->channels[s->animations->channel_count++];
    *channel = (scene_channel){.node = SCENE_NONE,
                               .path = SCENE_PATH_PROPERTY,
                               .interpolation = steps ? SCENE_STEP : SCENE_LINEAR,
                               .key_count = 2,
                               .times = zeroed(2, sizeof(float)),
                               .values = zeroed(2 * (size_t)width, sizeof(float)),
                               .property = *first,
                               .width = width,
                               .high = SCENE_HUGE_FACTOR};
    channel->times[1] = steps ? 0.5f : 1;
    for (uint32_t i = 0; i < width; i++)
        channel->values[i] = (float)property.rest[i];
    memcpy(channel->values + width, end, width * sizeof *end);
    scene_bound_property(s, channel);
    return channel;
}

static inline scene_channel *fade_floats(scene *s, uint32_t *first, const void *element, const float *field,
                                         uint32_t width, const float *end) {
    scene_property property = {.offset = (uint32_t)((const char *)field - (const char *)element),
                               .count = width,
                               .fullest = EXTREME_GREATEST};
    for (uint32_t i = 0; i < width; i++)
        property.rest[i] = field[i];
    return add_fade(s, first, property, width, end);
}

// Takes a field of a material or a light from its value now to the floats that follow.
#define FADE(s, element, field, ...)                                                  \
    fade_floats(s, &(element)->properties, element, (const float *)&(element)->field, \
                sizeof((float[]){__VA_ARGS__}) / sizeof(float), (float[]){__VA_ARGS__})

// Slides a texture along u.
static inline void slide_texture(scene *s, scene_material *m, scene_slot slot, float offset) {
    scene_property property = {.form = PROPERTY_UV_TRANSFORM,
                               .offset = (uint32_t)scene_uv_transform_field(slot),
                               .count = 5,
                               .rest = {0, 0, 0, 1, 1}};
    add_fade(s, &m->properties, property, 1, &offset);
}

// The node is hidden until the middle of the animation.
static inline void reveal_node(scene *s, uint32_t node) {
    scene_property property = {.form = PROPERTY_VISIBILITY, .count = 1, .fullest = EXTREME_GREATEST};
    add_fade(s, &s->nodes[node].properties, property, 1, (float[]){1});
}

#endif
