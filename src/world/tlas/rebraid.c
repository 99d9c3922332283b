// Instances overlap: the parts of one model, split by material, all have its box. So the TLAS is built
// over their BLASes' leaves, as in Benthin, Woop, Wald and Afra's partial re-braiding (2017). Here the
// largest nodes are opened first, for as long as a budget lasts. Each leaf is reached by one path.
//
// A fresh TLAS has them opened before its build. An instance that comes later goes in whole, and is opened
// over the next frames, with the items that those who left have freed.
#include "world/tlas/rebraid.h"

#include "world/bvh/sah.h"
#include "world/tlas/items.h"
#include "world/tlas/shift.h"

// Each round opens the nodes that have this share of the largest area left.
#define AREA_STEP 0.5f
// No TLAS can part a node's children if they have this share of its area on average.
#define FUTILE_AREA 0.75f
// Once the budget is spent, nodes are closed for those that are this many times as large.
#define WORTH_CLOSING 8

// These are the costs of the steps, and the most that one call spends.
#define LOOKING 1
#define REMOVING 2
#define INSERTING 16
#define WORK_OF_A_CALL 2048

static const world_mesh *mesh_of(const gn_world *world, uint32_t index) {
    return mesh_at(world, instance_at(world, index)->mesh);
}

static bool children_lie_apart(bvh_child *children, uint32_t count) {
    box4 whole = gn_run_of(children, count).bounds;
    float sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += child_area(&children[i]);
    return sum < FUTILE_AREA * half_area(&whole) * (float)count;
}

float gn_area_to_open(const gn_world *world, const bvh_child *item, float least) {
    uint32_t first = REFERENCE_FIRST(item->reference), count = REFERENCE_COUNT(item->reference);
    const world_mesh *mesh = mesh_of(world, item->tag & TAG_INSTANCE);
    float area = child_area(item);
    if (REFERENCE_IS_LEAF(item->reference) || first + count > mesh->child_count || isnan(area))
        return -1;
    return area < least || children_lie_apart(mesh->children + first, count) ? area : -1;
}

// Writes the items that replace one, and returns how many there are.
static uint32_t open_item(gn_world *world, bvh_child item, ivec3 anchor, bvh_child parts[BVH_MAX_WIDTH]) {
    uint32_t index = item.tag & TAG_INSTANCE;
    placement *p = placement_at(world, index);
    p->is_opened = true;
    p->smallest_opened = fminf(p->smallest_opened, child_area(&item));
    instance_record record;
    (void)gn_pose_instance(world, index, &record);
    vec3 shift = shift_between(record.anchor, anchor);
    const bvh_child *children = mesh_of(world, index)->children + REFERENCE_FIRST(item.reference);
    for (uint32_t i = 0; i < REFERENCE_COUNT(item.reference); i++) {
        dbox box =
            posed_box(&record, (dbox){dvec3_from_vec3(children[i].lo), dvec3_from_vec3(children[i].hi)});
        parts[i] = shifted_child(
            (bvh_child){vec3_rounded(box.lo), children[i].reference, vec3_rounded(box.hi), item.tag}, shift);
    }
    return REFERENCE_COUNT(item.reference);
}

static bool has_room(const top_level *top, uint32_t items, uint32_t spare) {
    return items + top->tree.width - 1 <= top->count + spare;
}

// Opens all that is at least as large as `least`, and gives the largest area that may be left.
static float open_round(gn_world *world, const top_level *top, uint32_t spare, bvh_input *input,
                        float least) {
    float largest = -1;
    for (bvh_child *item = input->items; item < input->items + input->count; item++) {
        float left = gn_area_to_open(world, item, least);
        while (left >= least) {
            if (!has_room(top, input->count, spare))
                return -1;
            bvh_child parts[BVH_MAX_WIDTH];
            uint32_t count = open_item(world, *item, top->tree.anchor, parts);
            for (uint32_t i = 0; i < count; i++)
                *(i == 0 ? item : &input->items[input->count++]) = parts[i];
            left = gn_area_to_open(world, item, least);
        }
        largest = left > largest ? left : largest;
    }
    return largest;
}

gn_result gn_rebraid(gn_world *world, const top_level *top, uint32_t spare, bvh_input *input) {
    uint64_t wanted = 0;
    for (uint32_t i = 0; i < top->count; i++)
        wanted += mesh_of(world, *paged_word(&top->members, i))->child_count;
    TRY(gn_host_new(world->g, &input->items, top->count + min_u64(wanted, spare), sizeof *input->items));
    for (input->count = 0; input->count < top->count; input->count++)
        input->items[input->count] =
            gn_whole_item(world, *paged_word(&top->members, input->count), top->tree.anchor);
    for (float least = wanted <= spare ? 0 : INFINITY; least >= 0;)
        least = AREA_STEP * open_round(world, top, spare, input, least);
    return GN_SUCCESS;
}

bool gn_needs_rebraiding(const top_level *top, uint32_t spare) {
    return has_room(top, top->item_count, spare)
               ? top->whole.largest_closed >= 0
               : top->whole.largest_closed > WORTH_CLOSING * top->whole.smallest_opened;
}

// This is one round over the seated instances. It either opens the nodes of `area` or more, or closes the
// instances that have opened one of `area` or less.
typedef struct rebraid_round {
    gn_world *world;
    top_level *top;
    uint32_t spare, work;
    bool opens;
    float area;
} rebraid_round;

static bool goes_on(const rebraid_round *r) {
    return r->work < WORK_OF_A_CALL && r->opens == has_room(r->top, r->top->item_count, r->spare);
}

static bool concerns(const rebraid_round *r, float largest_closed, float smallest_opened) {
    return r->opens ? largest_closed >= r->area : smallest_opened <= r->area;
}

// Replaces the item at `link` with its parts.
static gn_result open_seated(rebraid_round *r, const placement *owner, uint32_t *link, bvh_child item) {
    bvh_child parts[BVH_MAX_WIDTH];
    uint32_t count = open_item(r->world, item, r->top->tree.anchor, parts), opened = *link;
    *link = *next_item(r->top, opened);
    gn_remove_item(r->world, r->top, owner, opened);
    for (uint32_t i = 0, id; i < count; i++) {
        TRY(gn_insert_item(r->world, r->top, &parts[i], &id));
        *next_item(r->top, id) = *link;
        *link = id;
    }
    r->work += count * INSERTING;
    return GN_SUCCESS;
}

static gn_result open_instance(rebraid_round *r, placement *p) {
    float largest = -1;
    uint32_t looked = 0;
    for (uint32_t *link = &p->first_item; *link; looked++) {
        bvh_child item = gn_dynamic_item(&r->top->tree, *link);
        float area = gn_area_to_open(r->world, &item, r->area);
        if (area >= r->area && goes_on(r)) {
            TRY(open_seated(r, p, link, item));
        } else {
            largest = area > largest ? area : largest;
            link = next_item(r->top, *link);
        }
    }
    p->largest_closed = largest;
    r->work += looked * LOOKING;
    return GN_SUCCESS;
}

static gn_result close_instance(rebraid_round *r, uint32_t index) {
    uint32_t before = r->top->item_count;
    gn_unseat(r->world, r->top, index);
    r->work += (before - r->top->item_count) * REMOVING + INSERTING;
    return gn_seat(r->world, r->top, index);
}

static gn_result take_round(rebraid_round *r) {
    gn_world *world = r->world;
    uint32_t level = (uint32_t)(r->top - world->tops);
    for (uint32_t block = 0; block < instance_block_count(world) && goes_on(r); block++) {
        const level_summary *summary = &block_at(world, block)->summaries[level];
        if (!concerns(r, summary->largest_closed, summary->smallest_opened))
            continue;
        for (uint32_t i = block * BLOCK_INSTANCES; i < (block + 1) * BLOCK_INSTANCES && goes_on(r); i++) {
            placement *p = placement_at(world, i);
            if (p->level == 1 + level && concerns(r, p->largest_closed, p->smallest_opened))
                TRY(r->opens ? open_instance(r, p) : close_instance(r, i));
        }
        gn_summarise_block(world, block);
        r->work += BLOCK_INSTANCES / 2 * LOOKING;
    }
    gn_summarise_level(world, r->top);
    r->work += (instance_block_count(world) + 1) * LOOKING;
    return GN_SUCCESS;
}

gn_result gn_rebraid_further(gn_world *world, top_level *top, uint32_t spare) {
    rebraid_round r = {.world = world, .top = top, .spare = spare};
    while (r.work < WORK_OF_A_CALL && gn_needs_rebraiding(top, spare)) {
        r.opens = has_room(top, top->item_count, spare);
        r.area = r.opens ? AREA_STEP * top->whole.largest_closed : top->whole.smallest_opened / AREA_STEP;
        TRY(take_round(&r));
    }
    return GN_SUCCESS;
}
