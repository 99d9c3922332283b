#include "gltf/parts/read_lights.h"

#include "gltf/parts/read_pointers.h"

#include <float.h>

static void read_punctual_light(reader *r, entry source, const node_link *link) {
    static const char *const kinds[] = {"directional", "point", "spot", NULL};
    const json_t *json = source.json;
    require(r, json, "type");
    scene_light_kind kind = (scene_light_kind)get_choice(r, json, "type", kinds, SCENE_LIGHT_POINT);
    scene_light *light = reader_allocated(r, scene_add_light(r->scene, kind, link->node));
    if (!light)
        return;
    light->name = copy_name(r, json, link->json);
    light->casts_shadow = shadow_wish_of(json) != SHADOW_OFF && shadow_wish_of(link->json) != SHADOW_OFF;
    get_factors(r, json, "color", FLT_MAX, 3, light->color);
    get_factor(r, json, "intensity", FLT_MAX, &light->intensity);

    // Exporters write a range of 0 for none.
    float range = 0;
    get_factor(r, json, "range", FLT_MAX, &range);
    if (range > 0 && kind != SCENE_LIGHT_SUN)
        light->range = range;

    json_t *spot = get_object(r, json, "spot");
    get_factor(r, spot, "outerConeAngle", (float)(PI / 2), &light->outer_cone);
    get_factor(r, spot, "innerConeAngle", light->outer_cone, &light->inner_cone);
    light->properties = animate_element(r, LIST_LIGHTS, source, light);
}

void read_lights(reader *r, const node_link *links) {
    for (uint32_t i = 0; i < list_size(r, LIST_NODES) && !r->failed; i++) {
        json_t *extension =
            is_drawn(&links[i]) ? get_extension(r, links[i].json, "KHR_lights_punctual") : NULL;
        if (!extension)
            continue;
        if (r->scene->light_count == GLTF_MAX_LIGHTS)
            reader_fail(r, links[i].json, NULL, "brings the lights past the limit of %d", GLTF_MAX_LIGHTS);
        read_punctual_light(r, require_entry(r, extension, "light", LIST_LIGHTS), &links[i]);
    }
}
