// Carries the sky and the lights around the model for one view. A model that turns under fixed lights is
// drawn so, with the camera carried too, and nothing of the model has to move.
#ifndef GNOMON_STAGE_LOOK_CARRY_H
#define GNOMON_STAGE_LOOK_CARRY_H

#include "scene/scene.h"

// Both angles are counter-clockwise from above.
typedef struct carriage {
    dvec3 pivot;
    double lights_turn; // Of the suns, and of the lamps that the host has added.
    double sky_turn;    // Of the sky, with the sun of its map.
} carriage;

// Returns the turn that brings a studio's sky to face this camera.
double carry_studio_turn(const affine *world_from_camera);

// `sky` keeps what carry_back needs. Returns false when memory runs out, and has then moved nothing.
bool carry_lights(scene *s, carriage c, scene_sky *sky);
void carry_back(scene *s, carriage c, const scene_sky *sky);

#endif
