// A level camera that orbits, pans, zooms and flies, and eases after the hand.
#ifndef GNOMON_VIEWER_RIG_H
#define GNOMON_VIEWER_RIG_H

#include "base/linear.h"

// The pivot need not lie on the camera's axis, so a model that is panned aside still turns about itself.
typedef struct rig_pose {
    dvec3 pivot;
    double yaw, pitch; // Of the camera's +Z, in radians from the world's +Z toward +X, and upward.
    dvec3 offset;      // From the pivot to the eye, along the camera's axes.
} rig_pose;

typedef struct rig {
    rig_pose shown, goal;
} rig;

// Drops any roll and scale.
rig rig_from_camera(const affine *world_from_camera, dvec3 pivot);

affine rig_camera(const rig_pose *pose);

// Moves the pivot, and leaves the view as it is.
void rig_set_pivot(rig *r, dvec3 pivot);

// The first turns the camera around the pivot, and the second around the eye.
void rig_orbit(rig *r, double yaw, double pitch);
void rig_look(rig *r, double yaw, double pitch);

// Moves the eye along the camera's axes.
void rig_slide(rig *r, dvec3 step);

// Scales the eye's distance from a point.
void rig_zoom(rig *r, dvec3 point, double factor);

// Makes a point the pivot, and brings it to the middle of the view at this distance.
void rig_focus(rig *r, dvec3 point, double distance);

// Lets `seconds` pass, which may be INFINITY. False if the camera was at its goal already.
bool rig_ease(rig *r, double seconds);

#endif
