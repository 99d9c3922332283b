// Primary rays, and the transforms into camera-relative space and clip space.
#ifndef GNOMON_SHADING_CAMERA_GLSL
#define GNOMON_SHADING_CAMERA_GLSL

#include "base/anchor.h"
#include "shading/records.h"

// The direction is scaled so that it advances by 1 along the camera's axis.
struct view_ray {
    vec3 origin, direction;
};

bool is_orthographic(camera_record camera) {
    return camera.pixel_sides.y < 0.0;
}

vec2 pixel_sides_of(camera_record camera) {
    return abs(camera.pixel_sides);
}

uvec2 unpack_halves(uint halves) {
    return uvec2(halves & 0xffffu, halves >> 16);
}

uvec2 size_of(camera_record camera) {
    return unpack_halves(camera.size);
}

// `place` is in pixels, from the picture's top left corner.
view_ray view_ray_through(camera_record camera, vec2 place) {
    vec2 across = (place - camera.principal_point) * pixel_sides_of(camera);
    vec3 aside = across.x * camera.right + across.y * camera.down;
    return is_orthographic(camera) ? view_ray(aside, camera.forward) : view_ray(vec3(0), camera.forward + aside);
}

vec3 from_camera(camera_record camera, ivec3 anchor, vec3 offset) {
    precise vec3 relative = anchored(anchor, offset - camera.offset, camera.anchor);
    return relative;
}

// Returns an instance's transform from object space to camera-relative space.
vec4[3] relative_rows(camera_record camera, mesh_instances instances, uint instance) {
    vec4 rows[3] = {instances.at[instance].rows[0], instances.at[instance].rows[1], instances.at[instance].rows[2]};
    vec3 origin = from_camera(camera, instances.at[instance].anchor, vec3(rows[0].w, rows[1].w, rows[2].w));
    return vec4[3](vec4(rows[0].xyz, origin.x), vec4(rows[1].xyz, origin.y), vec4(rows[2].xyz, origin.z));
}

// Clip z is depth.x - depth.y * distance.
vec4 to_clip(camera_record camera, vec2 depth, vec3 relative) {
    float distance = dot(relative, camera.forward);
    float w = is_orthographic(camera) ? 1.0 : distance;
    vec2 across = vec2(dot(relative, camera.right), dot(relative, camera.down));
    across -= (0.5 * vec2(size_of(camera)) - camera.principal_point) * (pixel_sides_of(camera) * w);
    return vec4(across / (0.5 * pixel_sides_of(camera) * vec2(size_of(camera))), depth.x - depth.y * distance, w);
}

#endif
