// A host on the mock device, which can use each of gn_feature's bits in any frame.
#ifndef GNOMON_TESTS_GAME_H
#define GNOMON_TESTS_GAME_H

#include "mock.h"
#include "support/unit.h"

#define INPUT_FEATURES ((GN_FEATURE_POINTS << 1) - 1)
#define EVERY_FEATURE ((GN_FEATURE_SENSORS << 1) - 1)
#define GAME_MESHES 9
#define GAME_LIGHTS 4

#define assert_ok(call)                                     \
    do {                                                    \
        if ((call) != GN_SUCCESS)                           \
            fail_msg("%s failed: %s", #call, mock.message); \
    } while (0)

typedef struct game {
    gn_context *context;
    gn_world *world;
    gn_view *view;
    uint32_t samples;
    gn_mesh meshes[GAME_MESHES];
    gn_instance instances[GAME_MESHES];
    gn_light lights[GAME_LIGHTS];
} game;

typedef struct frame_plan {
    uint32_t features; // The frame uses all of these that it can, with each of the inputs in turn.
    uint32_t width, height, penumbra_rays;
    bool has_hard_lights;
    uint32_t choices; // Its bits choose among the ways to use a feature.
    double focus;
} frame_plan;

// Carries on from wherever an earlier call failed, so the game must start as zeros.
gn_result game_open(game *g, const gn_context_desc *desc, gn_tracer tracer, uint32_t samples);

// Also asserts that the library has done nothing wrong, and has left nothing behind.
void game_close(game *g);

// Describes a row of triangles in front of the camera, around `x`. It writes them to `corners`.
gn_mesh_desc describe_row(float (*corners)[9], uint32_t count, float x);

gn_result game_prepare(const game *g, uint32_t features);
gn_result game_draw(game *g, const frame_plan *plan);

#endif
