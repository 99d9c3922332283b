// Small scenes for the stage's tests, and ways to stage them.
#ifndef GNOMON_TESTS_PROPS_H
#define GNOMON_TESTS_PROPS_H

#include "base/random.h"
#include "scene/reference/kit.h"
#include "stage/stage.h"
#include "support/unit.h"

#define ZERO ((dvec3){0, 0, 0})
#define ONE ((dvec3){1, 1, 1})

// Each adds an instance with a node, mesh and grey material of its own, and returns its index.
uint32_t add_shape(kit *k, affine place);
uint32_t add_box(kit *k, dvec3 lo, dvec3 hi);
uint32_t add_ball(kit *k, dvec3 centre, double radius);
uint32_t add_sheet(kit *k, double height, double half_width);

// Returns the instance.
uint32_t inside_out(scene *s, uint32_t instance);
scene_material *material_of(scene *s, uint32_t instance);

scene_camera *add_camera(kit *k, dvec3 eye, dvec3 target);

// Gives the scene its one animation, or one more channel. `values` holds `width` floats for each key.
void add_channel(scene *s, uint32_t node, scene_path path, uint32_t key_count, const float *times,
                 const float *values, uint32_t width);

// Binds every instance to these nodes, each of which takes an equal run of a mesh's vertices.
void add_skin(scene *s, const uint32_t *joints, uint32_t count);

// Instance 0, on node 0.
scene box_scene(dvec3 lo, dvec3 hi, affine place);
scene unit_box(void);

// Round 0 is no change. Later ones turn about the upright, scale by up to a thousand either way, and move
// far.
affine disguise(int round);
void disguise_scene(scene *s, int round);

void *copy_of(const void *data, size_t size);

// Places and stages a scene, which must succeed.
stage_view stage(scene *s, stage_options options);

// How many notes the last call of `stage` gave, and all of their text.
extern int note_count;
extern char notes[4096];

dvec3 axis_of(const scene *s, uint32_t node, int column);
void assert_point(dvec3 p, dvec3 expected);

#endif
