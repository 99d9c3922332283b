// Turns a thin surface to a light, so that all the rules for a surface's front hold for whichever side faces it.
#ifndef GNOMON_SHADOWS_SURFACES_THIN_GLSL
#define GNOMON_SHADOWS_SURFACES_THIN_GLSL

#include "shadows/lights/emitter.glsl"

// The result does not depend on the lights that the surface has faced before: a tie goes to the side that is seen.
surface facing(surface s, light_record light) {
    float cosine = cosines(s, toward(light, (s.origin + s.detour) / 2)).x;
    if (!is_thin(s) || cosine > 0 || (cosine == 0 && (s.normals.y & TURNED_FLAG) == 0))
        return s;
    uvec3 flags = (s.normals & 0xffff0000u) ^ uvec3(0, TURNED_FLAG, 0);
    return surface(s.detour, s.origin, flags | (0u - s.normals) & 0xffffu);
}

#endif
