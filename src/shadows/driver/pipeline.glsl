// One ray through one top level, by the ray-tracing pipeline.
#include "shadows/driver/payload.glsl"

layout(location = 0) rayPayloadEXT payload carried;

bool is_blocked(inout passage p, uvec2 structure, uint flags, uint mask, vec3 origin, vec3 direction, float length) {
    bool is_plain = (flags & gl_RayFlagsOpaqueEXT) != 0;
    carried.is_blocked = true;
    if (!is_plain)
        carried.crossed = p;
    traceRayEXT(accelerationStructureEXT(structure), flags, mask, 0, 0, 0, origin, 0, direction, length, 0);
    if (!is_plain)
        p = carried.crossed;
    return carried.is_blocked;
}
