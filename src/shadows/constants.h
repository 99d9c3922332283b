// The numbers that the shadow kernels and their hosts agree on. This header compiles as both C and GLSL.
#ifndef GNOMON_SHADOWS_CONSTANTS_H
#define GNOMON_SHADOWS_CONSTANTS_H

// These are the indices of the specialisation constants, which all the kernels share. A team is the set of
// invocations that work on one task: a subgroup for the beam, and one invocation for the driver's tracers.
#define CONSTANT_LANES 0        // invocations in a team
#define CONSTANT_RAYS 1         // rays that each lane holds, or blocks of camera rays
#define CONSTANT_SAMPLES 2      // samples in a pixel
#define CONSTANT_INPUT 3        // one of INPUT_*
#define CONSTANT_FEATURES 4     // a set of FEATURE_*
#define CONSTANT_DISC_SAMPLES 5 // samples in one pass over a soft light, or ANY_DISC_SAMPLES
#define CONSTANT_STACK 6        // entries in a BVH walk's stack
#define CONSTANT_TEAMS 7        // teams that share a job
#define CONSTANT_ARRAYS 8       // a set of ARRAYS_*
#define CONSTANT_GROUP 9        // invocations in a workgroup of walks

#define ANY_DISC_SAMPLES 0u // The kernel reads them from its push constants.

// Few frames need these, and testing for them at run time would slow all the others.
#define ARRAYS_PAGED 1u     // Some gni_array of the frame has pages.
#define ARRAYS_PACKED 2u    // The frame has `packing`.
#define ARRAYS_BY_SAMPLE 4u // The frame has edges, so a host's images are gathered for each sample.
#define ARRAYS_TRAITS 8u    // Each point of a G-buffer has its own gap, and says whether it is thin.
#define ARRAYS_THIN 16u     // Some surfaces may be thin.

#define FEATURE_CUTOUTS 1u
#define FEATURE_TRANSLUCENCY 2u
#define FEATURE_COST 4u           // The kernel counts its steps for gn_cost.
#define FEATURE_LAYERS 8u         // Camera rays look for translucent surfaces.
#define FEATURE_SOFT 16u          // The kernel traces the lights that have a size, and not the others.
#define FEATURE_PROBES 32u        // Soft lights start with STAGE_PROBES.
#define FEATURE_LAVAPIPE 64u      // The driver is Mesa's CPU driver.
#define FEATURE_EVERY_BRANCH 128u // The driver runs even a branch that no lane takes.
#define FEATURE_FAN 256u          // The kernel traces a soft light as a fan of narrow beams.
#define FEATURE_PENDING 512u      // The kernel traces more samples for the pending surfaces.
#define FEATURE_SIFTING 1024u     // A walk tests each node against single rays too.
#define FEATURE_BACKWARD 2048u    // The jobs start from the last that was listed.
#define FEATURE_SUM 4096u         // The kernel tallies a sum over directions, whose rays may end at a reach.
#define FEATURE_LEADS 8192u    // The frame is antialiased, so each surface's ray starts at its lead sample.
#define FEATURE_EDGES 16384u   // The kernel traces the other samples at the edges of shadows.
#define FEATURE_TINTS 32768u   // Some translucent meshes are tinted; see tints/tints.h.
#define FEATURE_SENSORS 65536u // The kernel sums directions for a host's sensors.

// An input says how much is known of each surface.
#define INPUT_TRIANGLES 0u
#define INPUT_SURFACE_NORMALS 1u
#define INPUT_ONE_NORMAL 2u
#define INPUT_NO_NORMAL 3u
#define INPUT_POINTS 4u // the host's own points, which no camera sees

// Soft lights are traced in stages, which penumbra/penumbra.glsl explains.
#define STAGE_PROBES 0u
#define STAGE_SAMPLES 1u
#define STAGE_SECOND_LOOK 2u
#define STAGE_PENDING 3u

#define PROBE_SAMPLES 1u
#define REVIEWED_SAMPLES 4u  // the samples that a surface has at its first review
#define UNFILTERED_RAYS 256u // From this many penumbra_rays up, there are no rounds and no filter.
#define PENDING_RUN 256u     // A job takes this many of a tile's pending surfaces.
#define PENDING_WORDS(samples) (1u + 2u * GNI_TILE_PIXELS / 32u * (samples))

#define CHANNELS 3u // red, green and blue

#define DRIVER_GROUP 32u // invocations in a workgroup of ray queries
#define CAMERA_RAYS 4u   // rays that each lane holds of a block
#define FROXEL_SLICES 64u
#define STACK_ROOM 48u  // children that a walk's stack holds before it keeps whole nodes instead
#define TILE_STRIPS 32u // edges/rule.glsl explains them.
#define MAX_DISC_SAMPLES 32u
#define MAX_DISC_RADII 1.25 // the greatest radius of a lamp's disc, over that of its ball
#define MAX_FAN_SAMPLES 16u
#define FAN_CLASSES 4u          // Neighbouring surfaces take this many patterns of samples in turn.
#define FAN_RUN 16u             // A fan takes or leaves a tile's surfaces in runs of this many.
#define FILTER_RADIUS 2         // in pixels
#define MARK_WORDS 8u           // A block's class has this many words of marks; see sums/items.glsl.
#define DIRECTIONS_OF_A_PASS 8u // lavapipe's relay may take a sum's directions in runs of this many.
#define RAY_COUNTERS 1024u      // There are many, so that atomic additions seldom collide.

#define ENDLESS_REACH 1e30f

// A beam that is wider, over its distance from the eye, would round by more than its rays' offsets.
#define MAX_SPREAD 0.125f

#endif
