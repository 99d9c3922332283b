// Tests a narrow beam against a leaf whose triangles may let rays pass. Each triangle goes to all the lanes in turn.
#ifndef GNOMON_SHADOWS_BEAM_ALPHA_LEAF_GLSL
#define GNOMON_SHADOWS_BEAM_ALPHA_LEAF_GLSL

#include "shadows/beam/blocker.glsl"
#include "shadows/tints/channel.glsl"
#include "shadows/tracers/passage.glsl"

// A kernel without translucency traces only lights that no translucent instance can shade.
const uint ALPHA_FLAGS = INSTANCE_CUTOUT | (HAS_TRANSLUCENCY ? INSTANCE_TRANSLUCENT : 0);

struct alpha_leaf {
    uint instance, first_triangle;
    bool has_alpha; // An opaque leaf comes here only for rays that start inside their mesh.
    bool is_translucent;
    // Its faces may not stop the rays that meet them, and so must be met exactly once. A blocker's edges overlap its
    // neighbours', so each blocker holds its outline in their place.
    bool is_exact;
};

// `flags` are the instance's, among ALPHA_FLAGS.
alpha_leaf alpha_leaf_at(visit at, uint flags, bool has_inside_rays) {
    bool is_translucent = HAS_TRANSLUCENCY && (flags & INSTANCE_TRANSLUCENT) != 0;
    return alpha_leaf(at.space, REFERENCE_FIRST(at.reference), HAS_ALPHA && (!HAS_INSIDE_RAYS || flags != 0),
                      is_translucent, is_translucent || has_inside_rays);
}

outline outline_in(blocker b) {
    return outline(b.edges[0], b.edges[1], b.edges[2]);
}

// Returns whether a ray meets a face, and gives the corners' weights there, times a common factor.
bool meets(alpha_leaf leaf, blocker b, vec3 point, out vec3 weights) {
    bool is_inside;
    if (leaf.is_exact) {
        weights = corner_weights(outline_in(b), point.xy);
        is_inside = are_inside(weights);
        // Only a ray exactly on an edge needs the rule for ties.
        if (leaf.is_translucent && min3(abs(weights)) == 0)
            is_inside = owns_ray(outline_in(b), point.xy, weights);
    } else {
        weights = edge_weights(b.edges, point.xy);
        is_inside = min3(weights) >= 0;
        weights += 1e-37;
    }
    return all(bvec2(is_inside, reaches_plane(b.plane, height_of(b.plane, point))));
}

// The ray meets the face where its height over the plane is 0.
float distance_to(vec4 plane, vec3 point) {
    float nearness = bundle.light.nearness, w = 1 / (1 + point.z * nearness);
    float height = height_of(plane, point) * w;
    return -height * length(vec3(point.xy * nearness, 1)) * w / max(plane.z - height * nearness, 1e-30);
}

// Takes this lane's `rays` across one face. Returns those that it blocks.
uint cross_face_of(bundle_rays r, inout passage passages[RAYS], uint rays, alpha_leaf leaf, alpha_record alpha,
                   uint triangle, blocker b, bool is_back) {
    // This load comes first, so that the tests hide its latency.
    alpha_corners corners;
    if (leaf.has_alpha)
        corners = alpha_corners_in_leaf(leaf.instance, alpha, triangle);
    vec3 weights[RAYS];
    uint met = 0, blocked = 0;
    EACH_RAY met |= uint(meets(leaf, b, r.projected[k], weights[k])) << k;
    met &= rays;
    for (; met != 0; met &= met - 1) {
        uint ray = uint(findLSB(met));
        vec3 own = weights[0];
        EACH_RAY own = k == ray ? weights[k] : own;
        float opacity = leaf.has_alpha ? opacity_at(alpha, corners, normalised_weights(own)) : 1;
#ifndef WITHOUT_TINTS
        opacity = tinted_opacity_in_leaf(opacity, leaf.instance, triangle, normalised_weights(own));
#endif
        float distance = HAS_INSIDE_RAYS ? distance_to(b.plane, own_projected(r, ray)) : 0;
        if (HAS_TRANSLUCENCY || HAS_INSIDE_RAYS) {
            EACH_RAY if (k == ray) blocked |= uint(cross_face(passages[k], opacity, distance, is_back)) << k;
        } else {
            blocked |= uint(opacity > 0) << ray;
        }
    }
    return blocked;
}

// Takes the live rays across the triangles of some lanes, in the leaf's order.
void cross_faces(inout bundle_rays r, inout passage passages[RAYS], alpha_leaf leaf, blocker own, outline o,
                 bool is_back, uint lanes) {
    if (leaf.is_exact)
        own.edges = mat3(o.x, o.y, o.w);
    alpha_record alpha = INSTANCE(leaf.instance).alpha.at[0];
    uint rays = own_rays(r.alive), backs = HAS_INSIDE_RAYS ? lanes_with(is_back) : 0;
    do {
        uint lane = uint(findLSB(lanes)) % LANES;
        rays &= ~cross_face_of(r, passages, rays, leaf, alpha, leaf.first_triangle + lane, blocker_of_lane(own, lane),
                               (backs >> lane & 1u) != 0);
        lanes = in_any_lane(rays != 0) ? lanes & lanes - 1 : 0;
    } while (lanes != 0);
    r.alive = set_of(rays);
}

#endif
