// Scenes that the tests of the library and of the renderer share. Free each with scene_free.
#ifndef GNOMON_TESTS_SCENES_H
#define GNOMON_TESTS_SCENES_H

#include "scene/reference/kit.h"
#include "scene/reference/reference.h"
#include "support/unit.h"

// A shift of 100 km on two axes. It is a whole number of anchor cells, so it must not change a picture.
#define FAR_AWAY ((dvec3){100032, 0, 100032})

// Builds a reference scene. If the scene needs a glTF model, a vase stands in for it.
scene reference_named(const char *name);

// Runs a cmocka group with one case for each reference scene, whose name is the case's state.
int test_each_reference_scene(CMUnitTestFunction test, CMFixtureFunction set_up, CMFixtureFunction tear_down);

// Says whether any material is alpha-tested or alpha-blended.
bool has_alpha(const scene *s);

scene load_model(const char *path);

// Finishes a kit's scene with a black sky and camera 0, which has a field of view of 45 degrees.
void finish_with_camera(kit *k, dvec3 eye, dvec3 target);

// Adds a spot light, and returns it so that the caller can change it.
scene_light *add_spot(kit *k, dvec3 position, dvec3 target, double inner_cone, double outer_cone);

// Adds a white image with these alphas, row by row, and returns its index.
uint32_t add_alpha_image(kit *k, uint32_t width, uint32_t height, const uint8_t *alphas);

// Adds an alpha-tested material and returns its index. The seed chooses its pattern, cutoff, wrap modes,
// filter and UV transform.
uint32_t add_cutout_material(kit *k, uint32_t seed);

// Applies `map` to every root node, and updates the world transforms.
void move_scene(scene *s, const affine *map);
void shift_scene(scene *s, dvec3 origin);

#endif
