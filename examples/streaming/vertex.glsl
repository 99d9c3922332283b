#extension GL_EXT_buffer_reference : require

// This is the model_vertex of models.h.
struct vertex {
    vec3 position;
    uint color;
    vec3 normal;
    float weight;
    vec2 uv;
    uint bone;
};

layout(buffer_reference, std430) readonly buffer vertex_array {
    vertex at[];
};
