// Each measure against its formula, and against Embree.
#include "gltf/document.h"
#include "oracle.h"
#include "support/scenes.h"

#include <stdio.h>

#define SUN GNR_MEASURE_SUN_HOURS
#define SKY (GNR_MEASURE_SKY_VIEW | GNR_MEASURE_VSC)
#define DECLINATION radians(23.436)
#define ORIGIN ((dvec3){0, 0, 0})

// Returns the hours in which a * cos(the hour angle) + b * |its sine| is at least c.
static double hours_while(double a, double b, double c) {
    return 24 / PI * (atan2(b, a) + acos(c / hypot(a, b)));
}

// At noon the sine of the sun's elevation is the sum of these two.
static double steady_height(void) {
    return sin(radians(LATITUDE)) * sin(DECLINATION);
}

static double swinging_height(void) {
    return cos(radians(LATITUDE)) * cos(DECLINATION);
}

// Refraction lifts the sun by 34 minutes of arc at the horizon.
static double day_length(void) {
    return hours_while(swinging_height(), 0, sin(radians(-34.0 / 60)) - steady_height());
}

static double south_wall_hours(void) {
    return hours_while(tan(radians(LATITUDE)), 0, tan(DECLINATION));
}

// This is at the centre of a square one, whose walls are half as high as they are wide.
static double courtyard_hours(void) {
    return hours_while(swinging_height(), -cos(DECLINATION), -steady_height());
}

// The share of the sky that a square covers, seen from half its side below its centre.
static double under_square(void) {
    return 4 / PI * atan(sqrt(0.5)) * sqrt(0.5);
}

TEST(an_open_field_has_the_whole_day_and_the_whole_sky) {
    gnr_study_desc desc = solstice_study(SUN | SKY);
    const sensor sensors[] = {
        {ORIGIN, UP}, {{3, 0, 7}, {0, 1e-30, 0}}, {{-9, 0, 2}, {0, 1e30, 0}}, {UP, DOWN}};
    for (unsigned faces = 0; faces <= BOX_FLOOR; faces++) {
        gnr_scene *scene = box_scene(faces, sized(100, 1, 100));
        reading r[4];
        read_sensors(scene, &desc, sensors, 4, r);
        for (int i = 0; i < 3; i++) {
            assert_near(r[i].sun_hours, day_length(), 1.0 / 60);
            assert_true(r[i].sky_view == 1 && r[i].vsc == 100);
        }
        assert_true(r[3].sun_hours == 0 && r[3].sky_view == 0 && r[3].vsc == 0);
        gnr_destroy_scene(scene);
    }
}

TEST(open_walls_share_the_day_and_have_their_part_of_the_sky) {
    gnr_study_desc desc = solstice_study(SUN | SKY);
    gnr_scene *scene = box_scene(BOX_SEALED, sized(1, 1, 1));
    const sensor sensors[] = {
        {{0, 0.5, 1}, SOUTH}, {{0, 0.5, -1}, {0, 0, -1}}, {{1, 0.5, 0}, EAST}, {{-1, 0.5, 0}, {-1, 0, 0}}};
    reading r[4];
    read_sensors(scene, &desc, sensors, 4, r);
    assert_close(r[0].sun_hours, south_wall_hours());
    assert_close(r[1].sun_hours, day_length() - south_wall_hours());
    assert_close(r[2].sun_hours, day_length() / 2);
    for (int i = 0; i < 4; i++) {
        assert_near(r[i].sky_view, 0.5, 2e-4);
        assert_near(r[i].vsc, 100 * (PI / 6 + 4.0 / 9) / (7 * PI / 9), 0.02);
    }

    // As far south of the equator, half a year on, the north wall has the sun.
    gnr_study_desc south = solstice_study(SUN);
    south.place[0] = -LATITUDE;
    south.midnights = (double[]){JUNE_21 + 183 * DAY, JUNE_21 + 184 * DAY};
    read_sensors(scene, &south, sensors, 4, r);
    assert_close(r[1].sun_hours, south_wall_hours());
    assert_close(r[0].sun_hours, day_length() - south_wall_hours());

    // The morning's sun is in the east, which lies toward +Z once north lies toward +X.
    desc.north = 90;
    desc.midnights = (double[]){JUNE_21, JUNE_21 + 11 * HOUR};
    read_sensors(scene, &desc, sensors, 4, r);
    assert_true(r[0].sun_hours > 6 && r[1].sun_hours == 0);
    gnr_destroy_scene(scene);
}

TEST(a_courtyard_reads_the_same_wherever_it_is_and_in_any_unit) {
    const struct {
        dvec3 origin;
        double north, unit;
    } frames[] = {{ORIGIN, 0, 1},
                  {{512345.678, 231.5, -5412345.678}, 37, 1},
                  {{512345678, 231500, -5412345678}, -110, 1000},
                  {ORIGIN, 200, 1e-3}};
    for (uint32_t i = 0; i < COUNT_OF(frames); i++) {
        double unit = frames[i].unit;
        affine map = affine_from_trs(frames[i].origin, dquat_from_axis_angle(UP, -radians(frames[i].north)),
                                     (dvec3){unit, unit, unit});
        gnr_scene *scene = box_scene(BOX_COURTYARD, map);
        gnr_study_desc desc = solstice_study(SUN | GNR_MEASURE_SKY_VIEW);
        desc.north = frames[i].north;
        reading r = read_sensor(scene, &desc, sensor_moved((sensor){ORIGIN, UP}, &map));
        assert_close(r.sun_hours, courtyard_hours());
        assert_close(r.sky_view, under_square());
        gnr_destroy_scene(scene);
    }
}

TEST(courtyards_that_lie_far_apart_all_read_the_same) {
    sensor sensors[20];
    reading readings[COUNT_OF(sensors)];
    gnr_scene *scene = gnr_create_scene(error);
    for (uint32_t i = 0; i < COUNT_OF(sensors); i++) {
        sensors[i] = (sensor){{i * 900000.3, 17.0 * i, i % 3 * -400000.7}, UP};
        add_box(scene, BOX_COURTYARD, GNR_NONE,
                affine_from_trs(sensors[i].position, dquat_from_axis_angle(UP, 0), (dvec3){1, 1, 1}));
    }
    gnr_study_desc desc = solstice_study(SUN);
    read_sensors(scene, &desc, sensors, COUNT_OF(sensors), readings);
    for (uint32_t i = 0; i < COUNT_OF(sensors); i++)
        assert_close(readings[i].sun_hours, courtyard_hours());
    gnr_destroy_scene(scene);
}

// The mesh also holds a surveyor's marker near zero.
TEST(a_courtyard_may_have_map_coordinates_in_its_vertices) {
    const float x = 512344, z = -5412344;
    float positions[11][3] = {[8] = {0, 0, 0.5f}, {0, 0, 1}, {1, 0, 1}};
    for (int i = 0; i < 8; i++)
        memcpy(positions[i],
               (float[]){x + (i & 1 ? 4.0f : -4), i & 4 ? 204.0f : 200, z + (i & 2 ? 4.0f : -4)},
               sizeof positions[i]);
    gnr_mesh_desc mesh = gnr_default_mesh();
    mesh.vertex_count = 11;
    mesh.triangle_count = 11;
    mesh.positions = (const float *)positions;
    mesh.indices = (uint32_t[]){0, 2, 3, 0, 3, 1, 0, 1, 5, 0, 5, 4, 3, 2, 6, 3, 6,
                                7, 2, 0, 4, 2, 4, 6, 1, 3, 7, 1, 7, 5, 8, 9, 10};
    gnr_scene *scene = box_scene(0, affine_identity());
    assert_works(gnr_add_mesh(scene, &mesh, NULL, error) && gnr_add_instance(scene, NULL, NULL, error));
    gnr_study_desc desc = solstice_study(SUN | GNR_MEASURE_SKY_VIEW);
    reading r = read_sensor(scene, &desc, (sensor){{x, 200, z}, UP});
    assert_close(r.sun_hours, courtyard_hours());
    assert_close(r.sky_view, under_square());
    gnr_destroy_scene(scene);
}

// One scene holds them all, too far apart to shade each other.
TEST(canyons_of_any_bearing_and_depth_have_their_sky_view) {
    enum {
        BEARINGS = 8,
        DEPTHS = 3,
        COUNT = BEARINGS * DEPTHS
    };
    gnr_scene *scene = box_scene(0, affine_identity());
    sensor sensors[COUNT][2];
    for (int i = 0; i < COUNT; i++) {
        double depth = 1 + i % DEPTHS;
        affine map = turned(i < DEPTHS ? 0 : 15 * i), size = sized(50, depth, 0.5);
        map.m[0][3] = 120 * (i % DEPTHS);
        map.m[2][3] = 120 * (i - i % DEPTHS) / (double)DEPTHS;
        add_box(scene, BOX_FLOOR | BOX_LONG_WALLS, GNR_NONE, affine_multiply(&map, &size));
        sensors[i][0] = sensor_moved((sensor){ORIGIN, UP}, &map);
        sensors[i][1] = sensor_moved((sensor){{0, depth / 2, -0.5}, SOUTH}, &map);
    }
    gnr_study_desc desc = solstice_study(GNR_MEASURE_SKY_VIEW);
    reading r[COUNT][2];
    read_sensors(scene, &desc, (const sensor *)sensors, 2 * COUNT, (reading *)r);
    for (int i = 0; i < COUNT; i++) {
        double depth = 1 + i % DEPTHS;
        assert_close(r[i][0].sky_view, sin(atan(0.5 / depth)));
        assert_close(r[i][1].sky_view, (1 - sin(atan(depth / 2))) / 2);
    }
    gnr_destroy_scene(scene);
}

TEST(a_sensor_on_a_slope_is_not_shaded_by_it) {
    enum {
        COUNT = 16
    };
    gnr_study_desc desc = solstice_study(SUN | GNR_MEASURE_SKY_VIEW);
    for (int far = 0; far < 2; far++) {
        affine map = affine_from_trs(dvec3_scale((dvec3){512345.678, 231.5, -5412345.678}, far),
                                     dquat_from_axis_angle(dvec3_normalize((dvec3){3, 0, 1}), radians(35)),
                                     (dvec3){40, 40, 40});
        sensor sensors[COUNT];
        for (int i = 0; i < COUNT; i++)
            sensors[i] = sensor_moved((sensor){{0.9 * cos(i), 0, 0.9 * cos(i * i)}, UP}, &map);
        gnr_scene *slope = box_scene(BOX_FLOOR, map), *nothing = box_scene(0, map);
        reading r[COUNT], open = read_sensor(nothing, &desc, sensors[0]);
        read_sensors(slope, &desc, sensors, COUNT, r);
        for (int i = 0; i < COUNT; i++) {
            assert_near(r[i].sun_hours, open.sun_hours, 1e-3);
            assert_near(r[i].sky_view, (1 + cos(radians(35))) / 2, 2e-4);
        }
        gnr_destroy_scene(slope);
        gnr_destroy_scene(nothing);
    }
}

// A street's wall stands on the edge of its floor. The neighbouring floor lies behind the wall, and faces
// down as a building's base does.
TEST(a_sensor_in_a_crease_is_in_front_of_both_surfaces) {
    affine map = turned(20), street = sized(15, 1, 0.5), base = sized(400, -1, 400);
    base.m[2][3] = -400.5;
    gnr_scene *scene = box_scene(BOX_FLOOR | BOX_LONG_WALLS, affine_multiply(&map, &street));
    add_box(scene, BOX_FLOOR, GNR_NONE, affine_multiply(&map, &base));
    sensor sensors[] = {{{0, 0, -0.5}, SOUTH}, {{0, 0, 0.5}, UP}};
    for (uint32_t i = 0; i < COUNT_OF(sensors); i++)
        sensors[i] = sensor_moved(sensors[i], &map);
    gnr_study_desc desc = solstice_study(GNR_MEASURE_SKY_VIEW);
    reading r[COUNT_OF(sensors)];
    read_sensors(scene, &desc, sensors, COUNT_OF(sensors), r);
    assert_close(r[0].sky_view, (1 - sqrt(0.5)) / 2);
    assert_close(r[1].sky_view, sqrt(0.5) / 2);
    gnr_destroy_scene(scene);
}

// The first sensor lies on a needle, and the others are so far below it that its corners round to one point.
TEST(a_triangle_that_rounding_flattens_hides_nothing) {
    affine map =
        affine_from_trs((dvec3){3, 1, 7}, dquat_from_axis_angle(dvec3_normalize((dvec3){3, 5, 1}), 0.6),
                        (dvec3){50, 1, 1e-7});
    gnr_scene *scene = box_scene(BOX_FLOOR, map);
    sensor sensors[16] = {sensor_moved((sensor){{0.3, 0, 0}, UP}, &map)};
    for (uint32_t i = 1; i < COUNT_OF(sensors); i++)
        sensors[i] = (sensor){{1e14 * cos(i), -1e14, 1e14 * cos(i * i)}, UP};
    gnr_study_desc desc = solstice_study(GNR_MEASURE_SKY_VIEW);
    reading r[COUNT_OF(sensors)];
    read_sensors(scene, &desc, sensors, COUNT_OF(sensors), r);
    assert_near(r[0].sky_view, (1 + sensors[0].normal.y) / 2, 2e-4);
    for (uint32_t i = 1; i < COUNT_OF(sensors); i++)
        assert_near(r[i].sky_view, 1, 0);
    gnr_destroy_scene(scene);
}

TEST(the_least_and_the_most_hold_through_polar_day_and_night) {
    double midnights[366];
    for (int day = 0; day <= 365; day++)
        midnights[day] = NEW_YEAR + day * DAY;
    gnr_scene *scene = box_scene(BOX_FLOOR, sized(1, 1, 1));
    gnr_study_desc desc = solstice_study(SUN);
    desc.place[0] = 80;
    desc.step = 7 * HOUR; // The last of each day is shorter.
    const struct {
        const double *midnights;
        uint32_t day_count;
        float total, least, most;
    } periods[] = {
        {midnights, 365, NAN, 0, 24},
        {midnights, 10, 0, 0, 0},
        {midnights + 160, 20, 480, 24, 24},
        // The clocks go forward, a day is skipped, and they go back.
        {(double[]){JUNE_21, JUNE_21 + 23 * HOUR, JUNE_21 + 23 * HOUR, JUNE_21 + 2 * DAY}, 3, 48, 23, 25},
    };
    for (uint32_t i = 0; i < COUNT_OF(periods); i++) {
        desc.midnights = periods[i].midnights;
        desc.day_count = periods[i].day_count;
        reading r = read_sensor(scene, &desc, (sensor){ORIGIN, UP});
        assert_true(isnan(periods[i].total) || r.sun_hours == periods[i].total);
        assert_true(r.least == periods[i].least && r.most == periods[i].most);
    }
    gnr_destroy_scene(scene);
}

// One step is the shortest that the command takes. The other leaves a last step with a rounded weight.
TEST(whole_hours_are_exact_at_any_step) {
    const struct { double step, hours; } days[] = {{0.6, 2}, {1439 * 60, 24}};
    gnr_scene *scene = box_scene(0, affine_identity());
    gnr_study_desc desc = solstice_study(SUN);
    desc.place[0] = 80;
    for (uint32_t i = 0; i < COUNT_OF(days); i++) {
        const double midnights[] = {JUNE_21, JUNE_21 + days[i].hours * HOUR};
        desc.midnights = midnights;
        desc.step = days[i].step;
        reading r = read_sensor(scene, &desc, (sensor){ORIGIN, UP});
        assert_true(r.sun_hours == days[i].hours && r.least == r.sun_hours && r.most == r.sun_hours);
    }
    gnr_destroy_scene(scene);
}

// June 21 is bright while the sun is up. `global` is its sum, in kWh/m^2.
static gnr_weather *load_bright_day(double *global) {
    static char text[4096];
    int used =
        snprintf(text, sizeof text,
                 "LOCATION,Site,,,,,%d,0,0,0\nDESIGN CONDITIONS,0\nTYPICAL/EXTREME PERIODS,0\n"
                 "GROUND TEMPERATURES,0\nHOLIDAYS/DAYLIGHT SAVINGS,No,0,0,0\nCOMMENTS 1,\nCOMMENTS 2,\n"
                 "DATA PERIODS,1,1,Data,Saturday,6/21,6/21\n",
                 LATITUDE);
    *global = 0;
    for (int hour = 1; hour <= 24; hour++) {
        double sine = steady_height() + swinging_height() * cos(PI * (hour - 12.5) / 12);
        double direct = sine > 0.2 ? 600 : 0, diffuse = sine > 0.2 ? 150 : 0, level = direct * sine + diffuse;
        *global += level / 1000;
        used += snprintf(text + used, sizeof text - (size_t)used,
                         "2025,6,21,%d,0,?,20,10,50,101325,0,0,300,%.0f,%.0f,%.0f,0,0,0,0\n", hour, level,
                         direct, diffuse);
    }
    gnr_weather_desc desc = gnr_default_weather();
    desc.path = write_file("day.epw", text, (size_t)used);
    gnr_weather *weather = gnr_load_weather(&desc, error);
    assert_works(weather);
    return weather;
}

// Each reading's irradiation is only what a white ground adds.
static void read_reflection(gnr_scene *scene, gnr_study_desc desc, const sensor *sensors, uint32_t count,
                            reading *r) {
    reading *black = zeroed(count, sizeof *black);
    desc.albedo = 0;
    read_sensors(scene, &desc, sensors, count, black);
    desc.albedo = 1;
    read_sensors(scene, &desc, sensors, count, r);
    for (uint32_t i = 0; i < count; i++)
        r[i].irradiation -= black[i].irradiation;
    free(black);
}

TEST(the_ground_reflects_alike_whether_or_not_the_model_has_one) {
    double global;
    gnr_weather *weather = load_bright_day(&global);
    gnr_study_desc desc = solstice_study(GNR_MEASURE_IRRADIATION);
    desc.weather = weather;
    const double tilts[] = {0, 30, 90, 150, 175, 179.5, 180};
    sensor sensors[COUNT_OF(tilts)];
    for (uint32_t i = 0; i < COUNT_OF(tilts); i++)
        sensors[i] = (sensor){{0, 2, 0}, {0, cos(radians(tilts[i])), sin(radians(tilts[i]))}};
    for (unsigned faces = 0; faces <= BOX_FLOOR; faces++) {
        gnr_scene *scene = box_scene(faces, sized(1000, 1, 1000));
        assert_close(read_sensor(scene, &desc, sensors[0]).irradiation, global);
        reading r[COUNT_OF(tilts)];
        read_reflection(scene, desc, sensors, COUNT_OF(tilts), r);
        for (uint32_t i = 0; i < COUNT_OF(tilts); i++)
            assert_near(r[i].irradiation, global * (1 - sensors[i].normal.y) / 2, 0.005 * global);
        gnr_destroy_scene(scene);
    }

    // A wall in a street gets the share that it has of the sky.
    gnr_scene *street = box_scene(BOX_FLOOR | BOX_LONG_WALLS, sized(1000, 1, 0.5));
    reading wall;
    read_reflection(street, desc, &(sensor){{0, 0.5, -0.5}, SOUTH}, 1, &wall);
    assert_near(wall.irradiation, global / 2 * (1 - sin(atan(0.5))), 0.02 * global);
    gnr_destroy_scene(street);
    gnr_destroy_weather(weather);
}

TEST(irradiation_turns_with_north_and_gives_its_place_to_sun_hours) {
    double global;
    gnr_weather *weather = load_bright_day(&global);
    gnr_study_desc desc = solstice_study(SUN | GNR_MEASURE_IRRADIATION);
    desc.weather = weather;
    desc.place[0] = desc.place[1] = NAN;
    gnr_scene *scene = box_scene(BOX_FLOOR, sized(1, 1, 1));
    reading plain[3], after[3];
    sensor sensors[] = {{UP, UP}, {UP, SOUTH}, {UP, {0, 0, -1}}};
    read_sensors(scene, &desc, sensors, 3, plain);
    assert_close(plain[0].sun_hours, day_length());
    assert_close(plain[0].irradiation, global);
    // The direct sun alone gives a south wall about 0.9 more than a north wall.
    assert_true(plain[1].irradiation > plain[2].irradiation + 0.5);
    desc.north = 70;
    affine turn = turned(desc.north);
    for (int i = 0; i < 3; i++)
        sensors[i] = sensor_moved(sensors[i], &turn);
    read_sensors(scene, &desc, sensors, 3, after);
    for (int i = 0; i < 3; i++)
        assert_close(after[i].irradiation, plain[i].irradiation);
    gnr_destroy_scene(scene);
    gnr_destroy_weather(weather);
}

TEST(nothing_reaches_into_a_sealed_room) {
    double global;
    gnr_weather *weather = load_bright_day(&global);
    gnr_study_desc desc = solstice_study(SUN | SKY | GNR_MEASURE_IRRADIATION);
    desc.weather = weather;
    affine map = affine_from_trs((dvec3){512345.678, 231.5, -5412345.678},
                                 dquat_from_axis_angle(UP, radians(20)), (dvec3){3, 3, 3});
    sensor sensors[] = {{ORIGIN, UP},
                        {UP, DOWN},
                        {{0, 0.5, -1}, SOUTH},
                        {{-1, 0.5, 0}, EAST},
                        {{0.999, 0, 0.999}, UP},
                        {{0.999, 0.999, 0.999}, {1, 1, 1}}};
    for (uint32_t i = 0; i < COUNT_OF(sensors); i++)
        sensors[i] = sensor_moved(sensors[i], &map);
    gnr_scene *room = box_scene(BOX_SEALED, map);
    reading r[COUNT_OF(sensors)];
    read_sensors(room, &desc, sensors, COUNT_OF(sensors), r);
    for (uint32_t i = 0; i < COUNT_OF(sensors); i++)
        assert_true(r[i].sun_hours == 0 && r[i].sky_view == 0 && r[i].vsc == 0 && r[i].irradiation == 0);
    gnr_destroy_scene(room);
    gnr_destroy_weather(weather);
}

TEST(a_sensor_in_a_wall_reads_its_front) {
    gnr_study_desc desc = solstice_study(GNR_MEASURE_SKY_VIEW);
    gnr_scene *scene = box_scene(0, affine_identity());
    // The rooms' fronts face inward. These lie at the foot of each wall, in a corner, and halfway up.
    const sensor own[] = {{{1, 0, 0.3}, UP},  {{-1, 0, 0.3}, UP}, {{0.3, 0, 1}, UP},
                          {{0.3, 0, -1}, UP}, {{1, 0, -1}, UP},   {{1, 0.5, 0.3}, SOUTH}};
    const uint32_t inside = 3 * COUNT_OF(own);
    sensor sensors[3 * COUNT_OF(own) + 16];
    for (uint32_t room = 0; room < 3; room++) {
        affine map = affine_from_trs((dvec3){7.3 * room, 0, 0}, dquat_from_axis_angle(UP, room),
                                     (dvec3){room == 2 ? -2 : 2, 2, 2});
        add_box(scene, BOX_SEALED, GNR_NONE, map);
        for (uint32_t i = 0; i < COUNT_OF(own); i++)
            sensors[room * COUNT_OF(own) + i] = sensor_moved(own[i], &map);
    }
    // A room and a yard have a wall each in one plane. Of two such fronts, that toward +X wins.
    affine room = affine_identity(), yard = room;
    room.m[2][3] = yard.m[2][3] = 9;
    yard.m[0][3] = -2;
    add_box(scene, BOX_SEALED, GNR_NONE, room);
    add_box(scene, BOX_COURTYARD, GNR_NONE, yard);
    for (uint32_t i = inside; i < COUNT_OF(sensors); i++)
        sensors[i] = sensor_moved((sensor){{-1, 0, 0.05 * (i - inside)}, UP}, &room);

    reading r[COUNT_OF(sensors)];
    read_sensors(scene, &desc, sensors, COUNT_OF(sensors), r);
    for (uint32_t i = 0; i < COUNT_OF(sensors); i++)
        assert_true(r[i].sky_view == 0);
    gnr_destroy_scene(scene);
}

TEST(glass_and_cut_outs_let_their_share_through) {
    gnr_material_desc glass = gnr_default_material(), cutout = gnr_default_material();
    glass.alpha_mode = GNR_ALPHA_BLEND;
    glass.base_color[3] = 0.25f;
    cutout.alpha_mode = GNR_ALPHA_MASK;
    cutout.texels = (uint8_t[]){255, 255, 255, 0, 255, 255, 255, 255};
    cutout.texture_width = 2;
    cutout.texture_height = 1;
    gnr_scene *scene = box_scene(0, affine_identity());
    uint32_t materials[2];
    assert_works(gnr_add_material(scene, &glass, &materials[0], error));
    assert_works(gnr_add_material(scene, &cutout, &materials[1], error));
    add_box(scene, BOX_SEALED, materials[0], sized(4, 4, 4));
    add_box(scene, BOX_SEALED, materials[0], sized(2, 2, 2));
    add_box(scene, BOX_ROOF, materials[1], sized(1, 1, 1));
    gnr_study_desc desc = solstice_study(SUN | GNR_MEASURE_SKY_VIEW);
    reading r[3];
    read_sensors(scene, &desc, (sensor[]){{{0, 4, 0}, UP}, {{0, 2, 0}, UP}, {ORIGIN, UP}}, 3, r);
    assert_true(r[0].sky_view == 1);
    assert_close(r[1].sun_hours, 0.75 * day_length());
    assert_close(r[1].sky_view, 0.75);
    assert_close(r[2].sun_hours, 0.75 * 0.75 * (day_length() - courtyard_hours() / 2));
    assert_close(r[2].sky_view, 0.75 * 0.75 * (1 - under_square() / 2));
    gnr_destroy_scene(scene);
}

TEST(a_reading_does_not_depend_on_the_other_sensors) {
    enum {
        COUNT = 70,
        SPLIT = 23
    };
    sensor sensors[COUNT], reversed[COUNT];
    for (int i = 0; i < COUNT; i++)
        reversed[COUNT - 1 - i] = sensors[i] =
            (sensor){{1.5 * cos(i), i % 2 * 0.5, 1.5 * cos(i * i)}, {cos(3 * i), 0.5, sin(3 * i)}};
    gnr_scene *scene = box_scene(BOX_COURTYARD, sized(1, 1, 1));
    gnr_study_desc desc = solstice_study(SUN | GNR_MEASURE_VSC);
    gnr_study *study = gnr_create_study(device, scene, &desc, error);
    assert_works(study);
    reading whole[COUNT], parts[COUNT];
    run_sensors(study, desc.measures, sensors, COUNT, whole);
    run_sensors(study, desc.measures, reversed, SPLIT, parts);
    run_sensors(study, desc.measures, reversed + SPLIT, COUNT - SPLIT, parts + SPLIT);
    for (int i = 0; i < COUNT; i++)
        assert_memory_equal(&whole[i], &parts[COUNT - 1 - i], sizeof(reading));
    assert_true(whole[0].vsc != whole[1].vsc);
    gnr_destroy_study(study);
    gnr_destroy_scene(scene);
}

typedef struct listener {
    bool goes_on;
    uint32_t calls;
    double done;
} listener;

static bool listen_to_progress(void *user, double done) {
    listener *l = user;
    assert_true(done >= l->done && done <= 1);
    l->done = done;
    l->calls++;
    return l->goes_on;
}

TEST(a_run_reports_its_progress_and_can_be_stopped) {
    gnr_scene *scene = box_scene(BOX_COURTYARD, sized(1, 1, 1));
    gnr_study_desc desc = solstice_study(SUN | GNR_MEASURE_SKY_VIEW);
    gnr_study *study = gnr_create_study(device, scene, &desc, error);
    assert_works(study);
    float hours = 0;
    gnr_run_desc run = gnr_default_run();
    run.count = 1;
    run.positions = (double[]){0, 0, 0};
    run.normals = (float[]){0, 1, 0};
    run.sun_hours = &hours;
    run.progress = listen_to_progress;
    listener impatient = {0}, patient = {.goes_on = true};
    run.user = &impatient;
    assert_false(gnr_run_study(study, &run, error));
    assert_true(impatient.calls == 1 && strstr(error, "cancelled"));

    gnr_study_info before = gnr_default_study_info(), after = before;
    assert_works(gnr_get_study_info(study, &before, error));
    run.user = &patient;
    assert_works(gnr_run_study(study, &run, error));
    assert_works(gnr_get_study_info(study, &after, error));
    assert_true(patient.calls > 0);
    assert_close(hours, courtyard_hours());
    // The sky was not asked for, so it was not traced.
    assert_near((double)(after.rays - before.rays), 60 * day_length(), 2);
    assert_true(after.tracer != GNR_TRACER_AUTO && after.direction_count > after.rays - before.rays);
    gnr_destroy_study(study);
    gnr_destroy_scene(scene);
}

TEST(a_reference_scene_matches_embree) {
    gnr_load_desc load = gnr_default_load();
    load.reference = "orrery";
    scene plain = reference_named(load.reference);
    assert_study_matches_embree(&load, &plain, 12);
    scene_free(&plain);
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_open_field_has_the_whole_day_and_the_whole_sky),
        cmocka_unit_test(open_walls_share_the_day_and_have_their_part_of_the_sky),
        cmocka_unit_test(a_courtyard_reads_the_same_wherever_it_is_and_in_any_unit),
        cmocka_unit_test(courtyards_that_lie_far_apart_all_read_the_same),
        cmocka_unit_test(a_courtyard_may_have_map_coordinates_in_its_vertices),
        cmocka_unit_test(canyons_of_any_bearing_and_depth_have_their_sky_view),
        cmocka_unit_test(a_sensor_on_a_slope_is_not_shaded_by_it),
        cmocka_unit_test(a_sensor_in_a_crease_is_in_front_of_both_surfaces),
        cmocka_unit_test(a_triangle_that_rounding_flattens_hides_nothing),
        cmocka_unit_test(the_least_and_the_most_hold_through_polar_day_and_night),
        cmocka_unit_test(whole_hours_are_exact_at_any_step),
        cmocka_unit_test(the_ground_reflects_alike_whether_or_not_the_model_has_one),
        cmocka_unit_test(irradiation_turns_with_north_and_gives_its_place_to_sun_hours),
        cmocka_unit_test(nothing_reaches_into_a_sealed_room),
        cmocka_unit_test(a_sensor_in_a_wall_reads_its_front),
        cmocka_unit_test(glass_and_cut_outs_let_their_share_through),
        cmocka_unit_test(a_reading_does_not_depend_on_the_other_sensors),
        cmocka_unit_test(a_run_reports_its_progress_and_can_be_stopped),
        cmocka_unit_test(a_reference_scene_matches_embree),
    };
    return cmocka_run_group_tests(tests, site_open_device, site_close_device);
}
