#include "cli/commands/commands.h"

#include "base/linear.h"
#include "cli/reports/ids.h"
#include "cli/reports/json.h"
#include "cli/reports/outline.h"
#include "host/shot.h"
#include "host/terminal.h"

// JSON has no infinity.
static json_t *number_to_json(double number) {
    return isfinite(number) ? json_real(number + 0.0) : json_null();
}

static json_t *point_to_json(dvec3 p) {
    return json_pack("[ooo]", number_to_json(p.x), number_to_json(p.y), number_to_json(p.z));
}

static json_t *array_to_json(const double v[3]) {
    return point_to_json(dvec3_from_doubles(v));
}

// Each of these four is null if it fails, as it is when memory runs out.
static json_t *describe_camera(const gnr_scene *scene, uint32_t index) {
    gnr_camera c = gnr_default_camera();
    if (!gnr_get_camera(scene, index, &c, NULL))
        return NULL;
    affine placement = affine_from_doubles(c.world_from_camera);
    return json_pack("{so ss so so so}", "name", report_text(c.name), "type",
                     c.orthographic ? "orthographic" : "perspective",
                     c.orthographic ? "height" : "fov_degrees",
                     number_to_json(c.orthographic ? 2 * c.half_height : c.vertical_fov * 180 / PI),
                     "position", point_to_json(affine_column(&placement, 3)), "direction",
                     point_to_json(dvec3_normalize(affine_direction(&placement, (dvec3){0, 0, -1}))));
}

static json_t *describe_light(const gnr_scene *scene, uint32_t index) {
    static const char *const types[] = {
        [GNR_LIGHT_SUN] = "directional", [GNR_LIGHT_POINT] = "point", [GNR_LIGHT_SPOT] = "spot"};
    gnr_light_desc l = gnr_default_light();
    if (!gnr_get_light(scene, index, &l, NULL))
        return NULL;
    bool sun = l.kind == GNR_LIGHT_SUN;
    return json_pack("{so ss so ss so so so so sb}", "name", report_text(l.name), "type", types[l.kind],
                     "intensity", number_to_json(l.intensity), "unit", sun ? "lux" : "candela", "color",
                     point_to_json(dvec3_from_floats(l.color)), "range", number_to_json(l.range), "position",
                     sun ? json_null() : array_to_json(l.position), "direction",
                     l.kind == GNR_LIGHT_POINT ? json_null() : array_to_json(l.direction), "casts_shadow",
                     l.casts_shadow);
}

static json_t *describe_animation(const gnr_scene *scene, uint32_t index) {
    gnr_animation_info a = gnr_default_animation_info();
    if (!gnr_get_animation(scene, index, &a, NULL))
        return NULL;
    return json_pack("{so so sI}", "name", report_text(a.name), "seconds", number_to_json(a.seconds),
                     "channels", (json_int_t)a.channel_count);
}

static json_t *describe_extension(const gnr_scene *scene, uint32_t index) {
    gnr_extension_info e = gnr_default_extension_info();
    if (!gnr_get_extension(scene, index, &e, NULL))
        return NULL;
    return json_pack("{so sb sb}", "name", report_text(e.name), "required", e.required, "supported",
                     e.supported);
}

static json_t *describe_each(const gnr_scene *scene, uint32_t count,
                             json_t *(*describe)(const gnr_scene *, uint32_t)) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++) {
        if (json_array_append_new(list, describe(scene, i)) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

static json_t *describe_counts(const gnr_scene_info *s) {
    return json_pack("{sI sI sI sI sI sI sI sI sI}", "triangles", (json_int_t)s->triangle_count,
                     "stored_triangles", (json_int_t)s->stored_triangle_count, "stored_vertices",
                     (json_int_t)s->stored_vertex_count, "instances", (json_int_t)s->instance_count, "meshes",
                     (json_int_t)s->mesh_count, "materials", (json_int_t)s->material_count, "images",
                     (json_int_t)s->image_count, "nodes", (json_int_t)s->node_count, "skins",
                     (json_int_t)s->skin_count);
}

static json_t *describe_bounds(dbox box) {
    if (dbox_is_empty(box))
        return json_null();
    return json_pack("{so so so}", "min", point_to_json(box.lo), "max", point_to_json(box.hi), "size",
                     point_to_json(dvec3_sub(box.hi, box.lo)));
}

typedef struct name_lists {
    json_t *variants;
    json_t *parts; // It has a list of distinct names for each kind of part.
    json_t *seen[GNR_NAME_MATERIAL + 1];
} name_lists;

static const char *const part_kinds[] = {
    [GNR_NAME_NODE] = "nodes", [GNR_NAME_MESH] = "meshes", [GNR_NAME_MATERIAL] = "materials"};

static bool note_name(void *user, gnr_name_kind kind, uint32_t index, const char *name) {
    (void)index;
    name_lists *lists = user;
    if (kind == GNR_NAME_VARIANT)
        return json_array_append_new(lists->variants, json_pack("{so}", "name", report_text(name))) == 0;
    if (!lists->seen[kind])
        lists->seen[kind] = json_object();
    return json_object_get(lists->seen[kind], name) ||
           (json_object_set_new_nocheck(lists->seen[kind], name, json_true()) == 0 &&
            json_array_append_new(json_object_get(lists->parts, part_kinds[kind]), report_text(name)) == 0);
}

static bool add_names(json_t *description, const gnr_load_desc *source, failure *why) {
    name_lists lists = {.variants = json_array(),
                        .parts = json_pack("{s[] s[] s[]}", part_kinds[GNR_NAME_MATERIAL],
                                           part_kinds[GNR_NAME_MESH], part_kinds[GNR_NAME_NODE])};
    bool is_listed = gnr_list_names(source, note_name, &lists, why->message);
    for (size_t i = 0; i < sizeof lists.seen / sizeof(json_t *); i++)
        json_decref(lists.seen[i]);
    bool is_added = json_object_update_new(description, json_pack("{so so}", "variants", lists.variants,
                                                                  "names", lists.parts)) == 0;
    return is_listed && (is_added || FAIL(why, "out of memory"));
}

static bool print_scene(gnr_scene *scene, const options *o, failure *why) {
    const char *name = o->scenes.words[0];
    gnr_load_desc source = shot_source(name, &o->shot);
    gnr_scene_info s = gnr_default_scene_info();
    double low[3], high[3];
    if (!gnr_get_scene_info(scene, &s, why->message) || !gnr_measure_bounds(scene, low, high, why->message))
        return FAIL(why, "%s: %s", name, why->message);
    json_t *description = json_pack(
        "{so so so so so so so so so}", "scene", report_text(name), "generator", report_text(s.generator),
        "path_seconds", number_to_json(s.path_seconds), "counts", describe_counts(&s), "bounds",
        describe_bounds((dbox){dvec3_from_doubles(low), dvec3_from_doubles(high)}), "cameras",
        describe_each(scene, s.camera_count, describe_camera), "lights",
        describe_each(scene, s.light_count, describe_light), "animations",
        describe_each(scene, s.animation_count, describe_animation), "extensions",
        describe_each(scene, s.extension_count, describe_extension));
    bool ok = add_names(description, &source, why) &&
              (json_object_set_new(description, "ids", ids_describe(scene, &s)) == 0 ||
               FAIL(why, "out of memory")) &&
              (o->json ? report_print_json(description, why) : outline_print(description, why));
    json_decref(description);
    return ok;
}

int command_info(const options *o) {
    failure why;
    gnr_scene *scene = shot_load_scene(o->scenes.words[0], &o->shot, &why);
    bool ok = scene && print_scene(scene, o, &why);
    if (!ok)
        terminal_complain("%s", why.message);
    gnr_destroy_scene(scene);
    return ok ? EXIT_OK : EXIT_FAILED;
}
