#include "gltf/parts/read_variants.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define LONGEST_LISTING 600

static const char *variant_name(const reader *r, uint32_t index) {
    return name_of(json_array_get(r->lists[LIST_VARIANTS], index));
}

// A name comes before a number, since shops name variants by their sizes and codes.
static uint32_t find_variant(const reader *r, const char *word) {
    uint32_t count = list_size(r, LIST_VARIANTS);
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t i = 0; i < count; i++)
            if (variant_name(r, i) && (pass ? strcasecmp : strcmp)(variant_name(r, i), word) == 0)
                return i;
    bool is_number = *word && word[strspn(word, "0123456789")] == '\0';
    unsigned long long number = is_number ? strtoull(word, NULL, 10) : count;
    return number < count ? (uint32_t)number : SCENE_NONE;
}

static void refuse_variant(reader *r, const char *word) {
    uint32_t count = list_size(r, LIST_VARIANTS), listed = 0;
    failure names = {{0}};
    for (; listed < count && strlen(names.message) < LONGEST_LISTING; listed++) {
        if (variant_name(r, listed))
            failure_set(&names, "%s%s'%.100s'", names.message, listed ? ", " : "", variant_name(r, listed));
        else
            failure_set(&names, "%s%s%u", names.message, listed ? ", " : "", listed);
    }
    if (listed < count)
        failure_set(&names, "%s and %u more, which 'gnomon info' lists", names.message, count - listed);
    reader_fail(r, NULL, NULL, "no variant '%.100s': the file has %s", word, count ? names.message : "none");
}

void choose_variant(reader *r) {
    const gltf_choices *choices = &r->options.choices;
    char number[16];
    snprintf(number, sizeof number, "%u", choices->variant);
    r->variant = choices->variant_name  ? find_variant(r, choices->variant_name)
                 : choices->has_variant ? choices->variant
                                        : SCENE_NONE;
    if ((choices->variant_name || choices->has_variant) && r->variant >= list_size(r, LIST_VARIANTS))
        refuse_variant(r, choices->variant_name ? choices->variant_name : number);
}

static bool is_opaque(const json_t *material) {
    const char *mode = json_string_value(json_object_get(material, "alphaMode"));
    return !mode || strcmp(mode, "OPAQUE") == 0;
}

// Gathers all that decides where a material is transparent. The caller frees it.
static json_t *alpha_facts(reader *r, const json_t *material) {
    json_t *pbr = json_object_get(material, "pbrMetallicRoughness");
    json_t *older = get_extension(r, material, "KHR_materials_pbrSpecularGlossiness");
    return json_pack(
        "[O?O?O?O?]", json_object_get(material, "alphaMode"), json_object_get(material, "alphaCutoff"),
        json_array_get(json_object_get(older ? older : pbr, older ? "diffuseFactor" : "baseColorFactor"), 3),
        json_object_get(older ? older : pbr, older ? "diffuseTexture" : "baseColorTexture"));
}

static bool have_same_alpha(reader *r, const json_t *a, const json_t *b) {
    if (is_opaque(a) && is_opaque(b))
        return true;
    json_t *first = alpha_facts(r, a), *second = alpha_facts(r, b);
    bool is_same = json_equal(first, second);
    json_decref(first);
    json_decref(second);
    return is_same;
}

static bool maps_chosen_variant(reader *r, const json_t *mapping) {
    json_t *variants = get_array(r, mapping, "variants");
    for (size_t i = 0; i < json_array_size(variants); i++)
        if (entry_at(r, variants, i, LIST_VARIANTS).index == r->variant)
            return true;
    return false;
}

entry variant_material(reader *r, const json_t *primitive, bool *alpha_varies) {
    entry own = get_entry(r, primitive, "material", LIST_MATERIALS), chosen = own;
    *alpha_varies = false;
    if (r->variant == SCENE_NONE)
        return own;
    json_t *mappings = get_array(r, get_extension(r, primitive, "KHR_materials_variants"), "mappings");
    // Going backward leaves the first mapping in force, should a variant have two.
    for (size_t i = json_array_size(mappings); i-- > 0;) {
        json_t *mapping = object_at(r, mappings, i);
        entry material = require_entry(r, mapping, "material", LIST_MATERIALS);
        *alpha_varies |= !have_same_alpha(r, own.json, material.json);
        if (maps_chosen_variant(r, mapping))
            chosen = material;
    }
    return chosen;
}
