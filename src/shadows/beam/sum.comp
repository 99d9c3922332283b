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

void trace_parallel_rays(uint rays, vec3 direction, vec2 stretch, out float lights[RAYS]) {
    vec3 origins[RAYS];
    passage passages[RAYS];
    EACH_RAY {
        origins[k] = own_surfaces[k].origin;
        passages[k] = start_passage(-1);
    }
    bundle_rays r;
    aim_bundle(origins, team_boxes[own_team][0], team_boxes[own_team][1], sun_toward(direction),
               disc(axes_around(direction), 0, 0, 0, 0), stretch.y, r);
    skipped_length = stretch.x;
    uint lit = walk_bundle(r, passages, rays, 0, SUM.mask);
    EACH_RAY lights[k] = HAS_RAY(lit, k) ? passages[k].light : 0;
}

void main() {
    trace_sum(join_team());
}
