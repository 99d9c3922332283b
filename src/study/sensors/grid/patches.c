// Splits a chart into patches, each of which can be cut into cells in a bounded time.
#include "base/integers.h"
#include "study/sensors/grid/polygon.h"

#define MOST_CELLS 4096
#define MOST_PIECES 8192 // Only a patch of one cell may have more.
#define LONGEST_ROW 256  // Rows that are no longer stay whole, so that a small face reads row by row.

// The part of a member that lies in a block.
typedef struct part {
    chart_member member;
    cell_block cells;
    float pieces; // An estimate of how many the lattice cuts it into.
} part;

static uint32_t side_of(cell_block block, int axis) {
    return block.hi[axis] - block.lo[axis];
}

static cell_block overlap_of(cell_block a, cell_block b) {
    return (cell_block){{max_u32(a.lo[0], b.lo[0]), max_u32(a.lo[1], b.lo[1])},
                        {min_u32(a.hi[0], b.hi[0]), min_u32(a.hi[1], b.hi[1])}};
}

static bool is_empty(cell_block block) {
    return block.lo[0] >= block.hi[0] || block.lo[1] >= block.hi[1];
}

// Returns false if nothing of the member lies in the block. With no block it takes all.
static bool find_part(const layout *l, chart_member member, const cell_block *block, part *found) {
    const chart *c = &l->charts.at[l->charts.count - 1];
    lattice_triangle t = chart_project(c, l->sheet, member.triangle);
    if (member.home != SCENE_NONE) {
        *found = (part){member, chart_find_home(c, l->sheet, member), 1};
        return t.area != 0;
    }
    polygon p;
    polygon_of_triangle(&t, &p);
    if (block)
        polygon_clip_to_block(&p, *block, &p);
    cell_block cells = block ? overlap_of(polygon_cells(&p), *block) : polygon_cells(&p);
    double area = block ? polygon_measure(&p, &(lattice_point){0}) : fabs(t.area);
    double columns = side_of(cells, 0), rows = side_of(cells, 1);
    *found = (part){member, cells, (float)lesser(columns * rows, area + columns + rows)};
    return area > 0 && !is_empty(cells);
}

static bool add_patch(layout *l, cell_block block, const part *parts, size_t count) {
    patch p = {block, l->members.count, (uint32_t)count, .chart = (uint32_t)l->charts.count - 1};
    if (!LIST_RESERVE(l->members, l->members.count + count))
        return false;
    for (size_t i = 0; i < count; i++)
        l->members.at[l->members.count++] = parts[i].member;
    return LIST_ADD(l->patches, p);
}

// Copies what lies in a block to `to`, which may be `from`, and returns its count.
static size_t keep_within(const layout *l, cell_block block, const part *from, size_t count, part *to) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        cell_block shared = overlap_of(from[i].cells, block);
        if (memcmp(&shared, &from[i].cells, sizeof shared) == 0)
            to[kept++] = from[i];
        else if (!is_empty(shared))
            kept += find_part(l, from[i].member, &block, &to[kept]);
    }
    return kept;
}

// Each call halves a side, so the recursion is at most 60 deep. It overwrites the parts.
static bool split(layout *l, part *parts, size_t count) { // NOLINT(misc-no-recursion)
    if (count == 0)
        return true;
    cell_block block = parts[0].cells;
    double pieces = 0;
    for (size_t i = 0; i < count; i++) {
        pieces += parts[i].pieces;
        for (int axis = 0; axis < 2; axis++) {
            block.lo[axis] = min_u32(block.lo[axis], parts[i].cells.lo[axis]);
            block.hi[axis] = max_u32(block.hi[axis], parts[i].cells.hi[axis]);
        }
    }
    uint32_t columns = side_of(block, 0), rows = side_of(block, 1);
    uint64_t cells = (uint64_t)columns * rows;
    if (cells == 1 || (cells <= MOST_CELLS && pieces <= MOST_PIECES))
        return add_patch(l, block, parts, count);

    int axis = rows >= columns || (columns <= LONGEST_ROW && rows > 1);
    cell_block first = block, second = block;
    first.hi[axis] = second.lo[axis] = block.lo[axis] + side_of(block, axis) / 2;
    part *half = malloc(count * sizeof *half);
    bool ok = half && split(l, half, keep_within(l, first, parts, count, half));
    free(half);
    return ok && split(l, parts, keep_within(l, second, parts, count, parts));
}

bool layout_add_chart(layout *l, const chart *c, const chart_member *members, size_t count) {
    part *parts = malloc(count * sizeof *parts);
    bool ok = parts && LIST_ADD(l->charts, *c);
    size_t kept = 0;
    for (size_t i = 0; ok && i < count; i++)
        kept += find_part(l, members[i], NULL, &parts[kept]);
    ok = ok && split(l, parts, kept);
    free(parts);
    return ok;
}
