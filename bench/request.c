#include "request.h"

#include "flags.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The suite, and others that show a gain to be general.
#define BENCH_SUITE "town,helmet,bistro,tokyo"
#define BENCH_OTHERS "orrery,garden,flight-helmet"

#define MAX_FRAMES 100000

static const char usage[] =
    "  --models DIR     the folder of models\n"
    "  --scenes A,B     " BENCH_SUITE " by default; also " BENCH_OTHERS ", town-10,\n"
    "                   street, street-lamp and any reference scene\n"
    "  --variants A,B   what takes turns at each frame; the first is compared with the others. Each is\n"
    "                   words joined by '+': beam, query, pipeline, driver (whichever of those two there\n"
    "                   is), embree, traced, raster, unshadowed, cascades, soft, sun (lamps cast no\n"
    "                   shadow), edges (antialiased), sun=DEGREES (across), lamp=RADIUS, WxH. By default,\n"
    "                   beam,driver\n"
    "  --cases A,B      runs the variants once for each, with its words added, on one load of the scene\n"
    "  --size WxH       2560x1440\n"
    "  --samples 1|4    4\n"
    "  --frames N       21, spread along the camera's path\n"
    "  --device N|NAME\n"
    "  --threads N      of bench_suite's device; by default, one for each core\n"
    "  --pictures DIR   writes each variant's last frame there\n";

bool split_words(char *text, const char *separator, name_list *list) {
    char *rest, *word = strtok_r(text, separator, &rest);
    for (list->count = 0; word && list->count < MAX_WORDS; word = strtok_r(NULL, separator, &rest))
        list->words[list->count++] = word;
    return !word && list->count > 0;
}

bool read_size(const char *text, gnr_renderer_desc *setup) {
    const char *height = read_count(text, 'x', GNR_MAX_SIZE, &setup->width);
    return height && read_count(height, '\0', GNR_MAX_SIZE, &setup->height);
}

static bool read_flag(int flag, char *value, void *into) {
    request *r = into;
    switch (flag) {
    case 'm':
        r->models = value;
        return true;
    case 'd':
        r->device = value;
        return true;
    case 'p':
        r->pictures = value;
        return true;
    case 's':
        return split_words(value, ",", &r->scenes);
    case 'v':
        return split_words(value, ",", &r->variants);
    case 'f':
        return read_count(value, '\0', MAX_FRAMES, &r->frames);
    case 't':
        return read_count(value, '\0', GNR_MAX_THREADS, &r->threads);
    case 'n':
        return read_count(value, '\0', 4, &r->setup.samples);
    case 'c':
        return split_words(value, ",", &r->cases);
    default:
        return read_size(value, &r->setup);
    }
}

bool request_parse(int count, char **arguments, request *r) {
    static const struct option flags[] = {
        {"models", 1, NULL, 'm'},  {"device", 1, NULL, 'd'},   {"pictures", 1, NULL, 'p'},
        {"scenes", 1, NULL, 's'},  {"variants", 1, NULL, 'v'}, {"frames", 1, NULL, 'f'},
        {"samples", 1, NULL, 'n'}, {"size", 1, NULL, 'z'},     {"cases", 1, NULL, 'c'},
        {"threads", 1, NULL, 't'}, {"help", 0, NULL, '?'},     {0}};
    *r = (request){.setup = gnr_default_renderer(), .frames = 21, .default_scenes = BENCH_SUITE};
    r->setup.width = 2560;
    r->setup.height = 1440;
    return split_words(r->default_scenes, ",", &r->scenes) &&
           read_flags(count, arguments, flags, usage, read_flag, r);
}

gnr_load_desc request_source(const request *r, const char *name) {
    bool is_large_town = strcmp(name, "town-10") == 0;
    gnr_load_desc desc = gnr_default_load();
    desc.reference = is_large_town ? "town" : name;
    desc.town_scale = is_large_town ? 10 : 1;
    desc.models = r->models;
    return desc;
}
