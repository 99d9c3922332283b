#include "gltf/parts/read_instances.h"

#include "gltf/data/accessor.h"
#include "gltf/parts/read_skins.h"

#include <float.h>
#include <stdlib.h>

// Returns the attributes of EXT_mesh_gpu_instancing, or null.
static json_t *copy_attributes(reader *r, const json_t *node) {
    json_t *attributes = get_object(r, get_extension(r, node, "EXT_mesh_gpu_instancing"), "attributes");
    return json_object_size(attributes) > 0 ? attributes : NULL;
}

// Every attribute has the same count, an application's own included.
static uint64_t copy_count(reader *r, json_t *attributes) {
    return attributes ? accessor_count(r, attributes, json_object_iter_key(json_object_iter(attributes))) : 1;
}

static const mesh_plan *plan_of(reader *r, const node_link *link, mesh_set *meshes) {
    const mesh_plan *plan = is_drawn(link)
                                ? plan_mesh(r, meshes, get_entry(r, link->json, "mesh", LIST_MESHES),
                                            link->treatment & TREAT_GLASS)
                                : NULL;
    return plan && plan->part_count > 0 ? plan : NULL;
}

void plan_instances(reader *r, const node_link *links, mesh_set *meshes) {
    double count = 0;
    for (uint32_t i = 0; i < list_size(r, LIST_NODES) && !r->failed; i++) {
        const mesh_plan *plan = plan_of(r, &links[i], meshes);
        if (plan)
            count += plan->part_count * (double)copy_count(r, copy_attributes(r, links[i].json));
        if (count > GLTF_MAX_INSTANCES)
            reader_fail(r, links[i].json, NULL, "brings the instances to %.0f, past the limit of %d", count,
                        GLTF_MAX_INSTANCES);
    }
}

static bool add_weights(reader *r, scene_node *node, uint32_t count) {
    return count == 0 || (reader_charge(r, count, 2 * sizeof(float)) &&
                          (scene_add_weights(node, count) || reader_out_of_memory(r)));
}

// Weights that the file leaves out are zero.
static void read_weights(reader *r, const node_link *link, uint32_t count) {
    scene_node *node = &r->scene->nodes[link->node];
    if (!add_weights(r, node, count))
        return;
    const json_t *owner =
        has(link->json, "weights") ? link->json : get_entry(r, link->json, "mesh", LIST_MESHES).json;
    json_t *weights = get_array(r, owner, "weights");
    for (size_t i = 0; i < count && i < json_array_size(weights); i++) {
        json_t *weight = json_array_get(weights, i);
        if (json_is_real(weight) && fabs(json_real_value(weight)) <= FLT_MAX)
            node->rest_weights[i] = (float)json_real_value(weight);
        else
            reader_fail(r, weights, NULL, "must be numbers that fit a float");
    }
}

static void add_parts(reader *r, const mesh_plan *plan, uint32_t node, uint32_t skin) {
    for (uint32_t i = 0; i < plan->part_count && reader_charge(r, 1, sizeof(scene_instance)); i++) {
        mesh_part part = plan->parts[i];
        scene_instance *instance =
            reader_allocated(r, scene_add_instance(r->scene, part.mesh, part.material, node));
        if (!instance)
            return;
        if (r->scene->meshes[part.mesh].influence_count > 0)
            instance->skin = skin;
        instance->is_framed_whole = part.alpha_varies;
        instance->mesh_name = part.mesh_name;
        instance->material_name = part.material_name;
    }
}

static float *read_copy_attribute(reader *r, const json_t *attributes, const char *name, shape width,
                                  uint64_t count) {
    accessor a;
    if (!has(attributes, name) || !accessor_open_attribute(r, attributes, name, width, width, &a))
        return NULL;
    if (a.count != count)
        reader_fail(r, attributes, name, "has %u values for %u instances", a.count, (uint32_t)count);
    return accessor_finite_floats(r, &a, accessor_all(&a));
}

// Each GPU instance becomes a child of its node.
static void add_copies(reader *r, json_t *attributes, const mesh_plan *plan, uint32_t parent, uint32_t skin) {
    uint64_t count = copy_count(r, attributes);
    float *t = read_copy_attribute(r, attributes, "TRANSLATION", SHAPE_VEC3, count);
    float *q = read_copy_attribute(r, attributes, "ROTATION", SHAPE_VEC4, count);
    float *s = read_copy_attribute(r, attributes, "SCALE", SHAPE_VEC3, count);
    reader_charge(r, count, sizeof(scene_node));
    for (size_t i = 0; i < count && !r->failed; i++) {
        scene_node *node = reader_allocated(r, scene_add_node(r->scene, parent, affine_identity()));
        if (!node || !add_weights(r, node, plan->target_count))
            break;
        node->shares_weights = true;
        if (t)
            node->translation = dvec3_from_floats(t + 3 * i);
        if (q)
            node->rotation = (dquat){q[4 * i], q[4 * i + 1], q[4 * i + 2], q[4 * i + 3]};
        if (s)
            node->scale = dvec3_from_floats(s + 3 * i);
        node->parent_from_node = affine_from_trs(node->translation, node->rotation, node->scale);
        add_parts(r, plan, r->scene->node_count - 1, skin);
    }
    free(t);
    free(q);
    free(s);
}

// Returns how many joints a skin needs for this mesh.
static uint32_t joints_needed(const scene_mesh *mesh) {
    uint32_t needed = 0;
    for (size_t i = 0; i < (size_t)mesh->vertex_count * mesh->influence_count; i++)
        if (mesh->joints[i] >= needed)
            needed = mesh->joints[i] + 1u;
    return needed;
}

static uint32_t skin_of(reader *r, const node_link *links, const node_link *link, const mesh_plan *plan,
                        const uint32_t *needed) {
    entry source = get_entry(r, link->json, "skin", LIST_SKINS);
    uint32_t skin = read_skin(r, links, source);
    for (uint32_t i = 0; skin != SCENE_NONE && i < plan->part_count; i++)
        if (needed[plan->parts[i].mesh] > r->scene->skins[skin].joint_count)
            reader_fail(r, link->json, "skin", "the mesh uses joint %u, but skins[%u] has %u joints",
                        needed[plan->parts[i].mesh] - 1, source.index, r->scene->skins[skin].joint_count);
    return skin;
}

void read_instances(reader *r, const node_link *links, mesh_set *meshes) {
    uint32_t *needed = reader_scratch(r, r->scene->mesh_count, sizeof *needed);
    if (!needed)
        return;
    for (uint32_t i = 0; i < r->scene->mesh_count; i++)
        needed[i] = joints_needed(&r->scene->meshes[i]);
    for (uint32_t i = 0; i < list_size(r, LIST_NODES) && !r->failed; i++) {
        const mesh_plan *plan = plan_of(r, &links[i], meshes);
        if (!plan)
            continue;
        read_weights(r, &links[i], plan->target_count);
        uint32_t skin = skin_of(r, links, &links[i], plan, needed);
        json_t *attributes = copy_attributes(r, links[i].json);
        uint32_t first = r->scene->instance_count;
        if (attributes)
            add_copies(r, attributes, plan, links[i].node, skin);
        else
            add_parts(r, plan, links[i].node, skin);
        shadow_wish wish = shadow_wish_of(links[i].json);
        if (wish == SHADOW_UNSTATED)
            wish = shadow_wish_of(get_entry(r, links[i].json, "mesh", LIST_MESHES).json);
        if (wish == SHADOW_UNSTATED)
            wish = links[i].group_wish;
        for (uint32_t k = first; k < r->scene->instance_count; k++) {
            r->scene->instances[k].casts_shadow = wish != SHADOW_OFF;
            r->scene->instances[k].is_shadow_stated = wish != SHADOW_UNSTATED;
        }
    }
}

const char *explain_emptiness(const reader *r, const node_link *links, const mesh_set *meshes) {
    bool is_any_drawn = false, is_any_shown = false, is_any_left_out = meshes->hides_parts;
    for (uint32_t i = 0; i < list_size(r, LIST_NODES); i++) {
        is_any_drawn |= has(links[i].json, "mesh") && is_drawn(&links[i]);
        is_any_shown |= has(links[i].json, "mesh") && links[i].shown;
        is_any_left_out |=
            has(links[i].json, "mesh") && links[i].shown && (links[i].treatment & TREAT_HIDDEN);
    }
    if (is_any_left_out)
        return "--hide leaves no mesh";
    if (is_any_drawn)
        return "its meshes have no triangle";
    if (is_any_shown)
        return "KHR_node_visibility hides every mesh";
    return list_size(r, LIST_MESHES) ? "no node of its default scene has a mesh" : "it has no mesh";
}
