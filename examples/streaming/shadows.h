// The code that connects the streamed world to gnomon. main.c exits from gnomon's log callback, so no result
// is checked here.
#ifndef EXAMPLES_STREAMING_SHADOWS_H
#define EXAMPLES_STREAMING_SHADOWS_H

#include "land.h"
#include "renderer.h"

#include <gnomon/gnomon.h>

typedef struct shadows {
    gn_world *world;
    gn_view *view;
    gn_build_desc build; // This is all that the loader thread needs.
    gn_mesh models[MODEL_COUNT];
} shadows;

// What gnomon holds of one cell.
typedef struct cell_shadows {
    gn_built_mesh *built;
    gn_mesh ground, figures[CELL_FIGURES];
    gn_instance instances[MAX_THINGS];
    gn_light lamps[CELL_LAMPS];
} cell_shadows;

// Creates a world with the sun and the shared models, and compiles every pipeline that the flight needs.
shadows shadows_create(gn_context *context, gn_tracer tracer, const art *shared, VkExtent2D size);

// A cell goes through these in order. The loader thread builds and releases, and the others are quick.
void shadows_build_cell(const shadows *s, const cell *c, cell_shadows *held);
void shadows_add_cell(const shadows *s, cell_shadows *held);
bool shadows_is_cell_ready(const shadows *s, const cell_shadows *held);
void shadows_place_cell(const shadows *s, const cell *c, cell_shadows *held, uint32_t first_lamp_id,
                        double seconds);
void shadows_release_cell(cell_shadows *held);
void shadows_drop_cell(const shadows *s, const cell *c, const cell_shadows *held);

// Moves a placed cell's sails and figures. The figures' vertices follow each other from `skinned`.
void shadows_animate_cell(const shadows *s, const cell *c, const cell_shadows *held, double seconds,
                          VkDeviceAddress skinned, uint32_t figure_bytes);

void shadows_record_world(const shadows *s, VkCommandBuffer commands, const camera *lens, bool is_loading);

gn_camera shadows_camera(const camera *lens);
gn_shadow_desc shadows_input(const renderer *r);

#endif
