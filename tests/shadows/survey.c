#include "survey.h"

#define NO_NORMAL 0xffffffffu

typedef struct packed_point {
    float position[3];
    uint32_t normal;
} packed_point;

static survey open_survey(const mirror *m, survey_input input, const sight *v, size_t bytes) {
    survey s = {
        .mirror = m, .input = input, .sight = *v, .part = *v, .buffer = host_buffer(&test_host, bytes)};
    gn_view_desc desc = view_desc_of(v);
    desc.timed = true;
    assert_ok(gn_create_view(m->world, &desc, &s.view));
    return s;
}

survey survey_traced(const mirror *m, const sight *v) {
    return open_survey(m, SURVEY_TRACED, v, sight_sample_count(v) * sizeof(uvec2));
}

survey survey_hosted(const mirror *m, const sight *v, const truth *seen) {
    survey s = open_survey(m, SURVEY_HOSTED, v, sight_sample_count(v) * sizeof(uvec2));
    for (size_t i = 0; i < sight_sample_count(v); i++) {
        const truth_sample *sample = &seen->samples[i];
        uint32_t instance = sample->instance == SCENE_NONE ? 0 : m->instances[sample->instance].index;
        ((uvec2 *)s.buffer->mapped)[i] = (uvec2){instance, sample->triangle};
    }
    return s;
}

// This does as gn_point_normal does, and gives GN_NO_NORMAL for zero.
static uint32_t pack_normal(dvec3 n) {
    if (dvec3_length(n) == 0)
        return NO_NORMAL;
    n = dvec3_scale(n, 1 / (fabs(n.x) + fabs(n.y) + fabs(n.z)));
    double u = n.z >= 0 ? n.x : copysign(1 - fabs(n.y), n.x),
           v = n.z >= 0 ? n.y : copysign(1 - fabs(n.x), n.y);
    return (uint32_t)(lround(127 * u) + 127 + 256 * (lround(127 * v) + 127)) * 0x10001u;
}

survey survey_points(const mirror *m, const sight *v, const truth_point *points, uint32_t count) {
    survey s = open_survey(m, SURVEY_POINTS, v, count * sizeof(packed_point));
    s.part = (sight){.width = count, .height = 1, .samples = 1};
    packed_point *packed = (packed_point *)s.buffer->mapped;
    for (uint32_t i = 0; i < count; i++) {
        kit_store(packed[i].position, points[i].position);
        packed[i].normal = pack_normal(points[i].normal);
    }
    return s;
}

void survey_close(survey *s) {
    gn_destroy_view(s->view);
    gn_gpu_release(&test_host.own, &s->buffer);
}

void survey_set_region(survey *s, gn_region region) {
    assert_ok(gn_set_region(s->view, &region));
    s->part.width = min_u32(region.width, s->sight.width - region.x);
    s->part.height = min_u32(region.height, s->sight.height - region.y);
}

static void record_points(const survey *s) {
    gn_points_desc desc = gn_default_points();
    desc.count = s->part.width;
    desc.points = s->buffer->address;
    dvec3_store(desc.origin, sight_eye(&s->sight));
    assert_ok(gn_record_points(s->view, s->commands, &desc));
}

static void record_pixels(const survey *s) {
    gn_camera camera = sight_camera(&s->sight);
    gn_visibility_desc visibility = gn_default_visibility();
    gn_shadow_desc shadows = gn_default_shadows();
    shadows.buffer = visibility.visibility = s->buffer->address;
    shadows.viewport_x = s->viewport.x;
    shadows.viewport_y = s->viewport.y;
    visibility.layer = min_u32(s->layer, 1);
    for (; s->input == SURVEY_TRACED && visibility.layer <= s->layer; visibility.layer++)
        assert_ok(gn_record_visibility(s->view, s->commands, &camera, &visibility));
    assert_ok(gn_record_shadows(s->view, s->commands, &camera, &shadows));
}

void survey_record_mask(const survey *s) {
    if (s->input == SURVEY_POINTS)
        record_points(s);
    else
        record_pixels(s);
}

void survey_begin(survey *s) {
    s->commands = host_begin(&test_host);
    assert_ok(mirror_record(s->mirror, s->commands, &s->sight));
    survey_record_mask(s);
}

openness survey_read(const survey *s) {
    return openness_read(s->view, s->commands, &s->part, s->input == SURVEY_POINTS);
}

void survey_end(survey *s) {
    host_submit(&test_host);
    host_finish(&test_host);
    s->stats = gn_default_stats();
    assert_ok(gn_get_stats(s->view, &s->stats));
    assert_int_equal(s->stats.unfinished_walks, 0);
}

openness survey_sum(survey *s, gn_sum_desc desc) {
    survey_begin(s);
    assert_ok(gn_record_sum(s->view, s->commands, &desc));
    openness found = survey_read(s);
    survey_end(s);
    return found;
}

openness survey_sky(survey *s, gn_sky_desc desc) {
    survey_begin(s);
    assert_ok(gn_record_sky(s->view, s->commands, &desc));
    openness found = survey_read(s);
    survey_end(s);
    return found;
}
