#include "oracle.h"

#include "base/random.h"
#include "support/embree.h"

#define NORTH 25
#define DAYS 3
#define STEP 600
#define SKY_ROWS 96 // Each has four times as many rays.
#define HOVER 0.01

static const double midnights[DAYS + 1] = {JUNE_21 - 90 * DAY, JUNE_21 - 89 * DAY, JUNE_21 - 88 * DAY,
                                           JUNE_21 - 87 * DAY};

static sensor choose_sensor(const embree *e, rng *random) {
    for (;;) {
        uint32_t instance = rng_below(random, e->scene->instance_count);
        const scene_mesh *mesh = &e->scene->meshes[e->scene->instances[instance].mesh];
        const uint32_t *corners = mesh->indices + 3 * (size_t)rng_below(random, mesh->triangle_count);
        const posed_vertex *v = e->vertices[instance];
        dvec3 a = v[corners[0]].position, b = v[corners[1]].position, c = v[corners[2]].position;
        dvec3 normal = dvec3_normalize(dvec3_cross(dvec3_sub(b, a), dvec3_sub(c, a)));
        dvec3 centre = dvec3_scale(dvec3_add(a, dvec3_add(b, c)), 1.0 / 3);
        if (dvec3_length(normal) > 0)
            return (sensor){dvec3_add(centre, dvec3_scale(normal, HOVER)), normal};
    }
}

static double light_along(const embree *e, sensor s, dvec3 toward) {
    sight_ray ray = {.origin = s.position, .direction = toward};
    return dvec3_dot(s.normal, toward) > 0 ? embree_light(e, ray, INFINITY, 1, EMBREE_MISS) : 0;
}

static dvec3 toward_bearing(double azimuth, double sine) {
    double cosine = sqrt(1 - sine * sine);
    return (dvec3){sin(azimuth) * cosine, sine, -cos(azimuth) * cosine};
}

static void trace_suns(const embree *e, sensor s, const double place[2], reading *r) {
    r->least = 24;
    for (int day = 0; day < DAYS; day++) {
        double hours = 0;
        for (int step = 0; step < DAY / STEP; step++) {
            gnr_sun_info sun = gnr_default_sun_info();
            assert_works(gnr_find_sun(place, midnights[day] + (step + 0.5) * STEP, &sun, error));
            dvec3 toward = toward_bearing(radians(sun.azimuth + NORTH), sin(radians(sun.elevation)));
            hours += sun.elevation > 0 ? light_along(e, s, toward) * STEP / HOUR : 0;
        }
        r->sun_hours += (float)hours;
        r->least = fminf(r->least, (float)hours);
        r->most = fmaxf(r->most, (float)hours);
    }
}

// One ray goes through a random point of each cell of a grid, whose cells have equal solid angles.
static void trace_sky(const embree *e, sensor s, rng *random, reading *r) {
    const int columns = 4 * SKY_ROWS;
    double even = 0, overcast = 0, cell = 2 * PI / (SKY_ROWS * columns);
    for (int row = 0; row < SKY_ROWS; row++) {
        for (int column = 0; column < columns; column++) {
            double sine = (row + rng_between(random, 0, 1)) / SKY_ROWS;
            dvec3 toward = toward_bearing(2 * PI * (column + rng_between(random, 0, 1)) / columns, sine);
            double light = light_along(e, s, toward) * dvec3_dot(s.normal, toward) * cell;
            even += light;
            overcast += light * (1 + 2 * sine) / 3;
        }
    }
    r->sky_view = (float)(even / PI);
    r->vsc = (float)(100 * overcast / (7 * PI / 9));
}

// The differences are summed without their signs, so that errors cannot cancel.
static void assert_column_matches(const char *name, const reading *found, const reading *wanted,
                                  uint32_t count, size_t offset) {
    double total = 0, difference = 0;
    for (uint32_t i = 0; i < count; i++) {
        float pair[2];
        memcpy(&pair[0], (const char *)&found[i] + offset, sizeof(float));
        memcpy(&pair[1], (const char *)&wanted[i] + offset, sizeof(float));
        total += pair[1];
        difference += fabsf(pair[0] - pair[1]);
    }
    print_message("%s: a mean of %.4g, and %.3f%% from Embree\n", name, total / count,
                  100 * difference / total);
    assert_true(difference < 0.005 * total);
}

void assert_study_matches_embree(const gnr_load_desc *load, const scene *plain, uint32_t count) {
    gnr_study_desc desc = solstice_study(GNR_MEASURE_SUN_HOURS | GNR_MEASURE_SKY_VIEW | GNR_MEASURE_VSC);
    desc.north = NORTH;
    desc.day_count = DAYS;
    desc.midnights = midnights;
    desc.step = STEP;
    sensor *sensors = zeroed(count, sizeof *sensors);
    reading *wanted = zeroed(count, sizeof *wanted), *found = zeroed(count, sizeof *found);
    embree e = embree_open(plain, NULL, (dvec3){0, 0, 0});
    rng random = {0};
    uint32_t partly_shaded = 0;
    for (uint32_t i = 0; i < count; i++) {
        sensors[i] = choose_sensor(&e, &random);
        trace_suns(&e, sensors[i], desc.place, &wanted[i]);
        trace_sky(&e, sensors[i], &random, &wanted[i]);
        partly_shaded += wanted[i].sky_view > 0.02 && wanted[i].sky_view < 0.47 * (1 + sensors[i].normal.y);
    }
    embree_close(&e);
    assert_true(partly_shaded >= count / 4);

    gnr_scene *loaded = gnr_load_scene(load, error);
    assert_works(loaded);
    read_sensors(loaded, &desc, sensors, count, found);
    gnr_destroy_scene(loaded);
    assert_column_matches("sun hours", found, wanted, count, offsetof(reading, sun_hours));
    assert_column_matches("least", found, wanted, count, offsetof(reading, least));
    assert_column_matches("most", found, wanted, count, offsetof(reading, most));
    assert_column_matches("sky view", found, wanted, count, offsetof(reading, sky_view));
    assert_column_matches("VSC", found, wanted, count, offsetof(reading, vsc));
    free(sensors);
    free(wanted);
    free(found);
}
