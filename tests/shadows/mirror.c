#include "mirror.h"

#include "gpu/gpu.h"
#include "probe.h"
#include "support/built.h"
#include "support/coverage.h"
#include "support/unit.h"

gn_result mirror_open(mirror *m, gn_context *context, gn_tracer tracer, const scene *s,
                      const shadow_masks *masks) {
    *m = (mirror){.scene = s,
                  .masks = masks,
                  .add_mesh = gn_add_mesh,
                  .meshes = zeroed(s->mesh_count + s->instance_count, sizeof(gn_mesh)),
                  .maps = zeroed(s->material_count, sizeof(gn_alpha_map)),
                  .built_maps = zeroed(s->material_count, sizeof(gn_built_alpha_map *)),
                  .instances = zeroed(s->instance_count, sizeof(gn_instance)),
                  .lights = zeroed(s->light_count, sizeof(gn_light))};
    gn_world_desc desc = gn_default_world();
    desc.tracer = tracer;
    desc.traces_visibility = true;
    return gn_create_world(context, &desc, &m->world);
}

void mirror_close(mirror *m) {
    gn_destroy_world(m->world);
    free(m->meshes);
    for (uint32_t i = 0; m->streams && i < m->scene->material_count; i++)
        gn_release_built_alpha_map(m->built_maps[i]);
    free(m->built_maps);
    free(m->maps);
    free(m->instances);
    free(m->lights);
}

static gn_result add_map(mirror *m, const scene_texture *texture, uint32_t material) {
    static const gn_wrap wraps[] = {[SCENE_WRAP_REPEAT] = GN_WRAP_REPEAT,
                                    [SCENE_WRAP_CLAMP] = GN_WRAP_CLAMP,
                                    [SCENE_WRAP_MIRROR] = GN_WRAP_MIRROR};
    const scene_image *image = &m->scene->images[texture->image];
    gn_alpha_map_desc desc = gn_default_alpha_map();
    desc.width = image->width;
    desc.height = image->height;
    desc.alphas = image->pixels + 3;
    desc.texel_stride = 4;
    desc.wrap_u = wraps[texture->wrap_u];
    desc.wrap_v = wraps[texture->wrap_v];
    desc.nearest = texture->nearest;
    if (!m->streams)
        return gn_add_alpha_map(m->world, &desc, &m->maps[material]);
    gn_build_desc build = gn_default_build();
    assert_int_equal(gn_get_build_desc(m->world, &build), GN_SUCCESS);
    if (!m->built_maps[material])
        TRY(gn_build_alpha_map(&build, &desc, &m->built_maps[material]));
    return gn_add_built_alpha_map(m->world, m->built_maps[material], &m->maps[material]);
}

static float *transform_uvs(const scene_mesh *mesh, const scene_texture *texture) {
    float *uvs = zeroed(mesh->vertex_count, 2 * sizeof(float));
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        double uv[2];
        texture_place(mesh, texture, i, uv);
        uvs[2 * i] = (float)uv[0];
        uvs[2 * i + 1] = (float)uv[1];
    }
    return uvs;
}

// Alpha is a part of the library's mesh, so each material that has any needs a copy.
static gn_mesh *mesh_of(const mirror *m, const scene_instance *user) {
    const scene *s = m->scene;
    if (s->materials[user->material].alpha == SCENE_ALPHA_OPAQUE)
        return &m->meshes[user->mesh];
    uint32_t first = 0;
    while (s->instances[first].mesh != user->mesh || s->instances[first].material != user->material)
        first++;
    return &m->meshes[s->mesh_count + first];
}

static gn_result add_described(mirror *m, const scene_instance *user, const gn_mesh_desc *desc) {
    if (!m->streams)
        return m->add_mesh(m->world, desc, mesh_of(m, user));
    return add_built_with(m->world, desc, m->built_maps[user->material], mesh_of(m, user));
}

static gn_result add_mesh_with(mirror *m, const scene_instance *user, const uint32_t *indices) {
    const scene_mesh *mesh = &m->scene->meshes[user->mesh];
    gn_mesh_desc desc = gn_default_mesh();
    desc.vertex_count = mesh->vertex_count;
    desc.triangle_count = mesh->triangle_count;
    desc.indices = indices;
    desc.reversed_winding = m->reverses_winding;
    desc.positions = mesh->positions;
    desc.normals = mesh->normals;
    desc.deformable = m->is_deformable;
    const scene_material *material = &m->scene->materials[user->material];
    desc.thin = m->has_thin_sheets && material->double_sided;
    if (material->alpha == SCENE_ALPHA_OPAQUE)
        return add_described(m, user, &desc);

    const scene_texture *texture = &material->textures[SCENE_SLOT_BASE_COLOR];
    if (texture->image != SCENE_NONE && !m->maps[user->material].index)
        TRY(add_map(m, texture, user->material));
    desc.opacity = material->alpha == SCENE_ALPHA_MASK ? GN_OPACITY_CUTOUT : GN_OPACITY_TRANSLUCENT;
    desc.alpha = material->base_color[3];
    desc.alpha_cutoff = material->alpha_cutoff;
    desc.alpha_map = m->maps[user->material];
    desc.vertex_alphas = mesh->colors ? mesh->colors + 3 : NULL;
    desc.vertex_alpha_stride = 4 * sizeof(float);
    float *uvs = transform_uvs(mesh, texture);
    desc.uvs = uvs;
    gn_result result = add_described(m, user, &desc);
    free(uvs);
    return result;
}

static gn_result add_mesh(mirror *m, const scene_instance *user) {
    const scene_mesh *mesh = &m->scene->meshes[user->mesh];
    if (!m->reverses_winding)
        return add_mesh_with(m, user, mesh->indices);
    uint32_t *reversed = zeroed(mesh->triangle_count, 3 * sizeof *reversed);
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++)
        reversed[i] = mesh->indices[i / 3 * 3 + 2 - i % 3];
    gn_result result = add_mesh_with(m, user, reversed);
    free(reversed);
    return result;
}

gn_result mirror_put_mesh(mirror *m, uint32_t instance, gn_mesh *mesh) {
    const scene_instance *user = &m->scene->instances[instance];
    if (!mesh_of(m, user)->index)
        TRY(add_mesh(m, user));
    *mesh = *mesh_of(m, user);
    return GN_SUCCESS;
}

gn_result mirror_put_instance(mirror *m, uint32_t index) {
    const scene_instance *instance = &m->scene->instances[index];
    const scene_node *node = &m->scene->nodes[instance->node];
    gn_instance_desc desc = gn_default_instance();
    TRY(mirror_put_mesh(m, index, &desc.mesh));
    desc.mask = m->masks ? m->masks->instances[index] : desc.mask;
    desc.moving = node->moving;
    desc.double_sided = m->scene->materials[instance->material].double_sided;
    memcpy(desc.world_from_object, node->world_from_node.m, sizeof desc.world_from_object);
    gn_instance *handle = &m->instances[index];
    return handle->index ? gn_set_instance(m->world, *handle, &desc)
                         : gn_add_instance(m->world, &desc, handle);
}

gn_result mirror_put_light(mirror *m, uint32_t index) {
    static const gn_light_kind kinds[] = {[SCENE_LIGHT_SUN] = GN_LIGHT_SUN,
                                          [SCENE_LIGHT_POINT] = GN_LIGHT_POINT,
                                          [SCENE_LIGHT_SPOT] = GN_LIGHT_SPOT};
    const scene_light *light = &m->scene->lights[index];
    const affine *frame = &m->scene->nodes[light->node].world_from_node;
    gn_light_desc desc = gn_default_light();
    desc.id = LIGHT_ID(index);
    desc.kind = kinds[light->kind];
    desc.mask = m->masks ? m->masks->lights[index] : desc.mask;
    desc.casts_shadow = light->casts_shadow;
    desc.range = isfinite(light->range) ? light->range : 0;
    desc.cone_angle = light->outer_cone;
    desc.radius = light->size;
    for (int i = 0; i < 3; i++) {
        desc.position[i] = frame->m[i][3];
        desc.direction[i] = (float)-frame->m[i][2];
    }
    gn_light *handle = &m->lights[index];
    return handle->index ? gn_set_light(m->world, *handle, &desc) : gn_add_light(m->world, &desc, handle);
}

gn_result mirror_put_all(mirror *m) {
    for (uint32_t i = 0; i < m->scene->instance_count; i++)
        TRY(mirror_put_instance(m, i));
    for (uint32_t i = 0; i < m->scene->light_count; i++)
        TRY(mirror_put_light(m, i));
    return GN_SUCCESS;
}

gn_result mirror_drop_instance(mirror *m, uint32_t index) {
    if (!m->instances[index].index)
        return GN_SUCCESS;
    TRY(gn_remove_instance(m->world, m->instances[index]));
    m->instances[index] = (gn_instance){0};
    gn_mesh *mesh = mesh_of(m, &m->scene->instances[index]);
    for (uint32_t i = 0; i < m->scene->instance_count; i++)
        if (m->instances[i].index && mesh_of(m, &m->scene->instances[i]) == mesh)
            return GN_SUCCESS;
    TRY(gn_remove_mesh(m->world, *mesh));
    *mesh = (gn_mesh){0};
    return GN_SUCCESS;
}

gn_result mirror_drop_light(mirror *m, uint32_t index) {
    if (m->lights[index].index)
        TRY(gn_remove_light(m->world, m->lights[index]));
    m->lights[index] = (gn_light){0};
    return GN_SUCCESS;
}

gn_result mirror_record(const mirror *m, VkCommandBuffer commands, const sight *v) {
    gn_update_desc desc = gn_default_update();
    memcpy(desc.focus, sight_camera(v).position, sizeof desc.focus);
    desc.upload_budget = m->pauses_uploads ? 0 : desc.upload_budget;
    return gn_record_world(m->world, commands, &desc);
}
