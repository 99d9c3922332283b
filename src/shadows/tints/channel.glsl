// What a tinted face does to the one colour that a ray is traced for. tints.h explains the method.
#ifndef GNOMON_SHADOWS_TINTS_CHANNEL_GLSL
#define GNOMON_SHADOWS_TINTS_CHANNEL_GLSL

#include "shadows/frame.glsl"

// These two belong to an invocation, and so to all of its rays. A sum takes the channels in turn by itself.
uint sum_channel = 0;
bool has_met_tint = false;

// Returns the share of that colour which a face stops, at the given barycentric weights.
float channel_opacity(uint instance, alpha_record record, packed_corners packed, alpha_corners corners, vec3 weights) {
    float opacity = opacity_at(record, corners, weights);
    if (HAS_TINTS && opacity > 0 && (INSTANCE(instance).flags & INSTANCE_TINTED) != 0) {
        vec3 of_vertices = load_vertex_tints(record, packed.values, packed.first) * weights;
        vec3 passing = transmittance_at(record, corners.uvs * weights, of_vertices);
        uint channel = IS_SUM ? sum_channel : push.channel;
        opacity *= 1 - (channel == 0 ? passing.r : channel == 1 ? passing.g : passing.b);
        has_met_tint = true;
    }
    return opacity;
}

#endif
