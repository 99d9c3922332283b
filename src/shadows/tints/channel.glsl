// What a tinted face does to the one colour that a ray is traced for. tints.h explains the method.
//
// Even behind a specialisation constant, this code slows a walk on NVIDIA's driver. So the beam's shaders are compiled
// twice, and WITHOUT_TINTS leaves it out.
#ifndef GNOMON_SHADOWS_TINTS_CHANNEL_GLSL
#define GNOMON_SHADOWS_TINTS_CHANNEL_GLSL

#include "shadows/frame.glsl"

// These two belong to an invocation, and so to all of its rays. A sum takes the channels in turn by itself.
uint sum_channel = 0;
bool has_met_tint = false;

// Returns the channels that the turn of `sum_channel` answers: its own, and the later ones until they are traced.
bvec3 channels_found(bool was_traced) {
    bool is_found = sum_channel == 0 || was_traced;
    return bvec3(sum_channel == 0, is_found && sum_channel <= 1, is_found);
}

// Returns the share of that colour which a face stops, if it covers `opacity` at the given barycentric weights. The
// triangle has the host's number.
float tinted_opacity(float opacity, uint instance, uint triangle, vec3 weights) {
    if (opacity > 0 && (INSTANCE(instance).flags & INSTANCE_TINTED) != 0) {
        alpha_record record = INSTANCE(instance).alpha.at[0];
        uint first = triangle * record.corner_stride, channel = TAKES_CHANNELS ? sum_channel : push.channel;
        vec3 passing = transmittance_at(record, load_alpha_corners(record, record.corners, first).uvs * weights,
                                        load_vertex_tints(record, record.corners, first) * weights);
        opacity *= 1 - (channel == 0 ? passing.r : channel == 1 ? passing.g : passing.b);
        has_met_tint = true;
    }
    return opacity;
}

// The triangle has its place in gnomon's BLAS.
float tinted_opacity_in_leaf(float opacity, uint instance, uint triangle, vec3 weights) {
    return tinted_opacity(opacity, instance, INSTANCE(instance).triangle_ids.at[triangle], weights);
}

#endif
