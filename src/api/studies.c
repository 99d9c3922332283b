// Studies and their runs.
#include "api/objects.h"
#include "study/blockers.h"
#include "study/measures.h"
#include "study/sun.h"
#include "study/sun_steps.h"
#include "study/visibility.h"
#include "study/weather/weather.h"

#include <stdlib.h>

#define ALL_MEASURES (2u * GNR_MEASURE_VISIBILITY - 1)
#define SECONDS_A_DAY 86400
#define SHORTEST_STEP 0.1 // In seconds.

struct gnr_study {
    gnr_device *device;
    gnr_scene *scene, **contexts;
    uint32_t context_count;
    uint32_t chosen; // Its gnr_measure bits.
    measures *measures;
    gnr_tracer tracer;
    uint64_t earlier_rays; // Those of the uploads before this one.

    scene blockers;
    summer *summer;   // It is null after an upload that failed.
    uint64_t changes; // Those that its scenes had had when they were uploaded.
};

static bool check_days(const gnr_study_desc *d, failure *why) {
    EXPECT(d->day_count >= 1 && d->day_count <= GNR_MAX_STEPS,
           "gnr_study_desc.day_count is %u, but must be from 1 to %d for sun hours", d->day_count,
           GNR_MAX_STEPS);
    EXPECT(d->midnights, "gnr_study_desc.midnights is null");
    if (!check_doubles("gnr_study_desc.step", &d->step, 1, SHORTEST_STEP, SECONDS_A_DAY, why))
        return false;
    for (uint32_t day = 0; day <= d->day_count; day++) {
        if (!sun_check_time("gnr_study_desc.midnights", d->midnights[day], why))
            return false;
        EXPECT(day == 0 || d->midnights[day] >= d->midnights[day - 1],
               "gnr_study_desc.midnights[%u] comes before the one that it follows", day);
    }
    uint64_t steps = sun_steps_count(d);
    EXPECT(steps > 0, "gnr_study_desc.midnights are all the same time");
    EXPECT(steps <= GNR_MAX_STEPS,
           "gnr_study_desc.step cuts the period into %.0f steps, but the limit is %d; give a longer --step",
           (double)steps, GNR_MAX_STEPS);
    return true;
}

static bool settle_place(gnr_study_desc *d, failure *why) {
    if (isnan(d->place[0]) && isnan(d->place[1])) {
        EXPECT(d->weather, "gnr_study_desc.place is not set, and sun hours need it or the weather's");
        memcpy(d->place, d->weather->place, sizeof d->place);
    }
    return sun_check_place("gnr_study_desc.place", d->place, why);
}

static bool settle_study(gnr_study_desc *d, failure *why) {
    EXPECT(d->measures > 0 && d->measures <= ALL_MEASURES,
           "gnr_study_desc.measures is %#x, but must join one or more gnr_measure by |", d->measures);
    EXPECT(d->weather || !(d->measures & GNR_MEASURE_IRRADIATION),
           "gnr_study_desc.weather is null, and irradiation needs it");
    return check_choice("gnr_study_desc.tracer", d->tracer, GNR_TRACER_EMBREE, why) &&
           check_coordinates("gnr_study_desc.north", &d->north, 1, why) &&
           check_doubles("gnr_study_desc.albedo", &d->albedo, 1, 0, 1, why) &&
           (!(d->measures & GNR_MEASURE_SUN_HOURS) || (settle_place(d, why) && check_days(d, why)));
}

static void drop_upload(gnr_study *study) {
    if (study->summer)
        study->earlier_rays += summer_count_rays(study->summer);
    summer_destroy(study->summer);
    study->summer = NULL;
    blockers_free(&study->blockers);
}

static uint64_t count_changes(const gnr_study *study) {
    uint64_t count = study->scene->revision + study->scene->pose_revision;
    for (uint32_t i = 0; i < study->context_count; i++)
        count += study->contexts[i]->revision + study->contexts[i]->pose_revision;
    return count;
}

static bool upload(gnr_study *study, failure *why) {
    drop_upload(study);
    const gnr_scene *s = study->scene;
    EXPECT(blockers_choose(&s->data, scene_added_ground(s), &study->blockers), "out of memory");
    for (uint32_t i = 0; i < study->context_count; i++) {
        const gnr_scene *other = study->contexts[i];
        if (!check_scene(other, why))
            return false;
        EXPECT(blockers_add(&study->blockers, &other->data, scene_added_ground(other)), "out of memory");
    }
    study->summer = summer_create(study->device->backend, &study->blockers, study->tracer, why);
    if (!study->summer)
        return false;
    study->tracer = summer_get_tracer(study->summer);
    study->changes = count_changes(study);
    return true;
}

static bool take_contexts(gnr_study *study, const gnr_study_desc *d, failure *why) {
    study->contexts = calloc((size_t)d->context_count + 1, sizeof(gnr_scene *));
    EXPECT(study->contexts, "out of memory");
    for (uint32_t i = 0; i < d->context_count; i++) {
        EXPECT(d->contexts && d->contexts[i], "gnr_study_desc.contexts%s is null",
               d->contexts ? " has a scene that" : "");
        study->contexts[study->context_count++] = d->contexts[i];
    }
    return true;
}

gnr_study *gnr_create_study(gnr_device *device, gnr_scene *s, const gnr_study_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_study_desc d;
    if (!(device || FAIL(why, "device is null")) || !check_scene(s, why) || !TAKE(gnr_study_desc, desc, &d) ||
        !settle_study(&d, why))
        return NULL;
    gnr_study *study = malloc(sizeof *study);
    if (!study) {
        failure_set(why, "out of memory");
        return NULL;
    }
    *study = (gnr_study){device, s, .chosen = d.measures, .measures = measures_create(&d, why),
                         .tracer = d.tracer};
    if (study->measures && take_contexts(study, &d, why) && upload(study, why))
        return study;
    gnr_destroy_study(study);
    return NULL;
}

void gnr_destroy_study(gnr_study *study) {
    if (!study)
        return;
    drop_upload(study);
    measures_destroy(study->measures);
    free(study->contexts);
    free(study);
}

static bool check_results(uint32_t chosen, const gnr_run_desc *d, failure *why) {
    const struct {
        const char *field;
        const float *values;
        gnr_measure measure;
    } results[] = {
        {"sun_hours", d->sun_hours, GNR_MEASURE_SUN_HOURS},
        {"least_sun_hours", d->least_sun_hours, GNR_MEASURE_SUN_HOURS},
        {"most_sun_hours", d->most_sun_hours, GNR_MEASURE_SUN_HOURS},
        {"sky_view", d->sky_view, GNR_MEASURE_SKY_VIEW},
        {"vsc", d->vsc, GNR_MEASURE_VSC},
        {"irradiation", d->irradiation, GNR_MEASURE_IRRADIATION},
    };
    for (size_t i = 0; i < sizeof results / sizeof *results; i++)
        EXPECT(!results[i].values || chosen & results[i].measure,
               "gnr_run_desc.%s is set, but its measure is not one of gnr_study_desc.measures",
               results[i].field);
    return true;
}

// `noun` is what the message calls each.
static bool check_positions(const char *field, const char *noun, const double *positions, uint32_t count,
                            failure *why) {
    EXPECT(count == 0 || positions, "%s is null", field);
    for (size_t i = 0; i < count; i++) {
        const double *p = positions + 3 * i, most = GNR_MAX_COORDINATE;
        EXPECT(fabs(p[0]) <= most && fabs(p[1]) <= most && fabs(p[2]) <= most,
               "%s: %s %zu is at (%g, %g, %g), but each must be from %g to %g", field, noun, i, p[0], p[1],
               p[2], -most, most);
    }
    return true;
}

static bool check_vectors(const char *field, const char *noun, const float *vectors, uint32_t count,
                          failure *why) {
    EXPECT(count == 0 || vectors, "%s is null", field);
    for (size_t i = 0; i < count; i++) {
        const float *v = vectors + 3 * i;
        EXPECT(dvec3_is_finite(dvec3_from_floats(v)) && (v[0] != 0 || v[1] != 0 || v[2] != 0),
               "%s: %s %zu has (%g, %g, %g), which is no direction", field, noun, i, v[0], v[1], v[2]);
    }
    return true;
}

static bool check_sensors(const gnr_run_desc *d, failure *why) {
    EXPECT(d->count <= GNR_MAX_SENSORS, "gnr_run_desc.count is %u, but must be at most %d", d->count,
           GNR_MAX_SENSORS);
    return check_positions("gnr_run_desc.positions", "sensor", d->positions, d->count, why) &&
           check_vectors("gnr_run_desc.normals", "sensor", d->normals, d->count, why);
}

static bool keep_current(gnr_study *study, failure *why) {
    return (study->summer && study->changes == count_changes(study)) || upload(study, why);
}

bool gnr_run_study(gnr_study *study, const gnr_run_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    EXPECT(study, "study is null");
    const gnr_scene *s = study->scene;
    gnr_run_desc d;
    if (!check_scene(s, why) || !TAKE(gnr_run_desc, desc, &d) || !check_results(study->chosen, &d, why) ||
        !check_sensors(&d, why))
        return false;
    return keep_current(study, why) && measures_run(study->measures, study->summer, s->data.origin, &d, why);
}

static bool check_visibility(const gnr_visibility_desc *d, failure *why) {
    EXPECT(d->point_count <= GNR_MAX_SENSORS, "gnr_visibility_desc.point_count is %u, but must be at most %d",
           d->point_count, GNR_MAX_SENSORS);
    EXPECT(d->direction_count <= GNR_MAX_DIRECTIONS,
           "gnr_visibility_desc.direction_count is %u, but must be at most %d", d->direction_count,
           GNR_MAX_DIRECTIONS);
    return check_positions("gnr_visibility_desc.positions", "point", d->positions, d->point_count, why) &&
           (!d->normals ||
            check_vectors("gnr_visibility_desc.normals", "point", d->normals, d->point_count, why)) &&
           check_vectors("gnr_visibility_desc.directions", "number", d->directions, d->direction_count, why);
}

bool gnr_find_visibility(gnr_study *study, const gnr_visibility_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    EXPECT(study, "study is null");
    EXPECT(study->chosen & GNR_MEASURE_VISIBILITY, "gnr_study_desc.measures lacked GNR_MEASURE_VISIBILITY");
    gnr_visibility_desc d;
    return check_scene(study->scene, why) && TAKE(gnr_visibility_desc, desc, &d) &&
           check_visibility(&d, why) && keep_current(study, why) &&
           visibility_find(study->summer, study->scene->data.origin, &d, why);
}

bool gnr_get_study_info(const gnr_study *study, gnr_study_info *info, char *error) {
    failure *why = FAILURE_IN(error);
    EXPECT(study, "study is null");
    gnr_study_info own = {.tracer = study->tracer,
                          .direction_count = measures_count_directions(study->measures),
                          .rays =
                              study->earlier_rays + (study->summer ? summer_count_rays(study->summer) : 0)};
    return GIVE(gnr_study_info, &own, info);
}
