#include "support/coverage.h"

void texture_place(const scene_mesh *mesh, const scene_texture *texture, size_t vertex, double uv[2]) {
    const float *uvs = mesh->uvs[texture->uv_set];
    double u = uvs ? uvs[2 * vertex] : 0, v = uvs ? uvs[2 * vertex + 1] : 0;
    for (int i = 0; i < 2; i++)
        uv[i] =
            texture->uv_transform[i][0] * u + texture->uv_transform[i][1] * v + texture->uv_transform[i][2];
}

static size_t wrap(double texel, uint32_t size, scene_wrap mode) {
    if (mode == SCENE_WRAP_CLAMP)
        return (size_t)fmin(fmax(texel, 0), size - 1);
    double turn = floor(texel / size), within = texel - turn * size;
    return (size_t)(mode == SCENE_WRAP_MIRROR && fmod(turn, 2) != 0 ? size - 1 - within : within);
}

static double texel_alpha(const scene_image *image, const scene_texture *texture, double x, double y) {
    size_t column = wrap(floor(x), image->width, texture->wrap_u);
    size_t row = wrap(floor(y), image->height, texture->wrap_v);
    return image->pixels[4 * (row * image->width + column) + 3] / 255.0;
}

static double texture_alpha(const scene *s, const scene_texture *texture, const double uv[2]) {
    if (texture->image == SCENE_NONE)
        return 1;
    const scene_image *image = &s->images[texture->image];
    double x = uv[0] * image->width, y = uv[1] * image->height, sum = 0;
    if (texture->nearest)
        return texel_alpha(image, texture, x, y);
    for (int i = 0; i < 4; i++) {
        double centre_x = floor(x - 0.5) + (i & 1) + 0.5, centre_y = floor(y - 0.5) + (i >> 1) + 0.5;
        sum += (1 - fabs(x - centre_x)) * (1 - fabs(y - centre_y)) *
               texel_alpha(image, texture, centre_x, centre_y);
    }
    return sum;
}

double coverage_at(const scene *s, const scene_instance *instance, size_t triangle, double second,
                   double third) {
    const scene_material *material = &s->materials[instance->material];
    if (material->alpha == SCENE_ALPHA_OPAQUE)
        return 1;
    const scene_mesh *mesh = &s->meshes[instance->mesh];
    const scene_texture *texture = &material->textures[SCENE_SLOT_BASE_COLOR];
    const double weights[] = {1 - second - third, second, third};
    double alpha = 0, uv[2] = {0, 0};
    for (size_t i = 0; i < 3; i++) {
        size_t vertex = mesh->indices[3 * triangle + i];
        double corner[2];
        texture_place(mesh, texture, vertex, corner);
        uv[0] += weights[i] * corner[0];
        uv[1] += weights[i] * corner[1];
        alpha += weights[i] * (mesh->colors ? mesh->colors[4 * vertex + 3] : 1);
    }
    alpha *= material->base_color[3] * texture_alpha(s, texture, uv);
    // The weights of an alpha that equals the cutoff everywhere may sum to a little less than 1.
    return material->alpha == SCENE_ALPHA_MASK ? alpha + 1e-9 >= material->alpha_cutoff : fmin(alpha, 1);
}
