#include "answers.h"

#include "probe.h"

static const uint32_t probe_code[] = {
#include "probe.comp.inc"
};

gn_view_desc view_desc_of(const sight *v) {
    gn_view_desc desc = gn_default_view();
    desc.width = v->width;
    desc.height = v->height;
    desc.samples = v->samples;
    return desc;
}

static uint32_t light_words(const answers *a) {
    return max_u32(divide_up(a->light_count, 32), 1);
}

static size_t lit_words(const answers *a) {
    return sight_sample_count(&a->sight) * light_words(a);
}

answers answers_new(host *h, const sight *v, uint32_t light_count) {
    size_t count = sight_sample_count(v);
    answers a = {.sight = *v,
                 .light_count = light_count,
                 .penumbra_rays = gn_default_shadows().penumbra_rays,
                 .visibility = host_buffer(h, count * sizeof(uvec2)),
                 .depth = host_buffer(h, count * sizeof(float)),
                 .surfaces = host_buffer(h, count * sizeof(uint32_t))};
    a.lit = host_buffer(h, lit_words(&a) * sizeof(uint32_t));
    return a;
}

answers answers_for(host *h, const sight *v, const scene *s) {
    bool has_shares = false;
    for (uint32_t i = 0; i < s->light_count; i++)
        has_shares |= s->lights[i].size > 0;
    for (uint32_t i = 0; i < s->material_count; i++)
        has_shares |= s->materials[i].alpha == SCENE_ALPHA_BLEND;
    answers a = answers_new(h, v, s->light_count);
    if (has_shares)
        a.shares = host_buffer(h, sight_sample_count(v) * s->light_count * sizeof(float));
    return a;
}

void answers_free(host *h, answers *a) {
    gn_gpu_release(&h->own, &a->shares);
    gn_gpu_release(&h->own, &a->visibility);
    gn_gpu_release(&h->own, &a->depth);
    gn_gpu_release(&h->own, &a->surfaces);
    gn_gpu_release(&h->own, &a->lit);
}

void answers_read_mask(answers *a, host *h, const gn_view *view, VkCommandBuffer commands, bool by_id) {
    probe_push push = {.mask = gn_get_mask(view),
                       .surfaces = a->surfaces->address,
                       .lit = a->lit->address,
                       .shares = a->shares ? a->shares->address : 0,
                       .width = a->sight.width,
                       .samples = a->sight.samples,
                       .sample_count = (uint32_t)sight_sample_count(&a->sight),
                       .light_count = a->light_count,
                       .light_words = light_words(a),
                       .by_id = by_id,
                       .of_points = a->of_points,
                       .color = a->color};
    gpu_kernel probe = {.shader = GPU_SHADER(probe_code)};
    assert_ok(gn_gpu_dispatch_flat(&h->own, commands, &probe, &push, sizeof push,
                                   divide_up(push.sample_count, 64)));
}

gn_result answers_record(answers *a, host *h, gn_view *view, VkCommandBuffer commands) {
    gn_camera camera = sight_camera(a->whole ? a->whole : &a->sight);
    gn_visibility_desc visibility = gn_default_visibility();
    visibility.visibility = a->visibility->address;
    visibility.depth = a->depth->address;
    for (visibility.layer = min_u32(a->layer, 1); visibility.layer <= a->layer; visibility.layer++)
        TRY(gn_record_visibility(view, commands, &camera, &visibility));
    gn_shadow_desc shadows = gn_default_shadows();
    shadows.buffer = visibility.visibility;
    shadows.penumbra_rays = a->penumbra_rays;
    shadows.noise_seed = a->noise_seed;
    shadows.antialiases = a->antialiases;
    TRY(gn_record_shadows(view, commands, &camera, &shadows));
    answers_read_mask(a, h, view, commands, a->by_id);
    return GN_SUCCESS;
}

void answers_fill(answers *a, host *h, const mirror *m) {
    gn_view_desc desc = view_desc_of(&a->sight);
    desc.mask_budget = a->mask_budget;
    desc.counts_cost = a->counts_cost;
    gn_view *view;
    assert_ok(gn_create_view(m->world, &desc, &view));
    VkCommandBuffer commands = host_begin(h);
    assert_ok(mirror_record(m, commands, &a->sight));
    assert_ok(answers_record(a, h, view, commands));
    host_submit(h);
    host_finish(h);
    a->stats = gn_default_stats();
    assert_ok(gn_get_stats(view, &a->stats));
    if (a->languages)
        *a->languages = assert_languages_agree(view, &a->sight, a->light_count, false);
    gn_destroy_view(view);
    assert_int_equal(a->stats.unfinished_walks, 0);
    assert_int_equal(a->stats.lights_without_shadow, 0);
}

answers answers_draw(host *h, const mirror *m, const sight *v) {
    answers a = answers_for(h, v, m->scene);
    answers_fill(&a, h, m);
    return a;
}

mirror mirror_whole(host *h, gn_tracer tracer, const scene *s, const shadow_masks *masks) {
    mirror m;
    assert_ok(mirror_open(&m, h->context, tracer, s, masks));
    assert_ok(mirror_put_all(&m));
    return m;
}

answers answers_of_scene(host *h, gn_tracer tracer, const scene *s, const shadow_masks *masks,
                         const sight *v) {
    mirror m = mirror_whole(h, tracer, s, masks);
    answers a = answers_draw(h, &m, v);
    mirror_close(&m);
    assert_int_equal(a.stats.tracer, tracer);
    return a;
}

uint32_t answers_instance(const answers *a, size_t sample) {
    return ((const uvec2 *)a->visibility->mapped)[sample].x;
}

bool answers_lit(const answers *a, size_t sample, uint32_t light) {
    return ((const uint32_t *)a->lit->mapped)[sample * light_words(a) + light / 32] >> light % 32 & 1;
}

double answers_share(const answers *a, size_t sample, uint32_t light) {
    if (!a->shares)
        return answers_lit(a, sample, light);
    return ((const float *)a->shares->mapped)[sample * a->light_count + light];
}

static size_t count_bits(const answers *a, const answers *flipped_by) {
    const uint32_t *surfaces = (const uint32_t *)a->surfaces->mapped, *lit = (const uint32_t *)a->lit->mapped;
    for (size_t i = 0; i < sight_sample_count(&a->sight); i++)
        assert_int_not_equal(surfaces[i], PROBE_FAULT);
    size_t count = 0;
    for (size_t i = 0; i < lit_words(a); i++)
        count +=
            (size_t)__builtin_popcount(lit[i] ^ (flipped_by ? ((uint32_t *)flipped_by->lit->mapped)[i] : 0));
    return count;
}

size_t answers_count_lit(const answers *a) {
    return count_bits(a, NULL);
}

size_t answers_count_differences(const answers *a, const answers *b) {
    assert_int_equal(lit_words(a), lit_words(b));
    return count_bits(a, b);
}
