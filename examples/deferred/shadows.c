#include "shadows.h"

#include <stdio.h>

#define TRY(call)                 \
    do {                          \
        if ((call) != GN_SUCCESS) \
            return false;         \
    } while (0)

static void print(void *stream, const char *message) {
    fprintf(stream, "gnomon: %s\n", message);
}

static bool create_context(shadows *s, engine *e) {
    gn_context_desc desc = gn_default_context();
    desc.frames_in_flight = FRAMES_IN_FLIGHT;
    desc.log = print;
    desc.user = stderr;
    desc.instance = e->instance;
    desc.physical_device = e->physical_device;
    desc.get_instance_proc_addr = vkGetInstanceProcAddr;
    gn_needs needs = gn_default_needs();
    TRY(gn_get_needs(&desc, GN_TRACER_AUTO, &needs));
    engine_create_device(e, &needs.vulkan12, &needs.vulkan13, needs.extensions, needs.extension_count);
    desc.device = e->device;
    desc.device_info = &e->device_info;
    return gn_create_context(&desc, &s->context) == GN_SUCCESS;
}

static gn_mesh_desc describe_mesh(const mesh *m) {
    gn_mesh_desc desc = gn_default_mesh();
    desc.positions = m->vertices->position;
    desc.position_stride = sizeof(vertex);
    desc.vertex_count = m->vertex_count;
    desc.indices = m->indices;
    desc.triangle_count = m->triangle_count;
    return desc;
}

static gn_instance_desc describe_instance(const shadows *s, const scene *courtyard, uint32_t index) {
    const object *o = &courtyard->objects[index];
    gn_instance_desc desc = gn_default_instance();
    desc.mesh = s->meshes[o->shape];
    desc.moving = index == BALL;
    memcpy(desc.world_from_object, o->world_from_object, sizeof desc.world_from_object);
    return desc;
}

static gn_light_desc describe_light(const light *l, uint32_t id) {
    gn_light_desc desc = gn_default_light();
    desc.id = id;
    if (id == SUN) {
        memcpy(desc.direction, l->vector, sizeof desc.direction);
    } else {
        desc.kind = GN_LIGHT_POINT;
        desc.range = l->range;
        for (int i = 0; i < 3; i++)
            desc.position[i] = l->vector[i];
    }
    return desc;
}

bool shadows_start(shadows *s, engine *e, const scene *courtyard) {
    if (!create_context(s, e))
        return false;
    gn_world_desc world = gn_default_world();
    TRY(gn_create_world(s->context, &world, &s->world));
    for (uint32_t i = 0; i < SHAPE_COUNT; i++) {
        gn_mesh_desc desc = describe_mesh(&courtyard->meshes[i]);
        TRY(gn_add_mesh(s->world, &desc, &s->meshes[i]));
    }
    for (uint32_t i = 0; i < OBJECT_COUNT; i++) {
        gn_instance_desc desc = describe_instance(s, courtyard, i);
        TRY(gn_add_instance(s->world, &desc, &s->instances[i]));
    }
    for (uint32_t i = 0; i < LIGHT_COUNT; i++) {
        gn_light_desc desc = describe_light(&courtyard->lights[i], i);
        TRY(gn_add_light(s->world, &desc, &(gn_light){0}));
    }
    gn_view_desc view = gn_default_view();
    view.width = view.height = 1;
    return gn_create_view(s->world, &view, &s->view) == GN_SUCCESS;
}

bool shadows_record(const shadows *s, VkCommandBuffer commands, const scene *courtyard, const camera *lens,
                    const image *depth, const image *surface_normals) {
    TRY(gn_begin_frame(s->context));
    gn_instance_desc ball = describe_instance(s, courtyard, BALL);
    TRY(gn_set_instance(s->world, s->instances[BALL], &ball));
    gn_update_desc update = gn_default_update();
    memcpy(update.focus, lens->position, sizeof update.focus);
    TRY(gn_record_world(s->world, commands, &update));

    // Resizing is safe while the previous frame is still running at the old size.
    TRY(gn_resize_view(s->view, depth->size.width, depth->size.height));
    gn_camera eye = gn_default_camera();
    eye.reversed_depth = true;
    memcpy(eye.position, lens->position, sizeof eye.position);
    memcpy(eye.clip_from_relative, lens->clip_from_relative, sizeof eye.clip_from_relative);
    gn_shadow_desc desc = gn_default_shadows();
    desc.input = GN_INPUT_SURFACE_NORMALS;
    desc.depth = (gn_image){depth->view, depth->layout, depth->format};
    desc.normals = (gn_image){surface_normals->view, surface_normals->layout, surface_normals->format};
    return gn_record_shadows(s->view, commands, &eye, &desc) == GN_SUCCESS;
}
