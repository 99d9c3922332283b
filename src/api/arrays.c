// Adds meshes and materials from a host's arrays, and removes them.
#include "api/objects.h"
#include "gltf/mesh/tangents.h"

#include <float.h>
#include <stdlib.h>

#define MOST_EMISSION 1e12

_Static_assert((int)GNR_ALPHA_MASK == (int)SCENE_ALPHA_MASK && (int)GNR_ALPHA_BLEND == (int)SCENE_ALPHA_BLEND,
               "a gnr_alpha_mode is a scene_alpha");
_Static_assert((int)GNR_SLOT_EMISSIVE == (int)SCENE_SLOT_EMISSIVE, "a gnr_slot is a scene_slot");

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
    EXPECT(!d->makes_tangents || (d->normals && d->uvs),
           "gnr_mesh_desc.makes_tangents needs normals and uvs");
    const double most = GNR_MAX_COORDINATE;
    return check_floats("gnr_mesh_desc.positions", d->positions, 3 * vertices, -most, most, why) &&
           check_floats("gnr_mesh_desc.normals", d->normals, d->normals ? 3 * vertices : 0, -most, most,
                        why) &&
           check_floats("gnr_mesh_desc.colors", d->colors, d->colors ? 4 * vertices : 0, 0, 1, why) &&
           check_floats("gnr_mesh_desc.uvs", d->uvs, d->uvs ? 2 * vertices : 0, -most, most, why);
}

// Null stays null. Running out of memory clears `*ok`.
static void *duplicate(const void *data, size_t size, bool *ok) {
    void *copy = data ? malloc(size) : NULL;
    *ok &= !data || copy;
    return copy ? memcpy(copy, data, size) : NULL;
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
    failure unread;
    reader unlimited = {.path = "", .why = &unread, .options.memory_limit = UINT64_MAX};
    if (d->makes_tangents)
        generate_tangents(&unlimited, mesh, 0);
    return !unlimited.failed;
}

bool scene_take_mesh(gnr_scene *s, scene_mesh *mesh, uint32_t *number, failure *why) {
    if (!numbers_find_free(&s->meshes, "meshes", number, why))
        return false;
    scene_revise(s);
    EXPECT(*number < s->meshes.count || scene_add_mesh(&s->data), "out of memory");
    scene_mesh *place = &s->data.meshes[scene_find_mesh(s, *number)];
    scene_free_mesh(place);
    *place = *mesh;
    *mesh = (scene_mesh){0};
    numbers_hold(&s->meshes, *number);
    return true;
}

bool gnr_add_mesh(gnr_scene *s, const gnr_mesh_desc *desc, uint32_t *index, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_mesh_desc d;
    if (!check_scene(s, why) || !TAKE(gnr_mesh_desc, desc, &d) || !check_mesh(&d, why))
        return false;
    scene_mesh copy;
    uint32_t number;
    bool ok = (copy_mesh(&d, &copy) || FAIL(why, "out of memory")) && scene_take_mesh(s, &copy, &number, why);
    scene_free_mesh(&copy);
    if (ok && index)
        *index = number;
    return ok;
}

static bool check_unused(const numbers *all, uint32_t index, const char *noun, failure *why) {
    if (!numbers_check(all, "index", index, noun, why))
        return false;
    EXPECT(all->holds[index] == 1, "%s %u is still used by %u of the instances", noun, index,
           all->holds[index] - 1);
    return true;
}

// Every mesh of the data has a triangle, so a removed one leaves a triangle with no area.
bool gnr_remove_mesh(gnr_scene *s, uint32_t index, char *error) {
    failure *why = FAILURE_IN(error);
    if (!check_scene(s, why) || !check_unused(&s->meshes, index, "mesh", why))
        return false;
    scene_mesh stub;
    if (!copy_mesh(&(gnr_mesh_desc){.vertex_count = 3, .triangle_count = 1, .positions = (float[9]){0}},
                   &stub)) {
        scene_free_mesh(&stub);
        return FAIL(why, "out of memory");
    }
    scene_revise(s);
    scene_mesh *mesh = &s->data.meshes[scene_find_mesh(s, index)];
    scene_free_mesh(mesh);
    *mesh = stub;
    numbers_release(&s->meshes, index);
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

// The images of removed materials go first, so that a loop which never draws does not pile them up.
static bool add_image(gnr_scene *s, const uint8_t *texels, uint32_t width, uint32_t height, uint32_t *index,
                      failure *why) {
    scene_revise(s);
    if (!scene_settle(s, why))
        return false;
    bool ok = true;
    uint8_t *pixels = duplicate(texels, 4 * (size_t)width * height, &ok);
    scene_image *image = ok ? scene_add_image(&s->data) : NULL;
    if (!image) {
        free(pixels);
        return FAIL(why, "out of memory");
    }
    *image = (scene_image){width, height, pixels};
    *index = s->data.image_count - 1;
    return true;
}

bool scene_take_material(gnr_scene *s, const scene_material *material, uint32_t *number, failure *why) {
    if (!numbers_find_free(&s->materials, "materials", number, why))
        return false;
    scene_revise(s);
    EXPECT(*number < s->materials.count || scene_add_material(&s->data), "out of memory");
    s->data.materials[*number] = *material;
    s->data.materials[*number].number = *number;
    numbers_hold(&s->materials, *number);
    return true;
}

bool gnr_add_material(gnr_scene *s, const gnr_material_desc *desc, uint32_t *index, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_material_desc d;
    uint32_t number;
    if (!check_scene(s, why) || !TAKE(gnr_material_desc, desc, &d) ||
        !numbers_find_free(&s->materials, "materials", &number, why) || !check_material(&d, why))
        return false;
    scene_material m = scene_default_material();
    memcpy(m.base_color, d.base_color, sizeof d.base_color);
    memcpy(m.emissive, d.emissive, sizeof d.emissive);
    m.metallic = d.metallic;
    m.roughness = d.roughness;
    m.alpha = (scene_alpha)d.alpha_mode;
    m.alpha_cutoff = d.alpha_cutoff;
    m.double_sided = d.double_sided;
    m.unlit = d.unlit;
    uint32_t *image = &m.textures[SCENE_SLOT_BASE_COLOR].image;
    if (d.texels && !add_image(s, d.texels, d.texture_width, d.texture_height, image, why))
        return false;
    m.name = d.name ? scene_add_name(&s->data, d.name) : 0;
    EXPECT(m.name || !d.name, "out of memory");
    return scene_take_material(s, &m, index ? index : &number, why);
}

bool gnr_set_texture(gnr_scene *s, uint32_t index, const gnr_texture_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_texture_desc d;
    if (!check_scene(s, why) || !check_unused(&s->materials, index, "material", why) ||
        !TAKE(gnr_texture_desc, desc, &d) ||
        !check_choice("gnr_texture_desc.slot", d.slot, GNR_SLOT_EMISSIVE, why) ||
        !check_sides("gnr_texture_desc.", d.width, d.height, why))
        return false;
    EXPECT(d.texels, "gnr_texture_desc.texels is null");
    scene_texture texture = scene_default_material().textures[d.slot];
    if (!add_image(s, d.texels, d.width, d.height, &texture.image, why))
        return false;
    scene_texture *slot = &s->data.materials[index].textures[d.slot];
    s->has_garbage |= slot->image != SCENE_NONE;
    *slot = texture;
    return true;
}

bool gnr_remove_material(gnr_scene *s, uint32_t index, char *error) {
    failure *why = FAILURE_IN(error);
    if (!check_scene(s, why) || !check_unused(&s->materials, index, "material", why))
        return false;
    scene_revise(s);
    s->has_garbage = true;
    s->data.materials[index] = scene_default_material();
    s->data.materials[index].number = index;
    s->default_material = s->default_material == index ? SCENE_NONE : s->default_material;
    numbers_release(&s->materials, index);
    return true;
}
