#include "render/cpu/resident/deformer.h"

#include "base/refresh.h"
#include "base/threads.h"
#include "render/common/motion.h"
#include "render/cpu/kernels/records.h"

#include "render/cpu/kernels/kernels.h"

#define VERTICES_A_TASK 8192u

static bool add_skin(holdings *h, cpu_deformer *d, skin_binding *shared) {
    const scene_mesh *mesh = d->mesh.source;
    if (!shared->pulls) {
        double *pulls;
        if (!HOLD(h, pulls, count_bound_joints(mesh)))
            return false;
        *shared = bind_skin(mesh, d->mesh.local.origin, pulls);
    }
    // The formula reads joints in pairs, which the scene's own array may end between.
    size_t count = (size_t)mesh->vertex_count * mesh->influence_count;
    uint16_t *joints = mesh->joints;
    if (count % 2 != 0 && HOLD(h, joints, count + 1))
        memcpy(joints, mesh->joints, count * sizeof *joints);
    if (!joints || !HOLD(h, d->joint_rows, 3 * (size_t)shared->joint_count))
        return false;
    d->binding = shared;
    d->job.joints = address_of(joints);
    d->job.joint_weights = address_of(mesh->weights);
    d->job.joint_rows = address_of(d->joint_rows);
    d->job.influence_count = shared->joint_count > 0 ? mesh->influence_count : 0;
    return true;
}

static bool add_plain_morph(holdings *h, cpu_deformer *d, uint32_t attribute) {
    const scene_mesh *mesh = d->mesh.source;
    morph_offsets_record *targets;
    float *morphed;
    if (!HOLD(h, targets, d->job.target_count) || !HOLD(h, morphed, count_plain_values(mesh, attribute)))
        return false;
    for (uint32_t i = 0; i < d->job.target_count; i++)
        targets[i].values = address_of(plain_offsets(&mesh->targets[i], attribute));
    d->morphs[d->morph_count++] = redirect_to_morph(mesh, attribute, address_of(targets), &d->job,
                                                    address_of(morphed), &d->mesh.attributes);
    return true;
}

static bool add_morphs(holdings *h, cpu_deformer *d) {
    const scene_mesh *mesh = d->mesh.source;
    morph_target_record *targets;
    d->job.target_count = instance_morph_targets(d->s, d->instance);
    if (!HOLD(h, targets, d->job.target_count) || !HOLD(h, d->target_weights, d->job.target_count))
        return false;
    for (uint32_t i = 0; i < d->job.target_count; i++) {
        const scene_morph_target *t = &mesh->targets[i];
        targets[i] =
            (morph_target_record){address_of(t->positions), address_of(t->normals), address_of(t->tangents)};
    }
    d->job.targets = address_of(targets);
    d->job.target_weights = address_of(d->target_weights);
    for (uint32_t i = 0; i < PLAIN_ATTRIBUTES; i++)
        if (morphs_attribute(mesh, i) && !add_plain_morph(h, d, i))
            return false;
    return true;
}

static bool add_outputs(holdings *h, cpu_deformer *d) {
    uint32_t count = d->job.vertex_count;
    vec3 *normals = NULL;
    vec4 *tangents = NULL;
    if (!HOLD(h, d->mesh.vertices, count) || (d->mesh.normals && !HOLD(h, normals, count)) ||
        (d->job.rest_tangents && !HOLD(h, tangents, count)))
        return false;
    d->mesh.normals = normals;
    d->job.vertices = address_of(d->mesh.vertices);
    d->job.normals = address_of(normals);
    d->job.tangents = d->mesh.attributes.tangents = address_of(tangents);
    return true;
}

cpu_deformer *hold_deformer(holdings *h, const scene *s, const scene_instance *instance, const cpu_mesh *rest,
                            skin_binding *shared) {
    cpu_deformer *d;
    if (!HOLD(h, d, 1))
        return NULL;
    *d = (cpu_deformer){.s = s,
                        .instance = instance,
                        .job = {.rest_vertices = address_of(rest->vertices),
                                .rest_tangents = rest->attributes.tangents,
                                .vertex_count = rest->source->vertex_count},
                        .mesh = *rest};
    bool has_skin = !instance_is_skinned(s, instance) || add_skin(h, d, shared);
    return has_skin && add_morphs(h, d) && add_outputs(h, d) ? d : NULL;
}

bool deformer_follow_scene(cpu_deformer *d) {
    const scene_node *node = &d->s->nodes[d->instance->node];
    d->world_from_mesh = affine_from_origin(&node->world_from_node, d->mesh.local.origin);
    if (d->job.influence_count > 0) {
        d->world_from_mesh = skinned_transform(d->s, d->instance, d->binding);
        d->is_posed &= !refresh_joint_rows(d->s, d->instance, d->binding, &d->world_from_mesh, d->joint_rows);
    }
    if (d->job.target_count > 0)
        d->is_posed &= !refresh(d->target_weights, node->weights, d->job.target_count * sizeof(float));
    return !d->is_posed;
}

static void pose_some(void *data, uint32_t index) {
    const cpu_deformer *d = data;
    uint32_t first = index * VERTICES_A_TASK, end = min_u32(first + VERTICES_A_TASK, d->job.vertex_count);
    cpu_pose_vertices(&d->job, first, end);
    for (const morph_push *morph = d->morphs; morph < d->morphs + d->morph_count; morph++) {
        uint32_t values = morph->value_count / d->job.vertex_count;
        cpu_morph_values(morph, first * values, end * values);
    }
}

void deformer_pose(cpu_deformer *d, uint32_t threads) {
    gn_parallel_for(threads, divide_up(d->job.vertex_count, VERTICES_A_TASK), pose_some, d);
    dbox bounds = dbox_empty();
    for (uint32_t i = 0; i < d->job.vertex_count; i++)
        bounds = dbox_with_point(bounds, dvec3_from_vec3(d->mesh.vertices[i].position));
    d->mesh.local.bounds = bounds;
    d->is_posed = true;
}
