// Stable cascades (Valient, "Stable Rendering of Cascaded Shadow Maps", ShaderX6): each holds a bounding
// sphere, so that its size does not change as the camera turns, and moves by whole texels, so that edges do
// not crawl.
#include "render/vulkan/cascades/fit.h"

#include "base/anchor.h"

typedef struct sphere {
    dvec3 centre;
    double radius;
} sphere;

// Lengths that depend on the scene are rounded to four steps per doubling, so that they seldom change.
static double step_up(double length) {
    return exp2(ceil(4 * log2(length)) / 4);
}

static double step_down(double length) {
    return length == 0 ? 0 : copysign(length < 0 ? step_up(-length) : 1 / step_up(1 / length), length);
}

static sphere sphere_around(dbox box) {
    return (sphere){dbox_centre(box), step_up(fmax(dvec3_length(dvec3_sub(box.hi, box.lo)) / 2, 1e-30))};
}

// Splits are logarithmic in perspective and uniform otherwise, which spreads the texels evenly over the
// screen.
static double split_at(const scene_camera *lens, depth_span span, uint32_t index) {
    double t = (double)index / CASCADES;
    if (lens->orthographic)
        return span.near + t * (span.far - span.near);
    return span.near * pow(span.far / span.near, t);
}

// Returns the distance from the view's middle ray at one depth to the frustum's farthest corner at another.
static double reach_to_corner(view_window window, double middle, double depth) {
    double along = fabs(depth - middle);
    return hypot(along, hypot(fabs(window.centre[0]) * along + window.half[0] * depth,
                              fabs(window.centre[1]) * along + window.half[1] * depth));
}

// Returns a sphere around the part of the frustum between two depths. For a centred view it is the smallest.
static sphere sphere_around_slice(const render_frame *frame, double aspect, double near, double far) {
    view_window window = scene_camera_window(&frame->camera, aspect);
    dvec3 eye = camera_eye(frame), forward = camera_forward(frame), right = camera_right(frame);
    dvec3 aside = dvec3_add(dvec3_scale(right, window.centre[0]),
                            dvec3_scale(dvec3_cross(forward, right), window.centre[1]));
    double corner = hypot(window.half[0], window.half[1]), middle = (near + far) / 2;
    if (frame->camera.orthographic)
        return (sphere){dvec3_add(dvec3_add(eye, aside), dvec3_scale(forward, middle)),
                        hypot(far - middle, corner)};
    middle = fmin(middle * (1 + corner * corner), far);
    return (sphere){dvec3_add(eye, dvec3_scale(dvec3_add(forward, aside), middle)),
                    fmax(reach_to_corner(window, middle, near), reach_to_corner(window, middle, far))};
}

// Returns an orthographic camera that looks along the light from outside the scene.
static render_frame view_of(sphere held, const cascade_scene *s) {
    double texel = 2 * held.radius / (CASCADE_SIZE - 2 * (CASCADE_BORDER + CASCADE_FADE + 1));
    sphere all = sphere_around(s->all);
    render_frame view = {.camera = {.orthographic = true, .half_height = texel * CASCADE_SIZE / 2},
                         .world_from_camera = affine_look_at((dvec3){0, 0, 0}, dvec3_scale(s->to_sun, -1))};
    dvec3 place = {round(dvec3_dot(held.centre, affine_column(&view.world_from_camera, 0)) / texel) * texel,
                   round(dvec3_dot(held.centre, affine_column(&view.world_from_camera, 1)) / texel) * texel,
                   dvec3_dot(all.centre, s->to_sun) + 1.01 * all.radius};
    affine shift = affine_identity();
    for (int i = 0; i < 3; i++)
        shift.m[i][3] = (const double[]){place.x, place.y, place.z}[i];
    view.world_from_camera = affine_multiply(&view.world_from_camera, &shift);
    return view;
}

static cascade_record record_of(const render_frame *view, const fitted_camera *camera, dvec3 eye) {
    double texel = 2 * view->camera.half_height / CASCADE_SIZE;
    affine texels_from_view = {{{1 / texel, 0, 0, CASCADE_SIZE / 2.0},
                                {0, -1 / texel, 0, CASCADE_SIZE / 2.0},
                                {0, 0, camera->depth.y, camera->depth.x}}};
    affine view_from_world = affine_inverse(&view->world_from_camera);
    affine map = affine_multiply(&texels_from_view, &view_from_world);
    map = affine_from_columns(affine_column(&map, 0), affine_column(&map, 1), affine_column(&map, 2),
                              affine_point(&map, eye));
    cascade_record record = {.to_sun = vec3_rounded(affine_column(&view->world_from_camera, 2)),
                             .texel_size = (float)texel};
    affine_to_rows(&map, (dvec3){0, 0, 0}, record.rows);
    return record;
}

void cascades_fit(const render_frame *frame, double aspect, const cascade_scene *s,
                  cascade fitted[CASCADES]) {
    depth_span span = camera_depths(frame, s->shadowed);
    span = (depth_span){step_down(span.near), -step_down(-span.far)};
    sphere whole = sphere_around(s->shadowed);
    for (uint32_t i = 0; i < CASCADES; i++) {
        sphere slice = sphere_around_slice(frame, aspect, split_at(&frame->camera, span, i),
                                           split_at(&frame->camera, span, i + 1));
        render_frame view = view_of(slice.radius < whole.radius ? slice : whole, s);
        fitted[i].camera = camera_fit(&view, (uvec2){CASCADE_SIZE, CASCADE_SIZE}, s->all);
        fitted[i].record = record_of(&view, &fitted[i].camera, camera_eye(frame));
    }
}
