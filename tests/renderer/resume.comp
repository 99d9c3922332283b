// Takes one step of a gn_lights iterator that is kept in a buffer between dispatches.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "gpu/types.h"

#include "gnomon/gnomon.glsl"

layout(local_size_x = 1) in;

layout(buffer_reference, std430) buffer iterators {
    gn_lights at[];
};

layout(push_constant, scalar) uniform pushed {
    uvec2 mask;
    iterators stored;
    words ids;
    uint step;
};

// It uses the second element, which lies where the layout's stride puts it.
void main() {
    gn_lights lights = stored.at[1];
    if (step == 0u)
        lights = gn_lights_at(mask, uvec2(0), 0u);
    uint id;
    float visibility;
    ids.at[step] = gn_next_light(lights, id, visibility) ? id : 0xffffffffu;
    stored.at[1] = lights;
}
