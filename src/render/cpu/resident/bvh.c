#include "render/cpu/resident/bvh.h"

#include "base/flat.h"
#include "base/integers.h"
#include "base/refresh.h"
#include "base/threads.h"
#include "render/cpu/kernels/kernels.h"

#include <stdio.h>
#include <stdlib.h>

#define PRIMITIVES_A_THREAD 8192u // A build with fewer for each thread would only keep them waiting.
#define WIDEST_UNSCALED 0x1p24
#define MOST_SCALING 48 // in powers of two

typedef struct blas {
    RTCScene scene;
    uint64_t triangle_count;
    float scale;  // Its vertices are multiplied by this.
    vec3 *scaled; // It holds those of an instanced mesh, unless the scale is 1.
    bool is_built;
    struct blas *before;
} blas;

typedef struct placement {
    RTCGeometry geometry;
    blas *blas;
    uint32_t instance; // It is the first, if there are several.
    bool is_merged, is_glass;
} placement;

// The instances of one kind.
typedef struct family {
    uint32_t size;
    blas *blas; // It is null until one that is not merged needs it.
} family;

// Embree sizes an arena for the most threads that any open device has. TBB would fill each place that is not
// kept for ours with a thread of its own, which `threads` does not bound and a forked child would lack.
RTCDevice cpu_open_embree(uint32_t threads) {
    char settings[64];
    snprintf(settings, sizeof settings, "threads=%u,user_threads=%d," EMBREE_ISA_SETTING, threads,
             MAX_THREADS);
    return rtcNewDevice(settings);
}

uint32_t cpu_packet_width(RTCDevice embree) {
    return rtcGetDeviceProperty(embree, RTC_DEVICE_PROPERTY_NATIVE_RAY8_SUPPORTED) ? 8 : 4;
}

static void note_error(void *user, enum RTCError code, const char *message) {
    (void)message;
    atomic_compare_exchange_strong(&((cpu_bvh *)user)->error, &(int){RTC_ERROR_NONE}, (int)code);
}

static bool count_bytes(void *user, ssize_t bytes, bool is_after) {
    (void)is_after;
    ((cpu_bvh *)user)->bytes += bytes;
    return true;
}

static bool check(cpu_bvh *b, failure *why) {
    if (b->error == RTC_ERROR_OUT_OF_MEMORY)
        return FAIL(why, "out of memory for the scene's BVHs");
    return b->error == RTC_ERROR_NONE || FAIL(why, "Embree failed, with RTCError %d", (int)b->error);
}

// A robust scene lets no ray pass between triangles that share an edge.
static RTCScene new_scene(const cpu_bvh *b) {
    RTCScene made = rtcNewScene(b->embree);
    if (made)
        rtcSetSceneFlags(made, RTC_SCENE_FLAG_ROBUST);
    return made;
}

// Embree multiplies three lengths in a float. So it gets a very large or very small thing times a power of
// two, which rounds nothing. A large one shrinks no more than it must, since it may have small triangles too.
static float scale_for(double size) {
    if (size > WIDEST_UNSCALED)
        return (float)exp2(-fmin(ceil(log2(size / WIDEST_UNSCALED)), MOST_SCALING));
    return size > 0 && size < 1 / WIDEST_UNSCALED ? (float)exp2(fmin(-round(log2(size)), MOST_SCALING)) : 1;
}

static blas *add_blas(holdings *h, cpu_bvh *b, float scale) {
    blas *made;
    if (!HOLD(h, made, 1))
        return NULL;
    *made = (blas){.scene = new_scene(b), .scale = scale, .before = b->last_blas};
    return made->scene ? (b->last_blas = made) : NULL;
}

static bool add_triangles(const cpu_bvh *b, blas *to, uint32_t instance, const void *vertices, size_t stride,
                          uint32_t mask) {
    const scene_mesh *mesh = b->instances->each[instance].mesh->source;
    RTCGeometry triangles = rtcNewGeometry(b->embree, RTC_GEOMETRY_TYPE_TRIANGLE);
    if (!triangles)
        return false;
    rtcSetSharedGeometryBuffer(triangles, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, vertices, 0, stride,
                               mesh->vertex_count);
    rtcSetSharedGeometryBuffer(triangles, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, mesh->indices, 0,
                               sizeof(uint32_t[3]), mesh->triangle_count);
    rtcSetGeometryMask(triangles, mask);
    rtcSetGeometryIntersectFilterFunction(triangles, cpu_filter_nearest);
    if (b->instances->casters[instance + 1].alpha)
        rtcSetGeometryOccludedFilterFunction(triangles, cpu_filter_shadows);
    else if (!b->instances->are_shaded)
        rtcSetGeometryOccludedFilterFunction(triangles, cpu_name_blockers);
    rtcCommitGeometry(triangles);
    rtcAttachGeometry(to->scene, triangles);
    rtcReleaseGeometry(triangles);
    to->triangle_count += mesh->triangle_count;
    return b->error == RTC_ERROR_NONE;
}

static bool fill_placement(cpu_bvh *b, uint32_t id, blas *of) {
    placement *p = &b->placements[id];
    uint32_t mask = b->instances->casters[p->instance + 1].mask;
    bool is_glass = mask & MASK_OF_GLASS;
    p->blas = of;
    rtcSetGeometryInstancedScene(p->geometry, of->scene);
    rtcSetGeometryMask(p->geometry, p->is_merged ? UINT32_MAX : mask);
    if (is_glass && !p->is_glass)
        rtcAttachGeometryByID(b->glass, p->geometry, id);
    else if (!is_glass && p->is_glass)
        rtcDetachGeometry(b->glass, id);
    p->is_glass = is_glass;
    return b->error == RTC_ERROR_NONE;
}

// Its members must be listed from `first_member` on.
static bool add_placement(cpu_bvh *b, blas *of, uint32_t first_member, bool is_merged) {
    RTCGeometry geometry = rtcNewGeometry(b->embree, RTC_GEOMETRY_TYPE_INSTANCE);
    if (!geometry)
        return false;
    uint32_t id = b->placement_count++, instance = b->members[first_member] - 1;
    b->placements[id] = (placement){geometry, of, instance, .is_merged = is_merged};
    b->first_members[id] = first_member;
    b->placement_of[instance] = id + 1;
    rtcAttachGeometryByID(b->everything, geometry, id);
    return fill_placement(b, id, of);
}

typedef struct merger {
    ivec3 anchor;
    uint32_t instance;
} merger;

static int compare_mergers(const void *first, const void *second) {
    const merger *a = first, *b = second;
    int order = memcmp(&a->anchor, &b->anchor, sizeof a->anchor);
    return order ? order : (a->instance > b->instance) - (a->instance < b->instance);
}

// The vertices are rounded once, so they are as exact as a ray's origin assumes.
static bool merge(holdings *h, cpu_bvh *b, blas *into, uint32_t instance) {
    const cpu_mesh *mesh = b->instances->each[instance].mesh;
    const mesh_instance *record = &b->instances->records[instance + 1];
    caster_record *caster = &b->instances->casters[instance + 1];
    vec3 *placed = hold_as(h, GNR_MEMORY_TREES, mesh->source->vertex_count, sizeof *placed);
    affine from_anchor = affine_from_rows(record->rows);
    for (uint32_t i = 0; placed && i < mesh->source->vertex_count; i++)
        placed[i] = vec3_rounded(dvec3_scale(
            affine_point(&from_anchor, dvec3_from_vec3(mesh->vertices[i].position)), into->scale));
    caster->culled_side *= record->flags & MESH_MIRRORED ? -1.0f : 1.0f;
    return placed && add_triangles(b, into, instance, placed, sizeof *placed, caster->mask);
}

// The mergers take the first of the members.
static bool add_merged(holdings *h, cpu_bvh *b, merger *mergers, uint32_t count) {
    qsort(mergers, count, sizeof *mergers, compare_mergers);
    blas *into = NULL;
    for (uint32_t i = 0; i < count; i++) {
        b->members[i] = mergers[i].instance + 1;
        if (!into || memcmp(&mergers[i].anchor, &mergers[i - 1].anchor, sizeof(ivec3)) != 0) {
            into = add_blas(h, b, b->world.scale);
            if (!into || !add_placement(b, into, i, true))
                return false;
        }
        b->placement_of[mergers[i].instance] = b->placement_count;
        if (!merge(h, b, into, mergers[i].instance))
            return false;
    }
    return true;
}

static void scale_vertices(const blas *of, const cpu_mesh *mesh) {
    for (uint32_t i = 0; of->scaled && i < mesh->source->vertex_count; i++)
        of->scaled[i] = vec3_rounded(dvec3_scale(dvec3_from_vec3(mesh->vertices[i].position), of->scale));
}

static blas *add_mesh(holdings *h, cpu_bvh *b, uint32_t instance) {
    const cpu_mesh *mesh = b->instances->each[instance].mesh;
    blas *made = add_blas(h, b, scale_for(dbox_diagonal(mesh->local.bounds)));
    if (!made || made->scale == 1)
        return made && add_triangles(b, made, instance, mesh->vertices, sizeof *mesh->vertices, UINT32_MAX)
                   ? made
                   : NULL;
    made->scaled = hold_as(h, GNR_MEMORY_TREES, mesh->source->vertex_count, sizeof *made->scaled);
    return made->scaled && add_triangles(b, made, instance, made->scaled, sizeof *made->scaled, UINT32_MAX)
               ? made
               : NULL;
}

// `member` is for an instance that has no placement yet.
static bool set_instanced(holdings *h, cpu_bvh *b, uint32_t instance, uint32_t member, blas **shared) {
    if (!*shared)
        *shared = add_mesh(h, b, instance);
    if (!*shared)
        return false;
    b->instances->casters[instance + 1].blas_scale = (*shared)->scale;
    if (b->placement_of[instance])
        return fill_placement(b, b->placement_of[instance] - 1, *shared);
    b->members[member] = instance + 1;
    return add_placement(b, *shared, member, false);
}

// Glass is never merged, since it has a TLAS of its own too.
static bool is_merged(const cpu_instances *all, const family *own_family, uint32_t instance) {
    const cpu_instance *own = &all->each[instance];
    return own_family->size == 1 && !own->is_dynamic && !own->is_hidden && !all->s->is_restless &&
           all->roster.occluders[instance].opacity != OPACITY_TRANSLUCENT;
}

static double largest_instance(const cpu_instances *all) {
    double largest = 0;
    for (uint32_t i = 0; i < all->s->instance_count; i++) {
        const affine *placed = &all->s->nodes[all->s->instances[i].node].world_from_node;
        largest = fmax(largest, dbox_diagonal(all->each[i].mesh->local.bounds) * affine_longest_axis(placed));
    }
    return largest;
}

// An instance with no kind is in the family of its twin, among `others`.
static family *family_of(const cpu_bvh *b, family *others, uint32_t instance) {
    const roster *r = &b->instances->roster;
    uint32_t kind = r->entries[instance].kind;
    return kind == SCENE_NONE ? &others[r->occluders[instance].twin] : &b->families[kind];
}

static bool add_instances(holdings *h, cpu_bvh *b, family *others, merger *mergers) {
    const cpu_instances *all = b->instances;
    uint32_t count = all->s->instance_count, member_count = 0;
    for (uint32_t i = 0; i < count; i++)
        family_of(b, others, i)->size++;
    for (uint32_t i = 0; i < count; i++)
        if (is_merged(all, family_of(b, others, i), i))
            mergers[member_count++] = (merger){all->records[i + 1].anchor, i};
    b->world.scale = scale_for(largest_instance(all));
    bool ok = add_merged(h, b, mergers, member_count);
    for (uint32_t i = 0; ok && i < count; i++)
        if (!b->placement_of[i])
            ok = set_instanced(h, b, i, member_count++, &family_of(b, others, i)->blas);
    return ok;
}

static bool reserve(holdings *h, cpu_bvh *b) {
    uint32_t old = b->capacity, room = b->instances->capacity, old_families = b->family_capacity;
    b->capacity = room;
    b->family_capacity = b->instances->kind_capacity;
    if (old_families < b->family_capacity && !HOLD_MORE(h, b->families, old_families, b->family_capacity))
        return false;
    return (b->placements && old == room) ||
           (HOLD_MORE(h, b->placements, old, room) && HOLD_MORE(h, b->placement_of, old, room) &&
            HOLD_MORE(h, b->members, old, room) && HOLD_MORE(h, b->first_members, old, room) &&
            HOLD(h, b->stale, room));
}

static void describe_world(cpu_bvh *b) {
    const cpu_instances *all = b->instances;
    uint32_t flags = 0;
    for (uint32_t i = 0; i < all->roster.count; i++)
        flags |= all->casters[i + 1].flags;
    b->world.has_fringes = (flags & INSTANCE_FRINGED) != 0;
    b->world.glass = address_of(flags & INSTANCE_TRANSLUCENT ? b->glass : NULL);
    b->world.everything = address_of(b->everything);
    b->world.instances = address_of(all->records);
    b->world.casters = address_of(all->casters);
    b->world.members = address_of(b->members);
    b->world.first_members = address_of(b->first_members);
}

bool cpu_bvh_create(holdings *h, cpu_instances *instances, cpu_bvh *b, failure *why) {
    b->instances = instances;
    b->embree = cpu_open_embree(instances->threads);
    if (!b->embree)
        return FAIL(why, "cannot start Embree: RTCError %d", (int)rtcGetDeviceError(NULL));
    rtcSetDeviceErrorFunction(b->embree, note_error, b);
    rtcSetDeviceMemoryMonitorFunction(b->embree, count_bytes, b);
    b->everything = new_scene(b);
    b->glass = new_scene(b);

    uint32_t count = instances->s->instance_count;
    family *others = calloc(count + 1, sizeof *others);
    merger *mergers = calloc(count + 1, sizeof *mergers);
    bool ok = b->everything && b->glass && others && mergers && reserve(h, b) &&
              add_instances(h, b, others, mergers);
    free(others);
    free(mergers);
    describe_world(b);
    b->world.packet_width = cpu_packet_width(b->embree);
    return check(b, why) && (ok || FAIL(why, "out of memory"));
}

static bool was_merged(const cpu_bvh *b, uint32_t instance) {
    return b->placement_of[instance] && b->placements[b->placement_of[instance] - 1].is_merged;
}

// Merging rounds the vertices, so a frame is that of a new renderer only if the same instances are merged.
static bool merges_alike(cpu_bvh *b) {
    const roster *r = &b->instances->roster;
    for (uint32_t kind = 0; kind < r->kind_count; kind++)
        b->families[kind].size = 0;
    for (uint32_t i = 0; i < r->count; i++)
        if (r->entries[i].kind != SCENE_NONE)
            b->families[r->entries[i].kind].size++;
    for (uint32_t i = 0; i < r->count; i++) {
        uint32_t kind = r->entries[i].kind;
        family own = kind == SCENE_NONE ? (family){.size = was_merged(b, i)} : b->families[kind];
        if (is_merged(b->instances, &own, i) != was_merged(b, i))
            return false;
    }
    return b->world.scale == scale_for(largest_instance(b->instances));
}

// A new instance's member comes after all the others.
bool cpu_bvh_follow(holdings *h, cpu_bvh *b) {
    const roster *r = &b->instances->roster;
    if (!reserve(h, b) || !merges_alike(b))
        return false;
    for (const uint32_t *i = r->changed; i < r->changed + r->changed_count; i++) {
        uint32_t kind = r->entries[*i].kind;
        blas **shared =
            kind == SCENE_NONE ? &b->placements[b->placement_of[*i] - 1].blas : &b->families[kind].blas;
        if (was_merged(b, *i) || !set_instanced(h, b, *i, *i, shared))
            return false;
    }
    describe_world(b);
    b->is_built &= r->changed_count == 0;
    return true;
}

void cpu_bvh_destroy(cpu_bvh *b) {
    if (b->everything)
        rtcReleaseScene(b->everything);
    if (b->glass)
        rtcReleaseScene(b->glass);
    for (uint32_t i = 0; i < b->placement_count; i++)
        rtcReleaseGeometry(b->placements[i].geometry);
    for (const blas *each = b->last_blas; each; each = each->before)
        rtcReleaseScene(each->scene);
    if (b->embree)
        rtcReleaseDevice(b->embree);
}

static void join_build(void *scene_to_build, uint32_t index) {
    (void)index;
    rtcJoinCommitScene(scene_to_build);
}

static void build_together(const cpu_bvh *b, RTCScene scene_to_build, uint64_t primitive_count) {
    uint32_t threads = (uint32_t)min_u64(b->instances->threads, primitive_count / PRIMITIVES_A_THREAD + 1);
    gn_parallel_for(threads, threads, join_build, scene_to_build);
}

// A plain commit would hand its work to threads of Embree's own.
static void build_alone(void *blases, uint32_t index) {
    rtcJoinCommitScene(((blas **)blases)[index]->scene);
}

// A BLAS that is more than one thread's share of the work is built by them all.
static void build_stale(cpu_bvh *b, uint32_t count) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += b->stale[i]->triangle_count;
    uint32_t small_count = 0, threads = b->instances->threads;
    for (uint32_t i = 0; i < count; i++) {
        blas *next = b->stale[i];
        if (next->triangle_count > max_u64(PRIMITIVES_A_THREAD, total / threads / 4))
            build_together(b, next->scene, next->triangle_count);
        else
            b->stale[small_count++] = next;
    }
    gn_parallel_for(threads, small_count, build_alone, b->stale);
}

static void build_blases(cpu_bvh *b) {
    uint32_t count = 0;
    for (const placement *p = b->placements; p < b->placements + b->placement_count; p++) {
        const cpu_instance *own = &b->instances->each[p->instance];
        if (p->blas->is_built && !own->has_new_shape)
            continue;
        scale_vertices(p->blas, own->mesh);
        RTCGeometry triangles = rtcGetGeometry(p->blas->scene, 0);
        rtcUpdateGeometryBuffer(triangles, RTC_BUFFER_TYPE_VERTEX, 0);
        rtcCommitGeometry(triangles);
        p->blas->is_built = true;
        b->stale[count++] = p->blas;
    }
    build_stale(b, count);
}

static void move(const cpu_bvh *b, const placement *p) {
    const mesh_instance *record = &b->instances->records[p->instance + 1];
    affine placed = p->is_merged ? affine_identity() : affine_from_rows(record->rows);
    dvec3 origin = dvec3_sub(anchor_position(b->world.anchor), anchor_position(record->anchor));
    for (int i = 0; i < 12; i++)
        placed.m[i / 4][i % 4] *= (double)b->world.scale / (i % 4 < 3 ? p->blas->scale : 1);
    vec4 rows[3];
    affine_to_rows(&placed, dvec3_scale(origin, b->world.scale), rows);
    if (b->instances->each[p->instance].is_hidden) {
        rtcDisableGeometry(p->geometry);
    } else {
        rtcSetGeometryTransform(p->geometry, 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, rows);
        rtcEnableGeometry(p->geometry);
    }
    rtcCommitGeometry(p->geometry);
}

bool cpu_bvh_update(cpu_bvh *b, ivec3 anchor, failure *why) {
    if (!check(b, why))
        return false;
    build_blases(b);
    if (!check(b, why))
        return false;
    bool moves_all = refresh(&b->world.anchor, &anchor, sizeof anchor) || !b->is_built,
         is_changed = moves_all;
    for (const placement *p = b->placements; p < b->placements + b->placement_count; p++) {
        const cpu_instance *own = &b->instances->each[p->instance];
        if (moves_all || own->has_moved || own->has_new_shape) {
            move(b, p);
            is_changed = true;
        }
    }
    if (is_changed)
        build_together(b, b->everything, b->placement_count);
    if (is_changed && b->world.glass)
        build_together(b, b->glass, b->placement_count);
    b->is_built = true;
    return check(b, why);
}
