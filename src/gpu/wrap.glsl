// Texel addressing for images that are kept in buffers.
#ifndef GNOMON_GPU_WRAP_GLSL
#define GNOMON_GPU_WRAP_GLSL

#extension GL_EXT_control_flow_attributes : require

#define WRAP_REPEAT 0u
#define WRAP_CLAMP 1u
#define WRAP_MIRROR 2u

// Returns texel coordinates, in which the centres of texels are whole numbers.
vec2 texel_place(vec2 uv, uvec2 size, bool nearest) {
    vec2 place = clamp(uv * vec2(size), -1e9, 1e9);
    return nearest ? floor(place) : place - 0.5;
}

uint wrap_texel(int texel, uint size, uint mode) {
    // A mirrored image is symmetric about -0.5. Folding there also keeps the operand of % from being negative.
    uint folded = uint(texel < 0 ? ~texel : texel);
    [[dont_flatten]] if ((size & (size - 1u)) == 0u)
        folded &= 2u * size - 1u;
    else
        folded %= 2u * size;
    uint mirrored = min(folded, 2u * size - 1u - folded);
    uint within = folded >= size ? folded - size : folded;
    uint repeated = texel < 0 ? size - 1u - within : within;
    return mode == WRAP_CLAMP ? uint(clamp(texel, 0, int(size) - 1)) : mode == WRAP_MIRROR ? mirrored : repeated;
}

#endif
