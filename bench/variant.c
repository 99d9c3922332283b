#include "variant.h"

#include "base/linear.h"
#include "request.h"

#include <stdio.h>
#include <string.h>

#define SOFT_SUN_DEGREES 0.53
#define SOFT_LAMP_RANGES 0.007 // This is 10 cm for a street lamp that reaches 15 m.

static bool apply_word(variant *v, const char *word) {
    if (strcmp(word, "beam") == 0)
        v->setup.tracer = GNR_TRACER_BEAM;
    else if (strcmp(word, "query") == 0)
        v->setup.tracer = GNR_TRACER_QUERY;
    else if (strcmp(word, "pipeline") == 0)
        v->setup.tracer = GNR_TRACER_PIPELINE;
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
    else if (strcmp(word, "sun") == 0)
        v->is_sun_only = true;
    else
        return false;
    return true;
}

bool variant_parse(const char *name, const gnr_renderer_desc *setup, const gnr_device_info *device,
                   variant *v, failure *why) {
    *v = (variant){.setup = *setup, .shadows = GNR_SHADOWS_RAYS};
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

bool variant_set_lights(const variant *v, const gnr_light_desc *originals, uint32_t count, gnr_scene *scene,
                        failure *why) {
    for (uint32_t i = 0; i < count; i++) {
        // Its place is taken as it is now, so that it goes on following the scene's motion.
        gnr_light_desc light = originals[i];
        if (!gnr_get_light(scene, i, &light, why->message))
            return false;
        bool is_sun = light.kind == GNR_LIGHT_SUN;
        light.radius = originals[i].radius;
        if (v->is_soft && is_sun)
            light.radius = (float)radians(SOFT_SUN_DEGREES / 2);
        else if (v->is_soft && isfinite(light.range))
            light.radius = (float)SOFT_LAMP_RANGES * light.range;
        light.casts_shadow = originals[i].casts_shadow && (is_sun || !v->is_sun_only);
        if (!gnr_set_light(scene, i, &light, why->message))
            return false;
    }
    return true;
}
