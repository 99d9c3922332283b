// The benchmark is only as hard as it claims if the town keeps its counts. Embree finds what the camera sees.
#include "scene/reference/reference.h"

#include "scene/reference/kit.h"
#include "support/embree_calls.h"
#include "support/unit.h"

#include <string.h>

#define WIDTH 64
#define HEIGHT 36

typedef struct traced_town {
    scene scene;
    RTCDevice device;
    RTCScene top;
} traced_town;

typedef struct sighting {
    uint32_t instance; // or RTC_INVALID_GEOMETRY_ID
    double distance;
    dvec3 point, normal; // the normal is the smooth one, turned to the viewer's side
} sighting;

static scene build_town(uint32_t scale) {
    scene s;
    failure why;
    if (!reference_find("town")->build(&s, &(reference_options){.scale = scale}, &why))
        fail_msg("%s", why.message);
    return s;
}

static void attach(RTCScene to, RTCGeometry geometry, uint32_t id) {
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(to, geometry, id);
    rtcReleaseGeometry(geometry);
}

static RTCScene mesh_tree(RTCDevice device, const scene_mesh *mesh) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    const size_t stride = 3 * sizeof(float);
    memcpy(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, stride,
                                   mesh->vertex_count),
           mesh->positions, stride * mesh->vertex_count);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, mesh->indices, 0, stride,
                               mesh->triangle_count);
    RTCScene tree = rtcNewScene(device);
    attach(tree, geometry, 0);
    rtcCommitScene(tree);
    return tree;
}

static void pose(traced_town *t, double time) {
    scene_pose(&t->scene, SCENE_NONE, time);
    for (uint32_t i = 0; i < t->scene.instance_count; i++) {
        float rows[12];
        for (int j = 0; j < 12; j++)
            rows[j] = (float)t->scene.nodes[t->scene.instances[i].node].world_from_node.m[j / 4][j % 4];
        rtcSetGeometryTransform(rtcGetGeometry(t->top, i), 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, rows);
        rtcCommitGeometry(rtcGetGeometry(t->top, i));
    }
    rtcCommitScene(t->top);
}

static traced_town trace_town(uint32_t scale) {
    traced_town t = {.scene = build_town(scale), .device = rtcNewDevice("threads=1")};
    t.top = rtcNewScene(t.device);
    for (uint32_t mesh = 0; mesh < t.scene.mesh_count; mesh++) {
        RTCScene tree = mesh_tree(t.device, &t.scene.meshes[mesh]);
        for (uint32_t i = 0; i < t.scene.instance_count; i++)
            if (t.scene.instances[i].mesh == mesh) {
                RTCGeometry instance = rtcNewGeometry(t.device, RTC_GEOMETRY_TYPE_INSTANCE);
                rtcSetGeometryInstancedScene(instance, tree);
                attach(t.top, instance, i);
            }
        rtcReleaseScene(tree);
    }
    pose(&t, 0);
    return t;
}

static void release(traced_town *t) {
    rtcReleaseScene(t->top);
    rtcReleaseDevice(t->device);
    scene_free(&t->scene);
}

static sighting look(const traced_town *t, dvec3 from, dvec3 along) {
    struct RTCRayHit query = {
        .ray = {.org_x = (float)from.x,
                .org_y = (float)from.y,
                .org_z = (float)from.z,
                .dir_x = (float)along.x,
                .dir_y = (float)along.y,
                .dir_z = (float)along.z,
                .tfar = INFINITY,
                .mask = UINT32_MAX},
        .hit = {.geomID = RTC_INVALID_GEOMETRY_ID, .instID = {RTC_INVALID_GEOMETRY_ID}}};
    embree_intersect(t->top, &(embree_context){0}, &query);
    sighting seen = {.instance = query.hit.instID[0], .distance = query.ray.tfar};
    if (seen.instance == RTC_INVALID_GEOMETRY_ID)
        return seen;
    const scene_instance *instance = &t->scene.instances[seen.instance];
    const scene_mesh *mesh = &t->scene.meshes[instance->mesh];
    double weights[] = {1 - query.hit.u - query.hit.v, query.hit.u, query.hit.v};
    for (size_t i = 0; i < 3; i++) {
        size_t vertex = mesh->indices[3 * (size_t)query.hit.primID + i];
        seen.normal =
            dvec3_add(seen.normal, dvec3_scale(dvec3_from_floats(mesh->normals + 3 * vertex), weights[i]));
    }
    seen.normal = affine_direction(&t->scene.nodes[instance->node].world_from_node, seen.normal);
    seen.normal = dvec3_scale(seen.normal, dvec3_dot(seen.normal, along) > 0 ? -1 : 1);
    seen.point = dvec3_add(from, dvec3_scale(along, seen.distance));
    return seen;
}

static sighting look_through(const traced_town *t, int pixel) {
    const affine *camera = &t->scene.nodes[t->scene.cameras[0].node].world_from_node;
    double step = tan(t->scene.cameras[0].vertical_fov / 2) / HEIGHT;
    int row = pixel / WIDTH;
    dvec3 along = {(2 * (pixel % WIDTH) + 1 - WIDTH) * step, (HEIGHT - 2 * row - 1) * step, -1};
    return look(t, affine_column(camera, 3), dvec3_normalize(affine_direction(camera, along)));
}

static uint32_t shadow_rays(const scene *s, const sighting *seen) {
    uint32_t rays = 0;
    for (uint32_t i = 0; i < s->light_count; i++) {
        const affine *place = &s->nodes[s->lights[i].node].world_from_node;
        dvec3 to_light = s->lights[i].kind == SCENE_LIGHT_SUN
                             ? affine_column(place, 2)
                             : dvec3_sub(affine_column(place, 3), seen->point);
        rays += dvec3_dot(to_light, seen->normal) > 0 && dvec3_length(to_light) < s->lights[i].range;
    }
    return rays;
}

static uint32_t count_moving(const scene *s) {
    uint32_t moving = 0;
    for (uint32_t i = 0; i < s->instance_count; i++)
        moving += s->nodes[s->instances[i].node].moving;
    return moving;
}

TEST(the_town_has_its_stated_counts) {
    scene s = build_town(1);
    uint64_t triangles = 0;
    for (uint32_t i = 0; i < s.instance_count; i++)
        triangles += s.meshes[s.instances[i].mesh].triangle_count;
    assert_in_range(triangles, 1200000, 2000000);
    assert_in_range(s.instance_count, 10000, 13000);
    assert_int_equal(count_moving(&s), 256);
    assert_int_equal(s.light_count, 1 + 1024);
    assert_int_equal(s.lights[0].kind, SCENE_LIGHT_SUN);
    for (uint32_t i = 1; i < s.light_count; i++)
        assert_true(s.lights[i].kind == SCENE_LIGHT_POINT && s.lights[i].range == 15 &&
                    s.lights[i].casts_shadow);
    scene_free(&s);
}

TEST(all_that_is_marked_as_moving_moves) {
    scene before = build_town(1);
    scene after = build_town(1);
    scene_pose(&after, SCENE_NONE, 1);
    for (uint32_t i = 0; i < after.node_count; i++)
        if (after.nodes[i].moving)
            assert_memory_not_equal(&before.nodes[i].world_from_node, &after.nodes[i].world_from_node,
                                    sizeof(affine));
    scene_free(&before);
    scene_free(&after);
}

TEST(the_average_covered_pixel_needs_four_rays_all_along_the_path) {
    const int steps = 20;
    traced_town t = trace_town(1);
    for (int step = 0; step < steps; step++) {
        pose(&t, t.scene.drive_duration * step / steps);
        double rays = 0;
        int covered = 0;
        for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
            sighting seen = look_through(&t, pixel);
            assert_true(seen.distance > 1);
            if (seen.instance != RTC_INVALID_GEOMETRY_ID) {
                covered++;
                rays += shadow_rays(&t.scene, &seen);
            }
        }
        assert_true(covered > WIDTH * HEIGHT * 2 / 3);
        assert_near(rays / covered, 4.6, 0.45);
    }
    release(&t);
}

TEST(no_lamp_is_shut_in) {
    traced_town t = trace_town(1);
    for (uint32_t i = 1; i < t.scene.light_count; i++) {
        dvec3 lamp = affine_column(&t.scene.nodes[t.scene.lights[i].node].world_from_node, 3);
        // Down, and aslant to four sides.
        for (int side = 0; side < 5; side++) {
            dvec3 along = side < 4 ? (dvec3){0.8 * cos(side * PI / 2), -0.6, 0.8 * sin(side * PI / 2)}
                                   : (dvec3){0, -1, 0};
            assert_true(look(&t, lamp, along).distance > 0.3);
        }
    }
    release(&t);
}

TEST(ten_times_the_town_surrounds_the_same_view) {
    traced_town small = trace_town(1);
    traced_town large = trace_town(10);
    assert_int_equal(large.scene.light_count, 1 + 10240);
    assert_near((double)large.scene.instance_count / small.scene.instance_count, 10.25, 0.25);
    assert_int_equal(count_moving(&large.scene), 256);
    for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++)
        assert_int_equal(look_through(&small, pixel).instance, look_through(&large, pixel).instance);
    release(&small);
    release(&large);
}

TEST(a_scale_past_the_limit_is_refused) {
    scene s;
    failure why;
    assert_false(reference_find("town")->build(&s, &(reference_options){.scale = 64}, &why));
    assert_non_null(strstr(why.message, "limit of 63"));
}

static double ripples(double u, double v) {
    return 0.01 * paint_noise(u, v, 9);
}

TEST(a_normal_map_on_threads_is_the_one_that_is_painted_texel_by_texel) {
    scene s;
    kit k = kit_begin(&s);
    const paint_relief relief = {ripples};
    kit_image(&k, PAINT_RELIEF_SIDE, PAINT_RELIEF_SIDE, paint_normals, &relief);
    k.threads = 3;
    kit_normal_map(&k, &relief);
    assert_memory_equal(s.images[0].pixels, s.images[1].pixels,
                        (size_t)4 * PAINT_RELIEF_SIDE * PAINT_RELIEF_SIDE);
    scene_free(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_town_has_its_stated_counts),
        cmocka_unit_test(all_that_is_marked_as_moving_moves),
        cmocka_unit_test(the_average_covered_pixel_needs_four_rays_all_along_the_path),
        cmocka_unit_test(no_lamp_is_shut_in),
        cmocka_unit_test(ten_times_the_town_surrounds_the_same_view),
        cmocka_unit_test(a_scale_past_the_limit_is_refused),
        cmocka_unit_test(a_normal_map_on_threads_is_the_one_that_is_painted_texel_by_texel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
