// Decides what each face of an instance's glass lets a shadow ray keep, so that its shadow has the colour
// that a camera sees through it.
#ifndef GNOMON_RENDER_GLASS_SHADOW_H
#define GNOMON_RENDER_GLASS_SHADOW_H

#include "render/common/glass_maps.h"

// A material has at most this many maps, however many meshes and scales it is used with.
#define MAPS_OF_MATERIAL 6u

// This suits every pose. Only the transmittance and the map's inputs may change.
typedef struct glass_shadow {
    bool transmits; // If not, all the rest is zero.
    // Grey glass is not tinted. Its transmittance is then folded into an alpha, which costs rays less.
    bool is_tinted;
    bool is_halved, is_double_sided; // See scene/glass.h.
    bool has_vertex_colors; // They multiply the transmittance, as their square roots if it is halved.
    bool is_averaged;       // A texture that cannot join the map counts with its mean over the mesh.
    bool absorbs;           // It has a volume that does, in some pose.
    bool follows_scale;     // It absorbs, and it moves.
    float areas[3];         // They are for thickness_scale, and sum to 1.
    glass_map map;          // There is none if it has no filters.
    uint32_t map_number;    // Equal maps have the same, below MAPS_OF_MATERIAL times the materials.
} glass_shadow;

// Remembers what has been learnt of a scene's images, meshes and materials.
typedef struct glass_survey glass_survey;

// Returns null if memory runs out.
glass_survey *glass_survey_create(const scene *s);
void glass_survey_destroy(glass_survey *survey);

// Returns a number that is the same for the instances of one mesh and one material that can share their
// glass_shadow and its transmittance. It is negative for one that can share them with none.
float glass_size_class(glass_survey *survey, const scene_instance *instance);

// `clearest` is the instance's material in the pose that transmits the most, which must be some.
// `has_coverage` says whether the alpha of its base colour's texture counts.
glass_shadow describe_glass(glass_survey *survey, const scene_instance *instance,
                            const scene_material *clearest, bool has_coverage);

// Gives what a face passes in the current pose, before its vertex colours and a map of colours.
void glass_transmittance(const scene *s, const scene_instance *instance, const glass_shadow *glass,
                         float transmittance[3]);

#endif
