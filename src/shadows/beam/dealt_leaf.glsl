// Tests a sheaf against a leaf whose triangles may let rays pass. Most cover few of its rays, so the pairs of a triangle
// and a ray are dealt out, and all the lanes read alpha at once.
#ifndef GNOMON_SHADOWS_BEAM_DEALT_LEAF_GLSL
#define GNOMON_SHADOWS_BEAM_DEALT_LEAF_GLSL

#include "shadows/beam/alpha_leaf.glsl"

// Several lanes may dim one ray, so they add optical depths in fixed point. This many steps halve the light.
#define HALVING_STEPS 4194304.0
#define LEAST_LIGHT (1.0 / 65536) // A leaf's depths then fit a word.

shared uint team_depths[GROUP_TEAMS][HAS_ALPHA ? TEAM_RAYS : 1];
#define depths team_depths[own_team]

// Takes each lane's `rays` across its triangle. None may start inside its mesh.
void deal_faces(inout bundle_rays r, inout passage passages[RAYS], alpha_leaf leaf, blocker own, outline o,
                ray_set rays) {
    if (leaf.is_exact)
        own.edges = mat3(o.x, o.y, o.w);
    alpha_record alpha = INSTANCE(leaf.instance).alpha.at[0];
    deal d = start_deal(rays);
    EACH_RAY depths[ray_number(k)] = 0;
    share();
    for (uint first = 0; first < d.total; first += LANES) {
        uvec2 pair = dealt_pair(d, first);
        uint triangle = leaf.first_triangle + pair.x;
        vec3 weights;
        bool is_met = meets(leaf, blocker_of_lane(own, pair.x), fetch_projected(r, pair.y), weights);
        if (is_met && first + LANE < d.total) {
            weights = normalised_weights(weights);
            float opacity = opacity_at(alpha, alpha_corners_in_leaf(leaf.instance, alpha, triangle), weights);
#ifndef WITHOUT_TINTS
            opacity = tinted_opacity_in_leaf(opacity, leaf.instance, triangle, weights);
#endif
            if (opacity > 0)
                atomicAdd(depths[pair.y], uint(max(-log2(max(1 - opacity, LEAST_LIGHT)), 0.0) * HALVING_STEPS + 0.5));
        }
    }
    share();
    bvec4 is_blocked = bvec4(false);
    EACH_RAY {
        uint depth = depths[ray_number(k)];
        is_blocked[k] = depth > 0;
        if (HAS_TRANSLUCENCY && depth > 0)
            is_blocked[k] = cross_face(passages[k], 1 - exp2(float(depth) / -HALVING_STEPS), 0, false);
    }
    r.alive &= ~set_of(is_blocked);
}

#endif
