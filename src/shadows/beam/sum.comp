#version 460
#extension GL_GOOGLE_include_directive : require
// Tallies a sum with a narrow beam for each direction. The box around the origins serves them all.
#include "shadows/beam/narrow.glsl"
#include "shadows/beam/team.glsl"
#include "shadows/sums/trace.glsl"

shared vec3 team_boxes[GROUP_TEAMS][2];

light_record sun_toward(vec3 direction) {
    light_record sun;
    sun.position = vec4(direction, 0);
    return sun;
}

uint start_parallel_rays(uint rays) {
    vec3 origins[RAYS], centre, half_size;
    EACH_RAY origins[k] = own_surfaces[k].origin;
    narrow_group(rays, origins, sun_toward(vec3(0, 1, 0)), 1, centre, half_size);
    share();
    team_boxes[own_team] = vec3[2](centre, half_size);
    share();
    return rays;
}

// The legs of a direction share its projection and its tables.
bundle_rays own_bundle;

void aim_parallel_rays(vec3 direction) {
    vec3 origins[RAYS];
    EACH_RAY origins[k] = own_surfaces[k].origin;
    aim_bundle(origins, team_boxes[own_team][0], team_boxes[own_team][1], sun_toward(direction),
               disc(axes_around(direction), 0, 0, 0, 0), 0, own_bundle);
}

void trace_parallel_rays(uint rays, vec2 stretch, out float lights[RAYS]) {
    passage passages[RAYS];
    EACH_RAY passages[k] = start_passage(-1);
    leg = stretch;
    uint lit = walk_bundle(own_bundle, passages, rays, 0, SUM.mask);
    EACH_RAY lights[k] = HAS_RAY(lit, k) ? passages[k].light : 0;
}

void main() {
    trace_sum(join_team());
}
