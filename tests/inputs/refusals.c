// A description of images that cannot be right is refused, by the name of its field.
#include "suite.h"

#define REFUSED(field, value, name)                                                            \
    do {                                                                                       \
        gn_shadow_desc bad = good;                                                             \
        bad.field = value;                                                                     \
        assert_int_equal(gn_record_shadows(view, commands, &camera, &bad), GN_ERROR_ARGUMENT); \
        if (!strstr(last_message, name))                                                       \
            fail_msg("'%s' does not name %s", last_message, name);                             \
    } while (0)

static void refuse_each(gn_view *view, VkCommandBuffer commands, gn_camera camera, const gbuffer *g) {
    gn_shadow_desc good = gn_default_shadows();
    good.input = GN_INPUT_SURFACE_NORMALS;
    good.depth = g->as_read[TARGET_DEPTH];
    good.normals = g->as_read[TARGET_SURFACE_NORMALS];
    REFUSED(depth.format, VK_FORMAT_UNDEFINED, "depth.format");
    REFUSED(depth.layout, VK_IMAGE_LAYOUT_UNDEFINED, "depth.layout");
    REFUSED(depth.layout, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL, "depth.layout");
    REFUSED(normals.view, VK_NULL_HANDLE, "normals.view");
    REFUSED(normals.format, VK_FORMAT_R8G8B8A8_SRGB, "normals.format");
    REFUSED(normal_encoding, (gn_normal_encoding)4, "normal_encoding");
    REFUSED(geometry_gap, -1, "geometry_gap");
    REFUSED(geometry_gap, NAN, "geometry_gap");
    REFUSED(gap_per_distance, -1, "gap_per_distance");
    REFUSED(gap_per_distance, 0.3f, "gap_per_distance");
    REFUSED(gap_per_distance, NAN, "gap_per_distance");
    REFUSED(thin.view, g->sheets.view, "thin.layout");
    REFUSED(gap_scales.view, g->sheets.view, "gap_scales.layout");
    REFUSED(world_from_input[0][0], 2, "world_from_input");
    REFUSED(world_from_input[0][1], 0.5, "world_from_input");
    REFUSED(world_from_input[2][3], NAN, "world_from_input");
    REFUSED(input, GN_INPUT_POSITIONS, "positions.view");
    assert_ok(gn_record_shadows(view, commands, &camera, &good));

    good.input = GN_INPUT_POSITIONS;
    good.positions = g->as_read[TARGET_POSITION];
    REFUSED(positions.format, VK_FORMAT_R8G8B8A8_UNORM, "positions.format");
    assert_ok(gn_record_shadows(view, commands, &camera, &good));
}

INPUT_TEST(bad_images_are_named) {
    scene s = reference_named("shadows");
    const sight v = sight_of(&s, 16, 16, 1);
    const habits h = {0};
    mirror m;
    gn_view *view = open_view(&test_host, &m, &s, GN_TRACER_BEAM, &v);
    VkCommandBuffer commands = host_begin(&test_host);
    gbuffer g = gbuffer_draw(commands, &s, &m, &v, &h);
    assert_ok(mirror_record(&m, commands, &v));
    refuse_each(view, commands, habits_camera(&h, &v), &g);
    host_submit(&test_host);
    host_finish(&test_host);
    gbuffer_free(&g);
    mirror_close(&m);
    scene_free(&s);
}
