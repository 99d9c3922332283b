#include "sensors.h"

// The sums start with this, which shows that the call adds to them.
#define EARLIER_SUM 0x01010101u

gn_sensors_desc sensors_of(const gn_direction *directions, uint32_t direction_count, uint32_t sensor_count) {
    gn_sensors_desc desc = gn_default_sensors();
    desc.directions = directions;
    desc.direction_count = direction_count;
    desc.count = sensor_count;
    return desc;
}

uint32_t *sum_at_sensors(const mirror *m, const sight *v, const sensor *sensors, gn_sensors_desc desc,
                         gn_stats *stats) {
    size_t sum_count = (size_t)desc.count * desc.group_count;
    gpu_range *input = host_buffer(&test_host, desc.count * sizeof *sensors);
    gpu_range *output = host_buffer(&test_host, sum_count * sizeof(uint32_t));
    memcpy(input->mapped, sensors, desc.count * sizeof *sensors);
    memset(output->mapped, EARLIER_SUM & 0xff, sum_count * sizeof(uint32_t));
    desc.sensors = input->address;
    desc.sums = output->address;
    dvec3_store(desc.origin, sight_eye(v));

    gn_view_desc size = view_desc_of(v);
    gn_view *view;
    assert_ok(gn_create_view(m->world, &size, &view));
    VkCommandBuffer commands = host_begin(&test_host);
    assert_ok(mirror_record(m, commands, v));
    assert_ok(gn_record_sensors(view, commands, &desc));
    gn_gpu_order(&test_host.own, commands, GPU_KERNELS | GPU_LAUNCHES, GPU_READBACK);
    host_submit(&test_host);
    host_finish(&test_host);
    gn_stats own = gn_default_stats();
    stats = stats ? stats : &own;
    assert_ok(gn_get_stats(view, stats));
    assert_int_equal(stats->unfinished_walks, 0);

    uint32_t *sums = zeroed(sum_count, sizeof *sums);
    for (size_t i = 0; i < sum_count; i++)
        sums[i] = ((const uint32_t *)output->mapped)[i] - EARLIER_SUM;
    gn_destroy_view(view);
    gn_gpu_release(&test_host.own, &input);
    gn_gpu_release(&test_host.own, &output);
    return sums;
}
