#include "render/renderer.h"

#include <gnomon/gnomon.h>

render_setup render_default_setup(void) {
    return (render_setup){.width = 1280, .height = 720, .samples = 4, .light_lists = true, .culling = true};
}

render_frame render_default_frame(const scene *s, uint32_t camera) {
    return (render_frame){.camera = s->cameras[camera],
                          .world_from_camera = s->nodes[s->cameras[camera].node].world_from_node,
                          .exposure_ev100 = s->exposure_ev100,
                          .ambient = 1,
                          .shadows = RENDER_SHADOWS_RAYS,
                          .penumbra_rays = gn_default_shadows().penumbra_rays};
}
