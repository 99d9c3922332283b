#include "viewer/readout.h"

#include "base/clock.h"
#include "host/choices.h"
#include "host/sunlight.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 2, 3))) static void append(char *text, const char *format, ...) {
    size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, PANEL_TEXT - length, format, arguments);
    va_end(arguments);
}

static void append_choice(char *text, const char *label, const choice *c, uint32_t value) {
    append(text, "%s\t%s\n", label, choice_name(c, value).text);
}

static void append_count(char *text, const char *label, uint64_t count) {
    bool has_millions = count >= 1000000;
    append(text, "%s\t%.*f%s\n", label, has_millions ? 2 : 0, (double)count / (has_millions ? 1e6 : 1),
           has_millions ? " M" : "");
}

static void write_figures(const session *s, const frame_figures *figures, char *text) {
    const gnr_stats *stats = &figures->stats;
    append(text, "Frame\t%.2f ms\n", stats->frame_ms);
    for (const pass_name *p = pass_names; p < pass_names + GNR_PASS_COUNT; p++)
        append(text, "  %s\t%.2f ms\n", p->label, stats->pass_ms[p->pass]);
    append_count(text, "Shadow rays", stats->shadow_rays);
    append_count(text, "Sky rays", stats->sky_rays);
    append(text, "Pixels\t%u x %u\n\n", figures->size[0], figures->size[1]);
    append_choice(text, "Shadows", &shadows_choice, s->settings.shadows);
    append(text, "Sky quality\t%u\n", stats->sky_rays > 0 ? figures->sky_quality : 0);
    append_choice(text, "Tracer", &tracer_choice, session_method(s).tracer);
    append_choice(text, "Visibility", &visibility_choice, session_method(s).visibility);
    append_choice(text, "Output", &output_choice, session_output(s));
}

static void write_clock(const shot_settings *settings, char *text) {
    time_text when = moment_text(settings->when);
    gnr_sun_info sun = sunlight_find(settings, settings->when);
    append(text, "%sDate\t%.10s\nTime\t%.5s %s\nAzimuth\t%.1f\u00b0\nElevation\t%.1f\u00b0\n",
           *text ? "\n" : "", when.text, strchr(when.text, 'T') + 1,
           settings->when.offset ? offset_text(settings->when.offset).text : "UTC", sun.azimuth,
           sun.elevation);
}

// A longer one stays longer, to be read.
double readout_notice_left(const session *s) {
    size_t length = strlen(s->notice.message);
    return length ? s->notice_time + fmin(1.5 + 0.06 * (double)length, 10) - seconds_now() : 0;
}

void readout_write(const action_context *c, const frame_figures *figures, overlay_content *content) {
    const session *s = c->session;
    *content = (overlay_content){0};
    if (readout_notice_left(s) > 0)
        append(content->texts[PANEL_NOTICE], "%s", s->notice.message);
    if (c->hides_overlay || !figures->size[0])
        return;
    if (c->shows_figures)
        write_figures(s, figures, content->texts[PANEL_FIGURES]);
    bool is_timed = sunlight_is_timed(&s->settings);
    if (is_timed && isnan(s->settings.turn_sun[0]))
        write_clock(&s->settings, content->texts[PANEL_FIGURES]);
    for (const binding *b = bindings; b->input && c->shows_keys; b++)
        if (is_timed || !b->needs_place)
            append(content->texts[PANEL_KEYS], "%s\t%s\n", b->input, b->effect);
    if (!c->shows_keys)
        append(content->texts[PANEL_KEYS], "H\tKeys\n");
    double duration = s->shot.staging.seconds;
    if (duration > 0) {
        append(content->texts[PANEL_TIMELINE], "%.2f / %.2f s", s->clock, duration);
        content->progress = fmin(s->clock / duration, 1);
    }
}
