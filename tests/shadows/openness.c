#include "openness.h"

static const uint32_t probe_code[] = {
#include "openness_probe.comp.inc"
};

openness openness_read(const gn_view *view, VkCommandBuffer commands, const sight *v, bool of_points) {
    openness o = {.count = sight_sample_count(v)};
    o.buffer = host_buffer(&test_host, o.count * sizeof *o.at);
    o.at = (const open_sample *)o.buffer->mapped;
    openness_push push = {gn_get_mask(view), o.buffer->address, v->width,
                          v->samples,        (uint32_t)o.count, of_points};
    gpu_kernel probe = {.shader = GPU_SHADER(probe_code)};
    assert_ok(gn_gpu_dispatch_flat(&test_host.own, commands, &probe, &push, sizeof push,
                                   divide_up(push.count, 64)));
    return o;
}

void openness_free(openness *o) {
    gn_gpu_release(&test_host.own, &o->buffer);
}

void assert_same_openness(openness a, openness b) {
    assert_int_equal(a.count, b.count);
    assert_memory_equal(a.at, b.at, a.count * sizeof *a.at);
    openness_free(&a);
    openness_free(&b);
}

void assert_is_unsummed(const open_sample *sample) {
    assert_near(sample->share, 1, 0);
    assert_near(sample->contact_share, 1, 0);
    assert_near(sample->sum, 0, 0);
}

size_t openness_count_partial(const openness *o) {
    size_t count = 0;
    for (size_t i = 0; i < o->count; i++)
        count += o->at[i].share > 0 && o->at[i].share < 1;
    return count;
}

gn_sky_desc sky_of(uint32_t rays) {
    gn_sky_desc desc = gn_default_sky();
    desc.rays = rays;
    return desc;
}

gn_sum_desc sum_of(const gn_direction *directions, uint32_t count) {
    gn_sum_desc desc = gn_default_sum();
    desc.directions = directions;
    desc.count = count;
    return desc;
}
