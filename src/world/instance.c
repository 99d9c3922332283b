// Checks and keeps a host's instances, and marks those that change.
#include "base/prefetch.h"
#include "world/world.h"

#define PREFETCHED_INSTANCES 16

static void touch(gn_world *world, uint32_t index, bool is_relinked) {
    instance_block *block = block_at(world, index / BLOCK_INSTANCES);
    uint64_t bit = (uint64_t)1 << index % BLOCK_INSTANCES;
    if (!block->moved)
        world->changed_blocks.indices[world->changed_blocks.count++] = index / BLOCK_INSTANCES;
    world->moved_instances += !(block->moved & bit);
    block->moved |= bit;
    if (is_relinked) {
        world->relinked_instances += !(block->relinked & bit);
        block->relinked |= bit;
    }
}

void gn_touch_users(gn_world *world, uint32_t mesh) {
    for (uint32_t index = mesh_at(world, mesh)->first_user; index;
         index = instance_at(world, index)->next_user)
        touch(world, index, true);
}

static void count_user(gn_world *world, world_mesh *mesh, uint32_t change) {
    mesh->users += change;
    world->cutout_instances += mesh->opacity == GN_OPACITY_CUTOUT ? change : 0;
    world->translucent_instances += mesh->opacity == GN_OPACITY_TRANSLUCENT ? change : 0;
    world->fringed_instances += mesh->is_fringed ? change : 0;
    world->tinted_instances += mesh->is_tinted ? change : 0;
    world->thin_instances += mesh->is_thin ? change : 0;
}

static void detach(gn_world *world, uint32_t index) {
    const world_instance *instance = instance_at(world, index);
    world_mesh *mesh = mesh_at(world, instance->mesh);
    count_user(world, mesh, UINT32_MAX);
    *(instance->previous_user ? &instance_at(world, instance->previous_user)->next_user : &mesh->first_user) =
        instance->next_user;
    if (instance->next_user)
        instance_at(world, instance->next_user)->previous_user = instance->previous_user;
    touch(world, index, true);
}

static bool moves(const gn_world *world, const gn_instance_desc *d) {
    return d->moving || mesh_at(world, d->mesh.index)->deformable;
}

static void attach(gn_world *world, uint32_t index, const gn_instance_desc *d) {
    world_instance *instance = instance_at(world, index);
    world_mesh *mesh = mesh_at(world, d->mesh.index);
    *instance = (world_instance){.slot = instance->slot,
                                 .mesh = d->mesh.index,
                                 .next_user = mesh->first_user,
                                 .mask = d->mask,
                                 .double_sided = d->double_sided,
                                 .is_moving = moves(world, d),
                                 .world_from_object = affine_from_doubles(d->world_from_object)};
    if (mesh->first_user)
        instance_at(world, mesh->first_user)->previous_user = index;
    mesh->first_user = index;
    count_user(world, mesh, 1);
    touch(world, index, true);
}

static inline void set_transform(gn_world *world, uint32_t index, const double rows[3][4]) {
    affine *transform = &instance_at(world, index)->world_from_object;
    for (int i = 0; i < 3; i++) {
        const double *row = transform->m[i];
        if (row[3] != rows[i][3] || row[0] != rows[i][0] || row[1] != rows[i][1] || row[2] != rows[i][2]) {
            memcpy(transform->m, rows, sizeof transform->m);
            touch(world, index, false);
            return;
        }
    }
}

// Returns the place of the first element that is no coordinate, counting by rows, or -1.
static int first_wild_element(const double rows[3][4]) {
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            if (!is_coordinate(rows[row][column]))
                return 4 * row + column;
    return -1;
}

static gn_result read_instance(gn_world *world, const gn_instance_desc *desc, gn_instance_desc *d) {
    gpu *g = world->g;
    world_mesh *mesh;
    TRY(GPU_READ_DESC(g, d, desc));
    TRY(gn_pool_find(g, &world->meshes, d->mesh.index, d->mesh.generation, "desc.mesh", &mesh));
    int wild = first_wild_element(((const gn_instance_desc *)d)->world_from_object);
    REQUIRE(g, wild < 0, "desc.world_from_object[%d][%d] is not finite, or is beyond 1e18", wild / 4,
            wild % 4);
    return GN_SUCCESS;
}

static gn_result make_room(gn_world *world) {
    gpu *g = world->g;
    uint32_t count = world->instances.count + 2, blocks = divide_up(count, BLOCK_INSTANCES);
    TRY(paged_reserve(g, &world->placements, count));
    TRY(paged_reserve(g, &world->blocks, blocks));
    return gn_host_reserve(g, &world->changed_blocks.indices, &world->changed_blocks.capacity, blocks,
                           sizeof(uint32_t));
}

gn_result gn_add_instance(gn_world *world, const gn_instance_desc *desc, gn_instance *instance) {
    if (!world)
        return GN_ERROR_ARGUMENT;
    gn_instance_desc d = gn_default_instance();
    REQUIRE(world->g, instance, "instance is null");
    *instance = (gn_instance){0};
    TRY(read_instance(world, desc, &d));
    TRY(make_room(world));
    TRY(gn_pool_add(world->g, &world->instances, &instance->index, &instance->generation));
    // The null instance has a record too, since lavapipe reads it in branches that no lane takes.
    if (!world->instance_buffer)
        touch(world, 0, true);
    attach(world, instance->index, &d);
    return GN_SUCCESS;
}

gn_result gn_set_instance(gn_world *world, gn_instance instance, const gn_instance_desc *desc) {
    if (!world)
        return GN_ERROR_ARGUMENT;
    gn_instance_desc d = gn_default_instance();
    world_instance *found;
    TRY(POOL_FIND(world->g, &world->instances, instance, &found));
    TRY(read_instance(world, desc, &d));
    if (d.mesh.index == found->mesh && d.mask == found->mask && d.double_sided == found->double_sided &&
        moves(world, &d) == found->is_moving) {
        set_transform(world, instance.index, ((const gn_instance_desc *)&d)->world_from_object);
    } else {
        detach(world, instance.index);
        attach(world, instance.index, &d);
    }
    return GN_SUCCESS;
}

gn_result gn_set_transforms(gn_world *world, uint32_t count, const gn_instance *instances,
                            const double *world_from_object) {
    if (!world)
        return GN_ERROR_ARGUMENT;
    gpu *g = world->g;
    REQUIRE(g, count == 0 || instances, "instances is null");
    REQUIRE(g, count == 0 || world_from_object, "world_from_object is null");
    const double(*transforms)[3][4] = (const double(*)[3][4])world_from_object;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t ahead = min_u32(i + PREFETCHED_INSTANCES, count - 1);
        PREFETCH(transforms[ahead], sizeof *transforms);
        if (instances[ahead].index < world->instances.count)
            PREFETCH(instance_at(world, instances[ahead].index), sizeof(world_instance));
        if (!pool_holds(&world->instances, instances[i].index, instances[i].generation))
            return GPU_FAIL(g, GN_ERROR_HANDLE, "instances[%u] is null, was removed, or is not of this world",
                            i);
        int wild = first_wild_element(transforms[i]);
        REQUIRE(g, wild < 0, "world_from_object[%u][%d][%d] is not finite, or is beyond 1e18", i, wild / 4,
                wild % 4);
        set_transform(world, instances[i].index, transforms[i]);
    }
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
