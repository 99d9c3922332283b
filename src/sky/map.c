#include "sky/map.h"

#include "base/anchor.h"
#include "base/integers.h"
#include "sky/prefilter.h"
#include "sky/reduce.h"
#include "sky/sun.h"

#include <stdlib.h>

#define WIDEST_PICTURE (WIDEST_SKY_LEVEL << (SKY_MOST_PICTURES - 1))
#define DIMMEST 1e-37 // A map that is dimmer on average is taken for black.

// A surface that faces the light may be this much brighter than white, as it is under the stage's own sun and
// sky.
#define HEADROOM 1.4

static bool add_picture(sky_map *map, const sky_source *source, uint32_t widest, uint32_t threads,
                        failure *why) {
    sky_picture *picture = &map->pictures[map->picture_count++];
    picture->width = min_u32(source->width, widest);
    picture->height = min_u32(source->height, widest / 2);
    picture->texels = malloc((size_t)picture->width * picture->height * sizeof *picture->texels);
    return picture->texels ? reduce_to_picture(source, *picture, threads, why) : FAIL(why, "out of memory");
}

static sky_source smallest_picture(const sky_map *map) {
    return sky_source_of_picture(&map->pictures[map->picture_count - 1]);
}

static bool add_pictures(sky_map *map, const sky_source *source, uint32_t threads, failure *why) {
    bool ok = add_picture(map, source, WIDEST_PICTURE, threads, why);
    for (uint32_t widest = WIDEST_PICTURE / 2; ok && widest >= WIDEST_SKY_LEVEL; widest /= 2) {
        sky_source larger = smallest_picture(map);
        ok = larger.width <= widest || add_picture(map, &larger, widest, threads, why);
    }
    return ok;
}

static sky_grid first_level(const sky_map *map) {
    return (sky_grid){map->width, map->levels};
}

static bool add_first_level(sky_map *map, const sky_source *source, uint32_t threads, failure *why) {
    map->width = NARROWEST_SKY_LEVEL;
    while (map->width < WIDEST_SKY_LEVEL && map->width < max_u32(source->width, 2 * source->height))
        map->width *= 2;
    map->texel_count = prefilter_texel_count(map->width);
    map->levels = calloc(map->texel_count, sizeof *map->levels);
    return map->levels ? reduce_to_grid(source, first_level(map), threads, why) : FAIL(why, "out of memory");
}

// Scales the grid to a mean brightness of 1, so that nothing after it depends on the file's units.
static float normalize(sky_grid grid) {
    double mean = 0;
    for (uint32_t row = 0; row < grid.width / 2; row++) {
        double sum = 0;
        for (uint32_t x = 0; x < grid.width; x++)
            sum += brightness_of(grid.texels[row * grid.width + x]);
        mean += sum * texel_solid_angle(row, grid.width, grid.width / 2) / (4 * PI);
    }
    float scale = mean > DIMMEST ? (float)(1 / mean) : 0;
    for (vec3 *texel = grid.texels; texel < grid.texels + grid_texel_count(grid.width); texel++)
        *texel = (vec3){texel->x * scale, texel->y * scale, texel->z * scale};
    return scale;
}

// The key follows the side that gets the most light. An even sky has no dimmer side, and shows as white.
static double find_key(const sky_map *map, sky_sun sun) {
    const uint32_t width = NARROWEST_SKY_LEVEL, height = width / 2;
    const vec3 *diffuse = map->levels + map->texel_count - grid_texel_count(width);
    double most = 0, mean = 0;
    for (uint32_t i = 0; i < width * height; i++) {
        dvec3 normal = direction_at(polar_angle_of(i / width, height), azimuth_of(i % width, width));
        dvec3 direct = dvec3_scale(sun.illuminance, fmax(dvec3_dot(normal, sun.direction), 0));
        double lux = strongest_of(dvec3_add(dvec3_scale(dvec3_from_vec3(diffuse[i]), PI), direct));
        most = fmax(most, lux);
        mean += lux * texel_solid_angle(i / width, width, height) / (4 * PI);
    }
    return most > 0 ? fmax(most / HEADROOM, mean) : PI;
}

static bool build_sky(sky_map *map, const sky_source *source, uint32_t threads, failure *why) {
    if (!add_pictures(map, source, threads, why))
        return false;
    sky_source smallest = smallest_picture(map);
    if (!add_first_level(map, &smallest, threads, why))
        return false;
    map->picture_scale = normalize(first_level(map));
    map->sun = split_sun(first_level(map), &map->pictures[0], map->picture_scale);
    prefilter(first_level(map), threads);
    map->key = find_key(map, map->sun);
    map->sunless_key = find_key(map, (sky_sun){0});
    return true;
}

static bool build_pattern(sky_map *map, const sky_source *source, uint32_t threads, failure *why) {
    if (!add_first_level(map, source, threads, why))
        return false;
    prefilter(first_level(map), threads);
    return true;
}

static sky_map *create(bool (*build)(sky_map *, const sky_source *, uint32_t, failure *),
                       const sky_source *source, uint32_t threads, failure *why) {
    sky_map *map = sky_map_hold(calloc(1, sizeof *map));
    if (map ? build(map, source, threads, why) : FAIL(why, "out of memory"))
        return map;
    sky_map_release(map);
    return NULL;
}

sky_map *sky_map_create(const sky_source *source, uint32_t threads, failure *why) {
    return create(build_sky, source, threads, why);
}

sky_map *sky_map_create_pattern(const sky_source *source, uint32_t threads, failure *why) {
    return create(build_pattern, source, threads, why);
}
