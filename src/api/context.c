// Adds one scene to another as its surroundings.
#include "api/objects.h"
#include "scene/merge.h"

#include <gnomon/study.h>

static bool check_sum(const char *plural, uint32_t own, uint32_t added, failure *why) {
    EXPECT((uint64_t)own + added <= GNR_MAX_OBJECTS,
           "scene has %u %s and other has %u, but a scene holds at most %d", own, plural, added,
           GNR_MAX_OBJECTS);
    return true;
}

static bool check_pair(const gnr_scene *s, const gnr_scene *other, failure *why) {
    if (!check_scene(s, why))
        return false;
    EXPECT(other, "other is null");
    EXPECT(s->state == SCENE_UNSTAGED && other->state == SCENE_UNSTAGED,
           "%s is staged; add the context before gnr_stage_scene",
           s->state == SCENE_UNSTAGED ? "other" : "scene");
    return check_sum("meshes", s->data.mesh_count, other->data.mesh_count, why) &&
           check_sum("materials", s->data.material_count, other->data.material_count, why) &&
           check_sum("instances", s->whole_count, other->whole_count, why);
}

static bool take_over(gnr_scene *s, gnr_scene *other, failure *why) {
    if (!scene_reserve_wholes(s, other->whole_count, why))
        return false;
    uint32_t first = s->data.instance_count;
    scene_revise(s);
    EXPECT(scene_merge(&s->data, &other->data), "out of memory");
    for (uint32_t i = first; i < s->data.instance_count; i++)
        s->wholes[s->whole_count++] = (whole_instance){i, s->data.instances[i].mesh};
    s->loaded_node_count = s->data.node_count;
    s->report.requires_volume |= other->report.requires_volume;
    return true;
}

bool gnr_add_context(gnr_scene *s, gnr_scene *other, char *error) {
    failure *why = FAILURE_IN(error);
    EXPECT(!other || s != other, "other is the scene itself; load the file twice");
    bool is_added = check_pair(s, other, why) && take_over(s, other, why);
    gnr_destroy_scene(other);
    return is_added;
}
