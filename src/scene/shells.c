#include "scene/shells.h"

#include <stdlib.h>

#define BLACK 0.03f
#define MOST_OPEN 0.4     // of its area; a bowl has 0.5
#define LEAST_VOLUME 1e-4 // for an area of 1; a ball has 0.09

typedef enum winding {
    WINDING_UNKNOWN,
    WINDING_USUAL,
    WINDING_INSIDE_OUT,
} winding;

static bool is_ink(const scene_material *m) {
    return !m->double_sided && m->textures[SCENE_SLOT_BASE_COLOR].image == SCENE_NONE &&
           fmaxf(m->base_color[0], fmaxf(m->base_color[1], m->base_color[2])) < BLACK;
}

// The faces of a closed surface sum to nothing, and its volume is negative where they face inward. A shell
// may lack its underside, so the volume is that of the cone from its middle.
static winding winding_of(const scene_mesh *mesh) {
    dvec3 opening = {0, 0, 0}, moment = {0, 0, 0};
    double area = 0, volume = 0;
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        dvec3 p[3];
        for (size_t i = 0; i < 3; i++)
            p[i] = dvec3_from_floats(mesh->positions + 3 * (size_t)mesh->indices[3 * t + i]);
        dvec3 face = dvec3_scale(dvec3_cross(dvec3_sub(p[1], p[0]), dvec3_sub(p[2], p[0])), 0.5);
        opening = dvec3_add(opening, face);
        area += dvec3_length(face);
        moment =
            dvec3_add(moment, dvec3_scale(dvec3_add(dvec3_add(p[0], p[1]), p[2]), dvec3_length(face) / 3));
        volume += dvec3_dot(p[0], face) / 3;
    }
    if (dvec3_length(opening) >= MOST_OPEN * area)
        return WINDING_USUAL;
    volume -= dvec3_dot(moment, opening) / (3 * area);
    return volume < -LEAST_VOLUME * area * sqrt(area) ? WINDING_INSIDE_OUT : WINDING_USUAL;
}

bool shells_release(scene *s) {
    winding *windings = calloc((size_t)s->mesh_count + 1, sizeof *windings);
    if (!windings)
        return false;
    for (uint32_t i = 0; i < s->instance_count; i++) {
        scene_instance *instance = &s->instances[i];
        if (instance->is_shadow_stated || !is_ink(&s->materials[instance->material]))
            continue;
        winding *known = &windings[instance->mesh];
        if (*known == WINDING_UNKNOWN)
            *known = winding_of(&s->meshes[instance->mesh]);
        if (*known == WINDING_INSIDE_OUT)
            instance->casts_shadow = false;
    }
    free(windings);
    return true;
}
