// A host's own acceleration structure, traced in place of a world's instances.
#include "answers.h"
#include "image.h"
#include "openness.h"

#define SIZE 16

// The structure's origin, which is on no anchor.
static const dvec3 origin = {1000.25, -200, 70};

static VkDeviceAddress structure_address(const gpu_range *range) {
    VkAccelerationStructureDeviceAddressInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR,
        .accelerationStructure = range->structure};
    return test_host.own.vk.GetAccelerationStructureDeviceAddressKHR(test_host.own.device, &info);
}

// A range that goes with this frame.
static VkDeviceAddress stage(const void *data, size_t size) {
    gpu_range *range = host_buffer(&test_host, size);
    VkDeviceAddress address = range->address;
    if (data)
        memcpy(range->mapped, data, size);
    gn_gpu_release(&test_host.own, &range);
    return address;
}

// Of one triangle, or one instance.
static gpu_range *build(VkCommandBuffer commands, VkAccelerationStructureTypeKHR type,
                        VkAccelerationStructureGeometryKHR geometry) {
    gpu *g = &test_host.own;
    geometry.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR;
    VkAccelerationStructureBuildGeometryInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
        .type = type,
        .geometryCount = 1,
        .pGeometries = &geometry};
    VkAccelerationStructureBuildSizesInfoKHR sizes = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    const VkAccelerationStructureBuildRangeInfoKHR one = {.primitiveCount = 1}, *ranges = &one;
    g->vk.GetAccelerationStructureBuildSizesKHR(g->device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR,
                                                &info, &one.primitiveCount, &sizes);
    gpu_range *range;
    assert_ok(gn_gpu_allocate(g, GPU_HEAP_DEVICE, sizes.accelerationStructureSize, NULL, &range));
    VkAccelerationStructureCreateInfoKHR create = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
        .buffer = range->buffer,
        .offset = range->offset,
        .size = sizes.accelerationStructureSize,
        .type = type};
    assert_ok(GPU_CALL(g, CreateAccelerationStructureKHR, &create, NULL, &range->structure));
    info.dstAccelerationStructure = range->structure;
    info.scratchData.deviceAddress = stage(NULL, sizes.buildScratchSize);
    g->vk.CmdBuildAccelerationStructuresKHR(commands, 1, &info, &ranges);
    gn_gpu_barrier(g, commands);
    return range;
}

// A triangle that covers x < 0 near the origin. It is not flagged opaque, and has an index and an offset that
// mean something only to the host.
static gpu_range *build_top_level(VkCommandBuffer commands, gpu_range **bottom) {
    static const float corners[] = {0, -9, -2, 0, 9, -2, -9, 0, -2};
    VkAccelerationStructureGeometryKHR triangle = {
        .geometryType = VK_GEOMETRY_TYPE_TRIANGLES_KHR,
        .geometry.triangles = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
                               .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
                               .vertexData.deviceAddress = stage(corners, sizeof corners),
                               .vertexStride = 3 * sizeof(float),
                               .maxVertex = 2,
                               .indexType = VK_INDEX_TYPE_NONE_KHR}};
    *bottom = build(commands, VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR, triangle);
    VkAccelerationStructureInstanceKHR instance = {
        .transform.matrix = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}},
        .instanceCustomIndex = 777777,
        .mask = 0xff,
        .instanceShaderBindingTableRecordOffset = 5,
        .accelerationStructureReference = structure_address(*bottom)};
    VkAccelerationStructureGeometryKHR instances = {
        .geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR,
        .geometry.instances = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
                               .data.deviceAddress = stage(&instance, sizeof instance)}};
    return build(commands, VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR, instances);
}

// The camera is half a metre right of the origin, and sees a wall 8 deep that exists only in its depth image.
static answers draw_wall(const mirror *m, openness *toward_sun) {
    sight v = {SIZE,
               SIZE,
               1,
               {.orthographic = true, .half_height = 1, .near = 7},
               shape_at(origin.x + 0.5, origin.y, origin.z)};
    gn_view_desc view_desc = view_desc_of(&v);
    gn_view *view;
    assert_ok(gn_create_view(m->world, &view_desc, &view));
    VkCommandBuffer commands = host_begin(&test_host);
    gpu_range *bottom, *top = build_top_level(commands, &bottom);
    gn_update_desc update = gn_default_update();
    memcpy(update.focus, &origin, sizeof update.focus);
    update.top_level = top->structure;
    assert_ok(gn_record_world(m->world, commands, &update));

    host_image depth = image_create(&test_host, commands, VK_FORMAT_D32_SFLOAT, SIZE, SIZE);
    image_clear_depth(&test_host, commands, &depth, (float)sight_stored_depth(&v, 8));
    gn_shadow_desc shadows = gn_default_shadows();
    shadows.input = GN_INPUT_DEPTH;
    shadows.depth = (gn_image){depth.view, VK_IMAGE_LAYOUT_GENERAL, VK_FORMAT_D32_SFLOAT};
    gn_camera camera = sight_camera(&v);
    assert_ok(gn_record_shadows(view, commands, &camera, &shadows));
    gn_sum_desc sum = sum_of(&(gn_direction){{0, 0, 1}, 1}, 1);
    assert_ok(gn_record_sum(view, commands, &sum));
    *toward_sun = openness_read(view, commands, &v, false);
    answers a = answers_new(&test_host, &v, m->scene->light_count);
    answers_read_mask(&a, &test_host, view, commands, false);
    host_submit(&test_host);
    gn_gpu_release(&test_host.own, &top);
    gn_gpu_release(&test_host.own, &bottom);
    host_finish(&test_host);
    image_destroy(&test_host, &depth);
    return a;
}

TEST(a_hosts_top_level_casts_the_shadows) {
    gn_tracer tracers[3];
    uint32_t count = offered_tracers(tracers);
    if (count == 1)
        skip();
    scene s;
    kit k = kit_begin(&s);
    kit_sun(&k, (dvec3){0, 0, -1}, paint_grey(1), 1);
    kit_lamp_at(&k, dvec3_add(origin, (dvec3){-0.25, 0, 1}), paint_grey(1), 1, INFINITY);
    kit_lamp_at(&k, dvec3_add(origin, (dvec3){-1, 0, -3}), paint_grey(1), 1, INFINITY);
    scene_place(&s);
    for (uint32_t i = 1; i < count; i++) {
        mirror m;
        assert_ok(mirror_open(&m, test_host.context, tracers[i], &s, NULL));
        assert_ok(mirror_put_all(&m));
        openness toward_sun;
        answers a = draw_wall(&m, &toward_sun);
        // The edge's shadows fall at x = 0 and x = 0.5. The second lamp is short of the triangle.
        for (size_t pixel = 0; pixel < sight_sample_count(&a.sight); pixel++) {
            assert_int_equal(answers_lit(&a, pixel, 0), pixel % SIZE >= SIZE / 4);
            assert_int_equal(answers_lit(&a, pixel, 1), pixel % SIZE >= SIZE / 2);
            assert_true(answers_lit(&a, pixel, 2));
            assert_near(toward_sun.at[pixel].share, answers_lit(&a, pixel, 0), 0);
        }
        openness_free(&toward_sun);
        answers_free(&test_host, &a);
        mirror_close(&m);
    }
    scene_free(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hosts_top_level_casts_the_shadows),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_host, close_test_host);
}
