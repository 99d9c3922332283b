#include "render/common/look.h"

#include "base/anchor.h"
#include "base/integers.h"
#include "render/common/camera.h"
#include "render/common/instance_records.h"
#include "render/common/rectangle.h"
#include "sky/grid.h"

_Static_assert(GNR_BACKGROUND_SKY == BACKGROUND_SKY && GNR_BACKGROUND_COLOR == BACKGROUND_COLOR,
               "shaders number the backgrounds as a render_frame does");

look_record describe_display(const render_frame *frame) {
    look_record look = {.is_tone_mapped = frame->tonemap == GNR_TONEMAP_NEUTRAL,
                        .background = frame->background,
                        .background_color = {1, 1, 1},
                        .outputs = outputs_in(frame->planes),
                        .shown_light = frame->shown_light,
                        .draws_subpixels = frame->downsampling > 0};
    if (frame->background == GNR_BACKGROUND_COLOR)
        look.background_color = vec3_from_floats(frame->background_color);
    return look;
}

static void describe_finished_picture(look_record *look, const render_frame *frame,
                                      const camera_record *camera) {
    uvec2 whole = camera_whole_size(frame, unpack_pixel(camera->size));
    uint32_t factor = max_u32(frame->downsampling, 1);
    look->finished_size = pack_pixel((uvec2){whole.x / factor, whole.y / factor});
    look->crop_corner = pack_pixel(frame->crop_corner);
    look->downsampling = (float)factor;
}

look_record describe_look(const scene *s, const render_frame *frame, const camera_record *camera,
                          dbox model_bounds) {
    look_record look = describe_display(frame);
    describe_finished_picture(&look, frame, camera);
    look.sky = describe_sky(&s->sky);
    look.sky.ambient = (float)frame->ambient;
    look.sky.fill = vec3_from_floats(s->fill.luminance);
    // With few rays, a window's light is too uneven to be raised much.
    look.sky.boost = fminf(s->fill.sky_boost, 1 + (float)frame->sky_rays / 2);
    look.sky.falloff = s->fill.falloff;
    look.contact_depth = s->fill.contact_depth;
    look.exposure = (float)(1 / (1.2 * exp2(frame->exposure_ev100)));
    look.emissive_luminance = (float)s->emissive_luminance;
    if (frame_shows(frame, GNR_OUTPUT_DEPTH)) {
        depth_span span = camera_depths(frame, model_bounds);
        look.shown_depths = (vec2){(float)span.near, (float)span.far};
    }
    return look;
}

// It is the smallest that still has a texel for each pixel, so a wide view does not alias.
const sky_picture *show_sky_picture(const scene *s, const camera_record *camera, look_record *look) {
    const sky_map *map = s->sky.map;
    if (!sky_map_is_shown(map) || look->background != BACKGROUND_SKY || !(look->outputs & SHOW_PICTURE))
        return NULL;
    const sky_picture *picture = map->pictures;
    bool is_perspective = camera->pixel_sides.y > 0;
    double pixel_size = fmaxf(camera->pixel_sides.x, camera->pixel_sides.y);
    while (is_perspective && picture + 1 < map->pictures + map->picture_count &&
           picture[1].width * pixel_size >= 2 * PI)
        picture++;
    look->sky.map.picture = (uintptr_t)picture->texels;
    look->sky.map.picture_size = (uvec2){picture->width, picture->height};
    look->sky.map.picture_scale = map->picture_scale;
    return picture;
}

// In a room the rays mostly find what hides the fill, and that comes from all sides. So the table is evened
// out there, or a bright part of the sky would cast contact shadows through the walls.
static void tabulate_brightness(const scene_sky *sky, float enclosure, sky_brightness *table) {
    dvec3 level[BRIGHTNESS_WIDTH];
    for (uint32_t x = 0; x < BRIGHTNESS_WIDTH; x++)
        level[x] = direction_at(PI / 2, azimuth_of(x, BRIGHTNESS_WIDTH));
    for (uint32_t row = 0; row < BRIGHTNESS_HEIGHT; row++) {
        double angle = polar_angle_of(row, BRIGHTNESS_HEIGHT), across = sin(angle), up = cos(angle);
        for (uint32_t x = 0; x < BRIGHTNESS_WIDTH; x++)
            table->texels[row * BRIGHTNESS_WIDTH + x] =
                powf((float)luminance_of(
                         sky_luminance_toward(sky, (dvec3){across * level[x].x, up, across * level[x].z})),
                     1 - enclosure);
    }
}

static gn_sky_desc even_sky(const render_frame *frame, bool is_wanted) {
    gn_sky_desc desc = gn_default_sky();
    desc.rays = is_wanted && frame->shadows != GNR_SHADOWS_OFF ? frame->sky_rays : 0;
    desc.mask = MASK_OF_SUNS;
    return desc;
}

gn_sky_desc describe_shown_sky(const render_frame *frame) {
    return even_sky(frame, frame_shows(frame, GNR_OUTPUT_SKY));
}

gn_sky_desc describe_sky_rays(const scene *s, const render_frame *frame, sky_brightness *table) {
    gn_sky_desc desc = even_sky(frame, frame_shows(frame, GNR_OUTPUT_PICTURE) && frame->ambient > 0);
    desc.contact_reach = s->fill.contact_reach;
    // The default sky counts as even. Its bright clouds lie near the sun, and would hide a model's contact
    // with the ground on the lit side.
    if (desc.rays > 0 && sky_map_is_shown(s->sky.map)) {
        tabulate_brightness(&s->sky, s->fill.enclosure, table);
        desc.brightness = table->texels;
        desc.brightness_width = BRIGHTNESS_WIDTH;
        desc.brightness_height = BRIGHTNESS_HEIGHT;
    }
    return desc;
}
