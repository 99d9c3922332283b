// A share of a light is held in a byte.
#ifndef GNOMON_SHADOWS_ANSWERS_SHARE_GLSL
#define GNOMON_SHADOWS_ANSWERS_SHARE_GLSL

#define LEAST_SHARE (1 / 255.0) // No answer holds less light than this, but for none.

uint byte_of(float share) {
    return uint(share * 255 + 0.5);
}

#endif
