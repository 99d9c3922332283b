// The tracers against each other, and the beam against the CPU device, on each reference scene.
#include "shares.h"
#include "support/scenes.h"

#define RAYS_PER_DIFFERENCE 100000
#define SAMPLES_PER_DIFFERENCE 10000
#define CPU_LIGHTS 24

// One scene has too few rays to measure so small a share, so the CPU device is judged on them all.
static struct { size_t rays, differences; } all_scenes;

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

// A sample on an outline may see another surface on each device, and then their rays are not the same ones.
static bool sees_the_same(const answers *beam, size_t sample, float depth) {
    double expected = ((const float *)beam->depth->mapped)[sample];
    return fabs((depth > 0 ? sight_stored_depth(&beam->sight, depth) : 0) - expected) <= 1e-3 * expected;
}

// The renderer shows one light in each frame, so it gets only those that reach the most samples. Returns how
// many.
static uint32_t choose_lights(const answers *beam, uint32_t chosen[CPU_LIGHTS]) {
    size_t *reached = zeroed(beam->light_count, sizeof *reached);
    for (size_t i = 0; i < sight_sample_count(&beam->sight); i++)
        for (uint32_t light = 0; light < beam->light_count; light++)
            reached[light] += answers_lit(beam, i, light);
    uint32_t count = 0;
    for (; count < CPU_LIGHTS; count++) {
        chosen[count] = 0;
        for (uint32_t light = 0; light < beam->light_count; light++)
            chosen[count] = reached[light] > reached[chosen[count]] ? light : chosen[count];
        if (reached[chosen[count]] == 0)
            break;
        reached[chosen[count]] = 0;
    }
    free(reached);
    return count;
}

static shares draw_on_cpu(scene s, const sight *v, const uint32_t *chosen, uint32_t count, float *depths) {
    scene_light lights[CPU_LIGHTS];
    for (uint32_t i = 0; i < count; i++)
        lights[i] = s.lights[chosen[i]];
    s.lights = lights;
    s.light_count = count;
    failure why;
    render_device *cpu = render_open_device(&(gnr_device_desc){.name = "cpu"}, NULL, &why);
    if (!cpu)
        fail_msg("%s", why.message);
    shares drawn = shares_draw(cpu, &s, v, DEFAULT_RAYS, depths);
    render_close_device(cpu);
    return drawn;
}

static void compare_cpu_device(const scene *s, const answers *beam) {
    uint32_t chosen[CPU_LIGHTS], count = choose_lights(beam, chosen);
    float *depths = zeroed(sight_sample_count(&beam->sight), sizeof *depths);
    shares own = draw_on_cpu(*s, &beam->sight, chosen, count, depths);
    size_t other_surfaces = 0, differences = 0, rays = own.shadow_rays;
    for (size_t i = 0; i < own.sample_count; i++) {
        bool is_same = sees_the_same(beam, i, depths[i]);
        other_surfaces += !is_same;
        for (uint32_t n = 0; is_same && n < count; n++) {
            bool is_lit = answers_lit(beam, i, chosen[n]);
            if ((shares_at(&own, i, n) > 0) != is_lit && differences++ < 30)
                print_message("pixel (%zu, %zu): light %u is lit only by %s\n", i % beam->sight.width,
                              i / beam->sight.width, chosen[n], is_lit ? "beam" : own.tracer);
        }
    }
    free(depths);
    free(own.values);
    print_message("beam and embree differ in %zu of %zu rays, and see other surfaces at %zu of %zu samples\n",
                  differences, rays, other_surfaces, own.sample_count);
    assert_in_range(rays, beam->stats.shadow_rays / 4 + 1, beam->stats.shadow_rays + rays / 100);
    all_scenes.rays += rays;
    all_scenes.differences += differences;
    assert_in_range(other_surfaces, 0, own.sample_count / SAMPLES_PER_DIFFERENCE);
}

static void tracers_agree(void **state) {
    gn_tracer tracers[3];
    uint32_t count = offered_tracers(tracers);
    scene s = reference_named(*state);
    scene_pose(&s, SCENE_NONE, 1.5);
    sight v = choose_sight(&s);
    answers all[3] = {0};
    for (uint32_t i = 0; i < count; i++)
        all[i] = answers_of_scene(&test_host, tracers[i], &s, NULL, &v);
    compare_cpu_device(&s, &all[0]);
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

TEST(the_cpu_device_agrees_with_the_beam_over_those_scenes) {
    print_message("%zu of %zu rays differ\n", all_scenes.differences, all_scenes.rays);
    assert_in_range(all_scenes.rays, 20 * RAYS_PER_DIFFERENCE, SIZE_MAX);
    assert_in_range(all_scenes.differences, 0, all_scenes.rays / RAYS_PER_DIFFERENCE);
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    int failed = test_each_reference_scene(tracers_agree, open_test_host, close_test_host);
    const struct CMUnitTest totals[] = {
        cmocka_unit_test(the_cpu_device_agrees_with_the_beam_over_those_scenes)};
    return failed + cmocka_run_group_tests(totals, NULL, NULL);
}
