#include "cli/files/takes.h"

#include "base/integers.h"
#include "cli/files/labels.h"
#include "cli/flags/values.h"
#include "host/names.h"
#include "host/shot.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *copy_name(word_list names, uint32_t index, bool *ok) {
    const char *name = names.count ? names.words[index] : NULL;
    char *copy = name ? strdup(name) : NULL;
    *ok &= copy || !name;
    return copy;
}

static take *append(take_list *list) {
    if (list->count == list->capacity) {
        uint32_t capacity = 2 * list->capacity + 16;
        take *grown = capacity > list->capacity ? realloc(list->takes, capacity * sizeof *grown) : NULL;
        if (!grown)
            return NULL;
        list->takes = grown;
        list->capacity = capacity;
    }
    list->takes[list->count] = (take){0};
    return &list->takes[list->count++];
}

static bool fill(take *t, word_list variants, word_list views, label_set *taken) {
    char suffix[2 * LABEL_SIZE + LABEL_NUMBER_SIZE] = "";
    if (variants.count)
        label_append(suffix, variants.words[t->variant], t->variant);
    if (views.count)
        label_append(suffix, views.words[t->view], t->view);
    bool ok = label_claim(taken, suffix) && (t->suffix = strdup(suffix));
    t->variant_name = copy_name(variants, t->variant, &ok);
    t->view_name = copy_name(views, t->view, &ok);
    return ok;
}

bool takes_add(take_list *list, uint32_t scene, word_list variants, word_list views, failure *why) {
    label_set taken = label_set_create();
    bool ok = true;
    for (uint32_t variant = 0; ok && variant < max_u32(variants.count, 1); variant++) {
        for (uint32_t view = 0; ok && view < max_u32(views.count, 1); view++) {
            take *t = append(list);
            if (t)
                *t = (take){.scene = scene,
                            .variant = variants.count ? variant : GNR_NONE,
                            .view = views.count ? view : GNR_NONE};
            ok = t && fill(t, variants, views, &taken);
        }
    }
    label_set_free(&taken);
    return ok || FAIL(why, "out of memory");
}

typedef struct variant_names {
    word_list copies;
    bool is_short; // Memory ran out.
} variant_names;

// The variants come first, so the listing stops after them.
static bool copy_variant_name(void *user, gnr_name_kind kind, uint32_t index, const char *name) {
    (void)index;
    variant_names *names = user;
    if (kind != GNR_NAME_VARIANT)
        return false;
    word_list *copies = &names->copies;
    names->is_short = !word_list_add(copies, NULL, &(failure){0}) ||
                      (name && !(copies->words[copies->count - 1] = strdup(name)));
    return !names->is_short;
}

// A scene whose variants cannot be listed has one take, which fails when it is loaded.
static bool add_scene(take_list *list, uint32_t scene, failure *why) {
    const options *o = list->options;
    variant_names variants = {0};
    gnr_load_desc source = shot_source(o->scenes.words[scene], &o->shot);
    if (names_ask_all_variants(&o->shot))
        gnr_list_names(&source, copy_variant_name, &variants, NULL);

    word_list views = {0};
    bool ok = !variants.is_short || FAIL(why, "out of memory");
    for (uint32_t i = 0; ok && o->shot.views.count > 1 && i < o->shot.views.count; i++)
        ok = word_list_add(&views, o->shot.views.views[i].name, why);

    ok = ok && takes_add(list, scene, variants.copies, views, why);
    for (uint32_t i = 0; i < variants.copies.count; i++)
        free((char *)variants.copies.words[i]);
    free(variants.copies.words);
    free(views.words);
    return ok;
}

bool takes_create(take_list *list, const options *o, failure *why) {
    *list = (take_list){.options = o};
    bool ok = true;
    for (uint32_t i = 0; ok && i < o->scenes.count; i++)
        ok = add_scene(list, i, why);
    return ok;
}

void takes_free(take_list *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        free(list->takes[i].variant_name);
        free(list->takes[i].view_name);
        free(list->takes[i].suffix);
    }
    free(list->takes);
}

uint32_t takes_next_load(const take_list *list, uint32_t index) {
    const take *first = &list->takes[index];
    while (index < list->count && list->takes[index].scene == first->scene &&
           list->takes[index].variant == first->variant)
        index++;
    return index;
}

shot_settings takes_settings(const take_list *list, uint32_t index) {
    shot_settings settings = options_combination(list->options, 0);
    const take *t = &list->takes[index];
    if (names_ask_all_variants(&settings))
        settings.variant = (selector){.has_number = t->variant != GNR_NONE, .number = t->variant};
    if (t->view != GNR_NONE)
        settings.views = (view_list){1, &settings.views.views[t->view]};
    return settings;
}
