#include "cli/study/figures.h"

#include "cli/study/figure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct listed_figure {
    figure *figure;
    const column *shown;
    failure days, place, comparison; // Its captions.
} listed_figure;

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static void caption_period(listed_figure *f, const period *p, figure_desc *desc) {
    gnr_measure measure = quantity_texts[f->shown->quantity].measure;
    if (measure != GNR_MEASURE_SUN_HOURS && measure != GNR_MEASURE_IRRADIATION)
        return;
    f->days = period_days_text(p);
    f->place = period_place_text(measure == GNR_MEASURE_IRRADIATION ? p->weather_info.place : p->place);
    // PVGIS calls every station "unknown".
    const char *station = measure == GNR_MEASURE_IRRADIATION ? p->weather_info.name : "";
    if (*station && strcmp(station, "unknown") != 0)
        failure_set(&f->place, "%s, %s", station, f->place.message);
    desc->captions[0] = f->days.message;
    desc->captions[1] = f->place.message;
}

static void caption_comparison(listed_figure *f, const options *o, figure_desc *desc) {
    if (!o->study.against)
        return;
    const char *scene = base_name(o->scenes.words[0]), *other = base_name(o->study.against);
    comparison c = f->shown->comparison;
    if (c == COMPARISON_RATIO || c == COMPARISON_DIFFERENCE)
        failure_set(&f->comparison, "%s %s %s", scene, c == COMPARISON_RATIO ? "over" : "minus", other);
    else
        failure_set(&f->comparison, "%s", c == COMPARISON_AGAINST ? other : scene);
    desc->captions[2] = f->comparison.message;
}

static bool create(listed_figure *f, const study_output *output, const study_job *j,
                   const shot_settings *settings, failure *why) {
    const options *o = j->options;
    const quantity_text *text = &quantity_texts[output->shown->quantity];
    comparison c = output->shown->comparison;
    f->shown = output->shown;
    figure_desc desc = {.path = output->path,
                        .settings = settings,
                        .scene = j->site.designs[c == COMPARISON_AGAINST],
                        .sensors = j->site.sensors,
                        .north = o->shot.north,
                        .length_unit = o->study.unit ? o->study.unit : "m",
                        .quantity = c == COMPARISON_RATIO        ? FIGURE_RATIO
                                    : c == COMPARISON_DIFFERENCE ? FIGURE_DIFFERENCE
                                                                 : FIGURE_AMOUNT,
                        .range = {o->study.range[0], o->study.range[1]},
                        .column = f->shown->name,
                        .title = text->title,
                        .unit = c == COMPARISON_RATIO ? "" : text->unit};
    caption_period(f, &j->period, &desc);
    caption_comparison(f, o, &desc);
    f->figure = figure_create(&desc, why);
    return f->figure != NULL;
}

bool figures_create(figure_list *list, const study_job *j, failure *why) {
    *list = (figure_list){.figures = calloc(j->outputs.count + 1, sizeof *list->figures),
                          .settings = options_combination(j->options, 0)};
    bool ok = list->figures || FAIL(why, "out of memory");
    for (const study_output *o = j->outputs.outputs; ok && o < j->outputs.outputs + j->outputs.count; o++)
        ok = o->kind != OUTPUT_FIGURE || create(&list->figures[list->count++], o, j, &list->settings, why);
    return ok;
}

void figures_free(figure_list *list) {
    for (uint32_t i = 0; i < list->count; i++)
        figure_destroy(list->figures[i].figure);
    free(list->figures);
}

void figures_take(const figure_list *list, const sensor_run *run) {
    for (const listed_figure *f = list->figures; f < list->figures + list->count; f++) {
        comparison design = f->shown->comparison == COMPARISON_AGAINST ? COMPARISON_AGAINST : COMPARISON_NONE;
        figure_take(f->figure, run->sensors.first, run->sensors.count, run_column(run, f->shown),
                    run->values[design][f->shown->quantity]);
    }
}

bool figures_write(const figure_list *list, gnr_device *device, failure *why) {
    for (uint32_t i = 0; i < list->count; i++)
        if (!figure_write(list->figures[i].figure, device, why))
            return false;
    return true;
}
