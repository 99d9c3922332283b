// Scenes that the tests of the library and of the renderer share. Free each with scene_free.
#ifndef GNOMON_TESTS_SCENES_H
#define GNOMON_TESTS_SCENES_H

#include "scene/reference/kit.h"
#include "scene/reference/reference.h"
#include "support/unit.h"

// A shift by whole cells, 100 km out.
#define FAR_AWAY ((dvec3){100032, 0, 100032})

// Where the scene takes a model, it gets a vase.
scene reference_named(const char *name);

// Runs a cmocka group with one case for each reference scene, whose name is the case's state.
int test_each_reference_scene(CMUnitTestFunction test, CMFixtureFunction set_up, CMFixtureFunction tear_down);

scene load_model(const char *path);

// Ends a kit with camera 0, whose angle is 45 degrees, and a black sky.
void finish_with_camera(kit *k, dvec3 eye, dvec3 target);

// Returns the light, to edit.
scene_light *add_spot(kit *k, dvec3 position, dvec3 target, double inner_cone, double outer_cone);

// A cut-out of blotches, whose wrap modes, filter and UV transform follow from the seed. Returns its index.
uint32_t add_cutout_material(kit *k, uint32_t seed);

// Maps every root node, and places the scene.
void move_scene(scene *s, const affine *map);
void shift_scene(scene *s, dvec3 origin);

#endif
