// A view on the test host with one input, whose surfaces any number of frames can sum over.
#ifndef GNOMON_TESTS_SURVEY_H
#define GNOMON_TESTS_SURVEY_H

#include "answers.h"
#include "openness.h"

typedef enum survey_input {
    SURVEY_TRACED, // gn_record_visibility fills the visibility buffer.
    SURVEY_HOSTED, // The host has filled it.
    SURVEY_POINTS,
} survey_input;

typedef struct survey {
    const mirror *mirror;
    survey_input input;
    sight sight, part; // The second has the size of the mask.
    uint32_t layer;    // of those that are traced
    uvec2 viewport;    // its first texel in an image
    gn_view *view;
    gpu_range *buffer;
    VkCommandBuffer commands; // of the frame that has begun
    gn_stats stats;           // of the last frame that has ended
} survey;

survey survey_traced(const mirror *m, const sight *v);

// The visibility buffer holds what Embree has seen.
survey survey_hosted(const mirror *m, const sight *v, const truth *seen);

// The positions are relative to the eye.
survey survey_points(const mirror *m, const sight *v, const truth_point *points, uint32_t count);

void survey_close(survey *s);
void survey_set_region(survey *s, gn_region region);

// The first begins a frame, and records the world and the mask.
void survey_begin(survey *s);
void survey_record_mask(const survey *s);
openness survey_read(const survey *s);
void survey_end(survey *s);

// Each of these is a whole frame.
openness survey_sum(survey *s, gn_sum_desc desc);
openness survey_sky(survey *s, gn_sky_desc desc);

#endif
