// The tracers against each other, on each reference scene.
#include "answers.h"
#include "support/scenes.h"

#define RAYS_PER_DIFFERENCE 100000

// A scene with few lights needs more pixels to have as many rays, and rays through foliage are slow.
static sight choose_sight(const scene *s) {
    uint32_t scale = has_alpha(s) ? 10 : s->light_count > 2 ? 24 : 40;
    return sight_of(s, 16 * scale, 9 * scale, 1);
}

static void list_differences(const answers *a, const answers *b) {
    for (size_t i = 0, shown = 0; i < sight_sample_count(&a->sight) && shown < 30; i++) {
        const uint32_t *seen = (const uint32_t *)a->visibility->mapped + 2 * i;
        for (uint32_t light = 0; light < a->light_count; light++) {
            if (answers_lit(a, i, light) == answers_lit(b, i, light))
                continue;
            shown++;
            print_error("pixel (%zu, %zu), instance %u, triangle %u: light %u is lit only by %s\n",
                        i % a->sight.width, i / a->sight.width, seen[0], seen[1], light,
                        tracer_name((answers_lit(a, i, light) ? a : b)->stats.tracer));
        }
    }
}

static void tracers_agree(void **state) {
    gn_tracer tracers[3];
    uint32_t count = offered_tracers(tracers);
    if (count == 1)
        skip();
    scene s = reference_named(*state);
    scene_pose(&s, SCENE_NONE, 1.5);
    sight v = choose_sight(&s);
    answers all[3] = {0};
    for (uint32_t i = 0; i < count; i++)
        all[i] = answers_of_scene(&test_host, tracers[i], &s, NULL, &v);
    scene_free(&s);

    uint64_t rays = all[0].stats.shadow_rays;
    assert_in_range(answers_count_lit(&all[0]), rays / 20 + 1, rays);
    for (uint32_t i = 1; i < count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            size_t differences = answers_count_differences(&all[i], &all[j]);
            print_message("%s and %s differ in %zu of %zu rays\n", tracer_name(tracers[j]),
                          tracer_name(tracers[i]), differences, (size_t)rays);
            if (differences > rays / RAYS_PER_DIFFERENCE) {
                list_differences(&all[i], &all[j]);
                fail();
            }
        }
    }
    for (uint32_t i = 0; i < count; i++)
        answers_free(&test_host, &all[i]);
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    return test_each_reference_scene(tracers_agree, open_test_host, close_test_host);
}
