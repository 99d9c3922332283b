// Instances overlap: the parts of one model, split by material, all have its box. So the TLAS is built
// over their BLASes' leaves, as in Benthin, Woop, Wald and Afra's partial re-braiding (2017). Here the
// largest nodes are opened first, before the build, for as long as a budget lasts. Each leaf is reached by
// one path.
#include "world/bvh/rebraid.h"

#include "world/bvh/sah.h"

// Each round opens the nodes that have this share of the largest area left.
#define AREA_STEP 0.5f
// No TLAS can part a node's children if they have this share of its area on average.
#define FUTILE_AREA 0.75f

typedef struct opening {
    const gn_world *world;
    ivec3 anchor;
    bvh_child *items;
    uint32_t count, capacity;
} opening;

static const world_mesh *mesh_of(const gn_world *world, uint32_t index) {
    const world_instance *instance = pool_at(&world->instances, index);
    return mesh_at(world, instance->mesh);
}

// The box comes from the rounded record, which is what the GPU places. It is widened by what rounding is
// left.
static bvh_child placed_item(const opening *o, dbox bounds, uint32_t reference, uint32_t tag) {
    const instance_record *record = &o->world->records[tag & TAG_INSTANCE];
    affine placement = affine_from_rows(record->rows);
    dbox box = dbox_mapped(bounds, &placement);
    dvec3 shift = dvec3_sub(anchor_position(record->anchor), anchor_position(o->anchor));
    box = (dbox){dvec3_add(box.lo, shift), dvec3_add(box.hi, shift)};
    double slack = record->inverse_rows[0].w + 0x1p-22 * dvec3_length(dbox_centre(box));
    dvec3 margin = {slack, slack, slack};
    return (bvh_child){vec3_rounded(dvec3_sub(box.lo, margin)), reference,
                       vec3_rounded(dvec3_add(box.hi, margin)), tag};
}

static bvh_child whole_instance(const opening *o, uint32_t index) {
    const world_instance *instance = pool_at(&o->world->instances, index);
    const world_mesh *mesh = mesh_at(o->world, instance->mesh);
    uint32_t kind = mesh->opacity == GN_OPACITY_TRANSLUCENT ? TAG_TRANSLUCENT : TAG_SOLID;
    if (mesh->is_fringed)
        kind = TAG_SOLID | TAG_FRINGED;
    return placed_item(o, mesh->bounds, mesh->root,
                       index | kind | (uint32_t)instance->mask << TAG_MASK_SHIFT);
}

static bool children_lie_apart(bvh_child *children, uint32_t count) {
    box4 whole = gn_run_of(children, count).bounds;
    float sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += child_area(&children[i]);
    return sum < FUTILE_AREA * half_area(&whole) * (float)count;
}

// Returns an item's area, or -1 if it cannot be opened. Only one of `least` area or more is looked into.
static float priority(const opening *o, const bvh_child *item, float least) {
    uint32_t first = REFERENCE_FIRST(item->reference), count = REFERENCE_COUNT(item->reference);
    if (REFERENCE_IS_LEAF(item->reference) || count - 1 > o->capacity - o->count)
        return -1;
    const world_mesh *mesh = mesh_of(o->world, item->tag & TAG_INSTANCE);
    if (first + count > mesh->child_count)
        return -1;
    float area = child_area(item);
    return area < least || children_lie_apart(mesh->children + first, count) ? area : -1;
}

static void open_item(opening *o, bvh_child *item) {
    uint32_t node = item->reference, tag = item->tag;
    const bvh_child *children = mesh_of(o->world, tag & TAG_INSTANCE)->children + REFERENCE_FIRST(node);
    for (uint32_t i = 0; i < REFERENCE_COUNT(node); i++) {
        dbox bounds = {dvec3_from_vec3(children[i].lo), dvec3_from_vec3(children[i].hi)};
        *(i == 0 ? item : &o->items[o->count++]) = placed_item(o, bounds, children[i].reference, tag);
    }
}

// Opens all that is at least as large as `least`, and gives the largest priority that may be left.
static float open_round(opening *o, float least) {
    float largest = -1;
    for (bvh_child *item = o->items; item < o->items + o->count; item++) {
        float left = priority(o, item, least);
        while (left >= least) {
            open_item(o, item);
            left = priority(o, item, least);
        }
        largest = left > largest ? left : largest;
    }
    return largest;
}

gn_result gn_rebraid(const gn_world *world, const index_list *instances, ivec3 anchor, uint32_t spare,
                     bvh_input *input) {
    uint64_t wanted = 0;
    for (uint32_t i = 0; i < instances->count; i++)
        wanted += mesh_of(world, instances->indices[i])->child_count;
    opening o = {.world = world, .anchor = anchor};
    o.capacity = instances->count + (uint32_t)(wanted < spare ? wanted : spare);
    TRY(gn_host_new(world->g, &input->items, o.capacity, sizeof *input->items));
    o.items = input->items;
    for (; o.count < instances->count; o.count++)
        o.items[o.count] = whole_instance(&o, instances->indices[o.count]);
    for (float least = wanted <= spare ? 0 : INFINITY; least >= 0;)
        least = AREA_STEP * open_round(&o, least);
    input->count = o.count;
    return GN_SUCCESS;
}
