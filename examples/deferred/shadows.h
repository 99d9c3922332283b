// The engine's side of gnomon.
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

// Has the engine create its device, with what the shadows need. A light's id is its index in the scene.
bool shadows_start(shadows *s, engine *e, const scene *courtyard);

// Follows the ball and the images' size, and fills the view's mask.
bool shadows_record(const shadows *s, VkCommandBuffer commands, const scene *courtyard, const camera *lens,
                    const image *depth, const image *surface_normals);

#endif
