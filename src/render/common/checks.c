#include "render/common/checks.h"

#include "base/integers.h"
#include "render/common/camera.h"

bool check_setup(const render_setup *setup, failure *why) {
    if (setup->width < 1 || setup->height < 1 || max_u32(setup->width, setup->height) > RENDER_MAX_SIZE)
        return FAIL(why, "a picture's sides are 1 to %d, not %ux%u", RENDER_MAX_SIZE, setup->width,
                    setup->height);
    return setup->samples == 1 || setup->samples == 4 ||
           FAIL(why, "a pixel has 1 or 4 samples, not %u", setup->samples);
}

bool check_frame(const scene *s, const render_setup *setup, const render_frame *frame, failure *why) {
    if (frame->penumbra_rays < 1 || frame->penumbra_rays > RENDER_MAX_PENUMBRA_RAYS)
        return FAIL(why, "a penumbra takes 1 to %d rays, not %u", RENDER_MAX_PENUMBRA_RAYS,
                    frame->penumbra_rays);
    if (frame->show == RENDER_SHOW_LIGHT && frame->shown_light >= s->light_count)
        return FAIL(why, "there is no light %u to show: the scene has %u", frame->shown_light,
                    s->light_count);
    return camera_check(frame, (uvec2){setup->width, setup->height}, why);
}
