#include "render/common/look.h"

#include "base/anchor.h"
#include "render/common/camera.h"
#include "render/common/instance_records.h"

_Static_assert(GNR_OUTPUT_PICTURE == SHOW_PICTURE && GNR_OUTPUT_LIGHT == SHOW_LIGHT &&
                   GNR_OUTPUT_LIGHTS == SHOW_LIGHTS && GNR_OUTPUT_COST == SHOW_COST &&
                   GNR_OUTPUT_NORMALS == SHOW_NORMALS && GNR_OUTPUT_DEPTH == SHOW_DEPTH &&
                   GNR_OUTPUT_SKY == SHOW_SKY && GNR_BACKGROUND_SKY == BACKGROUND_SKY &&
                   GNR_BACKGROUND_COLOR == BACKGROUND_COLOR,
               "shaders number the choices as a render_frame does");

static sky_record describe_sky(const scene_sky *sky, double ambient) {
    return (sky_record){.zenith = vec3_from_floats(sky->zenith),
                        .horizon = vec3_from_floats(sky->horizon),
                        .ground = vec3_from_floats(sky->ground),
                        .glow = vec3_from_floats(sky->glow),
                        .glow_direction = vec3_from_floats(sky->glow_direction),
                        .ambient = (float)ambient};
}

look_record describe_display(const render_frame *frame) {
    look_record look = {.is_tone_mapped = frame->tonemap == GNR_TONEMAP_NEUTRAL,
                        .background = frame->background,
                        .background_color = {1, 1, 1},
                        .show = frame->show,
                        .shown_light = frame->shown_light,
                        .draws_subpixels = frame->draws_subpixels};
    if (frame->background == GNR_BACKGROUND_COLOR)
        look.background_color = vec3_from_floats(frame->background_color);
    return look;
}

look_record describe_look(const scene *s, const render_frame *frame, dbox model_bounds) {
    look_record look = describe_display(frame);
    look.sky = describe_sky(&s->sky, frame->ambient);
    look.sky.fill = vec3_from_floats(s->fill.luminance);
    look.sky.window_boost = s->fill.window_boost;
    look.exposure = (float)(1 / (1.2 * exp2(frame->exposure_ev100)));
    look.emissive_luminance = (float)s->emissive_luminance;
    if (frame->show == GNR_OUTPUT_DEPTH) {
        depth_span span = camera_depths(frame, model_bounds);
        look.shown_depths = (vec2){(float)span.near, (float)span.far};
    }
    return look;
}

gn_sky_desc describe_sky_rays(const scene *s, const render_frame *frame) {
    bool is_lit = frame->show == GNR_OUTPUT_PICTURE && frame->ambient > 0;
    gn_sky_desc desc = gn_default_sky();
    desc.rays =
        frame->shadows != GNR_SHADOWS_OFF && (is_lit || frame->show == GNR_OUTPUT_SKY) ? frame->sky_rays : 0;
    desc.mask = MASK_OF_SUNS;
    desc.contact_reach = is_lit ? s->fill.contact_reach : 0;
    return desc;
}
