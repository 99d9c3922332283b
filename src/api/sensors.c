// The life of a list of sensors, from a file or a grid.
#include "api/objects.h"
#include "study/sensors/file/file.h"
#include "study/sensors/grid/grid.h"

#include <stdlib.h>

// Takes over what has just been made, or is null with its reason in `why` already.
static gnr_sensors *wrap(gnr_sensors made, failure *why) {
    if (!made.file && !made.grid)
        return NULL;
    gnr_sensors *sensors = malloc(sizeof *sensors);
    if (sensors) {
        *sensors = made;
    } else {
        sensor_file_destroy(made.file);
        grid_destroy(made.grid);
        failure_set(why, "out of memory");
    }
    return sensors;
}

gnr_sensors *gnr_load_sensors(const gnr_sensor_file_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_sensor_file_desc d;
    if (!TAKE(gnr_sensor_file_desc, desc, &d) || !(d.path || FAIL(why, "gnr_sensor_file_desc.path is null")))
        return NULL;
    return wrap((gnr_sensors){.file = sensor_file_load(d.path, d.is_z_up, why)}, why);
}

static bool check_grid(const gnr_grid_desc *d, failure *why) {
    EXPECT(d->spacing > 0 && d->spacing <= GNR_MAX_COORDINATE,
           "gnr_grid_desc.spacing is %g, but must be above 0 and at most %g", d->spacing, GNR_MAX_COORDINATE);
    for (uint32_t i = 0; i < d->name_count; i++)
        EXPECT(d->names && d->names[i], "gnr_grid_desc.names%s is null", d->names ? " has a name that" : "");
    return check_optional("gnr_grid_desc.plane_height", &d->plane_height, 1, -GNR_MAX_COORDINATE,
                          GNR_MAX_COORDINATE, why);
}

// Takes out the ground that staging added, and puts back the bulbs that it cut from their meshes.
static void undo_staging(const gnr_scene *s, scene_instance *instances) {
    if (scene_added_ground(s) != SCENE_NONE)
        instances[scene_added_ground(s)].is_removed = true;
    for (uint32_t i = 0; i < s->instances.count; i++) {
        uint32_t mesh = scene_find_mesh(s, s->wholes[i].mesh);
        if (s->instances.holds[i] == 0 || instances[s->wholes[i].first_part].mesh == mesh)
            continue;
        scene_instance *first = &instances[s->wholes[i].first_part];
        first->mesh = mesh;
        for (uint32_t part = first->next_part; part; part = instances[part].next_part)
            instances[part].is_removed |= instances[part].is_bulb;
    }
}

static sensor_grid *lay_grid(const gnr_scene *s, const gnr_grid_desc *d, failure *why) {
    if (s->state != SCENE_STAGED)
        return grid_create(&s->data, d, why);
    scene unstaged = s->data;
    size_t bytes = s->data.instance_count * sizeof(scene_instance);
    unstaged.instances = malloc(bytes + 1);
    if (!unstaged.instances) {
        failure_set(why, "out of memory");
        return NULL;
    }
    undo_staging(s, memcpy(unstaged.instances, s->data.instances, bytes));
    sensor_grid *grid = grid_create(&unstaged, d, why);
    free(unstaged.instances);
    if (grid && grid->scene)
        grid->scene = &s->data;
    return grid;
}

gnr_sensors *gnr_create_grid(gnr_scene *s, const gnr_grid_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_grid_desc d;
    if (!check_scene(s, why) || !TAKE(gnr_grid_desc, desc, &d) || !check_grid(&d, why))
        return NULL;
    return wrap((gnr_sensors){.grid = lay_grid(s, &d, why)}, why);
}

void gnr_destroy_sensors(gnr_sensors *sensors) {
    if (!sensors)
        return;
    sensor_file_destroy(sensors->file);
    grid_destroy(sensors->grid);
    free(sensors);
}

bool gnr_get_sensors_info(const gnr_sensors *sensors, gnr_sensors_info *info, char *error) {
    static const char *const file_surface = "points";
    failure *why = FAILURE_IN(error);
    EXPECT(sensors, "sensors is null");
    const sensor_grid *g = sensors->grid;
    gnr_sensors_info own = {.count = sensors_count(sensors),
                            .has_areas = g != NULL,
                            .surface_count = g ? (uint32_t)g->surface_names.count : 1,
                            .surface_names = g ? (const char *const *)g->surface_names.at : &file_surface};
    return GIVE(gnr_sensors_info, &own, info);
}

bool gnr_read_sensors(gnr_sensors *sensors, const gnr_sensor_range *range, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_sensor_range r;
    EXPECT(sensors, "sensors is null");
    if (!TAKE(gnr_sensor_range, range, &r))
        return false;
    EXPECT((uint64_t)r.first + r.count <= sensors_count(sensors),
           "gnr_sensor_range.first is %u and its count %u, but there are %u sensors", r.first, r.count,
           sensors_count(sensors));
    return sensors_read(sensors, &r, why);
}
