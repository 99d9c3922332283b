// The helpers that the reference scenes are built with. Running out of memory is remembered and reported
// once, by kit_finish, so that a scene reads as a plain list of its parts.
#ifndef GNOMON_SCENE_REFERENCE_KIT_H
#define GNOMON_SCENE_REFERENCE_KIT_H

#include "base/failure.h"
#include "scene/reference/paint.h"
#include "scene/shapes.h"

#define COUNT_OF(array) ((uint32_t)(sizeof(array) / sizeof *(array)))

typedef struct kit {
    scene *scene;
    shape_builder shape; // The mesh that is being built.
    uint32_t threads;    // They paint the images.
    bool out_of_memory;
    scene_material spare_material; // It takes the edits meant for a material that could not be added.
} kit;

// A camera that swings about the vertical through its target and comes back.
typedef struct kit_swing {
    dvec3 eye, target; // Both are for time 0.
    double fov_degrees;
    double reach_degrees; // It swings this far to each side.
    double duration;
} kit_swing;

kit kit_begin(scene *s);

// Poses the scene at time 0, or frees it and says why.
bool kit_finish(kit *k, failure *why);

// Checks the result of an allocation. It returns false from the first failure on, since indices mean nothing
// after it.
bool kit_added(kit *k, const void *element);

// Each of these returns the index of what it adds.
uint32_t kit_mesh(kit *k, unsigned attributes); // It finishes `k->shape`.
uint32_t kit_material(kit *k, dvec3 color, double roughness);
uint32_t kit_textured(kit *k, uint32_t image, double roughness);
uint32_t kit_image(kit *k, uint32_t width, uint32_t height, painter *paint, const void *context);
uint32_t kit_normal_map(kit *k, const paint_relief *relief); // It is paint_normals at PAINT_RELIEF_SIDE.
uint32_t kit_node(kit *k, uint32_t parent, affine parent_from_node);
uint32_t kit_moving_node(kit *k, uint32_t parent);

// Returns the material that was added last, for the caller to edit.
scene_material *kit_last_material(kit *k);

void kit_instance(kit *k, uint32_t mesh, uint32_t material, uint32_t node);

// Makes the last instance a part of the same object as the one before it.
void kit_join_object(kit *k);

// Adds an instance on a root node of its own, and returns the node.
uint32_t kit_place(kit *k, uint32_t mesh, uint32_t material, affine world_from_mesh);

void kit_ground(kit *k, double half_size, dvec3 color);
void kit_sun(kit *k, dvec3 travel, dvec3 color, double lux);
void kit_lamp(kit *k, uint32_t node, dvec3 color, double candela, double range);
void kit_lamp_at(kit *k, dvec3 position, dvec3 color, double candela, double range);

// Adds camera 0, on a moving node. Returns the scene's zeroed `drive_data` of `size` bytes, or null.
void *kit_drive(kit *k, void (*drive)(scene *, double), size_t size, double duration, double fov_degrees);

// Adds the camera of a scene in which nothing else moves.
void kit_swinging_camera(kit *k, kit_swing swing);
void kit_pose_swing(scene *s, const kit_swing *swing, double time);

// Gives the scene the sky of a clear day.
void kit_daylight(kit *k, double exposure_ev100);

void kit_store(float to[3], dvec3 v);

#endif
