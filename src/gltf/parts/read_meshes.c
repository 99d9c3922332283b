#include "gltf/parts/read_meshes.h"

#include "gltf/mesh/primitive.h"
#include "gltf/names.h"
#include "gltf/parts/read_materials.h"
#include "gltf/parts/read_variants.h"
#include "gltf/solids/solid_materials.h"
#include "scene/material.h"

#include <inttypes.h>
#include <stdlib.h>

// A pane that is one sheet must show from both sides.
static uint32_t window_glass(reader *r, mesh_set *set) {
    scene_material *glass = set->window_glass ? NULL : reader_allocated(r, scene_add_material(r->scene));
    if (glass) {
        glass->metallic = glass->roughness = 0;
        glass->transmission = 1;
        glass->double_sided = true;
        set->window_glass = r->scene->material_count;
    }
    return set->window_glass - 1;
}

static uint32_t material_of(reader *r, mesh_set *set, entry material) {
    if (material.json)
        return read_material(r, material);
    if (!set->default_material && reader_allocated(r, scene_add_material(r->scene)))
        set->default_material = r->scene->material_count;
    return set->default_material - 1;
}

// Primitives with the same key give the same mesh. The caller frees it.
static char *primitive_key(reader *r, const json_t *primitive, uint32_t tangent_set, bool is_glazed) {
    json_t *facts = json_pack(
        "[O?O?O?O?O?Ib]", json_object_get(primitive, "attributes"), json_object_get(primitive, "indices"),
        json_object_get(primitive, "mode"), json_object_get(primitive, "targets"),
        get_extension(r, primitive, "KHR_draco_mesh_compression"), (json_int_t)tangent_set, is_glazed);
    char *key = reader_allocated(r, json_dumps(facts, JSON_COMPACT | JSON_SORT_KEYS));
    json_decref(facts);
    return key;
}

static void count_elements(reader *r, mesh_set *set, const json_t *primitive) {
    topology mode = geometry_topology(r, primitive);
    const struct {
        const char *noun;
        uint64_t *count, most;
    } kinds[] = {{"points", &set->point_count, GLTF_MAX_POINTS},
                 {"line segments", &set->segment_count, GLTF_MAX_SEGMENTS},
                 {"triangles", &set->triangle_count, GLTF_MAX_TRIANGLES}},
      *kind = &kinds[(mode > TOPOLOGY_POINTS) + (mode >= TOPOLOGY_TRIANGLES)];
    *kind->count += geometry_element_count(r, primitive);
    if (*kind->count > kind->most)
        reader_fail(r, primitive, NULL, "brings the %s to %" PRIu64 ", past the limit of %" PRIu64,
                    kind->noun, *kind->count, kind->most);
}

static uint32_t plan_primitive(reader *r, mesh_set *set, json_t *primitive, uint32_t tangent_set,
                               bool is_glazed) {
    char *key = primitive_key(r, primitive, tangent_set, is_glazed);
    json_t *known = json_object_get(set->known, key);
    uint32_t mesh = known ? (uint32_t)json_integer_value(known) : r->scene->mesh_count;
    if (!known) {
        count_elements(r, set, primitive);
        if (json_object_set_new(set->known, key, json_integer(mesh)) != 0 ||
            json_array_append_new(set->jobs,
                                  json_pack("[OIb]", primitive, (json_int_t)tangent_set, is_glazed)) != 0 ||
            !scene_add_mesh(r->scene))
            reader_out_of_memory(r);
    }
    free(key);
    return mesh;
}

static bool has_elements(reader *r, entry mesh, const json_t *primitive) {
    topology mode = geometry_topology(r, primitive);
    if (mode != TOPOLOGY_POINTS && mode < TOPOLOGY_TRIANGLES &&
        get_extension(r, primitive, "KHR_draco_mesh_compression")) {
        reader_warn(r, "meshes[%u]: Draco cannot hold lines, so they are left out", mesh.index);
        return false;
    }
    // The specification has a primitive without positions skipped.
    return require(r, primitive, "attributes") && has(get_object(r, primitive, "attributes"), "POSITION") &&
           geometry_element_count(r, primitive) > 0;
}

// An animation may raise an anisotropy that rests at 0.
static uint32_t tangent_set_of(const scene *s, const scene_material *m) {
    scene_material posed = *m;
    if (scene_find_property(s, m->properties, offsetof(scene_material, anisotropy)))
        posed.anisotropy = 1;
    return material_tangent_set(&posed);
}

const mesh_plan *plan_mesh(reader *r, mesh_set *set, entry mesh, bool is_glazed) {
    mesh_plan *plans = reader_slot(r, LIST_MESHES, mesh.index, 2 * sizeof *plans);
    mesh_plan *plan = plans ? &plans[is_glazed] : NULL;
    if (!plan || plan->parts)
        return plan;
    if (!set->known) {
        set->known = reader_allocated(r, json_object());
        set->jobs = reader_allocated(r, json_array());
        set->material_copies = reader_allocated(r, json_object());
    }
    json_t *primitives = get_array(r, mesh.json, "primitives");
    plan->parts = reader_scratch(r, json_array_size(primitives), sizeof *plan->parts);
    for (size_t i = 0; i < json_array_size(primitives) && !r->failed; i++) {
        json_t *primitive = object_at(r, primitives, i);
        size_t target_count = json_array_size(get_array(r, primitive, "targets"));
        if (target_count > plan->target_count)
            plan->target_count = (uint32_t)target_count;
        bool alpha_varies;
        entry source = variant_material(r, primitive, &alpha_varies);
        unsigned asked =
            treatment_of(r, LIST_MESHES, mesh.index) | treatment_of(r, LIST_MATERIALS, source.index);
        set->hides_parts |= (asked & TREAT_HIDDEN) != 0;
        if ((asked & TREAT_HIDDEN) || !has_elements(r, mesh, primitive))
            continue;
        bool has_faces = geometry_topology(r, primitive) >= TOPOLOGY_TRIANGLES;
        bool is_glass = has_faces && (is_glazed || (asked & TREAT_GLASS));
        uint32_t material = is_glass ? window_glass(r, set) : material_of(r, set, source);
        if (!has_faces)
            material = solid_material(r, set->material_copies, material, !source.json, primitive);
        if (r->failed)
            break;
        uint32_t tangent_set = tangent_set_of(r->scene, &r->scene->materials[material]);
        plan->parts[plan->part_count++] =
            (mesh_part){plan_primitive(r, set, primitive, tangent_set, is_glass), material, alpha_varies,
                        keep_name(r, LIST_MESHES, mesh.index), keep_name(r, LIST_MATERIALS, source.index)};
    }
    return r->failed ? NULL : plan;
}

// They would stain the glass.
static void drop_colors(scene_mesh *mesh) {
    free(mesh->colors);
    mesh->colors = NULL;
    for (uint32_t i = 0; i < mesh->target_count; i++) {
        free(mesh->targets[i].colors);
        mesh->targets[i].colors = NULL;
    }
}

void read_meshes(reader *r, const mesh_set *set) {
    uint32_t most = r->options.most_dots;
    r->point_share = set->point_count > most ? most / (double)set->point_count : 1;
    if (r->point_share < 1)
        reader_warn(r, "only %u of its %" PRIu64 " points are drawn, with larger dots", most,
                    set->point_count);
    vertex_table table = {0};
    for (uint32_t i = 0; i < r->scene->mesh_count && !r->failed; i++) {
        json_t *job = json_array_get(set->jobs, i), *primitive = json_array_get(job, 0);
        uint32_t tangent_set = (uint32_t)json_integer_value(json_array_get(job, 1));
        scene_mesh *mesh = &r->scene->meshes[i];
        if (read_primitive(r, primitive, tangent_set, &table, mesh) && json_is_true(json_array_get(job, 2)))
            drop_colors(mesh);
    }
    free(table.entries);
}

topology mesh_topology(reader *r, const mesh_set *set, uint32_t mesh) {
    return geometry_topology(r, json_array_get(json_array_get(set->jobs, mesh), 0));
}

void mesh_set_free(mesh_set *set) {
    json_decref(set->material_copies);
    json_decref(set->known);
    json_decref(set->jobs);
}
