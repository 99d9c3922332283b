#include "field.h"

#include "comparison.h"

#include <math.h>
#include <stdlib.h>

#define SPACING 4.0
#define LAMPS 16
#define TURN 6.283185307179586

void field_strew(field *f, uint32_t index) {
    rng *random = &f->random;
    double heading = rng_between(random, 0, TURN), width = rng_between(random, 0.3, 0.9);
    double height = rng_between(random, 0.5, 2), c = width * cos(heading), s = width * sin(heading);
    double x = rng_between(random, -1, 1) * f->half_width, z = rng_between(random, -1, 1) * f->half_width;
    const transform placed = {{c, 0, s, x}, {0, height, 0, 0.9 * height}, {-s, 0, c, z}};
    memcpy(f->transforms[index], placed, sizeof placed);
    f->shapes[index] = (shape)rng_below(random, SHAPE_COUNT);
}

gn_instance_desc field_describe(const field *f, uint32_t index) {
    gn_instance_desc desc = gn_default_instance();
    desc.mesh = f->meshes[f->shapes[index]];
    desc.moving = f->moves;
    memcpy(desc.world_from_object, f->transforms[index], sizeof(transform));
    return desc;
}

static void add_meshes(field *f) {
    static scene courtyard;
    scene_build(&courtyard);
    for (uint32_t i = 0; i < SHAPE_COUNT; i++) {
        const mesh *m = &courtyard.meshes[i];
        gn_mesh_desc desc = gn_default_mesh();
        desc.positions = m->vertices->position;
        desc.position_stride = sizeof(vertex);
        desc.vertex_count = m->vertex_count;
        desc.indices = m->indices;
        desc.triangle_count = m->triangle_count;
        gn_add_mesh(f->world, &desc, &f->meshes[i]);
    }
}

static void add_lights(const field *f) {
    gn_light_desc desc = gn_default_light();
    memcpy(desc.direction, (const float[]){0.7f, -0.5f, 0.4f}, sizeof desc.direction);
    gn_add_light(f->world, &desc, &(gn_light){0});
    desc.kind = GN_LIGHT_POINT;
    desc.range = 30;
    for (desc.id = 1; desc.id <= LAMPS; desc.id++) {
        double angle = 2.4 * desc.id, distance = 15 * sqrt(desc.id);
        desc.position[0] = distance * cos(angle);
        desc.position[1] = 6;
        desc.position[2] = distance * sin(angle);
        gn_add_light(f->world, &desc, &(gn_light){0});
    }
}

// Returns a field that shares the data of `f`, and has put it into `world`.
static field fill_world(const field *f, gn_world *world, uint32_t capacity) {
    field filled = *f;
    filled.world = world;
    filled.instances = must_allocate(capacity, sizeof(gn_instance));
    add_meshes(&filled);
    add_lights(&filled);
    gn_instance_desc desc = gn_default_instance();
    desc.mesh = filled.meshes[SHAPE_BOX];
    desc.world_from_object[0][0] = desc.world_from_object[2][2] = f->half_width;
    desc.world_from_object[1][3] = -1;
    gn_add_instance(world, &desc, &(gn_instance){0});
    for (uint32_t i = 0; i < f->count; i++) {
        desc = field_describe(&filled, i);
        gn_add_instance(world, &desc, &filled.instances[i]);
    }
    return filled;
}

static void drop_world(const field *f) {
    gn_destroy_world(f->world);
    free(f->instances);
}

field field_create(rig *r, uint32_t count, uint32_t capacity, bool moves) {
    field f = {.moves = moves,
               .half_width = SPACING / 2 * sqrt(count),
               .random = {count},
               .eye = gn_default_camera(),
               .count = count,
               .shapes = must_allocate(capacity, sizeof(shape)),
               .transforms = must_allocate(capacity, sizeof(transform))};
    for (uint32_t i = 0; i < count; i++)
        field_strew(&f, i);
    const double position[] = {0, 40, fmin(80, f.half_width + 20)};
    camera lens = camera_aim(position, (const float[]){0, -0.5f, -1}, r->size.width, r->size.height);
    f.eye.reversed_depth = true;
    memcpy(f.eye.position, position, sizeof position);
    memcpy(f.eye.clip_from_relative, lens.clip_from_relative, sizeof f.eye.clip_from_relative);

    f = fill_world(&f, rig_create_world(r), capacity);
    rig_warm_up(r, f.world, position);
    return f;
}

void field_destroy(const field *f) {
    drop_world(f);
    free(f->shapes);
    free(f->transforms);
}

// A world of its own traces the camera's rays, since that would add to the work of one that is measured.
image field_trace_depths(rig *r, const field *f, gn_shadow_desc *input) {
    engine *e = &r->engine;
    gn_world_desc world = gn_default_world();
    world.tracer = GN_TRACER_BEAM;
    world.traces_visibility = true;
    gn_world *seen;
    gn_create_world(r->context, &world, &seen);
    field copy = fill_world(f, seen, f->count);
    rig_warm_up(r, seen, f->eye.position);
    gn_view *view = rig_create_view(r, seen);

    VkDeviceSize depth_bytes = ((VkDeviceSize)r->size.width * r->size.height + 1) / 2 * 2 * sizeof(float);
    buffer traced = buffer_create(e, NULL, 3 * depth_bytes);
    gn_visibility_desc targets = gn_default_visibility();
    targets.depth = traced.address;
    targets.visibility = traced.address + depth_bytes;
    gn_update_desc update = gn_default_update();
    memcpy(update.focus, f->eye.position, sizeof update.focus);
    VkCommandBuffer commands = rig_begin_frame(r);
    gn_record_world(seen, commands, &update);
    gn_record_visibility(view, commands, &f->eye, &targets);

    image depths = image_create(e, VK_FORMAT_R32_SFLOAT, r->size,
                                VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT);
    VkBufferImageCopy whole = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                               .imageExtent = {r->size.width, r->size.height, 1}};
    image_barrier(commands, &depths, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_PIPELINE_STAGE_2_TRANSFER_BIT);
    vkCmdCopyBufferToImage(commands, traced.handle, depths.handle, depths.layout, 1, &whole);
    image_barrier(commands, &depths, VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL,
                  VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT);
    engine_submit(e);
    drop_world(&copy);
    rig_finish(r);
    buffer_destroy(e, &traced);

    *input = gn_default_shadows();
    input->input = GN_INPUT_DEPTH;
    input->depth = (gn_image){depths.view, depths.layout, depths.format};
    return depths;
}

void field_compare(rig *r, const field *f, const char *title) {
    gn_shadow_desc input;
    image depths = field_trace_depths(r, f, &input);
    field fresh = fill_world(f, rig_create_world(r), f->count);
    rig_warm_up(r, fresh.world, f->eye.position);
    compare_worlds(r, title, f->world, fresh.world, &f->eye, &input);
    drop_world(&fresh);
    rig_finish(r);
    image_destroy(&r->engine, &depths);
    ledger_turn_page();
}
