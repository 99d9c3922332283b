#include "take.h"

static const uint32_t dump_code[] = {
#include "dump.comp.inc"
};
static const uint32_t dump_4x_code[] = {
#include "dump_4x.inc"
};

static gn_shadow_desc describe_input(const gbuffer *g, const sight *v, const habits *h) {
    static const gn_input_kind kinds[FEED_COUNT] = {GN_INPUT_VISIBILITY, GN_INPUT_SURFACE_NORMALS,
                                                    GN_INPUT_DEPTH,      GN_INPUT_DEPTH,
                                                    GN_INPUT_POSITIONS,  GN_INPUT_POSITIONS};
    gn_shadow_desc desc = gn_default_shadows();
    desc.input = kinds[h->feed];
    desc.antialiases = h->antialiases;
    desc.viewport_x = h->viewport[0];
    desc.viewport_y = h->viewport[1];
    if (desc.input == GN_INPUT_VISIBILITY) {
        desc.visibility = g->as_read[TARGET_VISIBILITY];
        return desc;
    }
    if (h->feed != FEED_POSITIONS_AND_FLAG)
        desc.depth = g->as_read[TARGET_DEPTH];
    if (h->feed != FEED_DEPTH)
        desc.normals = g->as_read[h->feed == FEED_SURFACE_NORMALS ? TARGET_SURFACE_NORMALS : TARGET_NORMAL];
    if (desc.input == GN_INPUT_POSITIONS)
        desc.positions = g->as_read[TARGET_POSITION];
    desc.normal_encoding = h->encoding;
    desc.geometry_gap = h->geometry_gap;
    desc.gap_per_distance = h->gap_per_distance;
    desc.thin = h->has_thin_sheets ? g->sheets : desc.thin;
    desc.gap_scales = h->has_windy_sheets ? g->sheets : desc.gap_scales;
    affine frame = habits_input_frame(h, v);
    memcpy(desc.world_from_input, frame.m, sizeof desc.world_from_input);
    return desc;
}

static void dump(take *t, VkCommandBuffer commands, const gbuffer *g, const gn_view *view) {
    size_t count = sight_sample_count(&t->sight);
    t->dump = host_buffer(&test_host, count * sizeof *t->samples);
    t->samples = (const drawn_sample *)t->dump->mapped;
    const gn_image images[GPU_SAMPLED_IMAGES] = {g->as_read[TARGET_POSITION], g->as_read[TARGET_SHADING]};
    gpu_kernel kernel = {.shader = t->sight.samples == 1 ? GPU_SHADER(dump_code) : GPU_SHADER(dump_4x_code)};
    dump_push push = {gn_get_mask(view), t->dump->address, t->habits.feed != FEED_VISIBILITY, 0};
    assert_ok(gn_gpu_bind_images(&test_host.own, commands, images, VK_NULL_HANDLE));
    assert_ok(gn_gpu_dispatch_flat(&test_host.own, commands, &kernel, &push, sizeof push,
                                   divide_up((uint32_t)count, 64)));
}

static gn_view *view_onto(const mirror *m, const sight *v) {
    gn_view *view;
    gn_view_desc view_desc = view_desc_of(v);
    assert_ok(gn_create_view(m->world, &view_desc, &view));
    return view;
}

gn_view *open_view(host *h, mirror *m, const scene *s, gn_tracer tracer, const sight *v) {
    *m = mirror_whole(h, tracer, s, NULL);
    return view_onto(m, v);
}

take take_apart(const scene *drawn, const scene *traced, gn_tracer tracer, const sight *v, const habits *h) {
    take t = {.scene = drawn, .sight = *v, .habits = *h, .answers = answers_for(&test_host, v, drawn)};
    if (h->antialiases && !t.answers.shares)
        t.answers.shares =
            host_buffer(&test_host, sight_sample_count(v) * drawn->light_count * sizeof(float));
    mirror m;
    assert_ok(mirror_open(&m, test_host.context, tracer, traced, NULL));
    m.has_thin_sheets = h->has_thin_sheets;
    m.reverses_winding = h->reverses_winding;
    assert_ok(mirror_put_all(&m));
    gn_view *view = view_onto(&m, v);

    VkCommandBuffer commands = host_begin(&test_host);
    assert_ok(mirror_record(&m, commands, v));
    gbuffer g = gbuffer_draw(commands, drawn, &m, v, h);
    gn_camera camera = habits_camera(h, v);
    gn_shadow_desc desc = describe_input(&g, v, h);
    assert_ok(gn_record_shadows(view, commands, &camera, &desc));
    if (h->sky_rays > 0) {
        gn_sky_desc sky = sky_of(h->sky_rays);
        assert_ok(gn_record_sky(view, commands, &sky));
        t.sky = openness_read(view, commands, v, false);
    }
    answers_read_mask(&t.answers, &test_host, view, commands, false);
    dump(&t, commands, &g, view);
    host_submit(&test_host);
    host_finish(&test_host);

    gn_stats *stats = &t.answers.stats;
    *stats = gn_default_stats();
    assert_ok(gn_get_stats(view, stats));
    gbuffer_free(&g);
    mirror_close(&m);
    assert_int_equal(stats->unfinished_walks, 0);
    for (size_t i = 0; i < sight_sample_count(v); i++)
        if (take_is_drawn(&t, i) ? take_surface(&t, i) >= GN_NO_SURFACE
                                 : take_surface(&t, i) != GN_NO_SURFACE)
            fail_msg("%s: the mask and the rasteriser disagree on whether sample %zu is covered",
                     feed_name(h->feed), i);
    return t;
}

take take_of(const scene *s, gn_tracer tracer, const sight *v, const habits *h) {
    return take_apart(s, s, tracer, v, h);
}

void take_free(take *t) {
    answers_free(&test_host, &t->answers);
    openness_free(&t->sky);
    gn_gpu_release(&test_host.own, &t->dump);
}

bool take_is_drawn(const take *t, size_t sample) {
    return t->samples[sample].albedo >= 0;
}

uint32_t take_surface(const take *t, size_t sample) {
    return ((const uint32_t *)t->answers.surfaces->mapped)[sample];
}

// Of unit length for a sun.
static dvec3 way_to_light(const take *t, size_t sample, const scene_light *light) {
    const affine *place = &t->scene->nodes[light->node].world_from_node;
    if (light->kind == SCENE_LIGHT_SUN)
        return dvec3_normalize(affine_column(place, 2));
    affine frame = habits_input_frame(&t->habits, &t->sight);
    return dvec3_sub(affine_column(place, 3),
                     affine_point(&frame, dvec3_from_floats(&t->samples[sample].position.x)));
}

double take_cosine(const take *t, size_t sample, uint32_t light) {
    return dvec3_dot(dvec3_from_floats(&t->samples[sample].normal.x),
                     dvec3_normalize(way_to_light(t, sample, &t->scene->lights[light])));
}

double take_illuminance(const take *t, size_t sample, uint32_t light) {
    const scene_light *l = &t->scene->lights[light];
    dvec3 way = way_to_light(t, sample, l);
    double square = dvec3_dot(way, way), reach = square / ((double)l->range * l->range);
    double share = fmax(take_cosine(t, sample, light), 0) * fmax(1 - reach * reach, 0) / square;
    if (l->kind == SCENE_LIGHT_SPOT) {
        dvec3 back = dvec3_normalize(affine_column(&t->scene->nodes[l->node].world_from_node, 2));
        double inner = cos((double)l->inner_cone), outer = cos((double)l->outer_cone);
        double within = (dvec3_dot(back, dvec3_normalize(way)) - outer) / fmax(inner - outer, 0.001);
        share *= pow(fmin(fmax(within, 0), 1), 2);
    }
    return share * l->intensity * fmaxf(l->color[0], fmaxf(l->color[1], l->color[2]));
}
