#include "scene/channel.h"
#include "scene/property.h"

#include <stdlib.h>
#include <string.h>

static void place_node(scene *s, scene_node *node, const affine *parent_from_node) {
    affine root = affine_from_trs(s->origin, (dquat){0, 0, 0, 1}, (dvec3){1, 1, 1});
    const affine *parent = node->parent == SCENE_NONE ? &root : &s->nodes[node->parent].world_from_node;
    node->world_from_node = affine_multiply(parent, parent_from_node);
}

static void reset_weights(const scene *s, scene_node *node) {
    if (node->weight_count == 0)
        return;
    const float *source = node->shares_weights ? s->nodes[node->parent].weights : node->rest_weights;
    memcpy(node->weights, source, node->weight_count * sizeof(float));
}

static int compare_channels(const void *a, const void *b) {
    uint32_t first = ((const scene_channel *)a)->node, second = ((const scene_channel *)b)->node;
    return (first > second) - (first < second);
}

static bool moves_node(const scene_channel *channel) {
    return channel->path <= SCENE_PATH_SCALE;
}

// With its channels in the order of the nodes, a pose is one walk along both.
static void prepare_animation(scene *s, scene_animation *animation) {
    if (animation->channel_count > 1)
        qsort(animation->channels, animation->channel_count, sizeof(scene_channel), compare_channels);
    for (uint32_t i = 0; i < animation->channel_count; i++)
        if (moves_node(&animation->channels[i]))
            s->nodes[animation->channels[i].node].moving = true;
}

void scene_place(scene *s) {
    for (uint32_t i = 0; i < s->animation_count; i++)
        prepare_animation(s, &s->animations[i]);
    s->posed_count = 0;
    uint32_t *link = &s->first_posed;
    for (uint32_t i = 0; i < s->node_count; i++) {
        scene_node *node = &s->nodes[i];
        if (node->properties || (node->parent != SCENE_NONE && s->nodes[node->parent].moving))
            node->moving = true;
        place_node(s, node, &node->parent_from_node);
        reset_weights(s, node);
        if (node->moving || node->weight_count > 0) {
            *link = i;
            link = &node->next_posed;
            s->posed_count++;
        }
    }
    scene_pose_properties(s, SCENE_NONE, 0);
}

// Poses a node by the channels from `first` up to `end`, which all target it.
static void pose_node(scene *s, scene_node *node, const scene_channel *channels, uint32_t first, uint32_t end,
                      double time) {
    dvec3 translation = node->translation, scale = node->scale;
    dquat rotation = node->rotation;
    bool animated = false;
    reset_weights(s, node);
    for (uint32_t i = first; i < end; i++) {
        const scene_channel *channel = &channels[i];
        switch (channel->path) {
        case SCENE_PATH_TRANSLATION:
            translation = channel_vector(channel, time);
            break;
        case SCENE_PATH_ROTATION:
            rotation = channel_rotation(channel, time);
            break;
        case SCENE_PATH_SCALE:
            scale = channel_vector(channel, time);
            break;
        case SCENE_PATH_WEIGHTS:
            channel_floats(channel, time, node->weight_count, node->weights);
            break;
        case SCENE_PATH_WEIGHT:
            channel_floats(channel, time, 1, &node->weights[channel->first]);
            break;
        case SCENE_PATH_PROPERTY:
            break;
        }
        animated |= moves_node(channel);
    }
    if (node->moving) {
        affine local = animated ? affine_from_trs(translation, rotation, scale) : node->parent_from_node;
        place_node(s, node, &local);
    }
}

void scene_pose(scene *s, uint32_t animation, double time) {
    if (s->drive)
        s->drive(s, time);
    scene_animation playing =
        animation < s->animation_count ? s->animations[animation] : (scene_animation){0};
    uint32_t index = s->first_posed, next = 0;
    for (uint32_t i = 0; i < s->posed_count; i++, index = s->nodes[index].next_posed) {
        while (next < playing.channel_count && playing.channels[next].node < index)
            next++;
        uint32_t first = next;
        while (next < playing.channel_count && playing.channels[next].node == index)
            next++;
        pose_node(s, &s->nodes[index], playing.channels, first, next, time);
    }
    scene_pose_properties(s, animation, time);
}
