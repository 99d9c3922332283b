#include "stage/edits/ground.h"

#include "scene/shapes.h"

#include <string.h>

static bool gets_ground(const staging *t, stage_ground wanted) {
    return wanted == STAGE_GROUND_ON || (wanted == STAGE_GROUND_UNLESS_FLOORED && isnan(t->backdrop.floor));
}

// The gap avoids z-fighting with a model's own floor, and is under half a pixel in the framed view. A
// studio's is wider, to show a dark line under a base that is too low to shade the ground around it. Under a
// thin model that line would be light.
static double gap_under(const staging *t) {
    dvec3 size = dvec3_sub(t->view->bounds.hi, t->view->bounds.lo);
    return fmax(1e-3 * t->radius,
                t->options->studio ? fmin(7e-3 * t->radius, 0.01 * fmin(size.x, size.z)) : 0);
}

double staging_find_floor(const staging *t, stage_ground wanted) {
    double own = t->backdrop.floor;
    return gets_ground(t, wanted) ? fmin(t->view->bounds.lo.y, own) - gap_under(t) : own;
}

void staging_choose_ground(staging *t) {
    t->has_ground = gets_ground(t, t->options->ground);
}

// The plane is wide enough that its edge is at the horizon, and one-sided, so that it hides nothing from
// below. Its colour is warm, so that grey and white models stand out from it.
bool staging_add_ground(const staging *t) {
    if (!t->has_ground)
        return true;
    scene *s = t->scene;
    t->view->has_ground = true;
    shape_builder shape = shape_begin();
    shape_plane(&shape, 128 * t->radius, 128 * t->radius);
    uint32_t mesh = shape_finish(&shape, s, SHAPE_NORMALS);
    scene_material *material = scene_add_material(s);
    affine place = shape_at(t->centre.x, staging_find_floor(t, t->options->ground), t->centre.z);
    if (mesh == SCENE_NONE || !material || !scene_add_node(s, SCENE_NONE, place))
        return staging_out_of_memory(t);
    memcpy(material->base_color, (float[]){0.40f, 0.37f, 0.32f}, 3 * sizeof(float));
    material->metallic = 0;
    material->catches_shadows = true;
    scene_instance *ground = scene_add_instance(s, mesh, s->material_count - 1, s->node_count - 1);
    // A map has a ground of its own, which lights the model and shows in its reflections.
    if (ground)
        ground->casts_shadow = !t->options->sky;
    return ground || staging_out_of_memory(t);
}
