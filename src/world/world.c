#include "world/world.h"

#include "base/random.h"
#include "base/threads.h"
#include "world/builder.h"

#include <time.h>

// Each world counts generations from a number of its own, so a handle of another matches only by a chance of
// 1 in 2^31. The address tells live contexts apart, and the clock tells one from another that had its
// address.
static uint32_t draw_first_generation(gn_context *context) {
    rng random = {(uintptr_t)context};
    random.state = rng_next(&random) ^ (uint64_t)clock();
    random.state = rng_next(&random) ^ context->worlds_made++;
    return (uint32_t)rng_next(&random) & ~1u;
}

gn_result gn_world_new(gn_context *context, const gn_world_desc *d, const builder *traced, gn_world **world) {
    gpu *g = &context->g;
    gn_world *made;
    TRY(gn_host_new(g, &made, 1, sizeof *made));
    *made = (gn_world){.context = context,
                       .g = g,
                       .next = context->worlds,
                       .tracer = d->tracer,
                       .has_bvhs = traced == &gn_bvh_builder || d->traces_visibility,
                       .takes_host_tlas = traced->takes_host_tlas,
                       .threads = gn_thread_count(g->host.build_threads),
                       .alpha_maps = {.elements.element_size = sizeof(world_alpha_map), .kind = "alpha maps"},
                       .meshes = {.elements.element_size = sizeof(world_mesh), .kind = "meshes"},
                       .instances = {.elements.element_size = sizeof(world_instance), .kind = "instances"},
                       .lights = {.elements.element_size = sizeof(world_light), .kind = "lights"},
                       .placements.element_size = sizeof(placement),
                       .blocks.element_size = sizeof(instance_block)};
    for (int i = 0; i < TOP_LEVELS; i++)
        made->tops[i] = gn_top_level_new(g, bvh_width(g));
    if (made->has_bvhs && traced != &gn_bvh_builder)
        made->builders[made->builder_count++] = &gn_bvh_builder;
    made->builders[made->builder_count++] = traced;
    made->alpha_maps.first_generation = made->meshes.first_generation = made->instances.first_generation =
        made->lights.first_generation = draw_first_generation(context);
    *world = context->worlds = made;
    return GN_SUCCESS;
}

void gn_world_free(gn_world *world) {
    gpu *g = world->g;
    gn_world **link = &world->context->worlds;
    while (*link != world)
        link = &(*link)->next;
    *link = world->next;

    for (uint32_t i = 1; i < world->meshes.count; i++)
        gn_mesh_free(world, mesh_at(world, i));
    for (uint32_t i = 1; i < world->alpha_maps.count; i++)
        gn_alpha_map_free(world, alpha_map_at(world, i));
    for (int i = 0; i < TOP_LEVELS; i++)
        gn_top_level_free(g, &world->tops[i]);
    gn_gpu_release(g, &world->instance_buffer);
    gn_gpu_release(g, &world->refit_scratch);
    for (int i = 0; i < MESH_QUEUES; i++)
        gn_host_free(g, world->queues[i].indices);
    for (uint32_t i = 0; i < world->builder_count; i++)
        if (world->builders[i]->forget)
            world->builders[i]->forget(world);
    paged arrays[] = {world->alpha_maps.elements, world->meshes.elements, world->instances.elements,
                      world->lights.elements,     world->placements,      world->blocks};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        paged_free(g, &arrays[i]);
    void *lists[] = {world->waiting_maps.handles, world->waiting_meshes.handles,
                     world->changed_blocks.indices, world->lights_by_id.indices, world};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        gn_host_free(g, lists[i]);
}

static void describe_top_levels(gn_world *world) {
    world_record *record = &world->record;
    record->top_rounding = 0;
    dbox bounds = dbox_empty();
    for (int i = 0; i < TOP_LEVELS; i++) {
        const top_level *top = &world->tops[i];
        dvec3 shift = dvec3_sub(world->origin, anchor_position(top->tree.anchor));
        record->tops[i] = (top_record){0};
        if (top->count == 0)
            continue;
        record->tops[i] =
            (top_record){top->nodes ? top->nodes->address : 0, split_address(top->driver_tlas_address),
                         vec3_rounded(shift), dynamic_root_reference(&top->tree)};
        record->top_rounding = fmaxf(record->top_rounding, 0x1p-20f * (float)dvec3_length(shift));
        bounds = dbox_union(bounds, top->whole.bounds);
    }
    if (dbox_is_empty(bounds))
        bounds = (dbox){world->origin, world->origin};
    bounds = (dbox){dvec3_sub(bounds.lo, world->origin), dvec3_sub(bounds.hi, world->origin)};
    double margin =
        0x1p-14 * (dvec3_length(bounds.lo) + dvec3_length(bounds.hi)) + 0x1p-50 * dvec3_length(world->origin);
    record->lo = vec3_rounded(dvec3_sub(bounds.lo, (dvec3){margin, margin, margin}));
    record->hi = vec3_rounded(dvec3_add(bounds.hi, (dvec3){margin, margin, margin}));
    record->instances = world->instance_buffer ? world->instance_buffer->address : 0;
    record->instance_count = world->instances.count;
}

static void adopt_host_tlas(gn_world *world, VkAccelerationStructureKHR structure, dvec3 origin) {
    float far = (float)MAX_COORDINATE;
    world->origin = origin;
    world->record =
        (world_record){.lo = {-far, -far, -far}, .hi = {far, far, far}, .anchor = world->record.anchor};
    world->record.tops[TOP_STATIC].driver_tlas = split_address(gn_structure_address(world->g, structure));
}

static void move_focus(gn_world *world, dvec3 focus) {
    ivec3 anchor = anchor_near(focus);
    if (!is_same_anchor(anchor, world->record.anchor))
        for (int i = 0; i < TOP_LEVELS; i++)
            world->tops[i].is_displaced = true;
    world->record.anchor = anchor;
    world->origin = anchor_position(anchor);
}

static gn_result record_changes(gn_world *world, VkCommandBuffer commands, uint64_t upload_budget) {
    gn_hurry_sources(world);
    TRY(GPU_PASS(world->g, commands, "meshes", gn_upload_meshes(world, commands, upload_budget)));
    TRY(GPU_PASS(world->g, commands, "device meshes", gn_import_meshes(world, commands)));
    TRY(GPU_PASS(world->g, commands, "copies of meshes", gn_make_copies(world, commands)));
    for (uint32_t i = 0; i < world->builder_count; i++)
        if (world->builders[i]->compact_blases)
            TRY(GPU_PASS(world->g, commands, "compacting",
                         world->builders[i]->compact_blases(world, commands)));
    TRY(GPU_PASS(world->g, commands, "deforming", gn_deform_meshes(world, commands)));
    TRY(GPU_PASS(world->g, commands, "instances", gn_upload_instances(world, commands)));
    return GPU_PASS(world->g, commands, "TLASes", gn_build_top_levels(world, commands));
}

// Only the library reads the results, so the application waits only to have its own buffers back.
static gn_result record_update(gn_world *world, VkCommandBuffer commands, uint64_t budget) {
    const uint32_t work = GPU_COPIES | GPU_KERNELS | (world->tracer == GN_TRACER_BEAM ? 0 : GPU_BUILDS);
    uint32_t readers = work | (world->tracer == GN_TRACER_PIPELINE ? GPU_LAUNCHES : 0);
    bool reads_host_buffers = world->queues[QUEUE_IMPORT].count + world->queues[QUEUE_DEFORM].count > 0;
    gn_result result = record_changes(world, commands, budget);
    gn_gpu_order(world->g, commands, work, reads_host_buffers ? GPU_APPLICATION : readers);
    return result;
}

gn_result gn_record_world(gn_world *world, VkCommandBuffer commands, const gn_update_desc *desc) {
    if (!world)
        return GN_ERROR_ARGUMENT;
    gpu *g = world->g;
    gn_update_desc d = gn_default_update();
    TRY(GPU_READ_DESC(g, &d, desc));
    REQUIRE(g, commands, "commands is null");
    REQUIRE(g, g->frame > g->finished_frame, "no frame is open: call gn_begin_frame first");
    REQUIRE(g, are_coordinates(d.focus), "desc.focus is not finite, or is beyond 1e18");
    REQUIRE(g, !d.top_level || world->takes_host_tlas,
            "desc.top_level needs a world with the QUERY or PIPELINE tracer");

    world->recorded_frame = 0;
    world->recordings++;
    move_focus(world, dvec3_from_doubles(d.focus));
    TRY(GPU_PASS(g, commands, "gnomon: world", record_update(world, commands, d.upload_budget)));
    world->uses_host_tlas = d.top_level != VK_NULL_HANDLE;
    world->has_cutouts = !d.top_level && world->cutout_instances > 0;
    world->has_thin = world->thin_instances > 0;
    world->has_translucency = !d.top_level && world->translucent_instances > 0;
    world->has_tints = !d.top_level && world->tinted_instances > 0;
    if (d.top_level)
        adopt_host_tlas(world, d.top_level, dvec3_from_doubles(d.focus));
    else
        describe_top_levels(world);
    world->recorded_frame = g->frame;
    return GN_SUCCESS;
}
