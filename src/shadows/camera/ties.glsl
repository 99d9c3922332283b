// Orders the surfaces that a primary ray meets at one distance.
#ifndef GNOMON_SHADOWS_CAMERA_TIES_GLSL
#define GNOMON_SHADOWS_CAMERA_TIES_GLSL

// Surfaces whose closenesses are within this share of each other lie in one plane, as a decal and its wall do.
#define DECAL_GAP (1.0 / 1048576.0)

// This orders hits that are equally close.
bool comes_first(uint instance, uint triangle, uint other_instance, uint other_triangle) {
    return instance < other_instance || (instance == other_instance && triangle < other_triangle);
}

#endif
