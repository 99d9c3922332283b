// Makes the records of the instances that have changed, and sends them to the GPU. No copy stays on the CPU.
#include "base/flat.h"
#include "base/prefetch.h"
#include "world/scatter.h"
#include "world/world.h"

// A record starts with all that a transform changes.
#define POSE_BYTES offsetof(instance_record, nodes)

static uint32_t flags_of(const world_instance *instance, const world_mesh *mesh, bool is_mirrored) {
    return (instance->double_sided ? INSTANCE_DOUBLE_SIDED : 0) | (is_mirrored ? INSTANCE_MIRRORED : 0) |
           (mesh->opacity == GN_OPACITY_CUTOUT ? INSTANCE_CUTOUT : 0) |
           (mesh->opacity == GN_OPACITY_TRANSLUCENT ? INSTANCE_TRANSLUCENT : 0) |
           (mesh->is_fringed ? INSTANCE_FRINGED : 0) | (mesh->is_thin ? INSTANCE_THIN : 0) |
           (mesh->is_tinted ? INSTANCE_TINTED : 0);
}

// Returns the determinant.
static inline double round_transform(const affine *a, instance_record *record) {
    record->anchor = anchor_near(affine_column(a, 3));
    affine_to_rows(a, anchor_position(record->anchor), record->rows);
    return invert_rows(record->rows, record->inverse_rows);
}

// Returns 16 times the rounding of the largest term in placing a vertex.
static float rounding_slack(const instance_record *record, dbox bounds) {
    dbox mirrored = {dvec3_scale(bounds.hi, -1), dvec3_scale(bounds.lo, -1)};
    dvec3 reach = dbox_union(bounds, mirrored).hi;
    double largest = 0;
    for (int i = 0; i < 3; i++) {
        double term = dvec3_dot(dvec3_abs(row_direction(record->rows[i])), reach);
        largest = term > largest ? term : largest;
    }
    return (float)(0x1p-20 * largest);
}

bool gn_pose_instance(const gn_world *world, uint32_t index, instance_record *record) {
    const world_instance *instance = instance_at(world, index);
    const world_mesh *mesh = mesh_at(world, instance->mesh);
    double determinant = round_transform(&instance->world_from_object, record);
    bool is_shown = true;
    if (!is_zero_origin(mesh->origin) ||
        !affine_is_far_from_flat(&instance->world_from_object, determinant)) {
        affine adjusted = affine_from_origin(&instance->world_from_object, mesh->origin);
        is_shown = affine_make_invertible(&adjusted);
        if (!is_shown)
            adjusted = affine_identity();
        determinant = round_transform(&adjusted, record);
    }
    record->inverse_rows[0].w = rounding_slack(record, mesh->bounds);
    record->flags = flags_of(instance, mesh, determinant < 0);
    return is_shown;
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
}

// Each step is taken for all of a block before the next, so that the processor overlaps their waits.
// The `next` block's memory is fetched meanwhile.
static void send_block(gn_world *world, uint32_t number, uint32_t next, scatter *poses, scatter *records) {
    instance_block *block = block_at(world, number);
    instance_change changes[BLOCK_INSTANCES], *end = changes;
    for (uint32_t i = number * BLOCK_INSTANCES; block->moved;
         block->moved >>= 1, block->relinked >>= 1, i++) {
        if (!(block->moved & 1))
            continue;
        uint32_t ahead = next * BLOCK_INSTANCES + i % BLOCK_INSTANCES;
        PREFETCH(instance_at(world, ahead), sizeof(world_instance));
        PREFETCH(placement_at(world, ahead), sizeof(placement));
        const placement *p = placement_at(world, i);
        if (p->first_item && world->has_bvhs && !world->tops[p->level - 1].is_broken)
            PREFETCH_ITEM(&world->tops[p->level - 1].tree, p->first_item);
        end->index = i;
        end->is_relinked = block->relinked & 1;
        end->is_shown = pool_is_live(&world->instances, i) && gn_pose_instance(world, i, &end->record);
        end++;
    }
    for (instance_change *c = changes; c < end; c++) {
        if (!c->is_relinked) {
            scatter_put(poses, c->index, &c->record, POSE_BYTES);
            continue;
        }
        if (pool_is_live(&world->instances, c->index))
            link_mesh(&c->record, mesh_at(world, instance_at(world, c->index)->mesh));
        else
            c->record = (instance_record){0};
        scatter_put(records, c->index, &c->record, sizeof c->record);
    }
    gn_change_members(world, changes, (uint32_t)(end - changes));
    gn_summarise_block(world, number);
}

// A scatter that has been recorded runs even if the call fails, so it is given elements that do no harm.
static void abandon(scatter *records, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        scatter_put(records, 0, &(instance_record){0}, sizeof(instance_record));
}

gn_result gn_upload_instances(gn_world *world, VkCommandBuffer commands) {
    gpu *g = world->g;
    if (world->moved_instances == 0)
        return GN_SUCCESS;
    uint32_t size = sizeof(instance_record), relinked = world->relinked_instances;
    TRY(gn_reserve_top_levels(world, world->moved_instances));
    TRY(gn_grow_array(g, commands, (VkDeviceSize)world->instances.count * size, &world->geometry_bytes,
                      &world->instance_buffer));
    scatter poses, records;
    TRY(gn_begin_scatter(g, commands, world->instance_buffer, size, size, relinked, &records));
    gn_result result = gn_begin_scatter(g, commands, world->instance_buffer, size, POSE_BYTES,
                                        world->moved_instances - relinked, &poses);
    if (result != GN_SUCCESS) {
        abandon(&records, relinked);
        return result;
    }
    const index_list *blocks = &world->changed_blocks;
    for (uint32_t i = 0; i < blocks->count; i++)
        send_block(world, blocks->indices[i], blocks->indices[min_u32(i + 1, blocks->count - 1)], &poses,
                   &records);
    world->changed_blocks.count = world->moved_instances = world->relinked_instances = 0;
    return GN_SUCCESS;
}
