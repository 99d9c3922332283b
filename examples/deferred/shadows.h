// The code that connects the engine to gnomon.
#ifndef EXAMPLES_DEFERRED_SHADOWS_H
#define EXAMPLES_DEFERRED_SHADOWS_H

#include "engine/engine.h"
#include "engine/scene.h"

#include <gnomon/gnomon.h>

typedef struct shadows {
    gn_context *context;
    gn_world *world;
    gn_view *view;
    gn_mesh meshes[SHAPE_COUNT];
    gn_instance instances[OBJECT_COUNT];
} shadows;

// Creates the engine's device with the features that gnomon needs, and describes the scene to gnomon. Each
// light's ID is its index in the scene.
bool shadows_start(shadows *s, engine *e, const scene *courtyard);

// Updates the ball's transform and the view's size, and records the commands that fill the shadow mask.
bool shadows_record(const shadows *s, VkCommandBuffer commands, const scene *courtyard, const camera *lens,
                    const image *depth, const image *surface_normals);

#endif
