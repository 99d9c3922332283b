// Adds meshes and materials from a host's arrays.
#include "api/objects.h"

#include <float.h>
#include <stdlib.h>

#define MOST_EMISSION 1e12

_Static_assert((int)GNR_ALPHA_MASK == (int)SCENE_ALPHA_MASK && (int)GNR_ALPHA_BLEND == (int)SCENE_ALPHA_BLEND,
               "a gnr_alpha_mode is a scene_alpha");

static bool check_mesh(const gnr_mesh_desc *d, failure *why) {
    size_t vertices = d->vertex_count, corners = 3 * (size_t)d->triangle_count;
    EXPECT(d->triangle_count >= 1 && d->triangle_count <= GNR_MAX_TRIANGLES,
           "gnr_mesh_desc.triangle_count is %u, but must be from 1 to %d", d->triangle_count,
           GNR_MAX_TRIANGLES);
    EXPECT(vertices >= 1 && vertices <= 3 * (size_t)GNR_MAX_TRIANGLES,
           "gnr_mesh_desc.vertex_count is %zu, but must be from 1 to %d", vertices, 3 * GNR_MAX_TRIANGLES);
    EXPECT(d->positions, "gnr_mesh_desc.positions is null");
    EXPECT(d->indices || vertices == corners,
           "gnr_mesh_desc.vertex_count is %zu, but with no indices it must be %zu, 3 for each triangle",
           vertices, corners);
    for (size_t i = 0; d->indices && i < corners; i++)
        EXPECT(d->indices[i] < vertices, "gnr_mesh_desc.indices[%zu] is %u, but vertex_count is %zu", i,
               d->indices[i], vertices);
    const double most = GNR_MAX_COORDINATE;
    return check_floats("gnr_mesh_desc.positions", d->positions, 3 * vertices, -most, most, why) &&
           check_floats("gnr_mesh_desc.normals", d->normals, d->normals ? 3 * vertices : 0, -most, most,
                        why) &&
           check_floats("gnr_mesh_desc.colors", d->colors, d->colors ? 4 * vertices : 0, 0, 1, why) &&
           check_floats("gnr_mesh_desc.uvs", d->uvs, d->uvs ? 2 * vertices : 0, -most, most, why);
}

// Null stays null. Running out of memory clears `*ok`.
static void *duplicate(const void *data, size_t bytes, bool *ok) {
    void *copy = data ? malloc(bytes) : NULL;
    *ok &= !data || copy;
    return copy ? memcpy(copy, data, bytes) : NULL;
}

static bool copy_mesh(const gnr_mesh_desc *d, scene_mesh *mesh) {
    size_t vertices = d->vertex_count, corners = 3 * (size_t)d->triangle_count;
    bool ok = true;
    *mesh = (scene_mesh){.vertex_count = d->vertex_count, .triangle_count = d->triangle_count};
    mesh->positions = duplicate(d->positions, 3 * vertices * sizeof(float), &ok);
    mesh->normals = duplicate(d->normals, 3 * vertices * sizeof(float), &ok);
    mesh->colors = duplicate(d->colors, 4 * vertices * sizeof(float), &ok);
    mesh->uvs[0] = duplicate(d->uvs, 2 * vertices * sizeof(float), &ok);
    mesh->indices = malloc(corners * sizeof *mesh->indices);
    if (!ok || !mesh->indices)
        return false;
    for (uint32_t i = 0; i < corners; i++)
        mesh->indices[i] = d->indices ? d->indices[i] : i;
    for (size_t i = 0; mesh->normals && i < vertices; i++) {
        float *normal = mesh->normals + 3 * i;
        dvec3 unit = dvec3_normalize(dvec3_from_floats(normal));
        memcpy(normal, (float[]){(float)unit.x, (float)unit.y, (float)unit.z}, 3 * sizeof(float));
    }
    return true;
}

bool gnr_add_mesh(gnr_scene *s, const gnr_mesh_desc *desc, uint32_t *index, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_mesh_desc d;
    if (!check_scene(s, why) || !TAKE(gnr_mesh_desc, desc, &d) ||
        !check_room("meshes", s->data.mesh_count, why) || !check_mesh(&d, why))
        return false;
    scene_revise(s);
    scene_mesh copy;
    scene_mesh *mesh = copy_mesh(&d, &copy) ? scene_add_mesh(&s->data) : NULL;
    if (!mesh) {
        scene_free_mesh(&copy);
        return FAIL(why, "out of memory");
    }
    *mesh = copy;
    if (index)
        *index = scene_count_meshes(s) - 1;
    return true;
}

static bool check_material(const gnr_material_desc *d, failure *why) {
    EXPECT(d->texels || (d->texture_width == 0 && d->texture_height == 0),
           "gnr_material_desc.texels is null, but the texture has a size");
    return check_floats("gnr_material_desc.base_color", d->base_color, 4, 0, 1, why) &&
           check_floats("gnr_material_desc.metallic", &d->metallic, 1, 0, 1, why) &&
           check_floats("gnr_material_desc.roughness", &d->roughness, 1, 0, 1, why) &&
           check_floats("gnr_material_desc.emissive", d->emissive, 3, 0, MOST_EMISSION, why) &&
           check_choice("gnr_material_desc.alpha_mode", d->alpha_mode, GNR_ALPHA_BLEND, why) &&
           check_floats("gnr_material_desc.alpha_cutoff", &d->alpha_cutoff, 1, 0, FLT_MAX, why) &&
           (!d->texels ||
            check_sides("gnr_material_desc.texture_", d->texture_width, d->texture_height, why));
}

static bool add_texture(scene *data, const gnr_material_desc *d, scene_texture *texture) {
    bool ok = true;
    uint8_t *pixels = duplicate(d->texels, 4 * (size_t)d->texture_width * d->texture_height, &ok);
    scene_image *image = ok ? scene_add_image(data) : NULL;
    if (!image) {
        free(pixels);
        return false;
    }
    *image = (scene_image){d->texture_width, d->texture_height, pixels};
    texture->image = data->image_count - 1;
    return true;
}

bool gnr_add_material(gnr_scene *s, const gnr_material_desc *desc, uint32_t *index, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_material_desc d;
    if (!check_scene(s, why) || !TAKE(gnr_material_desc, desc, &d) ||
        !check_room("materials", s->data.material_count, why) || !check_material(&d, why))
        return false;
    scene_revise(s);
    scene_material *material = scene_add_material(&s->data);
    EXPECT(material, "out of memory");
    if (d.texels && !add_texture(&s->data, &d, &material->textures[SCENE_SLOT_BASE_COLOR])) {
        s->data.material_count--;
        return FAIL(why, "out of memory");
    }
    memcpy(material->base_color, d.base_color, sizeof d.base_color);
    memcpy(material->emissive, d.emissive, sizeof d.emissive);
    material->metallic = d.metallic;
    material->roughness = d.roughness;
    material->alpha = (scene_alpha)d.alpha_mode;
    material->alpha_cutoff = d.alpha_cutoff;
    material->double_sided = d.double_sided;
    material->unlit = d.unlit;
    if (index)
        *index = s->data.material_count - 1;
    return true;
}
