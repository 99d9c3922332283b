// What the passes that read visibility are given: shade.comp, show.comp and cascades.comp.
#ifndef GNOMON_VULKAN_SHADE_SHADE_PUSH_H
#define GNOMON_VULKAN_SHADE_SHADE_PUSH_H

#include "shading/records.h"

#define SHADE_GROUP 128u
#define SHADE_TILE 16u
#define PIXEL_GROUP 8u // the side of a workgroup that has an invocation for each pixel

// Where a driver limits loops and the lights are many, they are summed in turns, and a surface's progress is
// kept between those. Smaller tiles make fewer rounds of each loop.
#define LIGHTS_A_TURN 1024u
#define TURN_TILE 8u
#define PROGRESS_BYTES 80u // room for a sum and a gn_lights

// What shade.comp makes.
#define MAKES_PICTURE 0u
#define MAKES_COMPOSITE 1u // a picture that is seen through glass, or has no sky behind it
#define MAKES_VEIL 2u      // one more layer of that glass

// As render_show and render_background.
#define SHOW_LIGHT 1u
#define SHOW_LIGHTS 2u
#define SHOW_COST 3u
#define SHOW_NORMALS 4u
#define SHOW_DEPTH 5u
#define BACKGROUND_SKY 0u
#define BACKGROUND_COLOR 1u

#define NO_LIGHT 0xffffffffu

// What a frame's shaders count.
STRUCT(frame_counts) {
    u32 instances_drawn, unfinished_tiles;
    u32 has_clear_glass; // another layer could show through the one just shaded
};
ARRAY(counts_pointer, frame_counts, 8)

STRUCT(look_record) {
    sky_record sky;
    float exposure, emissive_luminance;
    u32 is_neutral; // tone mapping
    u32 background;
    vec3 background_color;
    u32 last_turn;
    u32 show, shown_light;
    vec2 shown_depths;
    u32 mapped_light, unused; // the sun that cascades shadow, or NO_LIGHT
    POINTER(words) mapped;    // its visibility: a word a pixel, with a byte for each sample
    POINTER(uvec2) cascades;
    POINTER(words) picture;
    POINTER(vec4s) linear; // or null
    POINTER(uvec4s) veil;  // for each sample, what the glass in front of it does; or null
    POINTER(counts_pointer) counts;
    POINTER(words) tiles_pending; // with turns: for each tile of a dispatch, whether it has lights left
    POINTER(words) progress;
};
ASSERT_SIZE(look_record, 184)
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
