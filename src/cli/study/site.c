#include "cli/study/site.h"

#include "cli/flags/values.h"
#include "host/names.h"
#include "host/shot.h"

#include <stdlib.h>
#include <strings.h>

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

// A name in the flags need be in only one of the files, and the others pass over it.
typedef struct loader {
    shot_settings settings;
    bool is_variant_known;
} loader;

static bool start_loader(loader *l, const options *o, failure *why) {
    *l = (loader){.settings = o->shot};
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

static gnr_scene *load_file(const loader *l, const char *file, bool is_repeated, failure *why) {
    shot_settings settings = l->settings;
    if (l->is_variant_known && !has_variant(file, &settings))
        settings.variant = (selector){0};
    if (!is_repeated)
        return shot_load_scene(file, &settings, why);
    gnr_load_desc source = shot_source(file, &settings);
    source.warn = NULL;
    return gnr_load_scene(&source, why->message);
}

static bool add_contexts(const site *s, const loader *l, word_list files, failure *why) {
    for (uint32_t i = 0; i < files.count; i++) {
        for (uint32_t design = 0; design < s->design_count; design++) {
            gnr_scene *context = load_file(l, files.words[i], design > 0, why);
            if (!context)
                return false;
            if (!gnr_add_context(s->designs[design], context, why->message))
                return FAIL(why, "%s: %s", files.words[i], why->message);
        }
    }
    return true;
}

static bool read_points(site *s, const study_options *o, failure *why) {
    gnr_sensor_file_desc desc = gnr_default_sensor_file();
    desc.path = o->points;
    desc.is_z_up = o->is_z_up;
    s->sensors = gnr_load_sensors(&desc, why->message);
    return s->sensors != NULL;
}

static bool lay_grid(site *s, const options *o, failure *why) {
    gnr_grid_desc desc = gnr_default_grid();
    desc.spacing = o->study.spacing;
    desc.name_count = o->study.surfaces.count;
    desc.names = o->study.surfaces.words;
    desc.plane_height = o->study.plane;
    desc.threads = o->shot.threads;
    s->sensors = gnr_create_grid(s->designs[0], &desc, why->message);
    return s->sensors || FAIL(why, "%s: %s", o->scenes.words[0], why->message);
}

bool site_load(site *s, const options *o, failure *why) {
    const study_options *study = &o->study;
    *s = (site){.design_count = study->against ? 2 : 1, .sensors_info = gnr_default_sensors_info()};
    loader l;
    if (!start_loader(&l, o, why))
        return false;
    for (uint32_t i = 0; i < s->design_count; i++) {
        s->designs[i] = load_file(&l, i ? study->against : o->scenes.words[0], false, why);
        if (!s->designs[i])
            return false;
    }
    // The grid comes before the surroundings, which it must not cover.
    return (study->points ? read_points(s, study, why) : lay_grid(s, o, why)) &&
           gnr_get_sensors_info(s->sensors, &s->sensors_info, why->message) &&
           add_contexts(s, &l, study->contexts, why);
}

void site_free(site *s) {
    gnr_destroy_sensors(s->sensors);
    for (int i = 0; i < MOST_DESIGNS; i++)
        gnr_destroy_scene(s->designs[i]);
}
