// Only what is black, one-sided and inside out is taken for an outline.
#include "scene/shells.h"

#include "scene/reference/kit.h"
#include "support/unit.h"

typedef struct sample {
    double grey;
    bool is_inside_out, is_double_sided, is_flat;
} sample;

static bool casts(sample wanted) {
    scene s;
    kit k = kit_begin(&s);
    k.shape.mesh_from_shape = shape_at(40, -70, 5);
    if (wanted.is_flat)
        shape_plane(&k.shape, 1, 1);
    else
        shape_sphere(&k.shape, 1, 12, 6);
    kit_place(&k, kit_mesh(&k, 0), kit_material(&k, paint_grey(wanted.grey), 1), affine_identity());
    s.materials[0].double_sided = wanted.is_double_sided;
    for (size_t t = 0; wanted.is_inside_out && t < s.meshes[0].triangle_count; t++) {
        uint32_t *corners = s.meshes[0].indices + 3 * t, first = corners[0];
        corners[0] = corners[1];
        corners[1] = first;
    }
    assert_true(shells_release(&s));
    bool casts_shadow = s.instances[0].casts_shadow;
    scene_free(&s);
    return casts_shadow;
}

TEST(an_outline_casts_no_shadow) {
    assert_false(casts((sample){.is_inside_out = true}));
}

TEST(rooms_balls_and_screens_cast_theirs) {
    assert_true(casts((sample){.is_inside_out = true, .grey = 0.1}));
    assert_true(casts((sample){.is_inside_out = true, .is_double_sided = true}));
    assert_true(casts((sample){0}));
    assert_true(casts((sample){.is_flat = true}));
    assert_true(casts((sample){.is_flat = true, .is_inside_out = true}));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_outline_casts_no_shadow),
        cmocka_unit_test(rooms_balls_and_screens_cast_theirs),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
