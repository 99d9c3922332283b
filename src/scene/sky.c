#include "scene/sky.h"

#include "base/anchor.h"
#include "shading/sky_calls.h"

#include <stdlib.h>

#define SAMPLED_ALPHA (1.0f / 32)

sky_map *sky_map_hold(sky_map *map) {
    if (map)
        map->holders++;
    return map;
}

void sky_map_release(sky_map *map) {
    if (!map || --map->holders > 0)
        return;
    for (uint32_t i = 0; i < map->picture_count; i++)
        free(map->pictures[i].texels);
    free(map->levels);
    free(map);
}

sky_record describe_sky(const scene_sky *sky) {
    sky_record record = {.zenith = vec3_from_floats(sky->zenith),
                         .horizon = vec3_from_floats(sky->horizon),
                         .ground = vec3_from_floats(sky->ground),
                         .glow = vec3_from_floats(sky->glow),
                         .glow_direction = vec3_from_floats(sky->glow_direction)};
    if (sky->map)
        record.map = (sky_map_record){
            .levels = (uintptr_t)sky->map->levels, .width = sky->map->width, .turn = sky->map_turn};
    return record;
}

dvec3 sky_luminance_toward(const scene_sky *sky, dvec3 direction) {
    sky_record record = describe_sky(sky);
    vec3 toward = vec3_rounded(direction), luminance;
    shading_sample_sky(&record, &toward, SAMPLED_ALPHA, &luminance);
    return dvec3_from_vec3(luminance);
}
