#include "base/flat.h"
#include "world/world.h"

static void place(world_instance *instance, instance_record *record, const world_mesh *mesh) {
    affine world_from_object = affine_from_origin(&instance->world_from_object, mesh->origin);
    instance->is_hidden = !affine_make_invertible(&world_from_object);
    if (instance->is_hidden)
        world_from_object = affine_identity();
    ivec3 anchor = anchor_near(affine_column(&world_from_object, 3));
    affine_to_rows(&world_from_object, anchor_position(anchor), record->rows);
    invert_rows(record->rows, record->inverse_rows);
    affine rounded = affine_from_rows(record->rows);
    record->anchor = anchor;
    record->flags = (instance->double_sided ? INSTANCE_DOUBLE_SIDED : 0) |
                    (affine_determinant(&rounded) < 0 ? INSTANCE_MIRRORED : 0);
}

void gn_touch_instance(gn_world *world, uint32_t index) {
    const world_instance *instance = pool_at(&world->instances, index);
    top_level *top = &world->tops[instance->moving_place ? TOP_MOVING : TOP_STATIC];
    top->is_stale = true;
    if (!world->is_changed[index])
        world->changed.indices[world->changed.count++] = index;
    world->is_changed[index] = true;
}

static void count_user(gn_world *world, world_mesh *mesh, uint32_t change) {
    mesh->users += change;
    world->cutout_instances += mesh->opacity == GN_OPACITY_CUTOUT ? change : 0;
    world->translucent_instances += mesh->opacity == GN_OPACITY_TRANSLUCENT ? change : 0;
    world->fringed_instances += mesh->is_fringed ? change : 0;
}

static void detach(gn_world *world, uint32_t index) {
    world_instance *instance = pool_at(&world->instances, index);
    gn_touch_instance(world, index);
    count_user(world, mesh_at(world, instance->mesh), UINT32_MAX);
    if (instance->moving_place) {
        uint32_t last = world->moving.indices[--world->moving.count];
        world->moving.indices[instance->moving_place - 1] = last;
        ((world_instance *)pool_at(&world->instances, last))->moving_place = instance->moving_place;
        instance->moving_place = 0;
    }
}

static void attach(gn_world *world, uint32_t index, const gn_instance_desc *d) {
    world_instance *instance = pool_at(&world->instances, index);
    world_mesh *mesh = mesh_at(world, d->mesh.index);
    instance->mesh = d->mesh.index;
    instance->mask = d->mask;
    instance->double_sided = d->double_sided;
    memcpy(instance->world_from_object.m, d->world_from_object, sizeof d->world_from_object);
    count_user(world, mesh, 1);
    if (d->moving || mesh->deformable) {
        world->moving.indices[world->moving.count++] = index;
        instance->moving_place = world->moving.count;
    }
    gn_touch_instance(world, index);
}

// Checks a descriptor, and makes room for all that attaching it can need.
static gn_result prepare(gn_world *world, const gn_instance_desc *desc, gn_instance_desc *d) {
    gpu *g = world->g;
    world_mesh *mesh;
    TRY(GPU_READ_DESC(g, d, desc));
    TRY(gn_pool_find(g, &world->meshes, d->mesh.index, d->mesh.generation, "desc.mesh", &mesh));
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            REQUIRE(g, is_coordinate(d->world_from_object[row][column]),
                    "desc.world_from_object[%d][%d] is not finite, or is beyond 1e18", row, column);
    uint32_t count = world->instances.count + 2;
    TRY(gn_host_reserve(g, &world->records, &world->record_capacity, count, sizeof *world->records));
    TRY(gn_host_reserve(g, &world->is_changed, &world->mark_capacity, count, sizeof *world->is_changed));
    TRY(gn_host_reserve(g, &world->changed.indices, &world->changed.capacity, count, sizeof(uint32_t)));
    return index_list_reserve(g, &world->moving);
}

gn_result gn_add_instance(gn_world *world, const gn_instance_desc *desc, gn_instance *instance) {
    if (!world)
        return GN_ERROR_ARGUMENT;
    gn_instance_desc d = gn_default_instance();
    REQUIRE(world->g, instance, "instance is null");
    *instance = (gn_instance){0};
    TRY(prepare(world, desc, &d));
    TRY(gn_pool_add(world->g, &world->instances, &instance->index, &instance->generation));
    attach(world, instance->index, &d);
    return GN_SUCCESS;
}

gn_result gn_set_instance(gn_world *world, gn_instance instance, const gn_instance_desc *desc) {
    if (!world)
        return GN_ERROR_ARGUMENT;
    gn_instance_desc d = gn_default_instance();
    world_instance *found;
    TRY(POOL_FIND(world->g, &world->instances, instance, &found));
    TRY(prepare(world, desc, &d));
    detach(world, instance.index);
    attach(world, instance.index, &d);
    return GN_SUCCESS;
}

gn_result gn_remove_instance(gn_world *world, gn_instance instance) {
    if (!world)
        return GN_ERROR_ARGUMENT;
    world_instance *found;
    TRY(POOL_FIND(world->g, &world->instances, instance, &found));
    detach(world, instance.index);
    gn_pool_remove(&world->instances, instance.index);
    return GN_SUCCESS;
}

// Returns 16 times the rounding of the largest term in placing a vertex.
static float rounding_slack(const instance_record *record, dbox bounds) {
    dvec3 reach = {fmax(-bounds.lo.x, bounds.hi.x), fmax(-bounds.lo.y, bounds.hi.y),
                   fmax(-bounds.lo.z, bounds.hi.z)};
    double largest = 0;
    for (int i = 0; i < 3; i++) {
        vec4 row = record->rows[i];
        largest = fmax(largest, dvec3_dot((dvec3){fabsf(row.x), fabsf(row.y), fabsf(row.z)}, reach));
    }
    return (float)(0x1p-20 * largest);
}

// A mesh has its addresses only once it is built.
static void link_mesh(instance_record *record, const world_mesh *mesh) {
    VkDeviceAddress geometry = mesh->geometry->address, nodes = mesh->bvh ? mesh->bvh->address : 0;
    record->nodes = nodes;
    record->triangles = nodes + mesh->triangles_at;
    record->triangle_ids = nodes + mesh->ids_at;
    record->leaf_corners_at = (uint32_t)((mesh->leaf_corners_at - mesh->ids_at) / sizeof(vec2));
    record->alpha = geometry;
    record->positions = geometry + mesh->positions_at;
    record->normals = mesh->normals_at ? geometry + mesh->normals_at : 0;
    record->indices = geometry + mesh->indices_at;
    record->triangle_count = mesh->triangle_count;
    record->inverse_rows[0].w = rounding_slack(record, mesh->bounds);
    if (mesh->opacity != GN_OPACITY_OPAQUE)
        record->flags |= mesh->opacity == GN_OPACITY_CUTOUT ? INSTANCE_CUTOUT : INSTANCE_TRANSLUCENT;
    record->flags |= mesh->is_fringed ? INSTANCE_FRINGED : 0;
}

gn_result gn_upload_instances(gn_world *world, VkCommandBuffer commands) {
    gpu *g = world->g;
    const index_list *changed = &world->changed;
    for (uint32_t i = 0; i < changed->count; i++) {
        uint32_t index = changed->indices[i];
        world_instance *instance = pool_at(&world->instances, index);
        if (pool_is_live(&world->instances, index)) {
            place(instance, &world->records[index], mesh_at(world, instance->mesh));
            link_mesh(&world->records[index], mesh_at(world, instance->mesh));
        } else {
            world->records[index] = (instance_record){0};
        }
    }
    size_t size = sizeof(instance_record);
    if (world->instances.count > world->uploaded_capacity) {
        world->uploaded_capacity = 0;
        TRY(gn_gpu_reserve(g, world->instances.count * size, &world->geometry_bytes,
                           &world->instance_buffer));
        TRY(gn_gpu_upload(g, commands, world->instance_buffer, 0, world->records,
                          world->instances.count * size));
        world->uploaded_capacity = (uint32_t)(world->instance_buffer->size / size);
    } else {
        TRY(gn_gpu_upload_elements(g, commands, world->instance_buffer, world->records, size,
                                   changed->indices, changed->count));
    }
    while (world->changed.count > 0)
        world->is_changed[world->changed.indices[--world->changed.count]] = false;
    return GN_SUCCESS;
}
