#include "render/vulkan/resident/deformer.h"

#include "base/anchor.h"
#include "base/refresh.h"
#include "render/common/motion.h"

static const uint32_t pose_code[] = {
#include "pose.comp.inc"
};
static const uint32_t morph_code[] = {
#include "morph.comp.inc"
};

static gn_result rig_targets(workspace *w, const scene_mesh *mesh, mesh_rig *r) {
    morph_target_record *records;
    VkDeviceSize size = mesh->vertex_count * sizeof(vec3);
    TRY(workspace_array(w, &r->target_bounds, mesh->target_count, sizeof *r->target_bounds));
    TRY(workspace_begin_upload(w, mesh->target_count * sizeof *records, &r->push.targets, &records));
    for (uint32_t i = 0; i < mesh->target_count; i++) {
        const scene_morph_target *target = &mesh->targets[i];
        TRY(workspace_upload(w, target->positions, size, &records[i].positions));
        TRY(workspace_upload(w, target->normals, size, &records[i].normals));
        TRY(workspace_upload(w, target->tangents, size, &records[i].tangents));
        for (size_t v = 0; target->positions && v < mesh->vertex_count; v++)
            r->target_bounds[i] =
                dbox_with_point(r->target_bounds[i], dvec3_from_floats(target->positions + 3 * v));
    }
    return GN_SUCCESS;
}

static gn_result rig_plain_targets(workspace *w, const scene_mesh *mesh, uint32_t attribute, mesh_rig *r) {
    if (!morphs_attribute(mesh, attribute))
        return GN_SUCCESS;
    morph_offsets_record *records;
    TRY(workspace_begin_upload(w, mesh->target_count * sizeof *records, &r->plain_targets[attribute],
                               &records));
    for (uint32_t i = 0; i < mesh->target_count; i++)
        TRY(workspace_upload(w, plain_offsets(&mesh->targets[i], attribute),
                             count_plain_values(mesh, attribute) * sizeof(float), &records[i].values));
    return GN_SUCCESS;
}

static gn_result rig_joints(workspace *w, const scene_mesh *mesh, vec3 origin, mesh_rig *r) {
    size_t count = (size_t)mesh->vertex_count * mesh->influence_count;
    TRY(workspace_upload(w, mesh->joints, count * sizeof *mesh->joints, &r->push.joints));
    TRY(workspace_upload(w, mesh->weights, count * sizeof *mesh->weights, &r->push.joint_weights));
    double *pulls;
    TRY(workspace_array(w, &pulls, count_bound_joints(mesh), sizeof *pulls));
    r->binding = bind_skin(mesh, origin, pulls);
    TRY(workspace_array(w, &r->joint_bounds, r->binding.joint_count, sizeof *r->joint_bounds));
    for (uint32_t joint = 0; joint < r->binding.joint_count; joint++)
        r->joint_bounds[joint] = dbox_empty();
    for (size_t i = 0; i < count; i++) {
        if (mesh->weights[i] == 0)
            continue;
        dbox *bounds = &r->joint_bounds[mesh->joints[i]];
        vec3 position = ((const vec3 *)mesh->positions)[i / mesh->influence_count];
        *bounds = dbox_with_point(*bounds, dvec3_from_vec3(vertex_less_origin(position, origin)));
    }
    return GN_SUCCESS;
}

static gn_result reserve(workspace *w, bool is_wanted, VkDeviceSize size, VkDeviceAddress *address) {
    gpu_range *range = NULL;
    if (is_wanted)
        TRY(workspace_range(w, GPU_HEAP_DEVICE, GNR_MEMORY_GEOMETRY, size, &range));
    *address = range ? range->address : 0;
    return GN_SUCCESS;
}

static gn_result reserve_plain_attributes(workspace *w, const scene_mesh *mesh, deformer *d) {
    for (uint32_t i = 0; i < PLAIN_ATTRIBUTES; i++) {
        if (!d->rig->plain_targets[i])
            continue;
        if (!d->morphs)
            TRY(workspace_array(w, &d->morphs, PLAIN_ATTRIBUTES, sizeof *d->morphs));
        VkDeviceAddress morphed;
        TRY(reserve(w, true, count_plain_values(mesh, i) * sizeof(float), &morphed));
        d->morphs[d->morph_count++] =
            redirect_to_morph(mesh, i, d->rig->plain_targets[i], &d->push, morphed, &d->mesh.attributes);
    }
    return GN_SUCCESS;
}

static gn_result reserve_vertices(workspace *w, const scene_mesh *mesh, deformer *d) {
    pose_push *push = &d->push;
    TRY(reserve(w, true, mesh->vertex_count * sizeof(vertex_record), &push->vertices));
    TRY(reserve(w, mesh->normals, mesh->vertex_count * sizeof(vec3), &push->normals));
    TRY(reserve(w, push->rest_tangents, mesh->vertex_count * sizeof(vec4), &push->tangents));
    TRY(reserve_plain_attributes(w, mesh, d));
    d->mesh.vertices = push->vertices;
    d->mesh.attributes.tangents = push->tangents;
    return workspace_upload(w, &d->mesh.attributes, sizeof d->mesh.attributes, &d->mesh.record);
}

static VkDeviceSize rows_size(const deformer *d) {
    return d->joint_count * sizeof(vec4[3]);
}

gn_result deformer_create(workspace *w, const scene *s, const scene_instance *instance,
                          const resident_mesh *rest, mesh_rig *shared, deformer *d) {
    const scene_mesh *mesh = &s->meshes[instance->mesh];
    if (!shared->push.vertex_count) {
        shared->push = (pose_push){.rest_vertices = rest->vertices,
                                   .rest_tangents = rest->attributes.tangents,
                                   .vertex_count = mesh->vertex_count};
        TRY(rig_targets(w, mesh, shared));
        for (uint32_t i = 0; i < PLAIN_ATTRIBUTES; i++)
            TRY(rig_plain_targets(w, mesh, i, shared));
        TRY(rig_joints(w, mesh, rest->local.origin, shared));
    }
    *d = (deformer){.s = s,
                    .instance = instance,
                    .rig = shared,
                    .push = shared->push,
                    .rest_bounds = rest->local.bounds,
                    .mesh = *rest};
    if (instance_is_skinned(s, instance)) {
        d->joint_count = shared->binding.joint_count;
        d->push.influence_count = mesh->influence_count;
    }
    d->push.target_count = instance_morph_targets(s, instance);
    TRY(workspace_array(w, &d->joint_rows, d->joint_count, sizeof(vec4[3])));
    TRY(workspace_array(w, &d->target_weights, d->push.target_count, sizeof(float)));
    TRY(workspace_range(w, GPU_HEAP_DEVICE, GNR_MEMORY_GEOMETRY,
                        rows_size(d) + d->push.target_count * sizeof(float), &d->pose));
    d->push.joint_rows = d->pose->address;
    d->push.target_weights = d->pose->address + rows_size(d);
    return reserve_vertices(w, mesh, d);
}

static bool refresh_joints(deformer *d) {
    d->world_from_mesh = skinned_transform(d->s, d->instance, &d->rig->binding);
    return refresh_joint_rows(d->s, d->instance, &d->rig->binding, &d->world_from_mesh, d->joint_rows);
}

// A skinned vertex is a weighted mean of where its joints put it, so it lies within the union of the joints'
// boxes.
static dbox posed_bounds(const deformer *d) {
    dbox offsets = {{0, 0, 0}, {0, 0, 0}};
    for (uint32_t i = 0; i < d->push.target_count; i++)
        offsets = dbox_sum(offsets, dbox_scaled(d->rig->target_bounds[i], d->target_weights[i]));
    dbox bounds = d->joint_count ? dbox_empty() : dbox_sum(d->rest_bounds, offsets);
    for (uint32_t joint = 0; joint < d->joint_count; joint++) {
        affine posed = affine_from_rows(d->joint_rows + 3 * joint);
        if (!dbox_is_empty(d->rig->joint_bounds[joint]))
            bounds = dbox_union(bounds, dbox_mapped(dbox_sum(d->rig->joint_bounds[joint], offsets), &posed));
    }
    double rounding = 0x1p-16 * (dvec3_length(bounds.lo) + dvec3_length(bounds.hi));
    return dbox_widened(bounds, rounding);
}

gn_result deformer_update(workspace *w, deformer *d, gn_world *world, gn_mesh mesh) {
    const scene_node *node = &d->s->nodes[d->instance->node];
    size_t weights_size = d->push.target_count * sizeof(float);
    d->world_from_mesh = affine_from_origin(&node->world_from_node, d->mesh.local.origin);
    if (d->joint_count > 0 && refresh_joints(d))
        d->is_posed = false;
    if (weights_size > 0 && refresh(d->target_weights, node->weights, weights_size))
        d->is_posed = false;
    if (d->is_posed)
        return GN_SUCCESS;
    TRY(gn_gpu_upload(w->g, w->commands, d->pose, 0, d->joint_rows, rows_size(d)));
    TRY(gn_gpu_upload(w->g, w->commands, d->pose, rows_size(d), d->target_weights, weights_size));

    d->mesh.local.bounds = posed_bounds(d);
    vec3 lo = vec3_rounded(d->mesh.local.bounds.lo), hi = vec3_rounded(d->mesh.local.bounds.hi);
    gn_deform_desc desc = gn_default_deform();
    desc.positions = d->push.vertices;
    desc.position_stride = sizeof(vertex_record);
    desc.normals = d->push.normals;
    memcpy(desc.bounds_min, &lo, sizeof lo);
    memcpy(desc.bounds_max, &hi, sizeof hi);
    return gn_deform_mesh(world, mesh, &desc);
}

gn_result deformer_record(workspace *w, deformer *d) {
    if (d->is_posed)
        return GN_SUCCESS;
    gpu_kernel kernel = {.shader = GPU_SHADER(pose_code)};
    TRY(gn_gpu_dispatch_flat(w->g, w->commands, &kernel, &d->push, sizeof d->push,
                             divide_up(d->push.vertex_count, POSE_GROUP)));
    gpu_kernel morph = {.shader = GPU_SHADER(morph_code)};
    for (uint32_t i = 0; i < d->morph_count; i++)
        TRY(gn_gpu_dispatch_flat(w->g, w->commands, &morph, &d->morphs[i], sizeof *d->morphs,
                                 divide_up(d->morphs[i].value_count, POSE_GROUP)));
    d->is_posed = true;
    return GN_SUCCESS;
}
