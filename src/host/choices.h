// The words for the renderer's choices, which are the same in flags, in the viewer and in JSON.
#ifndef GNOMON_HOST_CHOICES_H
#define GNOMON_HOST_CHOICES_H

#include <gnomon/render.h>

#include <stddef.h>
#include <stdint.h>

#define MOST_CHOICES 16

typedef struct choice {
    const char *words;             // With | between them, as help shows them.
    uint32_t values[MOST_CHOICES]; // What each word stands for.
} choice;

#define OUTPUT_WORDS \
    "picture|light|lights|cost|normals|depth|sky|shadow|albedo|camera-normals|ids|instance-ids|material-ids"
#define FILE_WORDS "png|png16|jpg|jpeg|webp|exr|npy"

typedef struct choice_word {
    char text[32];
} choice_word;

extern const choice file_choice, ground_choice, measure_choice, output_choice, samples_choice, shadows_choice,
    switch_choice, tonemap_choice, town_scale_choice, tracer_choice, up_choice, visibility_choice;

typedef struct pass_name {
    gnr_pass pass;
    const char *key, *label; // For JSON, and for people.
} pass_name;

// The passes in the order of a frame. There are GNR_PASS_COUNT.
extern const pass_name pass_names[];

uint32_t choice_count(const choice *c);

// The place of a word in any letter case, or -1.
int choice_find(const choice *c, const char *word, size_t length);

// The word is empty for a value that has none.
choice_word choice_name(const choice *c, uint32_t value);

// The value after this one, or before it for a negative step, going round at the ends.
uint32_t choice_step(const choice *c, uint32_t value, int step);

#endif
