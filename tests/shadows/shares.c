#include "shares.h"

#include "render/renderer.h"

_Static_assert((int)GNR_TRACER_BEAM == GN_TRACER_BEAM && (int)GNR_TRACER_QUERY == GN_TRACER_QUERY &&
                   (int)GNR_TRACER_PIPELINE == GN_TRACER_PIPELINE,
               "the libraries number their tracers alike");

int open_share_tracers(void **state) {
    return is_cpu_chosen() ? open_test_device(state) : open_test_host(state);
}

uint32_t share_tracers(gnr_tracer tracers[3]) {
    if (render_describe_device(test_device)->is_native) {
        tracers[0] = GNR_TRACER_EMBREE;
        return 1;
    }
    gn_tracer offered[3];
    uint32_t count = offered_tracers(offered);
    for (uint32_t i = 0; i < count; i++)
        tracers[i] = (gnr_tracer)offered[i];
    return count;
}

void for_each_share_tracer(void (*test)(gnr_tracer)) {
    gnr_tracer tracers[3];
    for (uint32_t i = 0, count = share_tracers(tracers); i < count; i++)
        test(tracers[i]);
}

static shares shares_new(const char *tracer, const sight *v, uint32_t light_count, uint32_t penumbra_rays) {
    size_t count = sight_sample_count(v);
    return (shares){tracer, count, light_count, penumbra_rays,
                    .values = zeroed(count * light_count, sizeof(float))};
}

shares shares_of_answers(const answers *a) {
    shares all = shares_new(tracer_name(a->stats.tracer), &a->sight, a->light_count, a->penumbra_rays);
    all.shadow_rays = a->stats.shadow_rays;
    all.covered_pixels = a->stats.covered_pixels;
    for (size_t i = 0; i < all.sample_count; i++)
        for (uint32_t light = 0; light < all.light_count; light++)
            all.values[i * all.light_count + light] = (float)answers_share(a, i, light);
    return all;
}

// Writes the first channel of each pixel to every `stride`th of the values.
static gnr_stats draw_values(renderer *r, const render_frame *frame, float *values, size_t stride) {
    size_t area = (size_t)render_get_setup(r)->width * render_get_setup(r)->height;
    float *pixels = zeroed(area, sizeof(float[4]));
    gnr_stats stats = {0};
    failure why;
    if (!render_draw(r, frame, &why) || !render_finish(r, &stats, &why) ||
        !render_read(r, (gnr_output)outputs_in(frame->planes), GNR_FORMAT_FLOAT, pixels, &why))
        fail_msg("%s", why.message);
    for (size_t i = 0; i < area; i++)
        values[i * stride] = pixels[4 * i];
    free(pixels);
    return stats;
}

shares shares_draw(render_device *device, const scene *s, const sight *v, uint32_t penumbra_rays,
                   float *depths) {
    assert_int_equal(v->samples, 1);
    gnr_renderer_desc setup = gnr_default_renderer();
    setup.width = v->width;
    setup.height = v->height;
    setup.samples = 1;
    setup.tracer = GNR_TRACER_EMBREE;
    failure why;
    renderer *r = render_create(device, s, &setup, &why);
    if (!r)
        fail_msg("%s", why.message);
    render_frame frame = {.camera = v->lens,
                          .world_from_camera = v->world_from_camera,
                          .shadows = GNR_SHADOWS_RAYS,
                          .penumbra_rays = penumbra_rays,
                          .planes = planes_of(GNR_OUTPUT_LIGHT, GNR_FORMAT_FLOAT),
                          .background = GNR_BACKGROUND_TRANSPARENT};
    shares all = shares_new("embree", v, s->light_count, penumbra_rays);
    for (; frame.shown_light < s->light_count; frame.shown_light++) {
        gnr_stats stats = draw_values(r, &frame, all.values + frame.shown_light, s->light_count);
        all.shadow_rays += stats.shadow_rays;
        all.covered_pixels = stats.covered_pixels;
    }
    frame.planes = planes_of(GNR_OUTPUT_DEPTH, GNR_FORMAT_FLOAT);
    frame.shown_light = 0;
    if (depths)
        draw_values(r, &frame, depths, 1);
    render_destroy(r);
    return all;
}

shares shares_trace(gnr_tracer tracer, const scene *s, const sight *v, uint32_t penumbra_rays) {
    if (tracer == GNR_TRACER_EMBREE)
        return shares_draw(test_device, s, v, penumbra_rays, NULL);
    mirror m = mirror_whole(&test_host, (gn_tracer)tracer, s, NULL);
    answers a = answers_for(&test_host, v, s);
    a.penumbra_rays = penumbra_rays;
    answers_fill(&a, &test_host, &m);
    assert_int_equal(a.stats.tracer, tracer);
    shares all = shares_of_answers(&a);
    // This also checks the walk over each sample's lights.
    assert_int_equal(answers_count_lit(&a), shares_count_lit(&all));
    answers_free(&test_host, &a);
    mirror_close(&m);
    return all;
}

double shares_at(const shares *all, size_t sample, uint32_t light) {
    return all->values[sample * all->light_count + light];
}

size_t shares_count_lit(const shares *all) {
    size_t count = 0;
    for (size_t i = 0; i < all->sample_count * all->light_count; i++)
        count += all->values[i] > 0;
    return count;
}
