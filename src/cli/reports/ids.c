#include "cli/reports/ids.h"

#include "cli/reports/json.h"

static json_int_t id_of(uint32_t number) {
    return (uint32_t)(number + 1);
}

static bool add_name(json_t *list, uint32_t number, const char *name) {
    return json_array_append_new(list,
                                 json_pack("{sI so}", "id", id_of(number), "name", report_text(name))) == 0;
}

// A loaded scene numbers its objects in the order of their first instances, whose names they have.
static bool add_instance(json_t *objects, json_t *instances, const gnr_scene *scene, uint32_t number) {
    gnr_instance_desc desc = gnr_default_instance();
    if (!gnr_get_instance(scene, number, &desc, NULL))
        return false;
    json_t *instance = json_pack("{sI so sI sI}", "id", id_of(number), "name", report_text(desc.name),
                                 "object", id_of(desc.object), "material", id_of(desc.material));
    return json_array_append_new(instances, instance) == 0 &&
           (desc.object < json_array_size(objects) || add_name(objects, desc.object, desc.name));
}

json_t *ids_describe(const gnr_scene *scene, const gnr_scene_info *info) {
    json_t *objects = json_array(), *instances = json_array(), *materials = json_array();
    json_t *ids = json_pack("{so so so}", "objects", objects, "instances", instances, "materials", materials);
    bool ok = ids != NULL;
    for (uint32_t i = 0; ok && i < info->instance_count; i++)
        ok = add_instance(objects, instances, scene, i);
    for (uint32_t i = 0; ok && i < info->material_count; i++) {
        const char *name;
        ok = gnr_get_material_name(scene, i, &name, NULL) && add_name(materials, i, name);
    }
    if (ok)
        return ids;
    json_decref(ids);
    return NULL;
}
