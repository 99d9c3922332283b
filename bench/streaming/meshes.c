// The rows that add and deform meshes.
#include "measure.h"
#include "rows.h"
#include "spy.h"

#include <math.h>

#define LARGE_TRIANGLES 1000000
#define LARGE_MESHES 3
#define PARTS 200
#define PART_TRIANGLES 5000
#define FIGURES 200
#define FIGURE_TRIANGLES 10000

static const double origin[3] = {0};

// A rippled square, two units wide.
typedef struct sheet {
    gn_mesh_desc desc;
    float (*positions)[3];
    uint32_t *indices;
} sheet;

// The sheet's vertices are repeated `copies` times, and its indices name the first of them.
static sheet sheet_create(uint32_t least_triangles, uint32_t copies) {
    uint32_t side = (uint32_t)ceil(sqrt(least_triangles / 2.0)), row = side + 1, corners = 0;
    sheet s = {gn_default_mesh(), must_allocate((size_t)copies * row * row, sizeof *s.positions),
               must_allocate((size_t)6 * side * side, sizeof *s.indices)};
    for (uint32_t i = 0; i < copies * row * row; i++) {
        uint32_t u = i % row, v = i / row % row;
        float x = 2 * (float)u / (float)side - 1, z = 2 * (float)v / (float)side - 1;
        memcpy(s.positions[i], (const float[]){x, 0.1f * sinf(9 * x) * cosf(7 * z), z}, sizeof *s.positions);
        if (i < row * side && u < side) {
            const uint32_t quad[] = {i, i + row, i + 1, i + 1, i + row, i + row + 1};
            memcpy(&s.indices[corners], quad, sizeof quad);
            corners += COUNT_OF(quad);
        }
    }
    s.desc.vertex_count = row * row;
    s.desc.triangle_count = corners / 3;
    s.desc.positions = *s.positions;
    s.desc.indices = s.indices;
    return s;
}

static void sheet_destroy(const sheet *s) {
    free(s->positions);
    free(s->indices);
}

static gn_instance place(gn_world *world, gn_mesh mesh, uint32_t number) {
    gn_instance_desc desc = gn_default_instance();
    desc.mesh = mesh;
    desc.world_from_object[0][3] = 3.0 * (number % 16);
    desc.world_from_object[2][3] = 3.0 * floor(number / 16.0);
    gn_instance instance;
    gn_add_instance(world, &desc, &instance);
    return instance;
}

// What has been booked since the last frame counts toward the first of these.
static void run_frames(rig *r, gn_world *world, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        rig_begin_frame(r);
        rig_end_frame(r, world, origin);
        report_frame(&r->report);
    }
}

// The world starts with a small mesh, as it would after a loading screen.
static gn_world *create_loaded_world(rig *r) {
    gn_world *world = rig_create_world(r);
    sheet small = sheet_create(PART_TRIANGLES, 1);
    gn_mesh mesh;
    gn_add_mesh(world, &small.desc, &mesh);
    place(world, mesh, LARGE_MESHES);
    sheet_destroy(&small);
    rig_warm_up(r, world, origin);
    return world;
}

// Building and releasing are a loader thread's work, so they are booked to no frame.
static void stream_large_meshes(rig *r, const sheet *large) {
    gn_world *world = create_loaded_world(r);
    gn_build_desc build = gn_default_build();
    gn_get_build_desc(world, &build);
    ledger_turn_page();
    gn_built_mesh *built;
    gn_build_mesh(&build, &large->desc, NULL, &built);
    double build_ms = ledger_turn_page().ms;

    gn_mesh meshes[LARGE_MESHES];
    gn_instance instances[LARGE_MESHES];
    uint32_t frames = 0, triangles = large->desc.triangle_count;
    for (uint32_t i = 0; i < LARGE_MESHES; i++) {
        gn_add_built_mesh(world, built, (gn_alpha_map){0}, &meshes[i]);
        for (frames = 0; !gn_is_mesh_ready(world, meshes[i]); frames++)
            run_frames(r, world, 1);
        instances[i] = place(world, meshes[i], i);
        run_frames(r, world, WARM_UP_FRAMES);
    }
    report_row(&r->report, "Add and place a mesh of %u triangles that a loader has built", triangles);
    fprintf(report_line(&r->report, SECTION_COUNTS),
            "| A mesh of %u triangles | %.0f ms to build on the loader, and %u frames to upload |\n",
            triangles, build_ms, frames);
    gn_release_built_mesh(built);
    ledger_turn_page();
    for (uint32_t i = 0; i < LARGE_MESHES; i++) {
        gn_remove_instance(world, instances[i]);
        gn_remove_mesh(world, meshes[i]);
        run_frames(r, world, WARM_UP_FRAMES);
    }
    report_row(&r->report, "Remove it");
    gn_destroy_world(world);
}

static void add_large_mesh_at_once(rig *r, const sheet *large) {
    gn_world *world = create_loaded_world(r);
    gn_mesh mesh;
    gn_add_mesh(world, &large->desc, &mesh);
    place(world, mesh, 0);
    run_frames(r, world, WARM_UP_FRAMES);
    report_row(&r->report, "Add and place it with `gn_add_mesh`");
}

static void add_large_device_meshes(rig *r, const sheet *large) {
    gn_world *world = create_loaded_world(r);
    gn_view *view = rig_create_view(r, world);
    gn_prepare_desc uses = gn_default_prepare();
    uses.features = GN_FEATURE_DEFORMING;
    gn_prepare_pipelines(view, &uses);
    ledger_turn_page();

    gn_mesh_desc desc = large->desc;
    buffer positions = buffer_create(&r->engine, desc.positions, desc.vertex_count * sizeof(float[3]));
    buffer indices = buffer_create(&r->engine, desc.indices, desc.triangle_count * sizeof(uint32_t[3]));
    desc.positions = desc.indices = NULL;
    gn_mesh_buffers buffers = gn_default_mesh_buffers();
    buffers.positions = positions.address;
    buffers.indices = indices.address;
    for (int axis = 0; axis < 3; axis++) {
        buffers.bounds_min[axis] = -1;
        buffers.bounds_max[axis] = 1;
    }
    for (uint32_t i = 0; i < LARGE_MESHES; i++) {
        gn_mesh mesh;
        gn_add_device_mesh(world, &desc, &buffers, &mesh);
        place(world, mesh, i);
        run_frames(r, world, WARM_UP_FRAMES);
    }
    report_row(&r->report, "Add and place it from device buffers");
    rig_finish(r);
    buffer_destroy(&r->engine, &positions);
    buffer_destroy(&r->engine, &indices);
}

void measure_mesh(rig *r) {
    sheet large = sheet_create(rig_count(r, LARGE_TRIANGLES), 1);
    stream_large_meshes(r, &large);
    rig_renew_context(r);
    add_large_device_meshes(r, &large);
    rig_renew_context(r);
    add_large_mesh_at_once(r, &large);
    sheet_destroy(&large);
}

// Returns the bytes of geometry and BVHs on the device.
static uint64_t load_parts(rig *r, const sheet *parts, bool shares_vertices) {
    gn_world *world = rig_create_world(r);
    gn_mesh_desc desc = parts->desc;
    uint32_t corners = 3 * desc.triangle_count, *indices = must_allocate(corners, sizeof *indices);
    desc.indices = indices;
    desc.vertex_count *= shares_vertices ? PARTS : 1;
    for (uint32_t part = 0; part < PARTS; part++) {
        uint32_t first = part * parts->desc.vertex_count;
        for (uint32_t i = 0; i < corners; i++)
            indices[i] = parts->indices[i] + (shares_vertices ? first : 0);
        desc.positions = parts->positions[shares_vertices ? 0 : first];
        gn_mesh mesh;
        gn_add_mesh(world, &desc, &mesh);
        place(world, mesh, part);
    }
    free(indices);
    rig_warm_up(r, world, origin);
    gn_stats stats = gn_default_stats();
    gn_get_stats(rig_create_view(r, world), &stats);
    gn_destroy_world(world);
    return stats.geometry_bytes + stats.tree_bytes;
}

void measure_shared(rig *r) {
    sheet parts = sheet_create(rig_count(r, PART_TRIANGLES), PARTS);
    double apart = MEGABYTES(load_parts(r, &parts, false)), shared = MEGABYTES(load_parts(r, &parts, true));
    fprintf(report_line(&r->report, SECTION_COUNTS),
            "| %d meshes that index one shared vertex buffer | %.2f MB, which is %.2f times the memory of "
            "separate arrays |\n",
            PARTS, shared, shared / apart);
    sheet_destroy(&parts);
}

static void deform_figures(rig *r, gn_world *world, const gn_mesh *figures, const buffer *pose) {
    gn_deform_desc desc = gn_default_deform();
    desc.positions = pose->address;
    for (int axis = 0; axis < 3; axis++) {
        desc.bounds_min[axis] = -1;
        desc.bounds_max[axis] = 1;
    }
    rig_begin_frame(r);
    for (uint32_t i = 0; i < FIGURES; i++)
        gn_deform_mesh(world, figures[i], &desc);
    rig_end_frame(r, world, origin);
}

void measure_figures(rig *r) {
    gn_world *world = rig_create_world(r);
    sheet body = sheet_create(rig_count(r, FIGURE_TRIANGLES), 1);
    body.desc.deformable = true;
    buffer pose = buffer_create(&r->engine, body.positions, body.desc.vertex_count * sizeof *body.positions);
    gn_mesh figures[FIGURES];
    gn_add_mesh(world, &body.desc, figures);
    for (uint32_t i = 0; i < FIGURES; i++) {
        if (i > 0)
            gn_copy_mesh(world, *figures, &figures[i]);
        place(world, figures[i], i);
    }
    for (uint32_t i = 0; i < WARM_UP_FRAMES; i++)
        deform_figures(r, world, figures, &pose);
    ledger_turn_page();

    tally before = spy_tally();
    for (uint32_t i = 0; i < r->frames; i++) {
        deform_figures(r, world, figures, &pose);
        report_frame(&r->report);
    }
    tally after = spy_tally();
    report_row(&r->report, "Deform %d figures of %u triangles", FIGURES, body.desc.triangle_count);
    fprintf(report_line(&r->report, SECTION_COUNTS),
            "| A frame that deforms %d figures | %.1f dispatches, %.1f calls that build the driver's "
            "structures, and %.1f barriers |\n",
            FIGURES, (double)(after.dispatches - before.dispatches) / r->frames,
            (double)(after.structure_builds - before.structure_builds) / r->frames,
            (double)(after.barriers - before.barriers) / r->frames);
    rig_finish(r);
    buffer_destroy(&r->engine, &pose);
    sheet_destroy(&body);
}
