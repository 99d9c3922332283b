#include "host/choices.h"

#include "host/settings.h"

#include <gnomon/study.h>

#include <stdio.h>
#include <string.h>
#include <strings.h>

const choice file_choice = {FILE_WORDS,
                            {FILE_PNG, FILE_PNG16, FILE_JPG, FILE_JPEG, FILE_WEBP, FILE_EXR, FILE_NPY}};
const choice ground_choice = {"on|off", {GNR_GROUND_ON, GNR_GROUND_OFF}};
const choice measure_choice = {
    "sun-hours|sky-view|vsc|irradiation",
    {GNR_MEASURE_SUN_HOURS, GNR_MEASURE_SKY_VIEW, GNR_MEASURE_VSC, GNR_MEASURE_IRRADIATION}};
const choice output_choice = {OUTPUT_WORDS,
                              {GNR_OUTPUT_PICTURE, GNR_OUTPUT_LIGHT, GNR_OUTPUT_LIGHTS, GNR_OUTPUT_COST,
                               GNR_OUTPUT_NORMALS, GNR_OUTPUT_DEPTH, GNR_OUTPUT_SKY, GNR_OUTPUT_SHADOW,
                               GNR_OUTPUT_ALBEDO, GNR_OUTPUT_CAMERA_NORMALS, GNR_OUTPUT_OBJECT_IDS,
                               GNR_OUTPUT_INSTANCE_IDS, GNR_OUTPUT_MATERIAL_IDS}};
const choice samples_choice = {"1|4|16|64", {1, 4, 16, 64}};
const choice shadows_choice = {"on|off|cascades", {GNR_SHADOWS_RAYS, GNR_SHADOWS_OFF, GNR_SHADOWS_CASCADES}};
const choice switch_choice = {"on|off", {true, false}};
const choice tonemap_choice = {"neutral|none", {GNR_TONEMAP_NEUTRAL, GNR_TONEMAP_NONE}};
const choice town_scale_choice = {"1|10", {1, 10}};
const choice tracer_choice = {
    "auto|beam|query|pipeline|embree",
    {GNR_TRACER_AUTO, GNR_TRACER_BEAM, GNR_TRACER_QUERY, GNR_TRACER_PIPELINE, GNR_TRACER_EMBREE}};
const choice up_choice = {"y|z", {false, true}};
const choice visibility_choice = {"auto|traced|raster",
                                  {GNR_VISIBILITY_AUTO, GNR_VISIBILITY_TRACED, GNR_VISIBILITY_RASTER}};

const pass_name pass_names[] = {{GNR_PASS_UPDATE, "update", "Update"},
                                {GNR_PASS_VISIBILITY, "visibility", "Visibility"},
                                {GNR_PASS_LIGHT_LISTS, "light_lists", "Light lists"},
                                {GNR_PASS_SHADOWS, "shadows", "Shadows"},
                                {GNR_PASS_SKY, "sky", "Sky"},
                                {GNR_PASS_SHADING, "shading", "Shading"}};
_Static_assert(sizeof pass_names / sizeof *pass_names == GNR_PASS_COUNT, "every pass has a name");

uint32_t choice_count(const choice *c) {
    uint32_t count = 1;
    for (const char *at = c->words; *at; at++)
        count += *at == '|';
    return count;
}

static const char *next_word(const char *word) {
    size_t length = strcspn(word, "|");
    return word + length + (word[length] == '|');
}

int choice_find(const choice *c, const char *word, size_t length) {
    int place = 0;
    for (const char *own = c->words; *own; own = next_word(own), place++)
        if (strcspn(own, "|") == length && strncasecmp(own, word, length) == 0)
            return place;
    return -1;
}

choice_word choice_name(const choice *c, uint32_t value) {
    const char *own = c->words;
    for (int place = 0; *own && c->values[place] != value; place++)
        own = next_word(own);
    choice_word word;
    snprintf(word.text, sizeof word.text, "%.*s", (int)strcspn(own, "|"), own);
    return word;
}

uint32_t choice_step(const choice *c, uint32_t value, int step) {
    uint32_t count = choice_count(c), place = 0;
    while (place + 1 < count && c->values[place] != value)
        place++;
    return c->values[(place + (step < 0 ? count - 1 : 1)) % count];
}
