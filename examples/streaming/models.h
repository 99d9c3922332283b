// The example's art, made of blocks and cards. It stands in for your asset files, and does not use gnomon.
#ifndef EXAMPLES_STREAMING_MODELS_H
#define EXAMPLES_STREAMING_MODELS_H

#include <stdint.h>

#define MAX_VERTICES 20480
#define MAX_TRIANGLES 24576
#define LEAF_SIDE 64     // Texels along either side of the leaves' alpha map.
#define MILL_HEIGHT 11.0 // The height of the hub of a mill's sails.
#define MILL_REACH 2.2   // The hub's distance from the tower's axis, along +Z.
#define LAMP_HEIGHT 3.5  // A lamp's light lies just under its lantern,
#define LAMP_REACH 0.9   // at this distance from its post, along +Z.
#define GLOWS 0x1000000  // A colour with this bit shines,
#define DYED 0x2000000   // and one with this takes a hue for each instance.

// The models from MODEL_SAILS on move. Each cell has a ground of its own, with its buildings.
typedef enum model {
    MODEL_GROUND,
    MODEL_TREE,
    MODEL_SAILS,
    MODEL_FIGURE,
    MODEL_COUNT,
} model;

// A vertex, in the layout of vertex.glsl.
typedef struct model_vertex {
    float position[3];
    uint32_t color; // 0xRRGGBB in sRGB.
    float normal[3];
    float weight; // How much it follows its bone, or else the wind.
    float uv[2];  // (0, 0) is opaque.
    uint32_t bone, unused;
} model_vertex;

typedef struct geometry {
    _Alignas(16) model_vertex vertices[MAX_VERTICES];
    uint32_t indices[3 * MAX_TRIANGLES];
    uint32_t vertex_count, triangle_count;
} geometry;

// Where a building stands. It faces +Z, turned by `heading` toward +X.
typedef struct site {
    double x, y, z, heading;
} site;

// Returns a number from 0 to 1 that depends only on the arguments.
double hash(int64_t a, int64_t b, int64_t c);

void add_triangle(geometry *g, uint32_t a, uint32_t b, uint32_t c);
void add_house(geometry *g, site at, double style);
void add_mill(geometry *g, site at);
void add_lamp(geometry *g, site at);
void add_fence(geometry *g, site at);

// Fills in the models that all cells share.
void models_build(geometry models[MODEL_COUNT], uint8_t leaves[LEAF_SIDE][LEAF_SIDE]);

#endif
