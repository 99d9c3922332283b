#include "scene/glass.h"

#include "base/srgb.h"
#include "scene/material.h"

double glass_factor(const scene_material *m, int channel) {
    return fmin(material_clarity(m) * m->base_color[channel], 1);
}

double glass_filter_passes(const scene_material *m, glass_filter filter, int channel, uint8_t byte,
                           double scale) {
    double value = byte / 255.0;
    switch (filter) {
    case GLASS_BASE_COLOR:
        return srgb_to_linear(value);
    case GLASS_METAL:
        return 1 - m->metallic * value;
    case GLASS_VOLUME:
        return exp2(-material_optical_depth(m, channel) * value * scale);
    default:
        return value;
    }
}

bool glass_absorbs(const scene_material *m) {
    return material_transmittance(m) > 0 &&
           material_optical_depth(m, 0) + material_optical_depth(m, 1) + material_optical_depth(m, 2) > 0;
}

// One joint stands for a skin.
static affine placement_of(const scene *s, const scene_instance *instance) {
    const scene_mesh *mesh = &s->meshes[instance->mesh];
    if (instance->skin == SCENE_NONE || mesh->influence_count == 0)
        return s->nodes[instance->node].world_from_node;
    const scene_skin *skin = &s->skins[instance->skin];
    uint32_t joint = mesh->joints[0];
    return affine_multiply(&s->nodes[skin->joints[joint]].world_from_node, &skin->joint_from_mesh[joint]);
}

// A slab's thickness is its volume over its area. This takes the geometric mean of those along the three
// axes, weighted by their areas in the world, so that the edges of a flattened box count for little.
double thickness_scale(const scene *s, const scene_instance *instance, dvec3 areas) {
    const affine placement = placement_of(s, instance), *world_from_mesh = &placement;
    double volume = fabs(affine_determinant(world_from_mesh)), along[3], sum = 0, weights = 0;
    dvec3_store(along, dvec3_abs(areas));
    for (int axis = 0; axis < 3 && volume > 0; axis++) {
        double growth = dvec3_length(dvec3_cross(affine_column(world_from_mesh, (axis + 1) % 3),
                                                 affine_column(world_from_mesh, (axis + 2) % 3)));
        sum += along[axis] * growth * log2(volume / growth);
        weights += along[axis] * growth;
    }
    return weights > 0 && isfinite(sum) ? exp2(sum / weights) : 0;
}

bool glass_minds_closure(const scene_material *m) {
    return material_transmittance(m) > 0 && (m->thickness > 0 || !m->double_sided);
}

bool glass_is_double_sided(const scene_material *m, closure shape) {
    return m->double_sided && !(m->thickness > 0 && shape == CLOSURE_CLOSED);
}

bool glass_is_halved(const scene_material *m, closure shape) {
    return shape != CLOSURE_SHEET && !glass_is_double_sided(m, shape);
}
