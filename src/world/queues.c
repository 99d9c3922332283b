// The meshes that wait for the next gn_record_world, so that its time follows them and not all the others.
#include "world/world.h"

void gn_queue_mesh(gn_world *world, mesh_queue which, uint32_t index) {
    index_list *queue = &world->queues[which];
    uint32_t *place = &mesh_at(world, index)->queue_places[which];
    if (*place == 0) {
        queue->indices[queue->count++] = index;
        *place = queue->count;
    }
}

void gn_unqueue_mesh(gn_world *world, mesh_queue which, world_mesh *mesh) {
    index_list *queue = &world->queues[which];
    uint32_t place = mesh->queue_places[which];
    if (place == 0)
        return;
    uint32_t last = queue->indices[--queue->count];
    queue->indices[place - 1] = last;
    mesh_at(world, last)->queue_places[which] = place;
    mesh->queue_places[which] = 0;
}

void gn_clear_queue(gn_world *world, mesh_queue which) {
    index_list *queue = &world->queues[which];
    while (queue->count > 0)
        mesh_at(world, queue->indices[--queue->count])->queue_places[which] = 0;
}
