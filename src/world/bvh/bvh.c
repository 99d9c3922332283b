// Builds a binary BVH by the SAH, and collapses it to full width by the dynamic programme of Ylitie, Karras
// and Laine (2017). Here a node costs the same however many children it has, so the sum of the nodes' areas
// is all there is to minimise.
#include "world/bvh/bvh.h"

#include "gpu/parallel.h"
#include "world/bvh/sah.h"

// Below this depth runs are halved, which keeps any input within BVH_MAX_DEPTH.
#define SAH_DEPTH 36

// Threads share a build in many small parts, because parts of one size seldom take equally long.
#define PARTS_A_THREAD 8
#define MIN_PART_ITEMS 8192

typedef struct binary_node {
    item_run run;
    struct binary_node *halves; // two, or null
    // If this subtree may take n places in a parent, its first half gets shares[n] of them. With 0, the
    // subtree takes one place as a whole.
    uint8_t shares[BVH_MAX_WIDTH + 1];
    uint8_t own_share; // the same, for the places of its own node
} binary_node;

typedef struct chunk {
    struct chunk *next;
    uint32_t used;
    binary_node nodes[256];
} chunk;

// This holds the nodes that one task has made.
typedef struct node_store {
    const gpu *g;
    const bvh_input *input;
    chunk *chunks;
    uint32_t node_count;
    bool failed;
} node_store;

// This holds a subtree's least cost in each number of places, from 1 to `places`.
typedef struct cost_table {
    float costs[BVH_MAX_WIDTH + 1];
    uint32_t places;
} cost_table;

static binary_node *new_pair(node_store *b) {
    if (!b->chunks || b->chunks->used == COUNT_OF(b->chunks->nodes)) {
        chunk *fresh = gn_host_allocate(b->g, 1, sizeof *fresh);
        if (!fresh)
            return NULL;
        fresh->next = b->chunks;
        fresh->used = 0;
        b->chunks = fresh;
    }
    b->node_count += 2;
    b->chunks->used += 2;
    return &b->chunks->nodes[b->chunks->used - 2];
}

static void combine(binary_node *node, const cost_table halves[2], uint32_t width, cost_table *table) {
    table->places = min_u32(width, halves[0].places + halves[1].places);
    for (uint32_t places = 2; places <= table->places; places++) {
        uint32_t first = places > halves[1].places ? places - halves[1].places : 1;
        uint32_t last = min_u32(places - 1, halves[0].places);
        table->costs[places] = INFINITY;
        node->shares[places] = (uint8_t)first;
        for (uint32_t share = first; share <= last; share++) {
            float cost = halves[0].costs[share] + halves[1].costs[places - share];
            if (cost < table->costs[places]) {
                table->costs[places] = cost;
                node->shares[places] = (uint8_t)share;
            }
        }
    }
    node->own_share = node->shares[max_u32(2, table->places)];
    node->shares[1] = 0;
    table->costs[1] = half_area(&node->run.bounds) + table->costs[max_u32(2, table->places)];
    for (uint32_t places = 2; places <= width; places++) {
        if (places > table->places) {
            node->shares[places] = node->shares[table->places];
        } else if (table->costs[1] < table->costs[places]) {
            table->costs[places] = table->costs[1];
            node->shares[places] = 0;
        }
    }
}

// Returns false where the node stays whole, as a leaf of no cost.
static bool split(const bvh_input *input, binary_node *node, uint32_t depth, item_run runs[2],
                  cost_table *table) {
    table->costs[1] = 0;
    table->places = 1;
    node->halves = NULL;
    return gn_split_run(&node->run, input->has_leaves ? input->width : 1, depth >= SAH_DEPTH, runs);
}

// NOLINTNEXTLINE(misc-no-recursion): at most BVH_MAX_DEPTH deep
static void divide(node_store *b, binary_node *node, uint32_t depth, cost_table *table) {
    item_run runs[2];
    if (!split(b->input, node, depth, runs, table))
        return;
    node->halves = new_pair(b);
    if (!node->halves) {
        b->failed = true;
        return;
    }
    cost_table tables[2] = {0};
    for (int i = 0; i < 2; i++) {
        node->halves[i].run = runs[i];
        divide(b, &node->halves[i], depth + 1, &tables[i]);
    }
    combine(node, tables, b->input->width, table);
}

// A part is a node near the root that one task works on. It is either split once into two more parts, or
// built whole.
typedef struct part {
    node_store own;
    binary_node *node;
    uint32_t depth;
    uint32_t first_half; // the number of that part, or 0
    binary_node halves[2];
    cost_table table;
} part;

static void split_part(void *parts, uint32_t index) {
    part *p = (part *)parts + index;
    item_run runs[2];
    // Only a run far longer than a leaf is given halves, so it always splits.
    if (p->first_half && split(p->own.input, p->node, p->depth, runs, &p->table)) {
        p->halves[0].run = runs[0];
        p->halves[1].run = runs[1];
        p->node->halves = p->halves;
        p->own.node_count = 2;
    }
}

// Splits level by level, until every part is small or `capacity` is spent. Returns how many there are.
static uint32_t split_parts(const bvh_input *input, part *parts, uint32_t capacity) {
    uint32_t largest = max_u32(MIN_PART_ITEMS, input->count / (PARTS_A_THREAD * input->threads)), count = 1;
    for (uint32_t first = 0, end = 1; first < end; first = end, end = count) {
        for (part *p = parts + first; p < parts + end && count + 2 <= capacity; p++) {
            if (p->node->run.count <= largest)
                continue;
            p->first_half = count;
            for (int i = 0; i < 2; i++)
                parts[count++] = (part){.own = p->own, .node = &p->halves[i], .depth = p->depth + 1};
        }
        host_parallel_for(parts->own.g, min_u32(input->threads, (count - end) / 2), end - first, split_part,
                          parts + first);
    }
    return count;
}

static void build_part(void *parts, uint32_t index) {
    part *p = (part *)parts + index;
    if (!p->first_half)
        divide(&p->own, p->node, p->depth, &p->table);
}

// Finishes the split parts from the bottom, and counts all the nodes in `whole`.
static void join_parts(node_store *whole, part *parts, uint32_t count) {
    while (count > 0) {
        part *p = &parts[--count];
        if (p->first_half) {
            const cost_table tables[2] = {parts[p->first_half].table, parts[p->first_half + 1].table};
            combine(p->node, tables, whole->input->width, &p->table);
        }
        whole->node_count += p->own.node_count;
        whole->failed |= p->own.failed;
    }
}

// These are the binary nodes that the wide BVH's children stand for, in order.
typedef struct node_queue {
    const binary_node **nodes;
    uint32_t count;
} node_queue;

// NOLINTNEXTLINE(misc-no-recursion): at most BVH_MAX_WIDTH deep
static void gather(node_queue *queue, const binary_node *node, uint32_t places, uint32_t share) {
    if (share == 0) {
        queue->nodes[queue->count++] = node;
        return;
    }
    const uint32_t given[2] = {share, places - share};
    for (int i = 0; i < 2; i++) {
        const binary_node *half = &node->halves[i];
        gather(queue, half, given[i], half->halves ? half->shares[given[i]] : 0);
    }
}

// Leaves come before nodes, so that a walk seldom has to return to their parent. The largest most likely
// stops a ray.
static bool comes_before(const binary_node *a, const binary_node *b) {
    if (!a->halves != !b->halves)
        return !a->halves;
    return half_area(&a->run.bounds) > half_area(&b->run.bounds);
}

// Queues a node's children in order, and refers to them.
static uint32_t open_node(node_queue *queue, const binary_node *node, uint32_t width) {
    uint32_t first = queue->count;
    gather(queue, node, width, node->halves ? node->own_share : 0);
    for (uint32_t i = first + 1; i < queue->count; i++) {
        const binary_node *child = queue->nodes[i];
        uint32_t place = i;
        for (; place > first && comes_before(child, queue->nodes[place - 1]); place--)
            queue->nodes[place] = queue->nodes[place - 1];
        queue->nodes[place] = child;
    }
    return REFERENCE(first, queue->count - first, 0u);
}

static uint32_t leaf_reference(const bvh_input *input, const binary_node *leaf) {
    return REFERENCE((uint32_t)(leaf->run.items - input->items), leaf->run.count, 1u);
}

static bvh_child child_for(node_queue *queue, const bvh_input *input, const binary_node *node) {
    if (!node->halves && !input->has_leaves)
        return node->run.items[0];
    const box4 *box = &node->run.bounds;
    bvh_child child = {.lo = {box->lo[0], box->lo[1], box->lo[2]},
                       .hi = {box->hi[0], box->hi[1], box->hi[2]}};
    child.reference = node->halves ? open_node(queue, node, input->width) : leaf_reference(input, node);
    for (uint32_t i = 0; !input->has_leaves && i < node->run.count; i++)
        child.tag |= node->run.items[i].tag & ~TAG_INSTANCE;
    return child;
}

static bool collapse(const node_store *b, const binary_node *root, wide_bvh *out) {
    const bvh_input *input = b->input;
    if (!root->halves && input->has_leaves) {
        out->root = leaf_reference(input, root);
        return true;
    }
    node_queue queue = {gn_host_allocate(b->g, b->node_count + 1, sizeof(binary_node *)), 0};
    out->children = queue.nodes ? gn_host_allocate(b->g, b->node_count + 1, sizeof *out->children) : NULL;
    if (out->children) {
        out->root = open_node(&queue, root, input->width);
        while (out->child_count < queue.count) {
            uint32_t level_end = out->level_ends[out->level_count++] = queue.count;
            for (; out->child_count < level_end; out->child_count++)
                out->children[out->child_count] = child_for(&queue, input, queue.nodes[out->child_count]);
        }
    }
    gn_host_free(b->g, queue.nodes);
    return out->children != NULL;
}

static void free_chunks(node_store *b) {
    while (b->chunks) {
        chunk *next = b->chunks->next;
        gn_host_free(b->g, b->chunks);
        b->chunks = next;
    }
}

bool gn_build_bvh(const gpu *g, const bvh_input *input, wide_bvh *out) {
    *out = (wide_bvh){0};
    bool is_shared = input->threads > 1 && input->count > MIN_PART_ITEMS;
    // A binary tree has twice as many nodes as leaves, and uneven splits make more of both.
    uint32_t capacity = is_shared ? 8 * PARTS_A_THREAD * input->threads : 1;
    part *parts = gn_host_allocate(g, capacity, sizeof *parts);
    if (!parts)
        return false;
    node_store whole = {.g = g, .input = input};
    binary_node root = {.run = gn_run_of(input->items, input->count)};
    parts[0] = (part){.own = whole, .node = &root};
    uint32_t count = is_shared ? split_parts(input, parts, capacity) : 1;
    host_parallel_for(g, input->threads, count, build_part, parts);
    join_parts(&whole, parts, count);
    bool built = !whole.failed && collapse(&whole, &root, out);
    for (uint32_t i = 0; i < count; i++)
        free_chunks(&parts[i].own);
    gn_host_free(g, parts);
    return built;
}
