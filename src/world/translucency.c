// Keeps what the CPU needs to tell which lights' rays may cross a translucent instance: where those instances
// are, and how far from its surface a ray may start.
#include "world/world.h"

#define TRANSLUCENT_BVH_WIDTH 4

// Returns a bound on how much a placement stretches a length, which is exact unless it shears (Gershgorin).
static double greatest_stretch(const instance_record *record) {
    affine placement = affine_from_rows(record->rows);
    double greatest = 0;
    for (int i = 0; i < 3; i++) {
        double sum = 0;
        for (int j = 0; j < 3; j++)
            sum += fabs(dvec3_dot(affine_column(&placement, i), affine_column(&placement, j)));
        greatest = sum > greatest ? sum : greatest;
    }
    return sqrt(greatest);
}

// The CPU does not see a deformed mesh's triangles, so any of them may span its bounds.
static float longest_lift(const gn_world *world, uint32_t index) {
    const world_instance *instance = pool_at(&world->instances, index);
    const world_mesh *mesh = mesh_at(world, instance->mesh);
    const instance_record *record = &world->records[index];
    double lift = mesh->deformable && mesh->normals_at ? LIFT_OVER_DEPTH * dbox_diagonal(mesh->bounds)
                                                       : mesh->longest_lift;
    return (float)(lift > 0 ? lift * greatest_stretch(record) : 0) + 16 * record->inverse_rows[0].w;
}

static bool dims_light(const bvh_child *item) {
    return (item->tag & (TAG_TRANSLUCENT | TAG_FRINGED)) != 0 && item->tag >> TAG_MASK_SHIFT != 0;
}

gn_result gn_bound_translucency(const gn_world *world, const index_list *instances, const bvh_input *items,
                                top_level *top) {
    top->translucent_builds++;
    gn_host_free(world->g, top->translucent.children);
    top->translucent.children = NULL;
    top->longest_lift = 0;
    for (uint32_t i = 0; i < instances->count; i++) {
        float lift = longest_lift(world, instances->indices[i]);
        top->longest_lift = lift > top->longest_lift ? lift : top->longest_lift;
    }
    bvh_input input = {.width = TRANSLUCENT_BVH_WIDTH, .threads = world->threads};
    uint32_t count = 0;
    for (uint32_t i = 0; i < items->count; i++)
        count += dims_light(&items->items[i]);
    if (count == 0)
        return GN_SUCCESS;
    TRY(gn_host_new(world->g, &input.items, count, sizeof *input.items));
    for (uint32_t i = 0; i < items->count; i++)
        if (dims_light(&items->items[i]))
            input.items[input.count++] = items->items[i];
    bool is_built = gn_build_bvh(world->g, &input, &top->translucent);
    gn_host_free(world->g, input.items);
    return is_built ? GN_SUCCESS
                    : GPU_FAIL(world->g, GN_ERROR_HOST_MEMORY,
                               "out of memory for a BVH of %u translucent parts", count);
}
