#include "cli/study/report.h"

#include "host/terminal.h"

#include <inttypes.h>
#include <math.h>

#define MOST_ROWS 10 // Of surfaces, which are the largest.

typedef struct row_list {
    uint32_t count, left_out;
    uint32_t surfaces[MOST_ROWS + 1];
} row_list;

static row_list choose_rows(const summary *s) {
    row_list rows = {0};
    for (uint32_t i = 0; i < s->surface_count; i++) {
        if (s->surfaces[i].sensor_count == 0)
            continue;
        uint32_t at = rows.count;
        for (; at > 0 && s->surfaces[rows.surfaces[at - 1]].area < s->surfaces[i].area; at--)
            rows.surfaces[at] = rows.surfaces[at - 1];
        rows.surfaces[at] = i;
        rows.left_out += rows.count == MOST_ROWS;
        rows.count += rows.count < MOST_ROWS;
    }
    return rows;
}

static void print_value(double value, int decimals) {
    if (isfinite(value))
        printf(" %9.*f", decimals, fabs(value) < 0.5 * pow(10, -decimals) ? 0 : value);
    else
        printf(" %9s", "-");
}

static int decimals_of(const column *c) {
    if (c->comparison == COMPARISON_RATIO || c->quantity == QUANTITY_SKY_VIEW)
        return 3;
    return c->quantity == QUANTITY_IRRADIATION ? 1 : 2;
}

// The name comes last, where its length and its script cannot upset the columns.
static void print_row(const study_job *j, uint32_t index, const surface_summary *surface, const char *name) {
    const column *c = &j->columns.columns[index];
    const tally *t = &surface->tallies[index];
    printf("%10u", surface->sensor_count);
    if (j->site.sensors_info.has_areas)
        printf(" %11.*f",
               j->summary.overall.area < 1     ? 6
               : j->summary.overall.area < 1e5 ? 2
                                               : 0,
               surface->area);
    double weight = t->weight > 0 ? t->weight : NAN;
    print_value(t->weighted_sum / weight, decimals_of(c));
    print_value(t->least, decimals_of(c));
    print_value(t->most, decimals_of(c));
    if (!isnan(c->threshold)) {
        print_value(100 * t->weight_above / weight, 1);
        putchar(isnan(weight) ? ' ' : '%');
    }
    fputs(*name ? "  " : "", stdout);
    terminal_print(stdout, name);
    putchar('\n');
}

static void print_column(const study_job *j, uint32_t index, const row_list *rows) {
    const column *c = &j->columns.columns[index];
    const char *unit = c->comparison == COMPARISON_RATIO ? "" : quantity_texts[c->quantity].unit;
    bool has_areas = j->site.sensors_info.has_areas;
    printf("\n%s%s%s\n%10s", c->name, *unit ? ", in " : "", unit, "sensors");
    if (has_areas)
        printf(" %11s", "area");
    printf(" %9s %9s %9s", "mean", "least", "most");
    if (!isnan(c->threshold)) {
        char heading[32];
        snprintf(heading, sizeof heading, ">= %g", c->threshold);
        printf(" %10s", heading);
    }
    puts(has_areas ? "  surface" : "");
    for (uint32_t i = 0; has_areas && i < rows->count; i++)
        print_row(j, index, &j->summary.surfaces[rows->surfaces[i]],
                  j->site.sensors_info.surface_names[rows->surfaces[i]]);
    if (!has_areas || rows->count != 1)
        print_row(j, index, &j->summary.overall, has_areas ? "(all)" : "");
}

static void print_setting(const study_job *j) {
    const options *o = j->options;
    const period *p = &j->period;
    terminal_print(stdout, o->scenes.words[0]);
    if (o->study.against) {
        fputs(" against ", stdout);
        terminal_print(stdout, o->study.against);
    }
    if (o->study.part.count)
        printf(", part %u of %u", o->study.part.number, o->study.part.count);
    if (p->day_count) {
        printf(" at %s\n%s (%u day%s), on the clock of ", period_place_text(p->place).message,
               period_days_text(p).message, p->day_count, p->day_count == 1 ? "" : "s");
        terminal_print(stdout, period_zone_text(p, o).text);
    }
    if (p->midnights)
        printf(", with a sun every %g min", o->study.step);
    putchar('\n');
}

// The daily hours are left to the table and to JSON, unless they are tested.
static bool is_printed(const study_job *j, const column *c) {
    bool is_daily_mean = c->quantity == QUANTITY_DAILY_MEAN && c->comparison == COMPARISON_NONE;
    return !isnan(c->threshold) || (is_daily_mean && j->period.day_count > 1) ||
           !quantity_texts[c->quantity].is_daily;
}

void study_report_print(const study_job *j) {
    print_setting(j);
    row_list rows = choose_rows(&j->summary);
    for (uint32_t q = 0; q < j->columns.count; q++) {
        const column *own = &j->columns.columns[q];
        for (uint32_t i = 0; own->comparison == COMPARISON_NONE && i < j->columns.count; i++)
            if (j->columns.columns[i].quantity == own->quantity && is_printed(j, &j->columns.columns[i]))
                print_column(j, i, &rows);
    }
    if (rows.left_out > 0)
        printf("\nThese are the %u largest of %u surfaces; --json lists them all.", rows.count,
               rows.count + rows.left_out);
    printf("\n%" PRIu64 " rays by %s on ", j->tracing.rays,
           choice_name(&tracer_choice, j->tracing.tracer).text);
    terminal_print(stdout, j->device.name);
    printf("\n%.2f s loading, %.2f s measuring, %.2f s writing\n", j->loading_seconds, j->measuring_seconds,
           j->writing_seconds);
}
