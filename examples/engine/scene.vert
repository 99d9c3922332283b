#version 460

layout(push_constant) uniform object_push {
    mat4 clip_from_relative;
    vec3 scale, from_camera, color;
} object;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;

layout(location = 0) out vec3 from_camera;
layout(location = 1) out vec3 smooth_normal;
layout(location = 2) out vec3 color;

void main() {
    from_camera = position * object.scale + object.from_camera;
    smooth_normal = normal / object.scale;
    color = object.color;
    gl_Position = object.clip_from_relative * vec4(from_camera, 1);
}
