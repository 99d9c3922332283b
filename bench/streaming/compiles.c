// The rows that use a feature for the first time.
#include "field.h"
#include "rows.h"
#include "spy.h"

#include <inttypes.h>

#define THINGS 1000

static void add_sheet(const field *f, gn_opacity opacity) {
    static const float positions[] = {-9, 8, -9, 9, 8, -9, 0, 8, 9}, alphas[] = {0, 0.7f, 1};
    gn_mesh_desc desc = gn_default_mesh();
    desc.vertex_count = 3;
    desc.triangle_count = 1;
    desc.positions = positions;
    desc.vertex_alphas = alphas;
    desc.opacity = opacity;
    gn_instance_desc instance = gn_default_instance();
    instance.world_from_object[1][3] = opacity;
    gn_add_mesh(f->world, &desc, &instance.mesh);
    gn_add_instance(f->world, &instance, &(gn_instance){0});
}

static void add_soft_lamp(const field *f) {
    gn_light_desc lamp = gn_default_light();
    lamp.id = UINT16_MAX;
    lamp.kind = GN_LIGHT_POINT;
    lamp.position[1] = 12;
    lamp.range = 30;
    lamp.radius = 0.2f;
    gn_add_light(f->world, &lamp, &(gn_light){0});
}

static void shadow_frame(rig *r, const field *f, gn_view *view, const gn_shadow_desc *input) {
    VkCommandBuffer commands = rig_begin_frame(r);
    gn_update_desc update = gn_default_update();
    memcpy(update.focus, f->eye.position, sizeof update.focus);
    gn_record_world(f->world, commands, &update);
    gn_record_shadows(view, commands, &f->eye, input);
    engine_submit(&r->engine);
}

static void use_new_features(rig *r, bool prepares) {
    uint32_t count = rig_count(r, THINGS);
    field f = field_create(r, count, count, false);
    gn_shadow_desc input;
    image depths = field_trace_depths(r, &f, &input);
    gn_view *view = rig_create_view(r, f.world);
    if (prepares) {
        gn_prepare_desc uses = gn_default_prepare();
        uses.features =
            GN_FEATURE_DEPTH | GN_FEATURE_CUTOUTS | GN_FEATURE_TRANSLUCENCY | GN_FEATURE_SOFT_LIGHTS;
        uses.least_pixels = r->size.width * r->size.height;
        uint64_t before = spy_tally().compiles;
        gn_prepare_pipelines(view, &uses);
        fprintf(report_line(&r->report, SECTION_COUNTS),
                "| Preparing cut-outs, panes and soft lights | %" PRIu64 " pipelines |\n",
                spy_tally().compiles - before);
    }
    for (uint32_t i = 0; i < WARM_UP_FRAMES; i++)
        shadow_frame(r, &f, view, &input);
    ledger_turn_page();

    uint64_t before = spy_tally().compiles;
    for (uint32_t step = 0; step < 5; step++) {
        if (step < 2)
            add_sheet(&f, step == 0 ? GN_OPACITY_CUTOUT : GN_OPACITY_TRANSLUCENT);
        else if (step == 2)
            add_soft_lamp(&f);
        else
            input.penumbra_rays = step == 3 ? 64 : 256;
        shadow_frame(r, &f, view, &input);
        report_frame(&r->report);
    }
    const char *title = "The first cut-out, pane and soft lamp, and two other `penumbra_rays`";
    const char *how = prepares ? "prepared" : "not prepared";
    report_row(&r->report, "%s, %s", title, how);
    fprintf(report_line(&r->report, SECTION_COUNTS), "| %s, %s | %" PRIu64 " pipelines compiled |\n", title,
            how, spy_tally().compiles - before);
    rig_finish(r);
    image_destroy(&r->engine, &depths);
    field_destroy(&f);
}

void measure_compiles(rig *r) {
    use_new_features(r, false);
    rig_renew_context(r);
    use_new_features(r, true);
}
