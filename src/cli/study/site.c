#include "cli/study/site.h"

#include "cli/flags/values.h"
#include "host/names.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

bool site_check_flags(const study_options *s, failure *why) {
    bool has_grid = !isnan(s->spacing);
    if (s->measures.count == 0)
        return FAIL(why, "'study' needs --measure, with one or more of %s", measure_choice.words);
    if (s->points && has_grid)
        return FAIL(why, "--points cannot go with --grid; run a study for each");
    if (!has_grid && (s->surfaces.count > 0 || !isnan(s->plane)))
        return FAIL(why, "%s goes with --grid SPACING", s->surfaces.count > 0 ? "--on" : "--plane");
    if (!s->points && !has_grid)
        return FAIL(why, "'study' needs sensors: give --grid SPACING or --points FILE");
    return true;
}

typedef struct variant_search {
    const char *word;
    bool is_found;
} variant_search;

// The variants are listed first.
static bool consider_variant(void *user, gnr_name_kind kind, uint32_t index, const char *name) {
    variant_search *search = user;
    char *end;
    bool has_number = strtoull(search->word, &end, 10) == index && *end == '\0';
    search->is_found =
        kind == GNR_NAME_VARIANT && (has_number || (name && strcasecmp(name, search->word) == 0));
    return kind == GNR_NAME_VARIANT && !search->is_found;
}

static bool has_variant(const char *file, const shot_settings *settings) {
    gnr_load_desc source = shot_source(file, settings);
    variant_search search = {settings->variant.word, false};
    if (search.word)
        gnr_list_names(&source, consider_variant, &search, NULL);
    return search.is_found;
}

bool site_start_loader(site_loader *l, const options *o, shot_listener listener, failure *why) {
    *l = (site_loader){.settings = o->shot, .listener = listener};
    word_list files = {0};
    bool ok = word_list_add(&files, o->scenes.words[0], why) &&
              (!o->study.against || word_list_add(&files, o->study.against, why));
    for (uint32_t i = 0; ok && i < o->study.contexts.count; i++)
        ok = word_list_add(&files, o->study.contexts.words[i], why);
    for (uint32_t i = 0; ok && i < files.count && !l->is_variant_known; i++)
        l->is_variant_known = has_variant(files.words[i], &l->settings);
    ok = ok && names_share_among(files, &l->settings, why);
    free(files.words);
    return ok;
}

gnr_scene *site_load_file(const site_loader *l, const char *file, bool is_repeated, failure *why) {
    shot_settings settings = l->settings;
    if (l->is_variant_known && !has_variant(file, &settings))
        settings.variant = (selector){0};
    if (!is_repeated)
        return shot_load_scene_telling(l->listener, file, &settings, why);
    gnr_load_desc source = shot_source(file, &settings);
    source.warn = NULL;
    return gnr_load_scene(&source, why->message);
}

static bool add_contexts(const site *s, const site_loader *l, word_list files, failure *why) {
    for (uint32_t i = 0; i < files.count; i++) {
        for (uint32_t design = 0; design < s->design_count; design++) {
            gnr_scene *context = site_load_file(l, files.words[i], design > 0, why);
            if (!context)
                return false;
            if (!gnr_add_context(s->designs[design], context, why->message))
                return FAIL(why, "%s: %s", files.words[i], why->message);
        }
    }
    return true;
}

static gnr_sensors *read_points(const study_options *o, failure *why) {
    gnr_sensor_file_desc desc = gnr_default_sensor_file();
    desc.path = o->points;
    desc.is_z_up = o->is_z_up;
    return gnr_load_sensors(&desc, why->message);
}

static gnr_sensors *lay_grid(gnr_scene *scene, const options *o, failure *why) {
    gnr_grid_desc desc = gnr_default_grid();
    desc.spacing = o->study.spacing;
    desc.name_count = o->study.surfaces.count;
    desc.names = o->study.surfaces.words;
    desc.plane_height = o->study.plane;
    desc.threads = o->shot.threads;
    gnr_sensors *grid = gnr_create_grid(scene, &desc, why->message);
    if (!grid)
        failure_set(why, "%s: %s", o->scenes.words[0], why->message);
    return grid;
}

gnr_sensors *site_open_sensors(const options *o, gnr_scene *scene, failure *why) {
    return o->study.points ? read_points(&o->study, why) : lay_grid(scene, o, why);
}

bool site_load(site *s, const options *o, failure *why) {
    const study_options *study = &o->study;
    *s = (site){.design_count = study->against ? 2 : 1, .sensors_info = gnr_default_sensors_info()};
    site_loader l;
    if (!site_start_loader(&l, o, shot_printer, why))
        return false;
    for (uint32_t i = 0; i < s->design_count; i++) {
        s->designs[i] = site_load_file(&l, i ? study->against : o->scenes.words[0], false, why);
        if (!s->designs[i])
            return false;
    }
    // The grid comes before the surroundings, which it must not cover.
    s->sensors = site_open_sensors(o, s->designs[0], why);
    return s->sensors && gnr_get_sensors_info(s->sensors, &s->sensors_info, why->message) &&
           add_contexts(s, &l, study->contexts, why);
}

void site_free(site *s) {
    gnr_destroy_sensors(s->sensors);
    for (int i = 0; i < MOST_DESIGNS; i++)
        gnr_destroy_scene(s->designs[i]);
}
