// A triangle as the rays of a narrow beam see it, and the set of rays that such triangles have hidden.
#ifndef GNOMON_SHADOWS_BEAM_BLOCKER_GLSL
#define GNOMON_SHADOWS_BEAM_BLOCKER_GLSL

#include "shadows/beam/bundle.glsl"
#include "shadows/beam/outline.glsl"

shared uint team_hidden_rays[GROUP_TEAMS][4]; // the set of rays that other lanes have found to be hidden
#define hidden_rays team_hidden_rays[own_team]

// A blocker is a triangle's edges, and its plane as a function of a projected origin. The function is negative on the
// side away from the light.
struct blocker {
    mat3 edges;
    vec4 plane;
};

float height_of(vec4 plane, vec3 point) {
    return plane.x * point.x + (plane.y * point.y + (plane.z * point.z + plane.w));
}

// Returns whether a ray that starts at this height meets the plane before it ends.
bool reaches_plane(vec4 plane, float height) {
    return IS_SUM ? all(bvec2(height < 0, height + plane.z * leg.y > 0)) : height < 0;
}

// A sensor's rays all start on one side of the plane, and the edges' signs are those of that side.
bool hides(blocker b, vec3 point) {
    if (IS_SENSORS)
        return min3(edge_weights(b.edges, point.xy)) >= 0;
    return reaches_plane(b.plane, min3(edge_weights(b.edges, point.xy)) >= 0 ? height_of(b.plane, point) : 0);
}

blocker blocker_of_lane(blocker own, uint lane) {
    return blocker(of_lane(own.edges, lane), subgroupShuffle(own.plane, lane));
}

void drop_hidden_rays(inout ray_set alive) {
    share();
    EACH_WORD alive[word] &= ~hidden_rays[word];
}

#endif
