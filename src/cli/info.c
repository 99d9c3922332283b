#include "cli/commands.h"

#include "cli/outline.h"
#include "cli/shot.h"
#include "cli/text.h"

typedef struct subject {
    scene scene;
    gltf_report report;
} subject;

// JSON has no infinity.
static json_t *number_to_json(double number) {
    return isfinite(number) ? json_real(number + 0.0) : json_null();
}

static json_t *point_to_json(dvec3 p) {
    return json_pack("[ooo]", number_to_json(p.x), number_to_json(p.y), number_to_json(p.z));
}

static json_t *position_of(const scene *s, uint32_t node) {
    return point_to_json(affine_column(&s->nodes[node].world_from_node, 3));
}

static json_t *direction_of(const scene *s, uint32_t node) {
    return point_to_json(
        dvec3_normalize(affine_direction(&s->nodes[node].world_from_node, (dvec3){0, 0, -1})));
}

static json_t *describe_camera(const subject *it, uint32_t index) {
    const scene_camera *c = &it->scene.cameras[index];
    return json_pack(
        "{so ss so so so}", "name", text_to_json(c->name), "type",
        c->orthographic ? "orthographic" : "perspective", c->orthographic ? "height" : "fov_degrees",
        number_to_json(c->orthographic ? 2 * c->half_height : c->vertical_fov * 180 / PI), "position",
        position_of(&it->scene, c->node), "direction", direction_of(&it->scene, c->node));
}

static json_t *describe_light(const subject *it, uint32_t index) {
    static const char *const types[] = {
        [SCENE_LIGHT_SUN] = "directional", [SCENE_LIGHT_POINT] = "point", [SCENE_LIGHT_SPOT] = "spot"};
    const scene_light *l = &it->scene.lights[index];
    bool sun = l->kind == SCENE_LIGHT_SUN;
    return json_pack("{so ss so ss so so so so sb}", "name", text_to_json(l->name), "type", types[l->kind],
                     "intensity", number_to_json(l->intensity), "unit", sun ? "lux" : "candela", "color",
                     point_to_json(dvec3_from_floats(l->color)), "range", number_to_json(l->range),
                     "position", sun ? json_null() : position_of(&it->scene, l->node), "direction",
                     l->kind == SCENE_LIGHT_POINT ? json_null() : direction_of(&it->scene, l->node),
                     "casts_shadow", l->casts_shadow);
}

static json_t *describe_animation(const subject *it, uint32_t index) {
    const scene_animation *a = &it->scene.animations[index];
    return json_pack("{so so sI}", "name", text_to_json(a->name), "seconds", number_to_json(a->duration),
                     "channels", (json_int_t)a->channel_count);
}

static json_t *describe_extension(const subject *it, uint32_t index) {
    const gltf_extension *e = &it->report.extensions[index];
    return json_pack("{so sb sb}", "name", text_to_json(e->name), "required", e->required, "supported",
                     e->supported);
}

static json_t *describe_each(const subject *it, uint32_t count,
                             json_t *(*describe)(const subject *, uint32_t)) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++) {
        if (json_array_append_new(list, describe(it, i)) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

static json_t *describe_counts(const scene *s) {
    json_int_t drawn = 0, stored = 0, vertices = 0;
    for (uint32_t i = 0; i < s->instance_count; i++)
        drawn += s->meshes[s->instances[i].mesh].triangle_count;
    for (uint32_t i = 0; i < s->mesh_count; i++) {
        stored += s->meshes[i].triangle_count;
        vertices += s->meshes[i].vertex_count;
    }
    return json_pack("{sI sI sI sI sI sI sI sI sI}", "triangles", drawn, "stored_triangles", stored,
                     "stored_vertices", vertices, "instances", (json_int_t)s->instance_count, "meshes",
                     (json_int_t)s->mesh_count, "materials", (json_int_t)s->material_count, "images",
                     (json_int_t)s->image_count, "nodes", (json_int_t)s->node_count, "skins",
                     (json_int_t)s->skin_count);
}

static json_t *describe_scene(const subject *it, const char *name, dbox box) {
    const scene *s = &it->scene;
    json_t *bounds = dbox_is_empty(box)
                         ? json_null()
                         : json_pack("{so so so}", "min", point_to_json(box.lo), "max", point_to_json(box.hi),
                                     "size", point_to_json(dvec3_sub(box.hi, box.lo)));
    return json_pack("{so so so so so so so so so}", "scene", text_to_json(name), "generator",
                     text_to_json(it->report.generator), "path_seconds",
                     s->drive ? number_to_json(s->drive_duration) : json_null(), "counts", describe_counts(s),
                     "bounds", bounds, "cameras", describe_each(it, s->camera_count, describe_camera),
                     "lights", describe_each(it, s->light_count, describe_light), "animations",
                     describe_each(it, s->animation_count, describe_animation), "extensions",
                     describe_each(it, it->report.extension_count, describe_extension));
}

int command_info(const options *o) {
    failure why;
    subject it;
    dbox bounds;
    const char *name = o->scenes.words[0];
    bool ok = load_scene(name, o, &it.scene, &it.report, &why) &&
              (stage_bounds(&it.scene, SCENE_NONE, &bounds, &why) || FAIL(&why, "%s: %s", name, why.message));
    json_t *description = ok ? describe_scene(&it, name, bounds) : NULL;
    ok = ok && (o->json ? text_print_json(description, &why) : outline_print(description, &why));
    if (!ok)
        text_complain("%s", why.message);
    json_decref(description);
    gltf_report_free(&it.report);
    scene_free(&it.scene);
    return ok ? EXIT_OK : EXIT_FAILED;
}
