#include "site.h"

#include "support/device.h"

char error[GNR_ERROR_SIZE];
gnr_device *device;

int site_open_device(void **state) {
    (void)state;
    gnr_device_desc desc = test_device_desc();
    device = gnr_open_device(&desc, error);
    if (!device)
        print_error("%s\n", error);
    return !device;
}

int site_close_device(void **state) {
    (void)state;
    gnr_close_device(device);
    return 0;
}

affine turned(double degrees) {
    return affine_from_trs((dvec3){0, 0, 0}, dquat_from_axis_angle(UP, -radians(degrees)), (dvec3){1, 1, 1});
}

affine sized(double half_x, double height, double half_z) {
    return affine_from_trs((dvec3){0, 0, 0}, (dquat){0, 0, 0, 1}, (dvec3){half_x, height, half_z});
}

sensor sensor_moved(sensor s, const affine *map) {
    return (sensor){affine_point(map, s.position), affine_direction(map, s.normal)};
}

uint32_t add_box(gnr_scene *scene, unsigned faces, uint32_t material, affine placement) {
    static const float corners[] = {-1, 0, -1, -1, 0, 1, 1, 0, 1, 1, 0, -1,
                                    -1, 1, -1, -1, 1, 1, 1, 1, 1, 1, 1, -1};
    static const float uvs[] = {0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1, 0};
    static const struct {
        unsigned bit;
        uint32_t indices[6];
    } quads[] = {{BOX_FLOOR, {0, 1, 2, 0, 2, 3}},      {BOX_ROOF, {4, 6, 5, 4, 7, 6}},
                 {BOX_LONG_WALLS, {0, 3, 7, 0, 7, 4}}, {BOX_LONG_WALLS, {2, 1, 5, 2, 5, 6}},
                 {BOX_END_WALLS, {1, 0, 4, 1, 4, 5}},  {BOX_END_WALLS, {3, 2, 6, 3, 6, 7}}};
    uint32_t indices[6][6], count = 0, index;
    for (int i = 0; i < 6; i++)
        if (faces & quads[i].bit)
            memcpy(indices[count++], quads[i].indices, sizeof quads[i].indices);
    gnr_mesh_desc mesh = gnr_default_mesh();
    mesh.vertex_count = 8;
    mesh.triangle_count = 2 * count;
    mesh.indices = (const uint32_t *)indices;
    mesh.positions = corners;
    mesh.uvs = uvs;
    gnr_instance_desc instance = gnr_default_instance();
    instance.material = material;
    memcpy(instance.world_from_object, placement.m, sizeof placement.m);
    assert_works(gnr_add_mesh(scene, &mesh, &instance.mesh, error));
    assert_works(gnr_add_instance(scene, &instance, &index, error));
    return index;
}

gnr_scene *box_scene(unsigned faces, affine placement) {
    gnr_scene *scene = gnr_create_scene(error);
    assert_works(scene);
    if (faces)
        add_box(scene, faces, GNR_NONE, placement);
    return scene;
}

gnr_study_desc solstice_study(uint32_t measures) {
    static const double midnights[] = {JUNE_21, JUNE_21 + DAY};
    gnr_study_desc desc = gnr_default_study();
    desc.measures = measures;
    desc.place[0] = LATITUDE;
    desc.place[1] = 0;
    desc.day_count = 1;
    desc.midnights = midnights;
    desc.step = 60;
    desc.first_date[0] = desc.last_date[0] = 6;
    desc.first_date[1] = desc.last_date[1] = 21;
    return desc;
}

void run_sensors(gnr_study *study, uint32_t measures, const sensor *sensors, uint32_t count,
                 reading *readings) {
    double *positions = zeroed(count, sizeof(double[3]));
    float *normals = zeroed(count, sizeof(float[3])), *results = zeroed(count, sizeof(reading));
    for (size_t i = 0; i < count; i++) {
        dvec3_store(positions + 3 * i, sensors[i].position);
        dvec3 n = sensors[i].normal;
        memcpy(normals + 3 * i, (float[]){(float)n.x, (float)n.y, (float)n.z}, sizeof(float[3]));
    }
    float *columns[6];
    for (size_t i = 0; i < 6; i++)
        columns[i] = results + i * count;
    gnr_run_desc run = gnr_default_run();
    run.count = count;
    run.positions = positions;
    run.normals = normals;
    if (measures & GNR_MEASURE_SUN_HOURS) {
        run.sun_hours = columns[0];
        run.least_sun_hours = columns[1];
        run.most_sun_hours = columns[2];
    }
    run.sky_view = measures & GNR_MEASURE_SKY_VIEW ? columns[3] : NULL;
    run.vsc = measures & GNR_MEASURE_VSC ? columns[4] : NULL;
    run.irradiation = measures & GNR_MEASURE_IRRADIATION ? columns[5] : NULL;
    assert_works(gnr_run_study(study, &run, error));
    for (size_t i = 0; i < count; i++)
        readings[i] = (reading){columns[0][i], columns[1][i], columns[2][i],
                                columns[3][i], columns[4][i], columns[5][i]};
    free(positions);
    free(normals);
    free(results);
}

void read_sensors(gnr_scene *scene, const gnr_study_desc *desc, const sensor *sensors, uint32_t count,
                  reading *readings) {
    gnr_study *study = gnr_create_study(device, scene, desc, error);
    assert_works(study);
    run_sensors(study, desc->measures, sensors, count, readings);
    gnr_destroy_study(study);
}

reading read_sensor(gnr_scene *scene, const gnr_study_desc *desc, sensor s) {
    reading found;
    read_sensors(scene, desc, &s, 1, &found);
    return found;
}
