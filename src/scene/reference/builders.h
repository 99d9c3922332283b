// The function that builds each reference scene. reference.c lists them under their names.
#ifndef GNOMON_SCENE_REFERENCE_BUILDERS_H
#define GNOMON_SCENE_REFERENCE_BUILDERS_H

#include "scene/reference/reference.h"

bool reference_build_shadows(scene *s, const reference_options *options, failure *why);
bool reference_build_town(scene *s, const reference_options *options, failure *why);
bool reference_build_forest(scene *s, const reference_options *options, failure *why);
bool reference_build_forest_blend(scene *s, const reference_options *options, failure *why);
bool reference_build_helmet(scene *s, const reference_options *options, failure *why);
bool reference_build_orrery(scene *s, const reference_options *options, failure *why);
bool reference_build_pbr_sweep(scene *s, const reference_options *options, failure *why);
bool reference_build_normal_tangent(scene *s, const reference_options *options, failure *why);
bool reference_build_uv_grid(scene *s, const reference_options *options, failure *why);
bool reference_build_minification(scene *s, const reference_options *options, failure *why);
bool reference_build_far_coplanar(scene *s, const reference_options *options, failure *why);
bool reference_build_texture_wall(scene *s, const reference_options *options, failure *why);

#endif
