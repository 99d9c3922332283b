#include "gltf/mutate.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

// A value, by its key in an object or its position in an array.
typedef struct place {
    json_t *owner, *value;
    const char *key;
    size_t position;
} place;

// Reservoir sampling: every value below `owner` is as likely.
static void choose(rng *random, json_t *owner, uint32_t *seen, place *chosen) {
    const char *key;
    size_t position;
    json_t *value;
    json_object_foreach(owner, key, value) {
        if (rng_below(random, ++*seen) == 0)
            *chosen = (place){owner, value, key, 0};
        choose(random, value, seen, chosen);
    }
    json_array_foreach(owner, position, value) {
        if (rng_below(random, ++*seen) == 0)
            *chosen = (place){owner, value, NULL, position};
        choose(random, value, seen, chosen);
    }
}

static place any_place(rng *random, json_t *root) {
    place chosen = {0};
    choose(random, root, &(uint32_t){0}, &chosen);
    return chosen;
}

// Null stands for removal.
static json_t *replacement(rng *random, json_t *root, const json_t *old) {
    static const char *const awkward[] = {
        "0",     "-1",       "0.5",           "255",        "5121",       "5125",
        "65536", "100000",   "2147483648",    "4294967295", "4294967296", "9007199254740992",
        "1e39",  "-1e308",   "null",          "true",       "[]",         "{}",
        "\"\"",  "\"MAT4\"", "\"\\u001b\\n\""};
    switch (rng_below(random, 5)) {
    case 0:
        return NULL;
    case 1:
        return json_deep_copy(any_place(random, root).value);
    case 2:
        return json_loads(awkward[rng_below(random, sizeof awkward / sizeof *awkward)], JSON_DECODE_ANY,
                          NULL);
    default:
        return json_real(json_number_value(old) + rng_below(random, 7) - 3);
    }
}

size_t mutate_json(rng *random, uint8_t *text, size_t size, size_t capacity) {
    json_t *root = json_loadb((const char *)text, size, 0, NULL);
    for (uint32_t left = 1 + rng_below(random, 2); root && left > 0; left--) {
        place at = any_place(random, root);
        json_t *value = replacement(random, root, at.value);
        if (at.key && value)
            json_object_set_new(at.owner, at.key, value);
        else if (at.key)
            json_object_del(at.owner, at.key);
        else if (value)
            json_array_set_new(at.owner, at.position, value);
        else
            json_array_remove(at.owner, at.position);
    }
    char *changed = json_dumps(root, JSON_COMPACT);
    size = changed && strlen(changed) <= capacity ? strlen(changed) : 0;
    if (size > 0)
        memcpy(text, changed, size);
    free(changed);
    json_decref(root);
    return size;
}
