// Turns a scene's own sun, keeping its strength and colour, and takes the sky's glow along.
#ifndef GNOMON_CLI_SUN_H
#define GNOMON_CLI_SUN_H

#include "base/failure.h"
#include "scene/scene.h"

// In degrees, clockwise from north (-Z) and above the horizon.
typedef struct bearing {
    double azimuth, elevation;
} bearing;

typedef struct sun_mount {
    uint32_t light; // the strongest sun, or SCENE_NONE
    uint32_t own_node, turned_node;
    bearing at_rest;
    float own_glow[3];
} sun_mount;

// Adds a node for the sun of a staged scene at rest, if it has a sun.
bool sun_mount_create(sun_mount *m, scene *s, failure *why);

// Shows in the next pose. An azimuth of NAN gives the sun back to the scene.
void sun_mount_turn(const sun_mount *m, scene *s, bearing to);

// Where the sun stands in the current pose.
bearing sun_mount_bearing(const sun_mount *m, const scene *s);

#endif
