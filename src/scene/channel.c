#include "scene/channel.h"

// A moment is a time expressed as the keyframe at or before it, and the way from there to the next.
typedef struct moment {
    size_t key;
    double fraction; // It is 0 where the keyframe's own value holds.
    double span;     // The seconds to the next keyframe.
} moment;

static moment find_moment(const scene_channel *channel, double time) {
    const float *times = channel->times;
    size_t key = 0, end = channel->key_count;
    while (end - key > 1) {
        size_t middle = (key + end) / 2;
        if (times[middle] <= time)
            key = middle;
        else
            end = middle;
    }
    if (end == channel->key_count || !(time > times[key]) || channel->interpolation == SCENE_STEP)
        return (moment){.key = key};
    double span = (double)times[end] - times[key];
    return (moment){key, (time - times[key]) / span, span};
}

static double sample(const scene_channel *channel, moment at, size_t width, size_t component) {
    // A cubic key is its incoming tangent, its value and its outgoing tangent.
    bool cubic = channel->interpolation == SCENE_CUBIC;
    const float *from = channel->values + (cubic ? 3 * at.key + 1 : at.key) * width + component;
    double t = at.fraction, rest = 1 - t;
    if (t == 0)
        return from[0];
    if (!cubic)
        return rest * from[0] + t * from[width];
    double leaving = at.span * from[width], arriving = at.span * from[2 * width];
    return rest * rest * ((1 + 2 * t) * from[0] + t * leaving) +
           t * t * ((1 + 2 * rest) * from[3 * width] - rest * arriving);
}

// Takes the shorter way round, at a constant rate.
static dquat slerp(const float *a, const float *b, double t) {
    double cosine = 0;
    for (int i = 0; i < 4; i++)
        cosine += (double)a[i] * b[i];
    double angle = acos(fmin(fabs(cosine), 1));
    // Both weights lack the same factor, 1 / sin(angle), which a rotation's length absorbs.
    double from = angle > 0 ? sin((1 - t) * angle) : 1 - t;
    double to = copysign(angle > 0 ? sin(t * angle) : t, cosine);
    return (dquat){from * a[0] + to * b[0], from * a[1] + to * b[1], from * a[2] + to * b[2],
                   from * a[3] + to * b[3]};
}

dvec3 channel_vector(const scene_channel *channel, double time) {
    moment at = find_moment(channel, time);
    return (dvec3){sample(channel, at, 3, 0), sample(channel, at, 3, 1), sample(channel, at, 3, 2)};
}

dquat channel_rotation(const scene_channel *channel, double time) {
    moment at = find_moment(channel, time);
    if (channel->interpolation == SCENE_LINEAR && at.fraction > 0)
        return slerp(channel->values + 4 * at.key, channel->values + 4 * (at.key + 1), at.fraction);
    return (dquat){sample(channel, at, 4, 0), sample(channel, at, 4, 1), sample(channel, at, 4, 2),
                   sample(channel, at, 4, 3)};
}

void channel_floats(const scene_channel *channel, double time, uint32_t count, float *values) {
    moment at = find_moment(channel, time);
    for (uint32_t i = 0; i < count; i++)
        values[i] = (float)sample(channel, at, count, i);
}

double channel_bound(const scene_channel *channel, uint32_t component, bool is_upper) {
    double sign = is_upper ? 1 : -1, bound = -INFINITY;
    size_t width = channel->width;
    for (size_t key = 0; key < channel->key_count; key++) {
        double value = sample(channel, (moment){.key = key}, width, component);
        bound = fmax(bound, sign * value);
        if (channel->interpolation != SCENE_CUBIC)
            continue;
        const float *tangents = channel->values + 3 * key * width + component, *time = channel->times + key;
        double before = key > 0 ? (double)time[0] - time[-1] : 0;
        double after = key + 1 < channel->key_count ? (double)time[1] - time[0] : 0;
        bound = fmax(bound, sign * (value - before * tangents[0] / 3));
        bound = fmax(bound, sign * (value + after * tangents[2 * width] / 3));
    }
    return sign * bound;
}
