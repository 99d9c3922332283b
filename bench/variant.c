#include "variant.h"

#include "request.h"

#include <stdio.h>
#include <string.h>

#define SOFT_SUN_DEGREES 0.53
#define SOFT_LAMP_RANGES 0.007 // 10 cm for a street lamp that reaches 15 m

static bool apply_word(variant *v, const char *word) {
    if (strcmp(word, "beam") == 0)
        v->setup.tracer = RENDER_TRACER_BEAM;
    else if (strcmp(word, "query") == 0)
        v->setup.tracer = RENDER_TRACER_QUERY;
    else if (strcmp(word, "pipeline") == 0)
        v->setup.tracer = RENDER_TRACER_PIPELINE;
    else if (strcmp(word, "traced") == 0)
        v->setup.visibility = RENDER_VISIBILITY_TRACED;
    else if (strcmp(word, "raster") == 0)
        v->setup.visibility = RENDER_VISIBILITY_RASTER;
    else if (strcmp(word, "unshadowed") == 0)
        v->shadows = RENDER_SHADOWS_OFF;
    else if (strcmp(word, "cascades") == 0)
        v->shadows = RENDER_SHADOWS_CASCADES;
    else if (strcmp(word, "soft") == 0)
        v->is_soft = true;
    else if (strcmp(word, "sun") == 0)
        v->is_sun_only = true;
    else
        return false;
    return true;
}

bool variant_parse(const char *name, const render_setup *setup, const render_device_info *device, variant *v,
                   failure *why) {
    *v = (variant){.setup = *setup, .shadows = RENDER_SHADOWS_RAYS};
    const char *driver = device->has_query ? "query" : "pipeline";
    char text[sizeof v->name / 2];
    word_list words;
    bool ok = snprintf(text, sizeof text, "%s", name) < (int)sizeof text && split_words(text, "+", &words);
    for (uint32_t i = 0; ok && i < words.count; i++) {
        const char *word = strcmp(words.words[i], "driver") == 0 ? driver : words.words[i];
        size_t length = strlen(v->name);
        snprintf(v->name + length, sizeof v->name - length, "%s%s", i ? "+" : "", word);
        ok = apply_word(v, word);
    }
    return ok || FAIL(why, "no such variant: %s", name);
}

void variant_set_lights(const variant *v, const scene_light *originals, scene *s) {
    for (uint32_t i = 0; i < s->light_count; i++) {
        scene_light light = originals[i];
        bool is_sun = light.kind == SCENE_LIGHT_SUN;
        if (v->is_soft && is_sun)
            light.size = (float)radians(SOFT_SUN_DEGREES / 2);
        else if (v->is_soft && isfinite(light.range))
            light.size = (float)SOFT_LAMP_RANGES * light.range;
        s->lights[i].size = light.size;
        s->lights[i].casts_shadow = light.casts_shadow && (is_sun || !v->is_sun_only);
    }
}
