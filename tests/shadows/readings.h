// What readings.glsl writes in a row of its image, for one sample or point. This compiles as C, GLSL and
// HLSL.
#ifndef GNOMON_TESTS_READINGS_H
#define GNOMON_TESTS_READINGS_H

#define READ_LIGHTS 4u // the lights that are looked up by id

// These words must be the same in both languages.
#define READ_SURFACE 0u
#define READ_COST 1u
#define READ_LIT 2u     // how many lights gn_next_light gave with any visibility
#define READ_WALK 3u    // a hash of all that it gave
#define READ_PACKING 4u // four words
#define READ_POINT_NORMAL 8u
#define READ_SHARES 9u // three floats of gn_openness

// These floats may round differently.
#define READ_BY_ID 12u
#define READ_DIRECTION (READ_BY_ID + READ_LIGHTS)
#define READ_NORMALS (READ_DIRECTION + 3u)
#define READ_COLOR (READ_NORMALS + 4u) // the sum of all that gn_next_light_color gave, over their count
#define READ_COLOR_BY_ID (READ_COLOR + 3u)
#define READ_TINT (READ_COLOR_BY_ID + 3u)
#define READ_WORDS (READ_TINT + 3u)

#endif
