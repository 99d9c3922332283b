// Chooses each frame's resolution, so that a slow device keeps up with the hand and then sharpens the
// picture.
#ifndef GNOMON_VIEWER_PACE_H
#define GNOMON_VIEWER_PACE_H

#include <stdint.h>

// Level 0 is the window's size, and each further one has half the pixels.
typedef struct pace {
    uint32_t size[2];       // The window's size.
    int level;              // The last frame's level.
    double pixels, seconds; // What the last frame took, or 0 before the first.
} pace;

typedef enum pace_need {
    PACE_MOTION,  // Many frames follow this one.
    PACE_CHANGE,  // One setting has changed.
    PACE_SHARPEN, // The last frame is drawn again, at a finer level.
} pace_need;

int pace_choose(const pace *p, pace_need need);
void pace_size(const pace *p, int level, uint32_t size[2]);

// Estimates a level's seconds, taking time to be proportional to the number of pixels.
double pace_estimate(const pace *p, int level);

void pace_record(pace *p, int level, double seconds);

#endif
