#include "cli/files/depth_range.h"

#include "base/linear.h"

#define FEWEST_STEPS 50 // Along the diagonal of the model's box.
#define ROUNDING 1e-5   // A surface on the box may come out deeper than it by this share.

typedef struct model_extent {
    double diagonal;
    double deepest; // No part of the model is deeper in this view.
    double reach;   // Nor is any in another view from the same distance.
} model_extent;

static model_extent measure_model(const gnr_stage_info *staging, const gnr_camera *camera) {
    affine placement = affine_from_doubles(camera->world_from_camera);
    dvec3 ahead = dvec3_normalize(affine_direction(&placement, (dvec3){0, 0, -1}));
    dvec3 low = dvec3_from_doubles(staging->low), size = dvec3_sub(dvec3_from_doubles(staging->high), low);
    dvec3 to_centre = dvec3_sub(dvec3_add(low, dvec3_scale(size, 0.5)), affine_column(&placement, 3));
    double thickness = dvec3_dot(size, (dvec3){fabs(ahead.x), fabs(ahead.y), fabs(ahead.z)});
    return (model_extent){dvec3_length(size), (dvec3_dot(to_centre, ahead) + thickness / 2) * (1 + ROUNDING),
                          (dvec3_length(to_centre) + dvec3_length(size) / 2) * (1 + ROUNDING)};
}

// The finest power of ten that holds the model.
static double suggest_scale(const model_extent *model) {
    return pow(10, floor(log10(UINT16_MAX / model->reach)));
}

bool depth_range_fit(float *depths, const options *o, const gnr_stage_info *staging, const gnr_camera *camera,
                     failure *why) {
    model_extent model = measure_model(staging, camera);
    double scale = o->depth_scale, limit = UINT16_MAX / scale;
    if (model.diagonal * scale < FEWEST_STEPS && !options_have_flag(o, "depth-scale"))
        return FAIL(
            why,
            "the model is %.3g across, too small for depth.png16 in steps of %g; give --depth-scale %.15g, "
            "or write depth.npy",
            model.diagonal, 1 / scale, fmax(suggest_scale(&model), scale));
    for (size_t i = 0; i < (size_t)o->shot.size[0] * o->shot.size[1]; i++) {
        if (depths[i] <= limit)
            continue;
        if (depths[i] <= model.deepest)
            return FAIL(why,
                        "the model reaches a depth of %.5g, but depth.png16 ends at %.5g; give --depth-scale "
                        "%.15g, or write depth.npy",
                        model.deepest, limit, suggest_scale(&model));
        depths[i] = 0;
    }
    return true;
}
