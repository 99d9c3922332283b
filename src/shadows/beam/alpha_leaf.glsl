// Tests a narrow beam against a leaf whose triangles may let rays pass.
#ifndef GNOMON_SHADOWS_BEAM_ALPHA_LEAF_GLSL
#define GNOMON_SHADOWS_BEAM_ALPHA_LEAF_GLSL

#include "shadows/beam/blocker.glsl"
#include "shadows/tracers/passage.glsl"

// Reading alpha is costly, so the pairs are dealt out to give every lane some to read.
void test_cutouts(inout bundle_rays r, blocker own, deal d, visit leaf) {
    for (uint first = 0; first < d.total; first += LANES) {
        uvec2 pair = dealt_pair(d, first);
        blocker b = blocker_of_lane(own, pair.x);
        vec3 point = fetch_projected(r, pair.y);
        if (hides(b, point)) {
            uint triangle = INSTANCE(leaf.space).triangle_ids.at[REFERENCE_FIRST(leaf.reference) + pair.x];
            if (opacity_of(leaf.space, triangle, normalised_weights(edge_weights(b.edges, point.xy) + 1e-37)) > 0)
                atomicOr(hidden_rays[pair.y / 32], 1u << pair.y % 32);
        }
    }
    drop_hidden_rays(r.alive);
}

// Takes a lane's rays across a face that may not stop them, and so must be met exactly once. Returns the rays that are
// now blocked.
uint cross_face_of(bundle_rays r, inout passage passages[RAYS], uint rays, outline o, vec4 plane, bool is_back,
                   uint instance, uint triangle) {
    uint blocked = 0, flags = INSTANCE(instance).flags;
    for (; rays != 0; rays &= rays - 1) {
        uint ray = uint(findLSB(rays));
        vec3 point = own_projected(r, ray);
        vec3 weights = corner_weights(o, point.xy);
        float opacity = 1;
        if (HAS_ALPHA && (flags & (INSTANCE_CUTOUT | INSTANCE_TRANSLUCENT)) != 0) {
            opacity = opacity_of(instance, INSTANCE(instance).triangle_ids.at[triangle], normalised_weights(weights));
            if (HAS_TRANSLUCENCY && (flags & INSTANCE_TRANSLUCENT) != 0 && !owns_ray(o, point.xy, weights))
                opacity = 0;
        }
        if (HAS_TRANSLUCENCY || HAS_INSIDE_RAYS) {
            // The ray meets the face where its height over the plane is 0.
            float nearness = bundle.light.nearness, w = 1 / (1 + point.z * nearness);
            float height = height_of(plane, point) * w;
            float distance = -height * length(vec3(point.xy * nearness, 1)) * w /
                             max(plane.z - height * nearness, 1e-30);
            EACH_RAY if (k == ray) blocked |= uint(cross_face(passages[k], opacity, distance, is_back)) << k;
        } else {
            blocked |= uint(opacity > 0) << ray;
        }
    }
    return blocked;
}

void cross_faces(inout bundle_rays r, inout passage passages[RAYS], outline own, vec4 own_plane, bool is_back,
                 uint instance, uint triangle, uint lanes) {
    uint backs = lanes_with(is_back), rays = own_rays(r.alive);
    for (; lanes != 0; lanes &= lanes - 1) {
        uint lane = uint(findLSB(lanes)), hit = 0;
        outline o = outline_of_lane(own, lane);
        vec4 plane = subgroupShuffle(own_plane, lane);
        EACH_RAY {
            vec3 point = r.projected[k];
            hit |= uint(are_inside(corner_weights(o, point.xy))) * uint(height_of(plane, point) < 0) << k;
        }
        rays &= ~cross_face_of(r, passages, hit & rays, o, plane, (backs >> lane & 1u) != 0, instance,
                               subgroupShuffle(triangle, lane));
    }
    r.alive = set_of(rays);
}

#endif
