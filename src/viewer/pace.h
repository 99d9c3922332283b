// Chooses each frame's resolution, so that a slow device keeps up with the hand and then sharpens the
// picture.
#ifndef GNOMON_VIEWER_PACE_H
#define GNOMON_VIEWER_PACE_H

#include <stdint.h>

// Level 0 is the window's size, and each further one has half the pixels.
typedef struct pace {
    uint32_t size[2];       // the window's
    int level;              // of the last frame
    double pixels, seconds; // the same; 0 before the first
} pace;

typedef enum pace_need {
    PACE_MOTION,  // many frames follow this one
    PACE_CHANGE,  // one switch was thrown
    PACE_SHARPEN, // the last frame again, at a finer level
} pace_need;

int pace_choose(const pace *p, pace_need need);
void pace_size(const pace *p, int level, uint32_t size[2]);

// Seconds, if time goes with the number of pixels.
double pace_estimate(const pace *p, int level);

void pace_record(pace *p, int level, double seconds);

#endif
