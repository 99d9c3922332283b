// Typed access to the members of a glTF file's JSON. A member that is absent or null, or whose owner is null,
// gives the fallback. One of the wrong type fails the reader, and gives the fallback too.
#ifndef GNOMON_GLTF_JSON_H
#define GNOMON_GLTF_JSON_H

#include "gltf/reader.h"

// An entry is an element of one of the file's lists. A missing one is {SCENE_NONE, null}.
typedef struct entry {
    uint32_t index;
    json_t *json;
} entry;

// Fills `r->lists`.
void find_lists(reader *r);
uint32_t list_size(const reader *r, list which);

bool has(const json_t *owner, const char *key);
bool require(reader *r, const json_t *owner, const char *key);

json_t *get_object(reader *r, const json_t *owner, const char *key);
json_t *get_array(reader *r, const json_t *owner, const char *key);
json_t *get_extension(reader *r, const json_t *owner, const char *name);
json_t *object_at(reader *r, const json_t *array, size_t position);
const char *get_string(reader *r, const json_t *owner, const char *key);
bool get_bool(reader *r, const json_t *owner, const char *key);
double get_number(reader *r, const json_t *owner, const char *key, double fallback);

// These read a whole number from 0 to 2^53, so that the sum of a few cannot overflow.
uint64_t get_size(reader *r, const json_t *owner, const char *key, uint64_t fallback);
uint64_t require_size(reader *r, const json_t *owner, const char *key);

// Returns the index of a string member among `names`, which end with null.
int get_choice(reader *r, const json_t *owner, const char *key, const char *const *names, int fallback);

// These leave their output unchanged if the member is absent. Factors are clamped to [0, most], and at most
// four are read at once.
void get_numbers(reader *r, const json_t *owner, const char *key, size_t count, double *values);
void get_factor(reader *r, const json_t *owner, const char *key, float most, float *value);
void get_factors(reader *r, const json_t *owner, const char *key, float most, size_t count, float *values);

// Each of these follows an index into a list. The index is an optional member, a required member, or an
// element of an array.
entry get_entry(reader *r, const json_t *owner, const char *key, list which);
entry require_entry(reader *r, const json_t *owner, const char *key, list which);
entry entry_at(reader *r, const json_t *array, size_t position, list which);

// Returns an element's name, or null if it has none or an empty one.
const char *name_of(const json_t *element);

// Returns an element's own name, or else its node's, as a copy that the caller owns. It is null if neither
// has one.
char *copy_name(reader *r, const json_t *element, const json_t *node);

#endif
