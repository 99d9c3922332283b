// Predicts the device's time for a piece of a frame from the pieces before it. Only where a frame is cut
// depends on this, and no pixel does.
#ifndef GNOMON_VULKAN_PIECES_SPEED_H
#define GNOMON_VULKAN_PIECES_SPEED_H

#include <stdbool.h>
#include <stdint.h>

// Work is counted in primary rays for one stage, and in shadow rays and shaded lights for the other.
enum {
    STAGE_CAMERA,
    STAGE_LIGHTS,
    STAGE_COUNT
};

// The most work that a piece can be, which is when surfaces cover all of its pixels.
typedef struct workload {
    double units[STAGE_COUNT];
    uint64_t pixels;
} workload;

// What a finished piece took, or several together.
typedef struct timing {
    workload work;
    double seconds[STAGE_COUNT];
    uint64_t covered_pixels;
} timing;

typedef struct speed {
    double unit_seconds[STAGE_COUNT];
    double slowest[STAGE_COUNT]; // The greatest that the current region's layers of glass have shown.
} speed;

// Returns a guess that is slow enough for a weak device and a hard scene.
speed speed_unknown(bool is_cpu);

double speed_predict(const speed *s, const workload *work, int stage);

// Learns from one piece. Only the opaque layer may show the device to be faster than was thought.
void speed_learn(speed *s, const timing *piece, bool is_opaque);
void speed_begin_region(speed *s);

// Learns from a whole frame that was quick, whose pieces may all have shown too little to learn from.
void speed_learn_quick_frame(speed *s, const timing *frame);

void timing_add(timing *total, const timing *piece);

#endif
