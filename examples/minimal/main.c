// Draws a depth buffer with the renderer in ../engine, and saves the sun's shadows as a picture.
// Everything that gnomon adds to that renderer lies between the comments "gnomon {" and "}".
#include "engine/pass.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// gnomon {
#include <gnomon/gnomon.h>

// gnomon logs only when a call fails, so exiting here checks the result of every call.
static void fail(void *stream, const char *message) {
    fprintf(stream, "gnomon: %s\n", message);
    exit(1);
}
// }

int main(int argc, char **argv) {
    const VkExtent2D size = {640, 360};
    const camera lens = scene_camera(size.width, size.height);
    static scene courtyard;
    scene_build(&courtyard);
    engine e;
    engine_open(&e);

    // gnomon { Ask which features to enable, create the device, and create a context on it.
    gn_context_desc host = gn_default_context();
    host.get_instance_proc_addr = vkGetInstanceProcAddr;
    host.instance = e.instance;
    host.physical_device = e.physical_device;
    host.log = fail;
    host.user = stderr;
    gn_needs needs = gn_default_needs();
    gn_get_needs(&host, GN_TRACER_AUTO, &needs);
    engine_create_device(&e, &needs.vulkan12, &needs.vulkan13, needs.extensions, needs.extension_count);
    host.device = e.device;
    host.device_info = &e.device_info;
    gn_context *context;
    gn_create_context(&host, &context);

    // Describe the shadow casters, the light and the viewport.
    gn_world_desc world_desc = gn_default_world();
    gn_world *world;
    gn_create_world(context, &world_desc, &world);
    for (const object *o = courtyard.objects; o < courtyard.objects + OBJECT_COUNT; o++) {
        const mesh *m = &courtyard.meshes[o->shape];
        gn_mesh_desc triangles = gn_default_mesh();
        triangles.vertex_count = m->vertex_count;
        triangles.triangle_count = m->triangle_count;
        triangles.indices = m->indices;
        triangles.positions = m->vertices->position;
        triangles.position_stride = sizeof(vertex);
        gn_instance_desc instance = gn_default_instance();
        memcpy(instance.world_from_object, o->world_from_object, sizeof o->world_from_object);
        gn_add_mesh(world, &triangles, &instance.mesh);
        gn_add_instance(world, &instance, &(gn_instance){0});
    }
    gn_light_desc sun = gn_default_light();
    memcpy(sun.direction, courtyard.lights[SUN].vector, sizeof sun.direction);
    gn_add_light(world, &sun, &(gn_light){0});
    gn_view_desc view_desc = gn_default_view();
    view_desc.width = size.width;
    view_desc.height = size.height;
    gn_view *view;
    gn_create_view(world, &view_desc, &view);
    // }

    pass prepass = pass_create(&e, (pass_desc){.scene = &courtyard});
    image depth = image_create(&e, VK_FORMAT_D32_SFLOAT, size,
                               VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT);
    image sunlight = image_create(&e, VK_FORMAT_R8_UNORM, size,
                                  VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    VkCommandBuffer commands = engine_begin_frame(&e);
    pass_draw_scene(&prepass, commands, &lens, NULL, &depth);

    // gnomon { Do this in each frame, after the depth pass.
    image_barrier(commands, &depth, VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL,
                  VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT);
    image_barrier(commands, &sunlight, VK_IMAGE_LAYOUT_GENERAL, VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT);
    gn_camera eye = gn_default_camera();
    eye.reversed_depth = true;
    memcpy(eye.position, lens.position, sizeof eye.position);
    memcpy(eye.clip_from_relative, lens.clip_from_relative, sizeof eye.clip_from_relative);
    gn_update_desc update = gn_default_update();
    memcpy(update.focus, lens.position, sizeof update.focus);
    gn_shadow_desc shadows = gn_default_shadows();
    shadows.input = GN_INPUT_DEPTH;
    shadows.depth = (gn_image){depth.view, depth.layout, depth.format};
    gn_begin_frame(context);
    gn_record_world(world, commands, &update);
    gn_record_shadows(view, commands, &eye, &shadows);
    gn_record_light_image(view, commands, sun.id, sunlight.view);
    // }

    engine_submit(&e);
    image_save(&e, &sunlight, argc > 1 ? argv[1] : "minimal.ppm");

    // gnomon { Do this once the GPU is idle.
    gn_destroy_context(context);
    // }
    image_destroy(&e, &sunlight);
    image_destroy(&e, &depth);
    pass_destroy(&e, &prepass);
    engine_close(&e);
    return 0;
}
