#include "gltf/parts/read_animations.h"

#include "gltf/data/accessor.h"
#include "gltf/parts/read_pointers.h"

#include <inttypes.h>

static void read_times(reader *r, const json_t *sampler, scene_channel *channel) {
    accessor times;
    if (!accessor_open(r, sampler, "input", SHAPE_SCALAR, &times))
        return;
    channel->key_count = times.count;
    channel->times = accessor_finite_floats(r, &times, accessor_all(&times));
    // Two keys at one time are how exporters write a jump.
    for (uint32_t i = 1; !r->failed && i < times.count; i++)
        if (channel->times[i] < channel->times[i - 1])
            reader_fail(r, sampler, "input", "time %u is earlier than the one before it", i);
}

// Interpolating rotations relies on unit keys, which quantised ones are not.
static void normalize_rotations(scene_channel *channel) {
    for (size_t key = 0; key < channel->key_count; key++) {
        float *q = channel->values + 4 * key;
        double length = hypot(dvec3_length(dvec3_from_floats(q)), q[3]);
        for (int i = 0; length > 0 && i < 4; i++)
            q[i] = (float)(q[i] / length);
    }
}

static void read_values(reader *r, const json_t *sampler, scene_channel *channel) {
    bool is_array = channel->path == SCENE_PATH_WEIGHTS;
    accessor values;
    if (!accessor_open(r, sampler, "output", is_array ? SHAPE_SCALAR : (shape)channel->width, &values))
        return;
    uint64_t needed = (uint64_t)channel->key_count * (channel->interpolation == SCENE_CUBIC ? 3 : 1) *
                      (is_array ? channel->width : 1);
    if (values.count != needed)
        reader_fail(r, sampler, "output", "has %u values, but its %u keys need %" PRIu64, values.count,
                    channel->key_count, needed);
    channel->values = accessor_finite_floats(r, &values, accessor_all(&values));
    if (channel->values && channel->path == SCENE_PATH_ROTATION && channel->interpolation == SCENE_LINEAR)
        normalize_rotations(channel);
}

static json_t *sampler_of(reader *r, const json_t *animation, const json_t *channel) {
    json_t *samplers = get_array(r, animation, "samplers");
    uint64_t index = require_size(r, channel, "sampler");
    if (index >= json_array_size(samplers))
        reader_fail(r, channel, "sampler", "there is no samplers[%" PRIu64 "]; the animation has %zu", index,
                    json_array_size(samplers));
    return object_at(r, samplers, index);
}

// These two fill in what a channel drives. They return false if that is nothing in the scene.
static bool aim_at_node(const scene *s, uint32_t node, scene_path path, scene_channel *channel) {
    const uint32_t widths[] = {3, 4, 3, s->nodes[node].weight_count, s->nodes[node].weight_count > 0};
    channel->node = node;
    channel->path = path;
    channel->width = widths[path];
    return channel->width > 0;
}

static bool aim_by_pointer(reader *r, const node_link *links, pointer *p, scene_channel *channel) {
    const member *m = &p->member;
    *channel = (scene_channel){.node = SCENE_NONE,
                               .path = SCENE_PATH_PROPERTY,
                               .property = p->property,
                               .first = m->first,
                               .width = m->width,
                               .low = m->low,
                               .high = m->high};
    if (p->element == SCENE_NONE || m->drives == SCENE_PATH_PROPERTY)
        return p->property != 0;
    if (!aim_at_node(r->scene, links[p->element].node, m->drives, channel))
        return false;
    if (m->drives != SCENE_PATH_WEIGHT || m->first < r->scene->nodes[channel->node].weight_count)
        return true;
    warn_of_pointer(r, p, "the mesh has no such morph target");
    return false;
}

// A boolean can only step, whatever its sampler says.
static void read_interpolation(reader *r, const json_t *sampler, bool is_boolean, scene_channel *channel) {
    static const char *const names[] = {"STEP", "LINEAR", "CUBICSPLINE", NULL};
    channel->interpolation =
        (scene_interpolation)get_choice(r, sampler, "interpolation", names, SCENE_LINEAR);
    if (is_boolean && channel->interpolation == SCENE_CUBIC)
        reader_fail(r, sampler, "interpolation", "must be STEP, since it drives a node's visibility");
    if (is_boolean)
        channel->interpolation = SCENE_STEP;
}

static void read_channel(reader *r, const node_link *links, const json_t *owner, const json_t *json,
                         scene_animation *animation) {
    static const char *const paths[] = {"translation", "rotation", "scale", "weights", NULL};
    require(r, json, "target");
    json_t *target = get_object(r, json, "target");
    pointer *p = pointer_of_target(r, target);
    entry node = get_entry(r, p ? NULL : target, "node", LIST_NODES);
    if (!p && (!node.json || !require(r, target, "path")))
        return;
    scene_channel aimed = {0};
    bool is_aimed = p ? aim_by_pointer(r, links, p, &aimed)
                      : aim_at_node(r->scene, links[node.index].node,
                                    (scene_path)get_choice(r, target, "path", paths, 0), &aimed);
    json_t *sampler = sampler_of(r, owner, json);
    if (!is_aimed || accessor_count(r, sampler, "input") == 0)
        return;

    scene_channel *channel = &animation->channels[animation->channel_count++];
    *channel = aimed;
    read_interpolation(r, sampler, p && p->member.form == PROPERTY_VISIBILITY, channel);
    read_times(r, sampler, channel);
    read_values(r, sampler, channel);
    if (r->failed)
        return;
    animation->duration = fmax(animation->duration, channel->times[channel->key_count - 1]);
    if (channel->property)
        scene_bound_property(r->scene, channel);
}

void read_animations(reader *r, const node_link *links) {
    scene *s = r->scene;
    uint32_t count = list_size(r, LIST_ANIMATIONS);
    s->animations = count > 0 ? reader_allocate(r, count, sizeof *s->animations) : NULL;
    while (s->animation_count < count && !r->failed) {
        json_t *json = object_at(r, r->lists[LIST_ANIMATIONS], s->animation_count);
        json_t *channels = get_array(r, json, "channels");
        scene_animation *animation = &s->animations[s->animation_count++];
        animation->name = copy_name(r, json, NULL);
        animation->channels = reader_allocate(r, json_array_size(channels), sizeof *animation->channels);
        for (size_t i = 0; i < json_array_size(channels) && !r->failed; i++)
            read_channel(r, links, json, object_at(r, channels, i), animation);
    }
}
