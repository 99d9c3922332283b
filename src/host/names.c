#include "host/names.h"

#include "base/name_search.h"
#include "host/shot.h"

#include <stdlib.h>
#include <string.h>

bool names_ask_all_variants(const shot_settings *settings) {
    return settings->variant.word && strcmp(settings->variant.word, "all") == 0;
}

typedef struct searches {
    uint32_t count, missing;
    name_search *each;
} searches;

// The listing stops once every name is found.
static bool consider(void *user, gnr_name_kind kind, uint32_t index, const char *name) {
    (void)index;
    searches *all = user;
    for (uint32_t i = 0; kind != GNR_NAME_VARIANT && i < all->count; i++) {
        if (all->each[i].best != NAME_DIFFERS)
            continue;
        name_search_consider(&all->each[i], name);
        all->missing -= all->each[i].best != NAME_DIFFERS;
    }
    return all->missing > 0;
}

bool names_share_among(word_list scenes, shot_settings *settings, failure *why) {
    word_list hidden = settings->hidden, glass = settings->glass;
    uint32_t count = hidden.count + glass.count;
    if (scenes.count < 2 || count == 0)
        return true;
    searches all = {count, count, calloc(count, sizeof *all.each)};
    if (!all.each)
        return FAIL(why, "out of memory");
    for (uint32_t i = 0; i < count; i++)
        all.each[i].typed = i < hidden.count ? hidden.words[i] : glass.words[i - hidden.count];
    // A file that cannot be listed fails by itself when it is loaded.
    for (uint32_t i = 0; i < scenes.count && all.missing > 0; i++) {
        gnr_load_desc source = shot_source(scenes.words[i], settings);
        gnr_list_names(&source, consider, &all, NULL);
    }
    for (uint32_t i = count; i-- > 0;) {
        if (all.each[i].best != NAME_DIFFERS)
            continue;
        *why = name_search_explain(&all.each[i], i < hidden.count ? "--hide" : "--glass");
        failure_set(why, "in all %u scenes: %s", scenes.count, why->message);
    }
    free(all.each);
    settings->skips_unknown_names = true;
    return all.missing == 0;
}
