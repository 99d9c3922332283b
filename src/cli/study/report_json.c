#include "cli/study/report.h"

#include "cli/reports/json.h"
#include "cli/study/digits.h"

#include <math.h>
#include <stdlib.h>

// Each of these gives null if memory runs out, and the calls that take a value pass that on.

static json_t *number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

// It has the digits that the table has, so that 0.8 does not become 0.800000011921.
static json_t *short_number(float value) {
    char text[MOST_DIGITS + 1];
    *digits_of_float(text, value) = '\0';
    return isfinite(value) ? json_real(strtod(text, NULL)) : json_null();
}

static json_t *put(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *append(json_t *array, json_t *value) {
    if (json_array_append_new(array, value) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *describe_tally(const tally *t, double threshold) {
    double weight = t->weight > 0 ? t->weight : NAN;
    return json_pack("{so so so so so so}", "weight", number(t->weight), "mean",
                     number(t->weighted_sum / weight), "least", short_number(t->least), "most",
                     short_number(t->most), "threshold", number(threshold), "share_above",
                     number(isnan(threshold) ? NAN : t->weight_above / weight));
}

static json_t *describe_surface(json_t *object, const surface_summary *surface, const study_job *j) {
    object = put(object, "sensors", json_integer(surface->sensor_count));
    object = put(object, "area", number(j->site.sensors_info.has_areas ? surface->area : NAN));
    for (uint32_t i = 0; i < j->columns.count; i++) {
        const column *c = &j->columns.columns[i];
        object = put(object, c->name, describe_tally(&surface->tallies[i], c->threshold));
    }
    return object;
}

static json_t *list_surfaces(const study_job *j) {
    json_t *list = json_array();
    for (uint32_t i = 0; list && i < j->summary.surface_count; i++) {
        const surface_summary *surface = &j->summary.surfaces[i];
        if (surface->sensor_count > 0)
            list =
                append(list, describe_surface(json_pack("{so}", "name",
                                                        report_text(j->site.sensors_info.surface_names[i])),
                                              surface, j));
    }
    return list;
}

static json_t *describe_place(const period *p) {
    return p->day_count ? json_pack("{sf sf}", "latitude", p->place[0], "longitude", p->place[1])
                        : json_null();
}

static json_t *describe_period(const period *p, const options *o) {
    if (p->day_count == 0)
        return json_null();
    return json_pack("{ss ss si so so}", "from", period_date_text(p, p->first).text, "to",
                     period_date_text(p, p->last).text, "days", (int)p->day_count, "zone",
                     report_text(period_zone_text(p, o).text), "step_minutes",
                     number(p->midnights ? o->study.step : NAN));
}

static json_t *describe_weather(const period *p, const study_options *o) {
    if (!p->weather)
        return json_null();
    return json_pack("{so so so so}", "file", report_text(o->weather), "station",
                     report_text(p->weather_info.name), "global_irradiation",
                     number(p->weather_info.global_irradiation), "albedo", number(o->albedo));
}

static json_t *describe_part(const study_job *j) {
    study_part part = j->options->study.part;
    if (part.count == 0)
        return json_null();
    return json_pack("{si si si si}", "number", (int)part.number, "count", (int)part.count, "first_sensor",
                     (int)j->first_sensor, "all_sensors", (int)j->site.sensors_info.count);
}

json_t *study_report_unfinished(const options *o, const char *cause) {
    static const char *const results[] = {"place",  "period",     "weather", "part",    "device",
                                          "tracer", "directions", "rays",    "seconds", "outputs",
                                          "doubt",  "overall",    "surfaces"};
    json_t *contexts = json_array(), *measures = json_array();
    for (uint32_t i = 0; i < o->study.contexts.count; i++)
        contexts = append(contexts, report_text(o->study.contexts.words[i]));
    for (uint32_t i = 0; i < o->study.measures.count; i++)
        measures =
            append(measures, json_string(choice_name(&measure_choice, o->study.measures.values[i]).text));

    json_t *r = json_pack("{ss sb}", "version", GNOMON_VERSION, "interrupted", !cause);
    r = put(r, "failure", report_text(cause));
    r = put(r, "scene", report_text(o->scenes.words[0]));
    r = put(r, "against", report_text(o->study.against));
    r = put(r, "context", contexts);
    r = put(r, "measures", measures);
    r = put(r, "north", number(o->shot.north));
    for (size_t i = 0; i < sizeof results / sizeof *results; i++)
        r = put(r, results[i], json_null());
    return r;
}

json_t *study_report_json(const study_job *j) {
    const options *o = j->options;
    json_t *outputs = json_array();
    for (uint32_t i = 0; i < j->outputs.count; i++)
        outputs = append(outputs, report_text(j->outputs.outputs[i].path));

    json_t *r = put(study_report_unfinished(o, NULL), "interrupted", json_false());
    r = put(r, "place", describe_place(&j->period));
    r = put(r, "period", describe_period(&j->period, o));
    r = put(r, "weather", describe_weather(&j->period, &o->study));
    r = put(r, "part", describe_part(j));
    r = put(r, "device", report_text(j->device.name));
    r = put(r, "tracer", json_string(choice_name(&tracer_choice, j->tracing.tracer).text));
    r = put(r, "directions", json_integer(j->tracing.direction_count));
    r = put(r, "rays", json_integer((json_int_t)j->tracing.rays));
    r = put(r, "seconds",
            json_pack("{sf sf sf}", "loading", j->loading_seconds, "measuring", j->measuring_seconds,
                      "writing", j->writing_seconds));
    r = put(r, "outputs", outputs);
    r = put(r, "doubt", report_text(*j->doubt.message ? j->doubt.message : NULL));
    r = put(r, "overall", describe_surface(json_object(), &j->summary.overall, j));
    return put(r, "surfaces", list_surfaces(j));
}
