// Thin surfaces, which light may reach from behind.
#include "suite.h"

#define SOFT_RADIUS 0.25

enum {
    LIGHT_ABOVE,
    LIGHT_BELOW,
    LIGHT_LAMP
};

// Each input on each tracer has kernels of its own, which are slow to compile, though the tracers share the
// code for thin surfaces.
static bool tries_everything(void) {
    return getenv("GNOMON_FULL_SIZE") != NULL;
}

static uint32_t add_sheet_material(kit *k) {
    uint32_t material = kit_material(k, paint_grey(1), 1);
    kit_last_material(k)->double_sided = true;
    return material;
}

static void add_square(kit *k, uint32_t material, double half_side, dvec3 centre, bool faces_down) {
    shape_plane(&k->shape, half_side, half_side);
    kit_place(k, kit_mesh(k, SHAPE_NORMALS), material,
              affine_from_trs(centre, (dquat){faces_down, 0, 0, !faces_down}, (dvec3){1, 1, 1}));
}

// The camera looks up at a leaf, and at an ordinary ceiling beside it, both at y = 0. A roof 1 above them
// covers all of x < -0.3, and a shelf below them all of z > 0.5. The lights come from each side in turn.
static scene build_canopy(double sun_radius) {
    scene s;
    kit k = kit_begin(&s);
    uint32_t white = kit_material(&k, paint_grey(1), 1);
    add_square(&k, add_sheet_material(&k), 1, (dvec3){0, 0, 0}, false);
    add_square(&k, white, 1, (dvec3){2.1, 0, 0}, true);
    add_square(&k, white, 5, (dvec3){-5.3, 1, 0}, false);
    add_square(&k, white, 5, (dvec3){0, -1, 5.5}, true);
    kit_sun(&k, (dvec3){0, -1, 0}, paint_grey(1), 1);
    s.lights->size = (float)sun_radius;
    kit_sun(&k, (dvec3){0, 1, 0}, paint_grey(1), 1);
    kit_lamp_at(&k, (dvec3){-0.9, 2, 0}, paint_grey(1), 1, INFINITY);
    finish_with_camera(&k, (dvec3){0.4, -3.5, -1.5}, (dvec3){0.8, 0, 0});
    return s;
}

static dvec3 point_at(const take *t, size_t sample) {
    return dvec3_add(sight_eye(&t->sight), dvec3_from_floats(&t->samples[sample].position.x));
}

// With depth alone, a ray from the very rim of the ceiling may pass around it.
static bool is_on_canopy(const take *t, size_t sample) {
    dvec3 p = point_at(t, sample);
    bool is_off_rim = p.x < 1.05 || fmax(fabs(p.x - 2.1), fabs(p.z)) < 0.98;
    return take_is_drawn(t, sample) && fabs(p.y) < 0.01 && is_off_rim;
}

static void assert_canopy_is_lit(const scene *s, gn_tracer tracer, habits h) {
    sight v = sight_of(s, 96, 64, 1);
    take t = take_of(s, tracer, &v, &h);
    size_t counts[3][2] = {{0}};
    for (size_t i = 0; i < sight_sample_count(&v); i++) {
        dvec3 p = point_at(&t, i);
        const double past_edges[] = {
            [LIGHT_ABOVE] = p.x + 0.3, [LIGHT_BELOW] = 0.5 - p.z, [LIGHT_LAMP] = p.x - 0.3};
        for (uint32_t light = 0; light < COUNT_OF(past_edges) && is_on_canopy(&t, i); light++) {
            bool may_be_lit = light == LIGHT_BELOW || (h.has_thin_sheets && p.x < 1.05);
            bool is_lit = answers_lit(&t.answers, i, light);
            if (fabs(past_edges[light]) > 0.05 && is_lit != (may_be_lit && past_edges[light] > 0))
                fail_msg("%s: light %u is wrong at %.3f, %.3f", feed_name(h.feed), light, p.x, p.z);
            counts[light][is_lit]++;
        }
    }
    for (uint32_t light = 0; light < 3 && h.has_thin_sheets; light++)
        assert_true(counts[light][0] > 100 && counts[light][1] > 100);
    take_free(&t);
}

INPUT_TEST(thin_sheets_are_lit_from_either_side) {
    scene s = build_canopy(0);
    gn_tracer tracers[3];
    for (uint32_t i = 0, count = offered_tracers(tracers); i < count; i++)
        for (feed f = 0; f < FEED_COUNT; f++)
            if (tries_everything() || (i == 0 ? f != FEED_DEPTH : i == 1 && f == FEED_SURFACE_NORMALS))
                assert_canopy_is_lit(&s, tracers[i], (habits){.feed = f, .has_thin_sheets = true});
    assert_canopy_is_lit(&s, GN_TRACER_BEAM, (habits){.feed = FEED_VISIBILITY});
    scene_free(&s);
}

// The roof's edge hides a circular segment of the sun.
static void assert_penumbra_is_right(gn_tracer tracer, feed f) {
    scene s = build_canopy(SOFT_RADIUS);
    sight v = sight_of(&s, 144, 96, 1);
    take t = take_of(&s, tracer, &v, &(habits){.feed = f, .has_thin_sheets = true});
    double squares = 0, count = 0;
    for (size_t i = 0; i < sight_sample_count(&v); i++) {
        double x = point_at(&t, i).x, offset = (x + 0.3) / tan(SOFT_RADIUS);
        double share = answers_share(&t.answers, i, LIGHT_ABOVE);
        if (is_on_canopy(&t, i) && fabs(offset) < 1) {
            squares += pow(share - 0.5 - (offset * sqrt(1 - offset * offset) + asin(offset)) / PI, 2);
            count++;
        } else if (is_on_canopy(&t, i) && fabs(offset) > 1.25) {
            assert_near(share, offset > 0 && x < 1.05, x < 1.05 ? 0.02 : 0);
        }
    }
    print_message("%s: the penumbra is within %.4f RMS\n", tracer_name(tracer), sqrt(squares / count));
    assert_true(count > 100 && sqrt(squares / count) < 0.03);
    take_free(&t);
    scene_free(&s);
}

INPUT_TEST(thin_sheets_have_penumbrae_from_behind) {
    gn_tracer tracers[3];
    for (uint32_t i = 0, count = offered_tracers(tracers); i < count; i++)
        for (feed f = 0; f < FEED_COUNT; f++)
            if (tries_everything() || (i == 0 && f == FEED_SURFACE_NORMALS))
                assert_penumbra_is_right(tracers[i], f);
}

// The camera is inside a box whose walls have no thickness. Sheets run through one, at 20 to 86 degrees.
static scene build_pierced_room(void) {
    scene s;
    kit k = kit_begin(&s);
    uint32_t white = kit_material(&k, paint_grey(1), 1), sheet = add_sheet_material(&k);
    shape_box(&k.shape, (dvec3){-1, -1, -1}, (dvec3){1, 1, 1});
    for (uint32_t i = 0; i < 3 * k.shape.triangle_count; i += 3) {
        uint32_t first = k.shape.indices[i];
        k.shape.indices[i] = k.shape.indices[i + 1];
        k.shape.indices[i + 1] = first;
    }
    kit_place(&k, kit_mesh(&k, 0), white, affine_identity());
    for (int i = 0; i < 12; i++) {
        shape_plane(&k.shape, 0.3, 0.3);
        double half_tilt = radians(70 - 6 * i) / 2;
        affine tilted = affine_from_trs((dvec3){0, 0, 0}, (dquat){sin(half_tilt), 0, 0, cos(half_tilt)},
                                        (dvec3){1, 1, 1});
        affine turned = affine_from_trs((dvec3){0.45 * (i % 4) - 0.7, 0.45 * (i % 3 - 1), -1},
                                        (dquat){0, 0, sin(i), cos(i)}, (dvec3){1, 1, 1});
        kit_place(&k, kit_mesh(&k, 0), sheet, affine_multiply(&turned, &tilted));
        kit_sun(&k, (dvec3){sin(2.4 * i + 0.5), cos(2.4 * i + 0.5), 0.1 + 0.1 * i}, paint_grey(1), 1);
    }
    finish_with_camera(&k, (dvec3){0.3, 0.2, 0.9}, (dvec3){0, 0, -1});
    return s;
}

INPUT_TEST(thin_sheets_let_no_light_into_a_room) {
    scene s = build_pierced_room();
    sight v = sight_of(&s, 240, 160, 1);
    for (feed f = 0; f < FEED_COUNT; f++) {
        if (f == FEED_DEPTH && !tries_everything())
            continue;
        take t = take_of(&s, GN_TRACER_BEAM, &v, &(habits){.feed = f, .has_thin_sheets = true});
        assert_int_equal(answers_count_lit(&t.answers), 0);
        take_free(&t);
    }
    scene_free(&s);
}
