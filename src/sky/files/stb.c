// Compiles stb_image's .hdr decoder alone. A private copy shares no settings with a host that uses stb_image
// too.
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_HDR
#define STBI_NO_STDIO
#define STBI_FAILURE_USERMSG
#include <stb_image.h>
