#include "scene/texel.h"

double sample_attribute(const scene_mesh *mesh, const float *values, size_t stride, triangle_point point) {
    const uint32_t *corners = mesh->indices + 3 * (size_t)point.triangle;
    return (1 - point.u - point.v) * values[corners[0] * stride] + point.u * values[corners[1] * stride] +
           point.v * values[corners[2] * stride];
}

void sample_uv(const scene_mesh *mesh, const scene_texture *texture, triangle_point point, double uv[2]) {
    const float *uvs = mesh->uvs[texture->uv_set];
    double u = uvs ? sample_attribute(mesh, uvs, 2, point) : 0,
           v = uvs ? sample_attribute(mesh, uvs + 1, 2, point) : 0;
    for (int axis = 0; axis < 2; axis++) {
        const float *row = texture->uv_transform[axis];
        uv[axis] = row[0] * u + row[1] * v + row[2];
    }
}

uint32_t wrap_texel(double index, uint32_t count, scene_wrap wrap) {
    if (index >= 0 && index < count)
        return (uint32_t)index;
    double period = wrap == SCENE_WRAP_MIRROR ? 2.0 * count : count;
    if (wrap != SCENE_WRAP_CLAMP)
        index -= period * floor(index / period);
    if (wrap == SCENE_WRAP_MIRROR)
        index = fmin(index, period - 1 - index);
    return (uint32_t)fmin(fmax(index, 0), count - 1);
}

const uint8_t *texel_at(const scene *s, const scene_instance *instance, scene_slot slot,
                        triangle_point point) {
    static const uint8_t white[4] = {255, 255, 255, 255};
    const scene_texture *texture = &s->materials[instance->material].textures[slot];
    if (texture->image == SCENE_NONE)
        return white;
    const scene_image *image = &s->images[texture->image];
    double uv[2];
    sample_uv(&s->meshes[instance->mesh], texture, point, uv);
    size_t x = wrap_texel(floor(uv[0] * image->width), image->width, texture->wrap_u);
    size_t y = wrap_texel(floor(uv[1] * image->height), image->height, texture->wrap_v);
    return image->pixels + 4 * (y * image->width + x);
}
