// Reports what a scene holds.
#include "api/objects.h"

bool gnr_get_scene_info(const gnr_scene *s, gnr_scene_info *info, char *error) {
    failure *why = FAILURE_IN(error);
    if (!check_scene(s, why))
        return false;
    const scene *data = &s->data;
    gnr_scene_info own = {.mesh_count = s->meshes.count,
                          .material_count = data->material_count,
                          .image_count = data->image_count,
                          .node_count = data->node_count,
                          .skin_count = data->skin_count,
                          .instance_count = s->instances.count,
                          .light_count = data->light_count,
                          .camera_count = data->camera_count,
                          .animation_count = data->animation_count,
                          .extension_count = s->report.extension_count,
                          .generator = s->report.generator,
                          .path_seconds = data->drive ? data->drive_duration : NAN,
                          .object_count = s->objects.count,
                          .removed_mesh_count = s->meshes.free_count,
                          .removed_material_count = s->materials.free_count,
                          .removed_instance_count = s->instances.free_count,
                          .removed_light_count = s->lights.free_count};
    for (uint32_t i = 0; i < data->instance_count; i++)
        if (!data->instances[i].is_removed)
            own.triangle_count += data->meshes[data->instances[i].mesh].triangle_count;
    for (uint32_t i = 0; i < own.mesh_count; i++) {
        if (s->meshes.holds[i] == 0)
            continue;
        const scene_mesh *mesh = &data->meshes[scene_find_mesh(s, i)];
        scene_mesh split = mesh->split_part ? data->meshes[mesh->split_part] : (scene_mesh){0};
        own.stored_triangle_count += mesh->triangle_count + split.triangle_count;
        own.stored_vertex_count += mesh->vertex_count + split.vertex_count;
    }
    return GIVE(gnr_scene_info, &own, info);
}

bool gnr_measure_bounds(gnr_scene *s, double low[3], double high[3], char *error) {
    failure *why = FAILURE_IN(error);
    EXPECT(low && high, "%s is null", low ? "high" : "low");
    if (!check_scene(s, why))
        return false;
    dbox box;
    uint32_t ground = scene_added_ground(s);
    bool *hides_ground = ground == SCENE_NONE ? &(bool){0} : &s->data.instances[ground].is_hidden;
    bool was_hidden = *hides_ground;
    *hides_ground = true;
    bool ok = stage_bounds(&s->data, SCENE_NONE, &box, why);
    *hides_ground = was_hidden;
    scene_apply_pose(s);
    if (ok) {
        dvec3_store(low, dvec3_sub(box.lo, s->data.origin));
        dvec3_store(high, dvec3_sub(box.hi, s->data.origin));
    }
    return ok;
}

bool gnr_get_material_name(const gnr_scene *s, uint32_t index, const char **name, char *error) {
    failure *why = FAILURE_IN(error);
    EXPECT(name, "name is null");
    if (!check_scene(s, why) || !numbers_check(&s->materials, "index", index, "material", why))
        return false;
    const scene_material *m = &s->data.materials[index];
    *name = !m->name && m->catches_shadows ? GROUND_NAME : name_at(&s->data, m->name);
    return true;
}

bool gnr_get_animation(const gnr_scene *s, uint32_t index, gnr_animation_info *info, char *error) {
    failure *why = FAILURE_IN(error);
    if (!check_scene(s, why) || !check_index("index", index, "animation", s->data.animation_count, why))
        return false;
    const scene_animation *a = &s->data.animations[index];
    gnr_animation_info own = {.channel_count = a->channel_count, .name = a->name, .seconds = a->duration};
    return GIVE(gnr_animation_info, &own, info);
}

bool gnr_get_extension(const gnr_scene *s, uint32_t index, gnr_extension_info *info, char *error) {
    failure *why = FAILURE_IN(error);
    if (!check_scene(s, why) || !check_index("index", index, "extension", s->report.extension_count, why))
        return false;
    const gltf_extension *e = &s->report.extensions[index];
    gnr_extension_info own = {.name = e->name, .required = e->required, .supported = e->supported};
    return GIVE(gnr_extension_info, &own, info);
}
