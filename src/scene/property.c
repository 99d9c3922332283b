#include "scene/property.h"

#include "scene/channel.h"

#include <string.h>

static double clamped(double value, double low, double high) {
    return fmin(fmax(value, low), high);
}

// Scales, turns counter-clockwise as the image is seen, with v running down, and then offsets.
void scene_compose_uv_transform(const double parts[5], float rows[2][3]) {
    const double *offset = parts, angle = parts[2], *scale = parts + 3;
    double exact[2][3] = {{cos(angle) * scale[0], sin(angle) * scale[1], offset[0]},
                          {-sin(angle) * scale[0], cos(angle) * scale[1], offset[1]}};
    for (int row = 0; row < 2; row++)
        for (int column = 0; column < 3; column++)
            rows[row][column] = (float)clamped(exact[row][column], -SCENE_HUGE_FACTOR, SCENE_HUGE_FACTOR);
}

static void store_lens(const double values[4], scene_camera *camera) {
    *(camera->orthographic ? &camera->half_height : &camera->vertical_fov) = values[0];
    camera->aspect = camera->orthographic ? values[1] / values[0] : values[1];
    camera->near = values[2];
    camera->far = values[3] > values[2] ? values[3] : 0;
}

static void store(const scene_property *p, const double *values, void *element) {
    void *field = (char *)element + p->offset;
    float *floats = field;
    switch (p->form) {
    case PROPERTY_FLOATS:
        for (uint32_t i = 0; i < p->count; i++)
            floats[i] = (float)values[i];
        break;
    case PROPERTY_GLOSSINESS:
        floats[0] = (float)(1 - values[0]);
        break;
    case PROPERTY_EMISSION:
        for (int i = 0; i < 3; i++)
            floats[i] = (float)(values[i] * values[3]);
        break;
    case PROPERTY_UV_TRANSFORM:
        scene_compose_uv_transform(values, field);
        break;
    case PROPERTY_CONES:
        ((scene_light *)element)->inner_cone = (float)fmin(values[0], values[1]);
        ((scene_light *)element)->outer_cone = (float)values[1];
        break;
    case PROPERTY_LENS:
        store_lens(values, element);
        break;
    case PROPERTY_VISIBILITY:
        ((scene_node *)element)->is_hidden = values[0] == 0;
        break;
    }
}

static void pose_element(const scene *s, uint32_t first, void *element) {
    for (uint32_t number = first; number; number = scene_property_at(s, number)->next)
        store(scene_property_at(s, number), scene_property_at(s, number)->values, element);
}

void scene_pose_camera(const scene *s, scene_camera *camera) {
    pose_element(s, camera->properties, camera);
}

static double bound_within_limits(const scene_channel *channel, uint32_t component,
                                  property_extreme extreme) {
    return clamped(channel_bound(channel, component, extreme == EXTREME_GREATEST), channel->low,
                   channel->high);
}

void scene_bound_property(scene *s, const scene_channel *channel) {
    scene_property *p = scene_property_at(s, channel->property);
    for (uint32_t i = 0, part = channel->first; i < channel->width; i++, part++) {
        p->least[part] = fmin(p->least[part], bound_within_limits(channel, i, EXTREME_LEAST));
        p->greatest[part] = fmax(p->greatest[part], bound_within_limits(channel, i, EXTREME_GREATEST));
    }
}

uint32_t scene_find_property(const scene *s, uint32_t first, size_t offset) {
    while (first && scene_property_at(s, first)->offset != offset)
        first = scene_property_at(s, first)->next;
    return first;
}

scene_material scene_bound_material(const scene *s, const scene_material *m, property_extreme extreme) {
    scene_material bound = *m;
    for (uint32_t number = m->properties; number; number = scene_property_at(s, number)->next) {
        const scene_property *p = scene_property_at(s, number);
        bool takes_greatest = (extreme == EXTREME_GREATEST) != (p->form == PROPERTY_GLOSSINESS);
        if (p->form != PROPERTY_UV_TRANSFORM)
            store(p, takes_greatest ? p->greatest : p->least, &bound);
    }
    return bound;
}

static void play_channel(scene *s, const scene_channel *channel, double time) {
    float values[4];
    channel_floats(channel, time, channel->width, values);
    for (uint32_t i = 0; i < channel->width; i++)
        scene_property_at(s, channel->property)->values[channel->first + i] =
            clamped(values[i], channel->low, channel->high);
}

static void hold_at_fullest(scene *s, const scene_channel *channel) {
    scene_property *p = scene_property_at(s, channel->property);
    for (uint32_t i = 0; i < channel->width && p->fullest != EXTREME_NONE; i++)
        p->values[channel->first + i] = bound_within_limits(channel, i, p->fullest);
}

static void find_values(scene *s, uint32_t animation, double time) {
    for (scene_property *p = s->properties; p < s->properties + s->property_count; p++)
        memcpy(p->values, p->rest, sizeof p->values);
    bool is_playing = animation < s->animation_count;
    if (!is_playing && !s->rests_at_fullest)
        return;
    const scene_animation *source = &s->animations[is_playing ? animation : s->fullest_animation];
    for (uint32_t i = 0; i < source->channel_count; i++) {
        const scene_channel *channel = &source->channels[i];
        if (channel->path == SCENE_PATH_PROPERTY && is_playing)
            play_channel(s, channel, time);
        else if (channel->path == SCENE_PATH_PROPERTY)
            hold_at_fullest(s, channel);
    }
}

// Every node that can be hidden is a moving one, and so is among the posed.
static void hide_nodes(scene *s) {
    for (uint32_t i = 0, index = s->first_posed; i < s->posed_count; i++) {
        scene_node *node = &s->nodes[index];
        node->is_hidden = false;
        pose_element(s, node->properties, node);
        node->is_hidden |= node->parent != SCENE_NONE && s->nodes[node->parent].is_hidden;
        index = node->next_posed;
    }
}

void scene_pose_properties(scene *s, uint32_t animation, double time) {
    if (s->property_count == 0)
        return;
    find_values(s, animation, time);
    hide_nodes(s);
    for (uint32_t i = 0; i < s->material_count; i++)
        pose_element(s, s->materials[i].properties, &s->materials[i]);
    for (uint32_t i = 0; i < s->light_count; i++) {
        pose_element(s, s->lights[i].properties, &s->lights[i]);
        s->lights[i].is_hidden = s->nodes[s->lights[i].node].is_hidden;
    }
    for (uint32_t i = 0; i < s->camera_count; i++)
        scene_pose_camera(s, &s->cameras[i]);
}

void scene_rest_at_fullest(scene *s, uint32_t animation) {
    s->rests_at_fullest = animation != SCENE_NONE;
    s->fullest_animation = animation;
    scene_pose_properties(s, SCENE_NONE, 0);
}
