// What shade.comp is given.
#ifndef GNOMON_RENDER_SHADE_H
#define GNOMON_RENDER_SHADE_H

#include "render/records.h"

#define SHADE_GROUP 64u
#define SHADE_TILE 16u

// Where a driver limits loops and the lights are many, they are summed in turns, and a surface's progress is
// kept between those. Smaller tiles make fewer rounds of each loop.
#define LIGHTS_A_TURN 1024u
#define TURN_TILE 8u
#define PROGRESS_BYTES 64u // room for a sum and a gn_lights

// What a frame's shaders count.
STRUCT(frame_counts) {
    u32 instances_drawn, unfinished_tiles;
};
ARRAY(counts_pointer, frame_counts, 4)

STRUCT(look_record) {
    sky_record sky;
    float exposure;
    u32 is_neutral; // tone mapping
    POINTER(words) picture;
    POINTER(counts_pointer) counts;
    POINTER(words) tiles_pending; // with turns: for each tile of a dispatch, whether it has lights left
    POINTER(words) progress;
};
ASSERT_SIZE(look_record, 104)
CONST_ARRAY(look_records, look_record, 16)

STRUCT(shade_push) {
    camera_record camera;
    POINTER(uvec2) mask;
    POINTER(const_uvec2s) visibility; // unless it is an image
    POINTER(placed_records) instances;
    POINTER(source_records) lights;
    POINTER(look_records) look;
    u32 first_tile, turn;
};
ASSERT_SIZE(shade_push, 128)

#endif
