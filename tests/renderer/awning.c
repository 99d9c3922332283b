#include "awning.h"

static float *repeated(const scene_mesh *mesh, const float *value, size_t width) {
    float *values = zeroed(mesh->vertex_count, width * sizeof(float));
    for (size_t i = 0; i < mesh->vertex_count * width; i++)
        values[i] = value[i % width];
    return values;
}

void add_colour_and_uv_targets(scene *s, const float color[4], const float change[4]) {
    scene_mesh *mesh = s->meshes;
    free(mesh->uvs[0]);
    mesh->uvs[0] = repeated(mesh, (float[]){0.25f, 0.5f}, 2);
    mesh->colors = repeated(mesh, color, 4);
    mesh->target_count = 2;
    mesh->targets = zeroed(2, sizeof *mesh->targets);
    mesh->targets[0].colors = repeated(mesh, change, 4);
    mesh->targets[1].uvs[0] = repeated(mesh, (float[]){0.5f, 0}, 2);
    assert_true(scene_add_weights(&s->nodes[s->instances[0].node], 2));
}

scene_material *lay_awning(kit *k, scene_alpha alpha) {
    tabletop_sheet(k, -1.5, -0.5, 1, paint_grey(1))->alpha = alpha;
    // The floor has no glow, but its texture lets every case share the shaders that read one.
    tabletop_sheet(k, -2, 2, 0, paint_grey(GREY))->textures[SCENE_SLOT_EMISSIVE].image = 0;
    scene_image *image = scene_add_image(k->scene);
    *image = picture_new(2, 1);
    memcpy(image->pixels, (uint8_t[8]){255, 255, 255, 255, 0, 0, 0, 0}, 8);
    scene_mesh *mesh = k->scene->meshes;
    free(mesh->uvs[0]);
    mesh->uvs[0] = repeated(mesh, (float[]){0.25f, 0.5f}, 2);
    return k->scene->materials;
}

void assert_moments(kit *k, uint32_t samples, bool on_every_path, const moment moments[3]) {
    scene *s = k->scene;
    render_frame frame = tabletop_finish(k);
    gnr_renderer_desc paths[MAX_PATHS] = {tabletop_setup(samples)};
    uint32_t path_count = on_every_path ? offered_visibilities(paths[0], paths) : 1;
    for (uint32_t path = 0; path < path_count; path++) {
        renderer *r = start_renderer(s, &paths[path]);
        static shot taken[5];
        for (int i = 0; i < 5; i++) {
            moment at = moments[i < 3 ? i : 4 - i];
            scene_pose(s, 0, at.time);
            taken[i] = tabletop_draw(r, &frame);
            if (!isnan(at.sheet))
                assert_grey(taken[i], -1, at.sheet);
            assert_grey(taken[i], 0, at.shadow);
            if (i >= 3)
                assert_memory_equal(&taken[i], &taken[4 - i], sizeof *taken);
        }
        render_destroy(r);
    }
    scene_free(s);
}
