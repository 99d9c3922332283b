#include "tabletop.h"

kit tabletop_begin(scene *s) {
    kit k = kit_begin(s);
    kit_sun(&k, (dvec3){1, -1, 0}, paint_grey(1), 1.2 * PI * sqrt(2));
    return k;
}

scene_material *tabletop_sheet(kit *k, double x0, double x1, double height, dvec3 color) {
    shape_plane(&k->shape, (x1 - x0) / 2, 3);
    uint32_t mesh = kit_mesh(k, SHAPE_NORMALS | SHAPE_UVS);
    kit_place(k, mesh, kit_material(k, color, 1), shape_at((x0 + x1) / 2, height, 0));
    kit_last_material(k)->specular = 0;
    return kit_last_material(k);
}

render_frame tabletop_finish(kit *k) {
    finish_with_camera(k, (dvec3){0, TABLETOP_EYE, 0}, (dvec3){0, 0, 0});
    k->scene->cameras[0].orthographic = true;
    k->scene->cameras[0].half_height = 2;
    return tabletop_frame(k->scene);
}

render_frame tabletop_frame(const scene *s) {
    render_frame frame = plain_frame(s, 0);
    frame.exposure_ev100 = 0;
    frame.tonemap = GNR_TONEMAP_NONE;
    keep_floats(&frame);
    return frame;
}

gnr_renderer_desc tabletop_setup(uint32_t samples) {
    return plain_setup(TABLETOP_SIZE, TABLETOP_SIZE, samples);
}

shot tabletop_draw(renderer *r, const render_frame *frame) {
    shot taken;
    failure why;
    submit_frame(r, frame);
    if (!read_bytes(r, taken.bytes[0], &why) || !read_floats(r, taken.linear[0], &why))
        fail_msg("%s", why.message);
    return taken;
}

shot tabletop_draw_once(const scene *s, gnr_renderer_desc setup, const render_frame *frame) {
    renderer *r = start_renderer(s, &setup);
    shot taken = tabletop_draw(r, frame);
    render_destroy(r);
    return taken;
}

size_t tabletop_pixel(double x) {
    return TABLETOP_SIZE * TABLETOP_SIZE / 2 + (size_t)((x + 2) / 4 * TABLETOP_SIZE);
}

void assert_draw_fails(renderer *r, const render_frame *frame, const char *cause) {
    failure why;
    assert_false(render_draw(r, frame, &why));
    if (!strstr(why.message, cause))
        fail_msg("\"%s\" does not say \"%s\"", why.message, cause);
    assert_false(render_finish(r, NULL, &why));
}
