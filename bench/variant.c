#include "variant.h"

#include "base/linear.h"
#include "request.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SOFT_SUN_DEGREES 0.53
#define SOFT_LAMP_RANGES 0.007 // This is 10 cm for a street lamp that reaches 15 m.

// Reads a word such as `sun=5`, whose value may not be negative.
static bool read_setting(const char *word, const char *key, double *value) {
    if (strncmp(word, key, strlen(key)) != 0)
        return false;
    char *end;
    *value = strtod(word + strlen(key), &end);
    return end > word + strlen(key) && !*end && *value >= 0;
}

static bool apply_word(variant *v, const char *word) {
    double rays;
    if (strcmp(word, "beam") == 0)
        v->setup.tracer = GNR_TRACER_BEAM;
    else if (strcmp(word, "query") == 0)
        v->setup.tracer = GNR_TRACER_QUERY;
    else if (strcmp(word, "pipeline") == 0)
        v->setup.tracer = GNR_TRACER_PIPELINE;
    else if (strcmp(word, "embree") == 0)
        v->setup.tracer = GNR_TRACER_EMBREE;
    else if (strcmp(word, "traced") == 0)
        v->setup.visibility = GNR_VISIBILITY_TRACED;
    else if (strcmp(word, "raster") == 0)
        v->setup.visibility = GNR_VISIBILITY_RASTER;
    else if (strcmp(word, "unshadowed") == 0)
        v->shadows = GNR_SHADOWS_OFF;
    else if (strcmp(word, "cascades") == 0)
        v->shadows = GNR_SHADOWS_CASCADES;
    else if (strcmp(word, "soft") == 0)
        v->is_soft = true;
    else if (strcmp(word, "edges") == 0)
        v->has_edges = true;
    else if (strcmp(word, "sun") == 0)
        v->is_sun_only = true;
    else if (read_setting(word, "sky=", &rays) && rays <= GNR_MAX_SKY_RAYS)
        v->sky_rays = (uint32_t)rays;
    else
        return read_setting(word, "sun=", &v->sun_degrees) || read_setting(word, "lamp=", &v->lamp_radius) ||
               read_size(word, &v->setup);
    return true;
}

bool variant_parse(const char *name, const gnr_renderer_desc *setup, const gnr_device_info *device,
                   variant *v, failure *why) {
    *v = (variant){.setup = *setup, .shadows = GNR_SHADOWS_RAYS, .sun_degrees = NAN, .lamp_radius = NAN};
    const char *driver = device->has_query ? "query" : "pipeline";
    char text[sizeof v->name / 2];
    name_list words;
    bool ok = snprintf(text, sizeof text, "%s", name) < (int)sizeof text && split_words(text, "+", &words);
    for (uint32_t i = 0; ok && i < words.count; i++) {
        const char *word = strcmp(words.words[i], "driver") == 0 ? driver : words.words[i];
        size_t length = strlen(v->name);
        snprintf(v->name + length, sizeof v->name - length, "%s%s", i ? "+" : "", word);
        ok = apply_word(v, word);
    }
    return ok || FAIL(why, "no such variant: %s", name);
}

bool variant_amend(variant *v, const char *words, failure *why) {
    char text[sizeof v->name];
    name_list list;
    bool ok = snprintf(text, sizeof text, "%s", words) < (int)sizeof text && split_words(text, "+", &list);
    variant before = *v;
    for (uint32_t i = 0; ok && i < list.count; i++)
        ok = apply_word(v, list.words[i]);
    // A renderer cannot change either of these once it is made.
    ok = ok && v->setup.tracer == before.setup.tracer && v->setup.visibility == before.setup.visibility;
    return ok || FAIL(why, "no such case: %s", words);
}

static float radius_of(const variant *v, const gnr_light_desc *light) {
    if (light->kind == GNR_LIGHT_SUN) {
        double degrees = isnan(v->sun_degrees) && v->is_soft ? SOFT_SUN_DEGREES : v->sun_degrees;
        return isnan(degrees) ? light->radius : (float)radians(degrees / 2);
    }
    if (!isnan(v->lamp_radius))
        return (float)v->lamp_radius;
    return v->is_soft && isfinite(light->range) ? (float)SOFT_LAMP_RANGES * light->range : light->radius;
}

bool variant_set_lights(const variant *v, const gnr_light_desc *originals, uint32_t count, gnr_scene *scene,
                        failure *why) {
    for (uint32_t i = 0; i < count; i++) {
        // Its place is taken as it is now, so that it goes on following the scene's motion.
        gnr_light_desc light = originals[i];
        if (!gnr_get_light(scene, i, &light, why->message))
            return false;
        bool is_sun = light.kind == GNR_LIGHT_SUN;
        light.radius = radius_of(v, &originals[i]);
        light.casts_shadow = originals[i].casts_shadow && (is_sun || !v->is_sun_only);
        if (!gnr_set_light(scene, i, &light, why->message))
            return false;
    }
    return true;
}
