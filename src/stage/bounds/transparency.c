#include "stage/bounds/transparency.h"

#include "scene/property.h"

#include <stdlib.h>

#define FINEST_SIDE 128

bool alpha_pyramids_begin(alpha_pyramids *pyramids, const scene *s, double faintest) {
    *pyramids = (alpha_pyramids){s, faintest, calloc((size_t)s->image_count + 1, sizeof *pyramids->of_image)};
    return pyramids->of_image != NULL;
}

void alpha_pyramids_end(alpha_pyramids *pyramids) {
    for (uint32_t i = 0; pyramids->of_image && i < pyramids->scene->image_count; i++)
        free(pyramids->of_image[i]);
    free(pyramids->of_image);
}

// An animation may slide any part of such a texture under any point.
static bool has_moving_alpha(const scene *s, const scene_instance *instance) {
    return scene_find_property(s, s->materials[instance->material].properties,
                               scene_uv_transform_field(SCENE_SLOT_BASE_COLOR)) != 0;
}

bool is_point_transparent(const alpha_pyramids *pyramids, const scene_instance *instance,
                          triangle_point point) {
    return !has_moving_alpha(pyramids->scene, instance) &&
           sample_coverage(pyramids->scene, instance, point) < pyramids->faintest;
}

static uint32_t finest_side(const scene_image *image) {
    uint32_t side = 1;
    while (side < FINEST_SIDE && (side < image->width || side < image->height))
        side *= 2;
    return side;
}

// Levels are squares, stored from the coarsest.
static size_t cell_of(uint32_t side, uint32_t x, uint32_t y) {
    return ((size_t)side * side - 1) / 3 + (size_t)y * side + x;
}

static uint8_t greatest_alpha(const scene_image *image, uint32_t side, uint32_t x, uint32_t y) {
    uint8_t greatest = 0;
    size_t left = x * image->width / side, right = ((x + 1) * image->width + side - 1) / side;
    for (size_t row = y * image->height / side; row < ((y + 1) * image->height + side - 1) / side; row++) {
        const uint8_t *alphas = image->pixels + 4 * row * image->width + 3;
        for (size_t column = left; column < right && greatest < 255; column++)
            greatest = alphas[4 * column] > greatest ? alphas[4 * column] : greatest;
    }
    return greatest;
}

static uint8_t *build_alpha_pyramid(const scene_image *image) {
    uint32_t finest = finest_side(image);
    uint8_t *cells = calloc(cell_of(2 * finest, 0, 0), 1);
    for (uint32_t i = 0; cells && i < finest * finest; i++) {
        uint32_t x = i % finest, y = i / finest;
        uint8_t alpha = greatest_alpha(image, finest, x, y);
        for (uint32_t side = finest; side > 0 && cells[cell_of(side, x, y)] < alpha;
             side /= 2, x /= 2, y /= 2)
            cells[cell_of(side, x, y)] = alpha;
    }
    return cells;
}

// Returns an upper bound on the texture's alpha between the corners. Without the memory for a pyramid it is
// 1.
static double texture_alpha_bound(alpha_pyramids *pyramids, const scene_mesh *mesh,
                                  const scene_texture *texture, const triangle_point corners[3]) {
    if (texture->image == SCENE_NONE)
        return 1;
    const scene_image *image = &pyramids->scene->images[texture->image];
    uint8_t **cells = &pyramids->of_image[texture->image];
    if (!*cells && !(*cells = build_alpha_pyramid(image)))
        return 1;

    // Filtering reaches half a texel farther.
    const double reach[2] = {texture->nearest ? 0 : 0.5 / image->width,
                             texture->nearest ? 0 : 0.5 / image->height};
    double lo[2] = {INFINITY, INFINITY}, hi[2] = {-INFINITY, -INFINITY};
    for (int i = 0; i < 3; i++) {
        double uv[2];
        sample_uv(mesh, texture, corners[i], uv);
        for (int axis = 0; axis < 2; axis++) {
            lo[axis] = fmin(lo[axis], uv[axis] - reach[axis]);
            hi[axis] = fmax(hi[axis], uv[axis] + reach[axis]);
        }
    }
    const int most_cells = 4;
    uint32_t side = finest_side(image);
    while (side > 1 && side * fmax(hi[0] - lo[0], hi[1] - lo[1]) > most_cells - 1)
        side /= 2;
    uint8_t greatest = 0;
    for (int i = 0; i < most_cells * most_cells; i++) {
        int across = i % most_cells, down = i / most_cells;
        double x = floor(lo[0] * side) + across, y = floor(lo[1] * side) + down;
        if (x > hi[0] * side || y > hi[1] * side)
            continue;
        uint8_t alpha = (*cells)[cell_of(side, wrap_texel(x, side, texture->wrap_u),
                                         wrap_texel(y, side, texture->wrap_v))];
        greatest = alpha > greatest ? alpha : greatest;
    }
    return greatest / 255.0;
}

bool is_region_transparent(alpha_pyramids *pyramids, const scene_instance *instance,
                           const triangle_point corners[3]) {
    const scene_mesh *mesh = &pyramids->scene->meshes[instance->mesh];
    const scene_material *material = &pyramids->scene->materials[instance->material];
    double alpha = 0;
    for (int i = 0; i < 3; i++)
        alpha = fmax(alpha, sample_vertex_alpha(mesh, corners[i]));
    if (!has_moving_alpha(pyramids->scene, instance))
        alpha *= texture_alpha_bound(pyramids, mesh, &material->textures[SCENE_SLOT_BASE_COLOR], corners);
    return material_coverage(material, alpha) < pyramids->faintest;
}
