// Colours a study's results, as a scene or as a file.
#include "api/objects.h"
#include "study/heatmap/heatmap.h"
#include "study/heatmap/scale.h"

#include <float.h>
#include <stdlib.h>

static bool take_scale(const gnr_heatmap_desc *desc, gnr_heatmap_desc *d, failure *why) {
    if (!TAKE(gnr_heatmap_desc, desc, d) ||
        !check_doubles("gnr_heatmap_desc.range", d->range, 2, -FLT_MAX, FLT_MAX, why) ||
        !check_optional("gnr_heatmap_desc.midpoint", &d->midpoint, 1, -FLT_MAX, FLT_MAX, why))
        return false;
    EXPECT(d->range[0] < d->range[1], "gnr_heatmap_desc.range is %g to %g, but must rise", d->range[0],
           d->range[1]);
    return true;
}

bool gnr_get_heatmap_color(const gnr_heatmap_desc *desc, double value, uint8_t srgb[3], char *error) {
    failure *why = FAILURE_IN(error);
    gnr_heatmap_desc d;
    EXPECT(srgb, "srgb is null");
    if (!take_scale(desc, &d, why))
        return false;
    scale_color(&d, scale_level(&d, value), srgb);
    return true;
}

static bool build(const gnr_scene *s, const gnr_heatmap_desc *d, bool is_for_export, heatmap *map,
                  failure *why) {
    gnr_sensors_info info = gnr_default_sensors_info();
    EXPECT(d->sensors && d->values, "gnr_heatmap_desc.%s is null", d->sensors ? "values" : "sensors");
    if (!check_scene(s, why) || !gnr_get_sensors_info(d->sensors, &info, why->message))
        return false;
    EXPECT(info.count > 0 && info.count <= GNR_MAX_HEATMAP_SENSORS,
           "gnr_heatmap_desc.sensors holds %u sensors, but a heatmap shows from 1 to %d", info.count,
           GNR_MAX_HEATMAP_SENSORS);

    gnr_sensor_range all = gnr_default_sensor_range();
    all.count = info.count;
    all.positions = malloc(sizeof(double[3]) * all.count);
    all.normals = malloc(sizeof(float[3]) * all.count);
    bool ok =
        ((all.positions && all.normals) || FAIL(why, "out of memory")) &&
        gnr_read_sensors(d->sensors, &all, why->message) &&
        heatmap_build(&(heatmap_source){d, &s->data, all.count, all.positions, all.normals, is_for_export},
                      map, why);
    free(all.positions);
    free(all.normals);
    return ok;
}

gnr_scene *gnr_create_heatmap(const gnr_scene *s, const gnr_heatmap_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_heatmap_desc d;
    heatmap map = {0};
    gnr_scene *made =
        take_scale(desc, &d, why) && build(s, &d, false, &map, why) ? gnr_create_scene(error) : NULL;
    if (made) {
        made->data = map.scene;
        map.scene = (scene){0};
    }
    heatmap_free(&map);
    if (made && scene_adopt_data(made, why))
        return made;
    gnr_destroy_scene(made);
    return NULL;
}

bool gnr_write_heatmap(const char *path, const gnr_scene *s, const gnr_heatmap_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_heatmap_desc d;
    heatmap map = {0};
    EXPECT(path, "path is null");
    bool ok =
        take_scale(desc, &d, why) && build(s, &d, true, &map, why) && heatmap_write(&map, &d, path, why);
    heatmap_free(&map);
    return ok;
}
