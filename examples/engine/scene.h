// A courtyard as plain data: a floor, a ring of pillars with a lamp in each gap, a ball that circles inside
// it, a sun and a camera.
#ifndef EXAMPLES_SCENE_H
#define EXAMPLES_SCENE_H

#include <stdint.h>

#define PILLARS 16
#define OBJECT_COUNT (2 + PILLARS)
#define LIGHT_COUNT (1 + PILLARS)
#define FLOOR 0 // An index into `objects`.
#define BALL 1  // An index into `objects`.
#define SUN 0   // An index into `lights`.

#define BALL_SEGMENTS 48
#define BALL_RINGS 24

typedef struct vertex {
    float position[3], normal[3];
} vertex;

// Both shapes span -1 to 1 on each axis.
typedef enum shape {
    SHAPE_BOX,
    SHAPE_BALL,
    SHAPE_COUNT,
} shape;

typedef struct mesh {
    uint32_t vertex_count, triangle_count;
    vertex vertices[BALL_SEGMENTS * (BALL_RINGS + 1)];
    uint32_t indices[6 * BALL_SEGMENTS * BALL_RINGS];
} mesh;

typedef struct object {
    shape shape;
    double world_from_object[3][4]; // It only scales and translates.
    float color[4];
} object;

// A light, in the layout that the lighting shader reads.
typedef struct light {
    float vector[3]; // A point light's position, or the unit direction in which the sun shines.
    float range;     // It is 0 for the sun.
    float color[4];
} light;

// The ray through normalised device coordinates (x, y) has the direction forward + x * right + y * down.
typedef struct camera {
    double position[3];
    float right[3], down[3], forward[3];
    float near;
    float clip_from_relative[16]; // It is column-major, with reversed Z and an infinite far plane.
} camera;

typedef struct scene {
    mesh meshes[SHAPE_COUNT];
    object objects[OBJECT_COUNT];
    light lights[LIGHT_COUNT];
} scene;

void scene_build(scene *s);
void scene_move_ball(scene *s, uint32_t frame);
camera scene_camera(uint32_t width, uint32_t height);

// Returns an upright camera. `forward` may have any length, but must not be vertical.
camera camera_aim(const double position[3], const float forward[3], uint32_t width, uint32_t height);

#endif
