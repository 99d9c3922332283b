// Gaps between the drawn and the traced geometry that vary from pixel to pixel.
#include "suite.h"

#define SWAY 0.05
#define PLATE_HEIGHT 0.03
#define SUN_SLOPE 0.05

// A sun shines on a floor. Near the camera lies a low plate. Far away is a flag, which the
// wind has pushed down by `sway`. Out of sight is a pane of glass, 3 to the left and facing right.
static scene build_field(double sway, dvec3 sunlight) {
    scene s;
    kit k = kit_begin(&s);
    uint32_t white = kit_material(&k, paint_grey(1), 1), cloth = kit_material(&k, paint_grey(1), 1);
    kit_last_material(&k)->double_sided = true;
    uint32_t glass = kit_material(&k, paint_grey(1), 1);
    kit_last_material(&k)->alpha = SCENE_ALPHA_BLEND;
    kit_last_material(&k)->base_color[3] = 0.5f;
    shape_plane(&k.shape, 30, 30);
    kit_place(&k, kit_mesh(&k, 0), white, affine_identity());
    shape_plane(&k.shape, 4, 4);
    kit_place(&k, kit_mesh(&k, 0), cloth, shape_at(0, 0.2 - sway, -14));
    // The camera sees only the back of the plate, so it is not drawn.
    shape_plane(&k.shape, 0.2, 0.2);
    kit_place(&k, kit_mesh(&k, 0), white,
              affine_from_trs((dvec3){-0.5, PLATE_HEIGHT, -2.5}, (dquat){1, 0, 0, 0}, (dvec3){1, 1, 1}));
    shape_plane(&k.shape, 0.2, 0.2);
    kit_place(&k, kit_mesh(&k, 0), glass,
              affine_from_trs((dvec3){-3, 1.2, -3}, (dquat){0, 0, -1, 1}, (dvec3){1, 1, 1}));
    kit_sun(&k, sunlight, paint_grey(1), 1);
    finish_with_camera(&k, (dvec3){0, 1.5, 0}, (dvec3){0, 0, -4});
    return s;
}

typedef struct findings {
    double lit_flag, lit_under_plate; // shares of the samples
} findings;

static findings survey_field(habits h) {
    scene drawn = build_field(SWAY, (dvec3){0, -1, 0}), traced = build_field(0, (dvec3){0, -1, 0});
    sight v = sight_of(&drawn, 160, 120, 1);
    take t = take_apart(&drawn, &traced, GN_TRACER_BEAM, &v, &h);
    double counts[2] = {0}, lit[2] = {0};
    for (size_t i = 0; i < sight_sample_count(&v); i++) {
        dvec3 p = dvec3_add(sight_eye(&v), dvec3_from_floats(&t.samples[i].position.x));
        bool is_flag = p.y > 0.1 && fabs(p.x) < 3.8 && fabs(p.z + 14) < 3.5;
        if (take_is_drawn(&t, i) && (is_flag || fmax(fabs(p.x + 0.5), fabs(p.z + 2.5)) < 0.15)) {
            counts[is_flag]++;
            lit[is_flag] += answers_lit(&t.answers, i, 0);
        }
    }
    assert_true(counts[0] > 50 && counts[1] > 50);
    take_free(&t);
    scene_free(&drawn);
    scene_free(&traced);
    return (findings){lit[1] / counts[1], lit[0] / counts[0]};
}

static void assert_field(habits h, bool is_flag_lit, bool is_lit_under_plate) {
    h.feed = FEED_POSITIONS_AND_DEPTH;
    findings found = survey_field(h);
    assert_near(found.lit_flag, is_flag_lit, 0);
    assert_near(found.lit_under_plate, is_lit_under_plate, 0);
}

INPUT_TEST(gaps_vary_by_pixel_and_grow_with_distance) {
    assert_field((habits){.has_windy_sheets = true}, false, false);
    assert_field((habits){.geometry_gap = 0.06f, .gap_per_distance = 1e-6f}, true, true);
    assert_field((habits){.geometry_gap = 0.06f, .has_windy_sheets = true}, true, false);
    assert_field((habits){.gap_per_distance = 0.005f, .has_windy_sheets = true}, true, false);
}

// Answers have room for a share only where the library expects glass to shade them. With these gaps, the rays
// that pass through the pane start from floor that lies tiles away from its shadow.
INPUT_TEST(glass_shades_the_rays_that_a_gap_has_moved) {
    scene s = build_field(0, (dvec3){1, -SUN_SLOPE, 0});
    sight v = sight_of(&s, 320, 240, 1);
    const habits cases[] = {{.geometry_gap = 0.8f, .gap_per_distance = 1e-6f}, {.gap_per_distance = 0.18f}};
    for (uint32_t c = 0; c < COUNT_OF(cases); c++) {
        habits h = cases[c];
        h.feed = FEED_POSITIONS_AND_DEPTH;
        take t = take_of(&s, GN_TRACER_BEAM, &v, &h);
        size_t shaded = 0;
        for (size_t i = 0; i < sight_sample_count(&v); i++) {
            dvec3 p = dvec3_from_floats(&t.samples[i].position.x);
            double gap = h.geometry_gap + h.gap_per_distance * dvec3_length(p);
            double depth = -dvec3_dot(p, affine_column(&v.world_from_camera, 2));
            dvec3 start = dvec3_scale(p, 1 - gap / depth);
            double height_at_pane = sight_eye(&v).y + start.y + gap + (start.x + 3) * SUN_SLOPE;
            if (take_is_drawn(&t, i) && fmax(fabs(height_at_pane - 1.2), fabs(start.z + 3)) < 0.19) {
                assert_near(answers_share(&t.answers, i, 0), 0.5, 0.01);
                shaded++;
            }
        }
        assert_true(shaded > 100);
        take_free(&t);
    }
    scene_free(&s);
}
