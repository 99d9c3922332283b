// Compiles stb_truetype, which only ever reads the two fonts of fonts.c.
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_truetype.h>
