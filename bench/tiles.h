// The shadow rays of a frame at one sample a pixel, by the library's rules, found on the CPU tile by tile.
#ifndef GNOMON_BENCH_TILES_H
#define GNOMON_BENCH_TILES_H

#include "flat.h"

#define TILE_SIDE 8
#define TILE_PIXELS (TILE_SIDE * TILE_SIDE)

// Pixels are in Morton order, so that any aligned run of them lies close together.
typedef struct tile {
    uint64_t covered; // It has a bit for each pixel.
    float origins[3][TILE_PIXELS];
    dvec3 normals[TILE_PIXELS]; // They are the smooth normals, on the camera's side.
} tile;

typedef struct tile_view {
    const flat_mesh *flat;
    RTCScene triangles;
    uint32_t width, height;
} tile_view;

// What the scene's camera 0 sees from pixel (x, y) on.
void tile_find_surfaces(const tile_view *view, uint32_t x, uint32_t y, tile *t);

// A lamp's position, or the unit direction toward a sun.
dvec3 light_place(const scene *s, const scene_light *light);

// The pixels that have a ray to the light.
uint64_t tile_rays(const tile *t, const scene *s, const scene_light *light);

#endif
