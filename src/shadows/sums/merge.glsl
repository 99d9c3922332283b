// Merges the classes of directions around a surface. Each class is known at every fourth pixel, so a surface
// interpolates it between the two nearest, along its row and then down its column. Only the pixels of its own tile that
// lie on it count. At the tile's border it extrapolates, so that a gradient has no step there.
#ifndef GNOMON_SHADOWS_SUMS_MERGE_GLSL
#define GNOMON_SHADOWS_SUMS_MERGE_GLSL

#include "shadows/penumbra/plane.glsl"
#include "shadows/sums/tally.glsl"

#define MERGED_SIDE 16 // a tile's

// A surface keeps all of its own sums when they differ from the merged ones by one ray and this many deviations of their
// noise. That gave the least error in a street, with no pattern left on flat walls.
#define SURE_DEVIATIONS 2.6

// These are sums that stand for some classes. With none, they are not known.
struct merged {
    open_sums sums;
    float classes;
};

merged no_classes() {
    return merged(open_sums(vec3(0), vec3(0), vec2(0)), 0);
}

// Returns the lower of the two places along an axis that give `own` the classes that are `step` past it.
int first_of_pair(int own, int step) {
    return clamp(own + step - int(CLASS_SIDE) * int(step > 0), (own + step) % int(CLASS_SIDE),
                 MERGED_SIDE - 2 * int(CLASS_SIDE) + (own + step) % int(CLASS_SIDE));
}

// With few, a surface's own sums are too noisy to be worth keeping or extrapolating.
bool has_many_rays(sum_record sum) {
    return sum.count > 2 * MOST_SHARED_SKY_RAYS;
}

// `total` holds its sums times its classes. `past` is how many pixels the surface lies past the first of the pair.
void add_pair(inout merged total, merged first, merged second, int past, bool extrapolates) {
    past = extrapolates ? past : clamp(past, 0, int(CLASS_SIDE));
    bool has_both = min(first.classes, second.classes) > 0;
    float share = has_both ? float(past) / float(CLASS_SIDE) : first.classes > 0 ? 0.0 : 1.0;
    float classes = has_both ? min(first.classes, second.classes) : first.classes + second.classes;
    total.sums.weights += (first.sums.weights * (1 - share) + second.sums.weights * share) * classes;
    total.sums.toward += (first.sums.toward * (1 - share) + second.sums.toward * share) * classes;
    total.sums.chroma += (first.sums.chroma * (1 - share) + second.sums.chroma * share) * classes;
    total.classes += classes;
}

merged mean_of(merged total) {
    float scale = 1 / max(total.classes, 1.0);
    return merged(open_sums(total.sums.weights * scale, total.sums.toward * scale, total.sums.chroma * scale),
                  total.classes);
}

// Returns the step to one of the four nearest pixels of a surface's own class, or 0 if that is outside its tile.
ivec2 step_to_kin(ivec2 place, int number) {
    ivec2 step = (number < 2 ? ivec2(1, 0) : ivec2(0, 1)) * (number % 2 * 2 - 1) * int(CLASS_SIDE);
    return max(uint(place.x + step.x), uint(place.y + step.y)) < MERGED_SIDE ? step : ivec2(0);
}

float contrast_with_kin(merged own, merged kin) {
    return kin.classes > 0 ? abs(open_share(own.sums) - open_share(kin.sums)) : 1.0;
}

// Returns a surface's sums from its own and the merged ones, for `count` directions in a class. Merging blurs, so the
// surface keeps what its own differ by beyond their noise. That saves contact shadows that are a pixel wide. `contrast` is
// the most that it differs from its kin, without which the difference is only its class's error.
open_sums sharpened(open_sums own, open_sums blurred, float contrast, uint count) {
    float share = open_share(blurred), rays = float(count) / 2;
    // The variance of a lattice falls as its count to the power of 1.5.
    float variance = (share * (1 - share) + 0.25 / rays) * inversesqrt(rays) / rays;
    float excess = min(abs(open_share(own) - share), contrast) - 2 / rays;
    float kept = smoothstep(0.0, SURE_DEVIATIONS, excess * inversesqrt(variance));
    kept *= min(own.weights.y / max(blurred.weights.y, 1e-30), 1.0);
    return open_sums(mix(blurred.weights, own.weights, kept), mix(blurred.toward, own.toward, kept),
                     mix(blurred.chroma, own.chroma, kept));
}

// A surface that is neither traced nor like any neighbour takes the sums of its pixel's main one.
open_sums final_sums(merged own, merged around, merged of_pixel, float contrast, uint count) {
    if (own.classes > 0)
        return sharpened(own.sums, around.sums, contrast, count);
    return around.classes > 0 ? around.sums : of_pixel.sums;
}

#endif
