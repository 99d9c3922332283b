// Tests each pixel's labels against the scene's own triangles, in doubles, and against Embree's ray through
// its centre.
#include "still_life.h"

#include "support/embree.h"

#define DEPTH_TOLERANCE (1e-5 * STILL_SIZE)
#define HAIR (1.0 / 512) // A hit is sure if rays this many pixels to each side meet the same triangle.

typedef struct labels {
    float *depths, (*normals)[3], (*camera_normals)[3], (*albedos)[3];
    int32_t *objects, *instances, *materials;
} labels;

typedef struct oracle {
    embree embree;
    sight sight;
    bool counts_glass;
} oracle;

static labels read_labels(renderer *r) {
    return (labels){read_plane(r, GNR_OUTPUT_DEPTH, GNR_FORMAT_VALUES),
                    read_plane(r, GNR_OUTPUT_NORMALS, GNR_FORMAT_VALUES),
                    read_plane(r, GNR_OUTPUT_CAMERA_NORMALS, GNR_FORMAT_VALUES),
                    read_plane(r, GNR_OUTPUT_ALBEDO, GNR_FORMAT_VALUES),
                    read_plane(r, GNR_OUTPUT_OBJECT_IDS, GNR_FORMAT_VALUES),
                    read_plane(r, GNR_OUTPUT_INSTANCE_IDS, GNR_FORMAT_VALUES),
                    read_plane(r, GNR_OUTPUT_MATERIAL_IDS, GNR_FORMAT_VALUES)};
}

static void labels_free(labels l) {
    void *planes[] = {l.depths, l.normals, l.camera_normals, l.albedos, l.objects, l.instances, l.materials};
    for (uint32_t i = 0; i < COUNT_OF(planes); i++)
        free(planes[i]);
}

static void assert_vector(const char *what, size_t pixel, const float got[3], dvec3 wanted,
                          double tolerance) {
    if (!(dvec3_length(dvec3_sub(dvec3_from_floats(got), wanted)) <= tolerance))
        fail_msg("pixel %zu's %s is (%g, %g, %g), not (%g, %g, %g)", pixel, what, got[0], got[1], got[2],
                 wanted.x, wanted.y, wanted.z);
}

static embree_hit see(const oracle *o, size_t pixel, double dx, double dy) {
    sight_ray ray = sight_sample_ray(&o->sight, pixel, dx, dy);
    embree_hit solid = embree_see(&o->embree, ray, o->sight.lens.near, false, EMBREE_MISS);
    embree_hit glass =
        o->counts_glass ? embree_see(&o->embree, ray, o->sight.lens.near, true, EMBREE_MISS) : EMBREE_MISS;
    return glass.depth < solid.depth ? glass : solid;
}

static bool is_sure(const oracle *o, size_t pixel, embree_hit hit) {
    for (int corner = 0; corner < 4; corner++) {
        embree_hit aside = see(o, pixel, corner & 1 ? HAIR : -HAIR, corner & 2 ? HAIR : -HAIR);
        if (aside.instance != hit.instance || aside.triangle != hit.triangle)
            return false;
    }
    return true;
}

// A point, as a triangle sees it.
typedef struct foot {
    uint32_t corners[3];
    double weights[3], distance;
    dvec3 face;
} foot;

static double distance_to_edge(dvec3 point, dvec3 start, dvec3 end) {
    dvec3 along = dvec3_sub(end, start), offset = dvec3_sub(point, start);
    double share = fmin(fmax(dvec3_dot(offset, along) / dvec3_dot(along, along), 0), 1);
    return dvec3_length(dvec3_sub(offset, dvec3_scale(along, share)));
}

static foot foot_on(const oracle *o, uint32_t instance, size_t triangle, dvec3 point) {
    const scene *s = o->embree.scene;
    foot f = {.distance = INFINITY};
    dvec3 p[3];
    for (size_t i = 0; i < 3; i++) {
        f.corners[i] = s->meshes[s->instances[instance].mesh].indices[3 * triangle + i];
        p[i] = o->embree.vertices[instance][f.corners[i]].position;
    }
    dvec3 area = dvec3_cross(dvec3_sub(p[1], p[0]), dvec3_sub(p[2], p[0]));
    f.face = dvec3_normalize(area);
    for (size_t i = 0; i < 3; i++) {
        dvec3 start = p[(i + 1) % 3], end = p[(i + 2) % 3];
        f.weights[i] = dvec3_dot(dvec3_cross(dvec3_sub(start, point), dvec3_sub(end, point)), area) /
                       dvec3_dot(area, area);
        f.distance = fmin(f.distance, distance_to_edge(point, start, end));
    }
    if (f.weights[0] >= 0 && f.weights[1] >= 0 && f.weights[2] >= 0)
        f.distance = fabs(dvec3_dot(dvec3_sub(point, p[0]), f.face));
    return f;
}

static dvec3 unproject(const oracle *o, size_t pixel, double depth) {
    sight_ray ray = sight_sample_ray(&o->sight, pixel, 0, 0);
    return dvec3_add(ray.origin, dvec3_scale(ray.direction, depth));
}

// Embree's triangle is only the first to be tried.
static void assert_lands_on_its_instance(const oracle *o, const labels *l, size_t pixel, embree_hit hit) {
    const scene *s = o->embree.scene;
    uint32_t instance = (uint32_t)l->instances[pixel] - 1;
    dvec3 point = unproject(o, pixel, l->depths[pixel]);
    double least = hit.instance == instance ? foot_on(o, instance, hit.triangle, point).distance : INFINITY;
    for (size_t i = 0; least > DEPTH_TOLERANCE && i < s->meshes[s->instances[instance].mesh].triangle_count;
         i++)
        least = fmin(least, foot_on(o, instance, i, point).distance);
    if (!(least <= DEPTH_TOLERANCE))
        fail_msg("pixel %zu lands %g from instance %u", pixel, least, instance);
}

static void assert_agree(const oracle *o, const labels *l, size_t pixel) {
    const scene *s = o->embree.scene;
    dvec3 normal = dvec3_from_floats(l->normals[pixel]);
    affine camera_from_world = affine_inverse(&o->sight.world_from_camera);
    assert_vector("camera normal", pixel, l->camera_normals[pixel],
                  affine_direction(&camera_from_world, normal), 1e-6);
    assert_in_range(l->instances[pixel], 0, s->instance_count);
    const scene_instance *instance = l->instances[pixel] ? &s->instances[l->instances[pixel] - 1] : NULL;
    assert_int_equal(l->objects[pixel], instance ? instance->object + 1 : 0);
    assert_int_equal(l->materials[pixel], instance ? instance->material + 1 : 0);
    assert_near(dvec3_length(normal), instance != NULL, 1e-5);
    if (instance)
        return;
    assert_true(l->depths[pixel] == 0);
    assert_vector("albedo", pixel, l->albedos[pixel], paint_grey(0), 0);
}

// Returns how far the normal may turn as a point moves over the triangle by the tolerance of its depth.
static double turn_within_tolerance(const posed_vertex *vertices, const foot *f) {
    double rate = 0;
    for (size_t i = 0; i < 3; i++) {
        posed_vertex a = vertices[f->corners[i]], b = vertices[f->corners[(i + 1) % 3]];
        rate = fmax(rate, dvec3_length(dvec3_sub(dvec3_normalize(a.normal), dvec3_normalize(b.normal))) /
                              dvec3_length(dvec3_sub(a.position, b.position)));
    }
    return rate * DEPTH_TOLERANCE;
}

static void assert_shows_hit(const oracle *o, const labels *l, size_t pixel, embree_hit hit) {
    const scene *s = o->embree.scene;
    const scene_instance *instance = &s->instances[hit.instance];
    const scene_mesh *mesh = &s->meshes[instance->mesh];
    const scene_material *material = &s->materials[instance->material];
    foot f = foot_on(o, hit.instance, hit.triangle, unproject(o, pixel, l->depths[pixel]));
    assert_true(f.distance <= DEPTH_TOLERANCE);
    dvec3 normal = {0, 0, 0}, color = {0, 0, 0};
    for (size_t i = 0; i < 3; i++) {
        size_t corner = f.corners[i];
        normal =
            dvec3_add(normal, dvec3_scale(o->embree.vertices[hit.instance][corner].normal, f.weights[i]));
        color = dvec3_add(
            color, dvec3_scale(mesh->colors ? dvec3_from_floats(mesh->colors + 4 * corner) : paint_grey(1),
                               f.weights[i]));
    }
    dvec3 front = dvec3_scale(f.face, is_mirrored(s, instance) ? -1 : 1);
    double side = dvec3_dot(front, sight_sample_ray(&o->sight, pixel, 0, 0).direction) > 0 ? -1 : 1;
    assert_vector("normal", pixel, l->normals[pixel],
                  dvec3_scale(mesh->normals ? dvec3_normalize(normal) : front, side),
                  2e-4 + turn_within_tolerance(o->embree.vertices[hit.instance], &f));
    if (material->textures[SCENE_SLOT_BASE_COLOR].image == SCENE_NONE)
        assert_vector("albedo", pixel, l->albedos[pixel],
                      dvec3_multiply(color, dvec3_from_floats(material->base_color)), 2e-4);
}

// Every instance must show somewhere, but glass only if it counts.
static void assert_labels(const scene *s, renderer *r, bool counts_glass) {
    oracle o = {.sight = sight_of(s, STILL_WIDTH, STILL_HEIGHT, 1), .counts_glass = counts_glass};
    o.embree = embree_open(s, NULL, sight_eye(&o.sight));
    labels l = read_labels(r);
    size_t sure = 0;
    uint32_t seen = 0;
    for (size_t pixel = 0; pixel < STILL_AREA; pixel++) {
        embree_hit hit = see(&o, pixel, 0, 0);
        assert_agree(&o, &l, pixel);
        if (l.instances[pixel] != 0)
            assert_lands_on_its_instance(&o, &l, pixel, hit);
        if (!is_sure(&o, pixel, hit))
            continue;
        sure++;
        seen |= 1u << l.instances[pixel];
        assert_int_equal(l.instances[pixel], hit.instance + 1);
        if (hit.instance != SCENE_NONE)
            assert_shows_hit(&o, &l, pixel, hit);
    }
    assert_in_range(sure, STILL_AREA * 95 / 100, STILL_AREA);
    assert_int_equal(seen, (1u << (s->instance_count + counts_glass)) - 1);
    labels_free(l);
    embree_close(&o.embree);
}

static render_frame frame_of_labels(const scene *s, bool counts_glass) {
    render_frame frame = plain_frame(s, 0);
    frame.planes = planes_in_all_formats(SHOW_LABELS);
    frame.counts_glass = counts_glass;
    return frame;
}

static renderer *draw_labels(const scene *s, gnr_renderer_desc setup, bool counts_glass) {
    render_frame frame = frame_of_labels(s, counts_glass);
    renderer *r = start_renderer(s, &setup);
    submit_frame(r, &frame);
    return r;
}

TEST(labels_are_those_of_the_centre_on_every_path) {
    scene s = still_life();
    assert_int_equal(s.object_count, s.instance_count - 1);
    gnr_renderer_desc paths[MAX_PATHS];
    uint32_t count = (is_lavapipe() ? offered_visibilities : offered_paths)(still_setup(4), paths);
    for (uint32_t i = 0; i < count; i++) {
        renderer *r = start_renderer(&s, &paths[i]);
        for (int counts_glass = 0; counts_glass < 2; counts_glass++) {
            render_frame frame = frame_of_labels(&s, counts_glass);
            submit_frame(r, &frame);
            assert_labels(&s, r, counts_glass);
        }
        render_destroy(r);
    }
    scene_free(&s);
}

// The place is near the edge of an anchor's cell, where floats are at their coarsest.
TEST(labels_hold_far_from_the_origin_and_in_an_orthographic_view) {
    scene s = still_life();
    s.cameras[0].half_height = 2.2;
    for (int i = 1; i < 4; i++) {
        s.cameras[0].orthographic = i & 1;
        shift_scene(&s, i & 2 ? dvec3_add(FAR_AWAY, (dvec3){30.123, -31.7, 29.001}) : (dvec3){0, 0, 0});
        renderer *r = draw_labels(&s, still_setup(4), true);
        assert_labels(&s, r, true);
        render_destroy(r);
    }
    scene_free(&s);
}

TEST(labels_have_the_same_bytes_at_any_number_of_samples) {
    scene s = still_life();
    renderer *single = draw_labels(&s, still_setup(1), false);
    assert_labels(&s, single, false);
    for (uint32_t samples = 4; samples <= 64; samples *= 4) {
        renderer *r = draw_labels(&s, still_setup(samples), false);
        assert_planes_match(r, single, planes_in_all_formats(SHOW_LABELS));
        render_destroy(r);
    }
    render_destroy(single);
    scene_free(&s);
}

static void assert_formats_agree(renderer *r, gnr_output output, const int32_t *instances) {
    void *values = read_plane(r, output, GNR_FORMAT_VALUES);
    float(*floats)[4] = read_plane(r, output, GNR_FORMAT_FLOAT);
    uint8_t(*bytes)[4] = read_plane(r, output, GNR_FORMAT_SRGB8);
    for (size_t i = 0; i < STILL_AREA; i++) {
        int32_t id = output & SHOW_IDS ? ((int32_t *)values)[i] : 0;
        for (size_t c = 0; c < 3; c++)
            assert_true(
                floats[i][c] ==
                (output & SHOW_IDS ? (float)id : ((float *)values)[output & SHOW_VECTORS ? 3 * i + c : i]));
        assert_true(floats[i][3] == (float)(instances[i] != 0));
        if (output & SHOW_IDS)
            assert_int_equal(bytes[i][0] << 16 | bytes[i][1] << 8 | bytes[i][2],
                             (uint32_t)id * 0xd1ab8d & 0xffffff);
    }
    free(values);
    free(floats);
    free(bytes);
}

TEST(a_label_is_the_same_in_each_format_and_costs_no_shadow_ray) {
    scene s = still_life();
    render_frame frame = frame_of_labels(&s, false);
    frame.sky_rays = 4;
    gnr_renderer_desc setup = still_setup(4);
    renderer *r = start_renderer(&s, &setup);
    submit_frame(r, &frame);
    int32_t *instances = read_plane(r, GNR_OUTPUT_INSTANCE_IDS, GNR_FORMAT_VALUES);
    for (uint32_t output = 1; output < ALL_OUTPUTS; output <<= 1)
        if (output & SHOW_LABELS)
            assert_formats_agree(r, output, instances);
    size_t covered = 0;
    for (size_t i = 0; i < STILL_AREA; i++)
        covered += instances[i] != 0;
    gnr_stats stats = finish_frame(r);
    assert_int_equal(stats.covered_pixels, covered);
    assert_int_equal(stats.shadow_rays + stats.sky_rays + stats.glass_passes, 0);
    free(instances);
    render_destroy(r);
    scene_free(&s);
}

int run_label_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(labels_are_those_of_the_centre_on_every_path),
        cmocka_unit_test(labels_hold_far_from_the_origin_and_in_an_orthographic_view),
        cmocka_unit_test(labels_have_the_same_bytes_at_any_number_of_samples),
        cmocka_unit_test(a_label_is_the_same_in_each_format_and_costs_no_shadow_ray),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
