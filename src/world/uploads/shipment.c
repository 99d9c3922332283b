// Staging memory may be write-combined, so nothing here reads it.
#include "world/uploads/shipment.h"

#include "gpu/parallel.h"
#include "world/layout.h"

#define PARCEL_SIZE ((VkDeviceSize)CARGO_GRAIN << 13)
#define BYTES_A_THREAD ((uint64_t)16 << 20) // A paced frame never waits for another thread.

// The bytes from `start` to `end` of a cargo, which one task copies.
typedef struct parcel {
    cargo_kind kind;
    const char *bytes;
    const world_mesh *mesh;
    VkDeviceSize start, end;
    char *staged;
} parcel;

gn_result gn_ship(shipment *s, const cargo *c, VkDeviceSize size) {
    gpu *g = s->world->g;
    VkDeviceSize start = *c->sent, end = start + size;
    char *staged;
    TRY(gn_host_reserve(g, &s->parcels, &s->capacity, s->count + (uint32_t)(size / PARCEL_SIZE) + 1,
                        sizeof *s->parcels));
    TRY(gn_gpu_begin_upload(g, s->commands, *c->range, start, size, &staged));
    for (VkDeviceSize at = start; at < end; at += PARCEL_SIZE)
        s->parcels[s->count++] =
            (parcel){c->kind, c->bytes, c->mesh, at, min_u64(at + PARCEL_SIZE, end), staged + (at - start)};
    s->bytes += size;
    *c->sent = end;
    return GN_SUCCESS;
}

// Takes from a parcel what it has before `end`, which may be nothing.
static parcel take_until(parcel *rest, VkDeviceSize end) {
    parcel taken = *rest;
    taken.end = max_u64(rest->start, min_u64(end, rest->end));
    rest->staged += taken.end - taken.start;
    rest->start = taken.end;
    return taken;
}

static void copy_bytes(parcel p) {
    memcpy(p.staged, p.bytes + p.start, p.end - p.start);
}

static void copy_alpha_record(const gn_world *world, parcel p) {
    alpha_record record = gn_link_alpha(world, p.mesh, *(const alpha_record *)p.bytes);
    memcpy(p.staged, &record, min_u64(p.end - p.start, sizeof record));
}

static void move_positions(parcel p) {
    const vec3 *from = (const vec3 *)(p.bytes + p.start), origin = p.mesh->origin;
    for (size_t i = 0; i < (p.end - p.start) / sizeof *from; i++)
        ((vec3 *)p.staged)[i] = vertex_less_origin(from[i], origin);
}

static void move_children(parcel p) {
    const bvh_child *from = (const bvh_child *)(p.bytes + p.start);
    for (size_t i = 0; i < (p.end - p.start) / sizeof *from; i++)
        ((bvh_child *)p.staged)[i] = child_less_origin(from[i], p.mesh->origin);
}

static vec3 corner_less_origin(vec4 corner, vec3 origin) {
    return vertex_less_origin((vec3){corner.x, corner.y, corner.z}, origin);
}

// Vertices outside the mesh's core are rounded, so the normals are found again.
static void move_triangles(parcel p) {
    const bvh_triangle *from = (const bvh_triangle *)(p.bytes + p.start);
    vec3 origin = p.mesh->origin;
    for (size_t i = 0; i < (p.end - p.start) / sizeof *from; i++)
        ((bvh_triangle *)p.staged)[i] =
            bvh_triangle_of(corner_less_origin(from[i].a, origin), corner_less_origin(from[i].b, origin),
                            corner_less_origin(from[i].c, origin));
}

static void fill_parcel(void *data, uint32_t index) {
    const shipment *s = data;
    parcel rest = s->parcels[index];
    const world_mesh *mesh = rest.mesh;
    if (rest.kind == CARGO_GEOMETRY) {
        copy_alpha_record(s->world, take_until(&rest, mesh->positions_at));
        if (!is_zero_origin(mesh->origin))
            move_positions(take_until(&rest, mesh->positions_at + mesh->vertex_count * sizeof(vec3)));
    } else if (rest.kind == CARGO_BLAS && !is_zero_origin(mesh->origin)) {
        const built_blas *blas = &mesh->built->blas;
        move_children(take_until(&rest, blas->tree.child_count * sizeof(bvh_child)));
        copy_bytes(take_until(&rest, blas->triangles_at));
        move_triangles(take_until(&rest, blas->ids_at));
    }
    copy_bytes(rest);
}

void gn_finish_shipment(shipment *s) {
    uint32_t threads = (uint32_t)min_u64(s->world->threads, 1 + s->bytes / BYTES_A_THREAD);
    host_parallel_for(s->world->g, threads, s->count, fill_parcel, s);
    gn_host_free(s->world->g, s->parcels);
}
