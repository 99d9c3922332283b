// Weighs a surface's directions, and sums what is open. A tally is in fixed point, so it does not depend on the order
// of its terms or on where they are cut into runs.
#ifndef GNOMON_SHADOWS_SUMS_TALLY_GLSL
#define GNOMON_SHADOWS_SUMS_TALLY_GLSL

#include "gnomon/layout.h"
#include "gpu/color.glsl"
#include "shadows/sums/records.h"
#include "shadows/surfaces/surface.glsl"

// A tally is a uvec4. Its x is the open weight, and y all of it. Its z and w hold four signed sums of 16 bits: the open
// directions' x, y and z, and the weight that is blocked within the contact reach.
#define FINE_ONE 1073741824.0
#define COARSE_ONE 16384.0

uint class_of(uvec2 pixel) {
    return pixel.y % CLASS_SIDE * CLASS_SIDE + pixel.x % CLASS_SIDE;
}

// Returns a sample of the surface that has the most of a pixel's four. `ids` number the surfaces, and are `none` where
// there is none.
uint main_sample(uvec4 ids, uint none) {
    uint chosen = 0, most = 0;
    [[unroll]] for (int i = 0; i < 4; i++) {
        uint count = ids[i] == none ? 0 : uint(dot(vec4(equal(ids, uvec4(ids[i]))), vec4(1)));
        chosen = count > most ? uint(i) : chosen;
        most = max(count, most);
    }
    return chosen;
}

// A direction counts only if it is above both the smooth surface and the triangle, so no surface shadows itself. A host's
// normals are known to 2 degrees. A point with no normal has every direction, at its own weight.
float weight_toward(surface s, vec4 direction, bool weighs_by_cosine) {
    vec2 cosine = cosines(s, direction.xyz);
    float least = INPUT == INPUT_TRIANGLES ? NORMAL_ROUNDING : INPUT == INPUT_POINTS ? 0.0 : SINE_OF_2_DEGREES;
    float weight = min(cosine.x, cosine.y - least) > 0 ? (weighs_by_cosine ? cosine.x : 1.0) : 0.0;
    return direction.w * (INPUT == INPUT_POINTS && s.normals == uvec3(0) ? 1.0 : weight);
}

// Rounding at a point of each direction's own keeps many small terms from all rounding alike. The step is the root
// of 2, since the golden ratio would keep time with the directions of a Fibonacci lattice.
uint coarse_pair(vec2 values, uint index) {
    ivec2 steps = (ivec2(values * FINE_ONE) + int(index * 1779033703u >> 16)) >> 16;
    return uint(steps.x) + (uint(steps.y) << 16);
}

// Returns one direction's term of a tally. `light` is what is left at the end of its ray, and `near_light` at the contact
// reach.
uvec4 tally_term(vec3 direction, uint index, float weight, float light, float near_light) {
    vec3 open = direction * (weight * light);
    return uvec4(uint(int(weight * light * FINE_ONE)), uint(int(weight * FINE_ONE)), coarse_pair(open.xy, index),
                 coarse_pair(vec2(open.z, weight * (1 - near_light)), index));
}

// Behind tinted glass, a tally takes the luminance of the light. One more word sums its red and blue, less that.
uint chroma_term(uint index, float weight, vec3 light) {
    return coarse_pair((vec2(light.x, light.z) - share_of_color(light)) * weight, index);
}

// These are a tally's sums as floats, or a blend of several tallies'.
struct open_sums {
    vec3 weights; // the open one, all of it, and the one that is blocked within the contact reach
    vec3 toward;
    vec2 chroma;
};

vec2 unpack_coarse(uint bits) {
    int low = int(bits << 16) >> 16;
    return vec2(low, int(bits - uint(low)) >> 16) / COARSE_ONE;
}

open_sums sums_of(uvec4 tally, uint chroma) {
    vec2 first = unpack_coarse(tally.z), second = unpack_coarse(tally.w);
    return open_sums(vec3(vec2(tally.xy) / FINE_ONE, second.y), vec3(first, second.x), unpack_coarse(chroma));
}

// A GPU's division need not give exactly 1, so that case is set apart. With no weight at all, no light arrives. Merging
// extrapolates, so either weight may be negative.
float open_share(open_sums sums) {
    bool is_open = sums.weights.x == sums.weights.y && sums.weights.y != 0;
    return is_open ? 1.0 : clamp(sums.weights.x / max(sums.weights.y, 1e-30), 0.0, 1.0);
}

float contact_share(open_sums sums) {
    return clamp(1 - sums.weights.z / max(sums.weights.y, 1e-30), open_share(sums), 1.0);
}

// Returns the chroma of the open light, for GNI_TINT_OF. Noise may ask for less than none of a colour, so it is drawn
// toward grey until none is negative.
vec2 open_chroma(open_sums sums) {
    vec2 chroma = sums.chroma / max(sums.weights.x, 1 / COARSE_ONE);
    return chroma / max(1 - min3(GNI_TINT_OF(chroma)), 1.0);
}

vec3 open_tint(open_sums sums) {
    vec2 chroma = open_chroma(sums);
    return GNI_TINT_OF(chroma);
}

// Where nothing is open, the normal stands in.
vec3 open_direction(open_sums sums, vec3 normal) {
    return unit(sums.toward + normal * (2 / COARSE_ONE));
}

#endif
