// A study's results as a scene: each sensor's cell in the colour of its value, among the rest of the model in
// plain grey.
#ifndef GNOMON_STUDY_HEATMAP_HEATMAP_H
#define GNOMON_STUDY_HEATMAP_HEATMAP_H

#include "scene/scene.h"
#include "study/heatmap/census.h"

typedef struct heatmap_source {
    const gnr_heatmap_desc *desc;
    const scene *model;
    // It has every cell with its value, no light or camera, and suits programs with coarser depths than
    // gnomon. Otherwise it has only enough cells to be framed, and paint.h draws them all.
    bool is_for_export;
} heatmap_source;

// All that it takes to make the cells again.
typedef struct heatmap_cells {
    gnr_heatmap_desc desc;
    double lift;         // Along their normals, to clear a surface that lies in their plane.
    double longest_tile; // Of a file's sensors.
} heatmap_cells;

// Node 0 of the scene is at the middle of the sensors, and is the parent of the others. Each of the rest has
// one instance or camera.
typedef struct heatmap {
    scene scene;
    heatmap_cells cells;
    // For export, each of the first `value_count` meshes has a value for each vertex here, or null.
    uint32_t value_count;
    float **values;
} heatmap;

// Needs heatmap_free either way.
bool heatmap_build(const heatmap_source *source, heatmap *map, failure *why);
void heatmap_free(heatmap *map);

// Adds a child of node 0 at a place in the world, and returns it, or SCENE_NONE when memory runs out. `name`
// may be null.
uint32_t heatmap_add_node(heatmap *map, affine world_from_node, const char *name);

static inline dvec3 heatmap_origin(const heatmap *map) {
    return affine_column(&map->scene.nodes[0].parent_from_node, 3);
}

// Refuses sensors whose cells alone would overfill a .glb.
bool heatmap_check_size(const gnr_sensors *sensors, failure *why);

// Writes binary glTF, whole or not at all.
bool heatmap_write(const heatmap *map, const gnr_heatmap_desc *desc, const char *path, failure *why);

#endif
