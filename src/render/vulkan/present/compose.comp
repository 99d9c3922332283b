#version 460
#extension GL_GOOGLE_include_directive : require

#include "render/vulkan/present/compose.h"

layout(local_size_x = COMPOSE_WIDTH, local_size_y = COMPOSE_HEIGHT) in;

PUSH_CONSTANTS(compose_push)

vec4 premultiplied(uint x, uint y) {
    vec4 color = unpackUnorm4x8(push.source.at[y * push.source_size.x + x]);
    return vec4(color.rgb * color.a, color.a);
}

vec4 stretched(uvec2 at) {
    if (push.source_size == push.size)
        return premultiplied(at.x, at.y);
    vec2 place = max((vec2(at) + 0.5) * vec2(push.source_size) / vec2(push.size) - 0.5, 0.0);
    uvec2 low = min(uvec2(place), push.source_size - 1), high = min(low + 1, push.source_size - 1);
    vec2 share = fract(place);
    return mix(mix(premultiplied(low.x, low.y), premultiplied(high.x, low.y), share.x),
               mix(premultiplied(low.x, high.y), premultiplied(high.x, high.y), share.x), share.y);
}

void main() {
    uvec2 at = gl_GlobalInvocationID.xy, pixel = push.corner + at;
    if (any(greaterThanEqual(at, push.size)) || any(greaterThanEqual(pixel, push.screen_size)))
        return;
    uint index = pixel.y * push.screen_size.x + pixel.x;
    // A chequerboard shows where the picture is transparent.
    vec3 under = vec3(((pixel.x ^ pixel.y) & 8) != 0 ? 0.8 : 0.95);
    if (push.is_first == 0)
        under = unpackUnorm4x8(push.screen.at[index]).rgb;
    vec4 over = stretched(at);
    vec3 color = (push.is_bgra != 0 ? over.bgr : over.rgb) + under * (1.0 - over.a);
    push.screen.at[index] = packUnorm4x8(vec4(color, 1.0));
}
