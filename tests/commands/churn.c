#include "churn.h"

#include "base/random.h"
#include "support/built.h"
#include "world/world.h"

#define SLOTS 8
#define TRIANGLES 100
#define ADDRESS 4096 // of every buffer
#define FAR_X 100000

typedef struct churn {
    const game *g;
    rng random;
    gn_mesh meshes[SLOTS];
    gn_instance instances[SLOTS];
} churn;

static bool flips(churn *c) {
    return rng_below(&c->random, 2);
}

static gn_result add_mesh(churn *c, gn_mesh *mesh) {
    gn_world *world = c->g->world;
    gn_mesh source = c->meshes[rng_below(&c->random, SLOTS)];
    if (source.index && mesh_at(world, source.index)->deformable)
        return gn_copy_mesh(world, source, mesh);
    float corners[TRIANGLES][9], start = flips(c) ? FAR_X : 0;
    gn_mesh_desc desc = describe_row(corners, TRIANGLES, start);
    desc.deformable = flips(c);
    desc.opacity = flips(c) ? GN_OPACITY_OPAQUE : GN_OPACITY_TRANSLUCENT;
    if (flips(c))
        return add_built(world, &desc, mesh);
    if (flips(c))
        return gn_add_mesh(world, &desc, mesh);
    gn_mesh_buffers buffers = gn_default_mesh_buffers();
    buffers.positions = ADDRESS;
    buffers.bounds_min[0] = start - 1;
    buffers.bounds_max[0] = start + 1;
    desc.positions = NULL;
    return gn_add_device_mesh(world, &desc, &buffers, mesh);
}

static gn_result deform(churn *c, gn_mesh mesh) {
    gn_deform_desc desc = gn_default_deform();
    desc.positions = ADDRESS;
    desc.bounds_min[0] = flips(c) ? FAR_X : 0;
    desc.bounds_max[0] = desc.bounds_min[0] + 1;
    return gn_deform_mesh(c->g->world, mesh, &desc);
}

static void remove_instance(churn *c, uint32_t slot) {
    if (c->instances[slot].index)
        assert_ok(gn_remove_instance(c->g->world, c->instances[slot]));
    c->instances[slot] = (gn_instance){0};
}

static void remove_mesh(churn *c, uint32_t slot) {
    remove_instance(c, slot);
    if (c->meshes[slot].index)
        assert_ok(gn_remove_mesh(c->g->world, c->meshes[slot]));
    c->meshes[slot] = (gn_mesh){0};
}

static gn_result record(churn *c) {
    gn_world *world = c->g->world;
    gn_update_desc update = gn_default_update();
    update.upload_budget = rng_below(&c->random, 8192);
    assert_ok(gn_begin_frame(c->g->context));
    mock_begin_call(CALL_WORLD);
    TRY(mock_end_call(gn_record_world(world, MOCK_HANDLE(VkCommandBuffer), &update)));
    uint32_t placed = 0;
    for (uint32_t i = 0; i < SLOTS; i++) {
        if (!c->instances[i].index)
            continue;
        const world_mesh *mesh = mesh_at(world, c->meshes[i].index);
        assert_true(gn_is_mesh_ready(world, c->meshes[i]) && !is_deformed(mesh));
        assert_true(mesh->has_origin && mesh->geometry && mesh->bvh);
        assert_int_equal(mesh->driver_blas != NULL, world->tracer != GN_TRACER_BEAM);
        placed++;
    }
    assert_int_equal(world->tops[TOP_STATIC].count + world->tops[TOP_MOVING].count, placed);
    return GN_SUCCESS;
}

static gn_result take_step(churn *c) {
    uint32_t slot = rng_below(&c->random, SLOTS), kind = rng_below(&c->random, 6);
    gn_instance_desc placing = gn_default_instance();
    placing.mesh = c->meshes[slot];
    if (!placing.mesh.index)
        return add_mesh(c, &c->meshes[slot]);
    if (kind == 0)
        return record(c);
    if (kind == 1 && mesh_at(c->g->world, placing.mesh.index)->deformable)
        return deform(c, placing.mesh);
    if (kind == 2 && !c->instances[slot].index)
        return gn_add_instance(c->g->world, &placing, &c->instances[slot]);
    (kind > 3 ? remove_mesh : remove_instance)(c, slot);
    return GN_SUCCESS;
}

void churn_meshes(const game *g, uint64_t seed, uint32_t steps) {
    churn c = {.g = g, .random = {seed}};
    for (uint32_t i = 0; i < steps; i++) {
        mock.countdown = flips(&c) ? rng_below(&c.random, 24) : INT32_MAX;
        gn_result result = take_step(&c);
        assert_int_equal(result, mock.countdown < 0 ? GN_ERROR_HOST_MEMORY : GN_SUCCESS);
        mock.countdown = -1;
    }
    for (uint32_t i = 0; i < SLOTS; i++)
        remove_mesh(&c, i);
    assert_ok(record(&c));
    assert_int_equal(g->world->geometry_bytes, g->world->instance_buffer->size);
}
