#include "render/vulkan/resident/deformer.h"

#include "base/anchor.h"

static const uint32_t pose_code[] = {
#include "pose.comp.inc"
};
static const uint32_t morph_code[] = {
#include "morph.comp.inc"
};

static bool is_skinned(const scene *s, const scene_instance *instance) {
    return instance->skin != SCENE_NONE && s->meshes[instance->mesh].influence_count > 0;
}

static uint32_t count_targets(const scene *s, const scene_instance *instance) {
    return min_u32(s->meshes[instance->mesh].target_count, s->nodes[instance->node].weight_count);
}

bool instance_deforms(const scene *s, const scene_instance *instance) {
    return is_skinned(s, instance) || count_targets(s, instance) > 0;
}

static gn_result rig_targets(backend *b, const scene_mesh *mesh, rig *r) {
    target_record *records;
    VkDeviceSize size = mesh->vertex_count * sizeof(vec3);
    TRY(backend_array(b, &r->target_bounds, mesh->target_count, sizeof *r->target_bounds));
    TRY(backend_stage(b, mesh->target_count * sizeof *records, &r->push.targets, &records));
    for (uint32_t i = 0; i < mesh->target_count; i++) {
        const scene_morph_target *target = &mesh->targets[i];
        TRY(backend_copy(b, target->positions, size, &records[i].positions));
        TRY(backend_copy(b, target->normals, size, &records[i].normals));
        TRY(backend_copy(b, target->tangents, size, &records[i].tangents));
        for (size_t v = 0; target->positions && v < mesh->vertex_count; v++)
            r->target_bounds[i] =
                dbox_with_point(r->target_bounds[i], dvec3_from_floats(target->positions + 3 * v));
    }
    return GN_SUCCESS;
}

static const float *plain_offsets(const scene_morph_target *target, uint32_t attribute) {
    return attribute < MAX_UV_SETS ? target->uvs[attribute] : target->colors;
}

static uint32_t count_plain_values(const scene_mesh *mesh, uint32_t attribute) {
    return mesh->vertex_count * (attribute < MAX_UV_SETS ? 2 : 4);
}

static gn_result rig_plain_targets(backend *b, const scene_mesh *mesh, uint32_t attribute, rig *r) {
    bool is_changed = false;
    for (uint32_t i = 0; i < mesh->target_count; i++)
        is_changed |= plain_offsets(&mesh->targets[i], attribute) != NULL;
    if (!is_changed)
        return GN_SUCCESS;
    offsets_record *records;
    TRY(backend_stage(b, mesh->target_count * sizeof *records, &r->plain_targets[attribute], &records));
    for (uint32_t i = 0; i < mesh->target_count; i++)
        TRY(backend_copy(b, plain_offsets(&mesh->targets[i], attribute),
                         count_plain_values(mesh, attribute) * sizeof(float), &records[i].values));
    return GN_SUCCESS;
}

static gn_result rig_joints(backend *b, const scene_mesh *mesh, vec3 origin, rig *r) {
    size_t count = (size_t)mesh->vertex_count * mesh->influence_count;
    TRY(backend_copy(b, mesh->joints, count * sizeof *mesh->joints, &r->push.joints));
    TRY(backend_copy(b, mesh->weights, count * sizeof *mesh->weights, &r->push.joint_weights));
    TRY(binding_create(b, mesh, origin, &r->binding));
    TRY(backend_array(b, &r->joint_bounds, r->binding.joint_count, sizeof *r->joint_bounds));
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

static gn_result reserve(backend *b, bool is_wanted, VkDeviceSize size, VkDeviceAddress *address) {
    gpu_range *range = NULL;
    if (is_wanted)
        TRY(backend_range(b, GPU_HEAP_DEVICE, RENDER_MEMORY_GEOMETRY, size, &range));
    *address = range ? range->address : 0;
    return GN_SUCCESS;
}

static gn_result reserve_plain_attributes(backend *b, const scene_mesh *mesh, deformer *d) {
    for (uint32_t i = 0; i < PLAIN_ATTRIBUTES; i++) {
        if (!d->rig->plain_targets[i])
            continue;
        if (!d->morphs)
            TRY(backend_array(b, &d->morphs, PLAIN_ATTRIBUTES, sizeof *d->morphs));
        VkDeviceAddress *values = i < MAX_UV_SETS ? &d->mesh.attributes.uvs[i] : &d->mesh.attributes.colors;
        morph_push *push = &d->morphs[d->morph_count++];
        *push = (morph_push){.rest = *values,
                             .targets = d->rig->plain_targets[i],
                             .target_weights = d->push.target_weights,
                             .value_count = count_plain_values(mesh, i),
                             .target_count = d->push.target_count,
                             .is_clamped = i == MAX_UV_SETS};
        TRY(reserve(b, true, push->value_count * sizeof(float), &push->morphed));
        *values = push->morphed;
    }
    return GN_SUCCESS;
}

static gn_result reserve_vertices(backend *b, const scene_mesh *mesh, deformer *d) {
    pose_push *push = &d->push;
    TRY(reserve(b, true, mesh->vertex_count * sizeof(vertex_record), &push->vertices));
    TRY(reserve(b, mesh->normals, mesh->vertex_count * sizeof(vec3), &push->normals));
    TRY(reserve(b, push->rest_tangents, mesh->vertex_count * sizeof(vec4), &push->tangents));
    TRY(reserve_plain_attributes(b, mesh, d));
    d->mesh.vertices = push->vertices;
    d->mesh.attributes.tangents = push->tangents;
    return backend_copy(b, &d->mesh.attributes, sizeof d->mesh.attributes, &d->mesh.record);
}

static VkDeviceSize rows_size(const deformer *d) {
    return d->joint_count * sizeof(vec4[3]);
}

gn_result deformer_create(backend *b, const scene *s, const scene_instance *instance,
                          const resident_mesh *rest, rig *shared, deformer *d) {
    const scene_mesh *mesh = &s->meshes[instance->mesh];
    if (!shared->push.vertex_count) {
        shared->push = (pose_push){.rest_vertices = rest->vertices,
                                   .rest_tangents = rest->attributes.tangents,
                                   .vertex_count = mesh->vertex_count};
        TRY(rig_targets(b, mesh, shared));
        for (uint32_t i = 0; i < PLAIN_ATTRIBUTES; i++)
            TRY(rig_plain_targets(b, mesh, i, shared));
        TRY(rig_joints(b, mesh, rest->origin, shared));
    }
    *d = (deformer){.s = s,
                    .instance = instance,
                    .rig = shared,
                    .push = shared->push,
                    .rest_bounds = rest->bounds,
                    .mesh = *rest};
    if (is_skinned(s, instance)) {
        d->joint_count = shared->binding.joint_count;
        d->push.influence_count = mesh->influence_count;
    }
    d->push.target_count = count_targets(s, instance);
    TRY(backend_array(b, &d->joint_rows, d->joint_count, sizeof(vec4[3])));
    TRY(backend_array(b, &d->target_weights, d->push.target_count, sizeof(float)));
    TRY(backend_range(b, GPU_HEAP_DEVICE, RENDER_MEMORY_GEOMETRY,
                      rows_size(d) + d->push.target_count * sizeof(float), &d->pose));
    d->push.joint_rows = d->pose->address;
    d->push.target_weights = d->pose->address + rows_size(d);
    return reserve_vertices(b, mesh, d);
}

static bool refresh_joints(deformer *d) {
    d->world_from_mesh = carrier_of(d->s, d->instance, &d->rig->binding);
    affine mesh_from_world = affine_inverse(&d->world_from_mesh);
    bool is_changed = false;
    for (uint32_t joint = 0; joint < d->joint_count; joint++) {
        if (d->rig->binding.pulls[joint] == 0)
            continue;
        affine world = world_from_bound(d->s, d->instance, &d->rig->binding, joint),
               posed = affine_multiply(&mesh_from_world, &world);
        vec4 rows[3];
        affine_to_rows(&posed, (dvec3){0, 0, 0}, rows);
        is_changed |= refresh(d->joint_rows + 3 * joint, rows, sizeof rows);
    }
    return is_changed;
}

// A skinned vertex is a weighted mean of where its joints put it, so it lies among their boxes.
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

gn_result deformer_update(backend *b, deformer *d, gn_world *world, gn_mesh mesh) {
    const scene_node *node = &d->s->nodes[d->instance->node];
    size_t weights_size = d->push.target_count * sizeof(float);
    d->world_from_mesh = affine_from_origin(&node->world_from_node, d->mesh.origin);
    if (d->joint_count > 0 && refresh_joints(d))
        d->is_posed = false;
    if (weights_size > 0 && refresh(d->target_weights, node->weights, weights_size))
        d->is_posed = false;
    if (d->is_posed)
        return GN_SUCCESS;
    TRY(gn_gpu_upload(b->g, b->commands, d->pose, 0, d->joint_rows, rows_size(d)));
    TRY(gn_gpu_upload(b->g, b->commands, d->pose, rows_size(d), d->target_weights, weights_size));

    d->mesh.bounds = posed_bounds(d);
    vec3 lo = vec3_rounded(d->mesh.bounds.lo), hi = vec3_rounded(d->mesh.bounds.hi);
    gn_deform_desc desc = gn_default_deform();
    desc.positions = d->push.vertices;
    desc.position_stride = sizeof(vertex_record);
    desc.normals = d->push.normals;
    memcpy(desc.bounds_min, &lo, sizeof lo);
    memcpy(desc.bounds_max, &hi, sizeof hi);
    return gn_deform_mesh(world, mesh, &desc);
}

gn_result deformer_record(backend *b, deformer *d) {
    if (d->is_posed)
        return GN_SUCCESS;
    gpu_kernel kernel = {.shader = GPU_SHADER(pose_code)};
    TRY(gn_gpu_dispatch_flat(b->g, b->commands, &kernel, &d->push, sizeof d->push,
                             divide_up(d->push.vertex_count, POSE_GROUP)));
    gpu_kernel morph = {.shader = GPU_SHADER(morph_code)};
    for (uint32_t i = 0; i < d->morph_count; i++)
        TRY(gn_gpu_dispatch_flat(b->g, b->commands, &morph, &d->morphs[i], sizeof *d->morphs,
                                 divide_up(d->morphs[i].value_count, MORPH_GROUP)));
    d->is_posed = true;
    return GN_SUCCESS;
}
