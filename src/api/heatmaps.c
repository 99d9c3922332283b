// Colours a study's results, as a scene or as a file.
#include "api/objects.h"
#include "study/heatmap/paint.h"
#include "study/heatmap/scale.h"

#include <float.h>

static bool take_scale(const gnr_heatmap_desc *desc, gnr_heatmap_desc *d, failure *why) {
    if (!TAKE(gnr_heatmap_desc, desc, d) ||
        !check_doubles("gnr_heatmap_desc.range", d->range, 2, -FLT_MAX, FLT_MAX, why) ||
        !check_optional("gnr_heatmap_desc.midpoint", &d->midpoint, 1, -FLT_MAX, FLT_MAX, why))
        return false;
    EXPECT(d->range[0] < d->range[1], "gnr_heatmap_desc.range is %g to %g, but must rise", d->range[0],
           d->range[1]);
    return true;
}

bool gnr_get_heatmap_color(const gnr_heatmap_desc *desc, double value, uint8_t srgb[3], char *error) {
    failure *why = FAILURE_IN(error);
    gnr_heatmap_desc d;
    EXPECT(srgb, "srgb is null");
    if (!take_scale(desc, &d, why))
        return false;
    scale_color(&d, scale_level(&d, value), srgb);
    return true;
}

static bool build(const gnr_scene *s, const gnr_heatmap_desc *d, bool is_for_export, heatmap *map,
                  failure *why) {
    EXPECT(d->sensors && d->values, "gnr_heatmap_desc.%s is null", d->sensors ? "values" : "sensors");
    return check_scene(s, why) && (!is_for_export || heatmap_check_size(d->sensors, why)) &&
           heatmap_build(&(heatmap_source){d, &s->data, is_for_export}, map, why);
}

gnr_scene *gnr_create_heatmap(const gnr_scene *s, const gnr_heatmap_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_heatmap_desc d;
    heatmap map = {0};
    gnr_scene *made =
        take_scale(desc, &d, why) && build(s, &d, false, &map, why) ? gnr_create_scene(error) : NULL;
    if (made) {
        made->data = map.scene;
        made->cells = map.cells;
        map.scene = (scene){0};
    }
    heatmap_free(&map);
    if (made && scene_adopt_data(made, why))
        return made;
    gnr_destroy_scene(made);
    return NULL;
}

static bool draw_output(gnr_renderer *r, const gnr_camera *camera, gnr_frame_desc frame, gnr_output output,
                        void *pixels, failure *why) {
    frame.outputs = output;
    frame.keeps_floats = output == GNR_OUTPUT_DEPTH;
    size_t bytes =
        (frame.keeps_floats ? sizeof(float[4]) : sizeof(uint8_t[4])) * r->desc.width * r->desc.height;
    return gnr_draw(r, camera, &frame, why->message) &&
           gnr_read(r, output, frame.keeps_floats ? GNR_FORMAT_FLOAT : GNR_FORMAT_SRGB8, pixels, bytes,
                    why->message);
}

// The depth of glass would hide the cells behind it. As a cut-out it is too faint to be drawn.
static bool draw_without_glass(gnr_renderer *r, const gnr_camera *camera, gnr_frame_desc frame,
                               const canvas *c, failure *why) {
    scene_material *glass = NULL;
    for (uint32_t i = 0; !glass && i < r->scene->data.material_count; i++)
        glass = r->scene->data.materials[i].alpha == SCENE_ALPHA_BLEND ? &r->scene->data.materials[i] : NULL;
    if (glass) {
        scene_revise(r->scene);
        glass->alpha = SCENE_ALPHA_MASK;
    }
    bool ok = draw_output(r, camera, frame, GNR_OUTPUT_DEPTH, c->depths, why) &&
              draw_output(r, camera, frame, GNR_OUTPUT_PICTURE, c->srgba, why);
    if (glass) {
        scene_revise(r->scene);
        glass->alpha = SCENE_ALPHA_BLEND;
    }
    return ok;
}

bool gnr_draw_heatmap(gnr_renderer *r, const gnr_camera *camera, const gnr_frame_desc *desc, uint8_t *srgba,
                      float *depths, char *error) {
    failure *why = FAILURE_IN(error);
    EXPECT(r && srgba && depths, "%s is null", !r ? "renderer" : srgba ? "depths" : "srgba");
    const gnr_scene *s = r->scene;
    EXPECT(s->cells.desc.sensors, "the renderer's scene is not from gnr_create_heatmap");
    EXPECT(r->desc.samples == 1, "gnr_renderer_desc.samples is %u, but a heatmap needs 1", r->desc.samples);
    gnr_frame_desc frame;
    scene_camera lens;
    affine placement;
    if (!TAKE(gnr_frame_desc, desc, &frame) || !take_camera(s, camera, &lens, &placement, why))
        return false;
    frame.tonemap = GNR_TONEMAP_NONE;
    frame.shadows = GNR_SHADOWS_OFF;
    canvas c = {.raster = raster_of(lens, scene_unshifted(s, placement), r->desc.width, r->desc.height)};
    c.srgba = (uint8_t(*)[4])srgba;
    c.depths = (float(*)[4])depths;
    if (!draw_without_glass(r, camera, frame, &c, why) || !paint_cells(&c, &s->cells, why))
        return false;
    paint_glass(&c, &s->data, s->cells.lift);
    return true;
}

bool gnr_check_heatmap_file(const gnr_sensors *sensors, char *error) {
    failure *why = FAILURE_IN(error);
    EXPECT(sensors, "sensors is null");
    return heatmap_check_size(sensors, why);
}

bool gnr_write_heatmap(const char *path, const gnr_scene *s, const gnr_heatmap_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_heatmap_desc d;
    heatmap map = {0};
    EXPECT(path, "path is null");
    bool ok =
        take_scale(desc, &d, why) && build(s, &d, true, &map, why) && heatmap_write(&map, &d, path, why);
    heatmap_free(&map);
    return ok;
}
