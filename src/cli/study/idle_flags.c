#include "cli/study/idle_flags.h"

#include "base/path.h"
#include "host/terminal.h"

static void note(const options *o, const char *const *names, const char *purpose) {
    failure list = {""};
    for (; *names; names++)
        if (options_have_flag(o, *names))
            failure_set(&list, "%s%s--%s", list.message, *list.message ? ", " : "", *names);
    if (*list.message)
        terminal_complain("note: ignoring %s: only for %s", list.message, purpose);
}

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

void idle_flags_note(const options *o, const output_list *outputs) {
    bool counts_hours = columns_measure(&o->study, GNR_MEASURE_SUN_HOURS);
    bool irradiates = columns_measure(&o->study, GNR_MEASURE_IRRADIATION);
    bool has_table = false, has_figure = false, has_picture = false;
    for (const study_output *out = outputs->outputs; out < outputs->outputs + outputs->count; out++) {
        has_table |= out->kind == OUTPUT_TABLE;
        has_figure |= out->kind == OUTPUT_FIGURE;
        has_picture |= out->kind == OUTPUT_FIGURE && !path_has_extension(out->path, ".glb");
    }
    // The place, the zone and north describe the site, and are true whatever is measured.
    if (!counts_hours && !irradiates)
        note(o, NAMES("from", "to", "weather"), "sun-hours and irradiation");
    if (!counts_hours)
        note(o, NAMES("step"), "sun-hours");
    if (!irradiates)
        note(o, NAMES("albedo"), "irradiation");
    if (!o->study.points && !has_table && o->study.is_z_up)
        note(o, NAMES("up"), "--points and a .csv; a glTF model always has Y up");
    if (!has_figure)
        note(o, NAMES("range"), "a .png or a .glb");
    if (!has_picture)
        note(o,
             NAMES("size", "samples", "background", "camera", "view", "margin", "ortho", "eye", "target",
                   "fov"),
             "a picture, such as -o plan.png");
}
