// A plane cuts a light's disc in a line, which parts the samples. A line is (x, y, constant).
#ifndef GNOMON_SHADOWS_LIGHTS_DISC_LINES_GLSL
#define GNOMON_SHADOWS_LIGHTS_DISC_LINES_GLSL

#include "shadows/lights/disc.glsl"

// Returns a line as the pattern sees it before its turn. Negating the line negates the result exactly.
vec3 turned_back(vec3 line, vec2 turn) {
    precise vec2 across = vec2(fma(line.x, turn.x, line.y * turn.y), fma(line.y, turn.x, -line.x * turn.y));
    return vec3(across, line.z);
}

// Returns the normal of the plane through the origin and an edge. The same edge reversed gives its exact negation.
vec3 edge_normal(vec3 from, vec3 to) {
    precise vec3 normal = from.yzx * to.zxy - from.zxy * to.yzx;
    return normal;
}

bool cuts_disc(vec3 line) {
    return line.z * line.z <= dot(line.xy, line.xy);
}

// Returns the set of samples at which a line is negative. Without `has_bulge`, each takes one operation less.
uint samples_below(vec3 line, disc d, const bool has_bulge) {
    uint bits = 0;
    precise float rise = line.z * d.bulge;
    [[unroll]] for (uint i = 0; i < MAX_DISC_SAMPLES; i++) {
        uint index = MAX_DISC_SAMPLES - 1 - i;
        if (index < DISC_SAMPLES) {
            vec2 at = on_spiral(d, index);
            precise float constant = has_bulge ? fma(rise, area_past(d, index), line.z) : line.z;
            precise float side = fma(line.x, at.x, fma(line.y, at.y, constant));
            bits = bits << 1 | floatBitsToUint(side) >> 31;
        }
    }
    return bits;
}

// `to_light` is as toward() gives it.
bool may_meet_horizon(disc d, surface s, vec3 to_light) {
    vec2 cosine = cosines(s, d.nearness != 0 ? to_light * d.nearness : to_light);
    return min(cosine.x, cosine.y) < 2.5 * d.tangent;
}

// Leaving out the samples below the horizon keeps them from darkening a surface that nothing shadows. The triangle's
// horizon is tilted up by a margin. A lifted ray has left its triangle, and has only the smooth normal's.
// Returns the two normals, in the disc's axes.
mat2x3 horizons_of(disc d, surface s, vec3 central) {
    mat2x3 normals = transpose(mat3x2(cosines(s, d.axes[0]), cosines(s, d.axes[1]), cosines(s, d.axes[2])));
    vec3 to_centre = normalize(central);
    float cosine = dot(normals[1], to_centre), margin = INPUT == INPUT_TRIANGLES ? 1e-3 : SINE_OF_2_DEGREES;
    normals[1] = cosine < NORMAL_ROUNDING ? normals[0] : normals[1] - to_centre * min(cosine / 2, margin);
    return normals;
}

// Returns the line in which a horizon cuts the disc. It hides samples only if `is_cut` is set.
vec3 horizon_line(disc d, vec3 normal, vec3 central, out bool is_cut) {
    vec3 line = vec3(normal.xy * d.tangent, dot(normal, central));
    is_cut = line.xy != vec2(0) && cuts_disc(line);
    return line;
}

uint samples_above_horizon(disc d, surface s, vec3 central, vec2 turn) {
    mat2x3 normals = horizons_of(d, s, central);
    uint samples = ALL_SAMPLES;
    [[dont_unroll]] for (uint i = 0; i < 2; i++) {
        bool is_cut;
        vec3 line = horizon_line(d, i == 0 ? normals[0] : normals[1], central, is_cut);
        if (is_cut)
            samples &= ~samples_below(turned_back(line, turn), d, true);
    }
    return samples;
}

#endif
