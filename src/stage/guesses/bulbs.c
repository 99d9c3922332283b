#include "stage/guesses/guesses.h"

#include "scene/material.h"
#include "stage/edits/submesh.h"
#include "stage/guesses/patches.h"
#include "stage/look/lights.h"

#include <stdlib.h>

#define PAIRS 24 // A lamp casts this many pairs of opposite rays.
#define RAYS (2 * PAIRS)
#define SCOUTS 16     // A lamp is given up if this many rays find no glow.
#define LEAST_PAIRS 4 // This many must hit a glow at both ends. Beside a glowing wall none does.
#define MOST_OPEN 5   // A shell counts as closed if no more rays than this escape.
#define MOST_LAYERS 3 // A lamp may have a filament, its glass and a shade.
#define MOST_STEPS 100000000

// A shell with corners could be a room. These are shares of the model's size.
#define SURELY_SMALL 0.05
#define LARGEST_BULB 0.25
#define NARROWEST_ROOM 1 // It is in glTF's metres.

#define ROUNDNESS 0.7   // A shell's least radius over its greatest. A cube has 0.58.
#define SLENDERNESS 0.1 // A tube's mean width over its length.

// A shade is solid if this many rays pass through a wall whose thickness is at most that share of their way.
#define LEAST_THROUGH_WALL (RAYS / 4)
#define THICKEST_WALL 0.3

// A fixture is one mesh in one material. All instances that have a bulb in it are split alike.
typedef struct fixture {
    struct fixture *next; // The next fixture of the same mesh.
    uint32_t material;    // All materials that glow evenly share SCENE_NONE.
    patches patches;
    bool is_cut;
    uint32_t body, bulbs; // The two meshes. `body` is SCENE_NONE if the fixture is all bulbs.
} fixture;

typedef struct bulb_search {
    scene *scene;
    probe *probe;
    double model_size;
    dvec3 eye;
    fixture **of_mesh;
    fixture **of_instance; // It is null for an instance with no bulb.
    bool has_diffusers, failed;
} bulb_search;

static fixture *fixture_of(bulb_search *b, uint32_t index) {
    const scene_instance *instance = &b->scene->instances[index];
    const scene_material *m = &b->scene->materials[instance->material];
    bool is_even = m->textures[SCENE_SLOT_EMISSIVE].image == SCENE_NONE &&
                   m->textures[SCENE_SLOT_BASE_COLOR].image == SCENE_NONE && !material_is_backlit(m);
    uint32_t material = is_even ? SCENE_NONE : instance->material;
    fixture **link = &b->of_mesh[instance->mesh];
    while (*link && (*link)->material != material)
        link = &(*link)->next;
    if (!*link && (*link = calloc(1, sizeof **link))) {
        (*link)->material = material;
        b->failed |= !patches_find(&(*link)->patches, b->scene, instance);
    }
    b->failed |= !*link;
    return b->failed ? NULL : *link;
}

static patch *patch_at(const fixture *f, const probe_hit *hit) {
    uint32_t number = f ? f->patches.of_triangle[hit->point.triangle] : SCENE_NONE;
    return number == SCENE_NONE ? NULL : &f->patches.each[number];
}

static probe_verdict judge_caster(void *user, const probe_hit *hit) {
    const bulb_search *b = user;
    const scene_instance *instance = &b->scene->instances[hit->instance];
    const patch *known = patch_at(b->of_instance[hit->instance], hit);
    bool blocks = instance->casts_shadow && !(known && known->is_bulb) &&
                  sample_opacity(b->scene, instance, hit->point) > 0.1;
    return blocks ? PROBE_KEEP : PROBE_PASS;
}

// What the rays from a lamp hit, all around it or within its cone. All around it, rays 2 k and 2 k + 1 are
// opposite.
typedef struct surroundings {
    dvec3 lamp;
    bool seeks_diffusers; // What transmits diffusely then counts as glowing, and nothing else does.
    probe_hit hits[RAYS]; // A miss has a distance of INFINITY.
    dvec3 points[RAYS];
    bool glows[RAYS];
    double nearest, mean, farthest; // The distances of the glowing hits.
} surroundings;

// The strides spread the first SCOUTS rays over all the directions.
static dvec3 ray_direction(uint32_t ray, const affine *spotlight, double cone) {
    if (!spotlight)
        return dvec3_scale(probe_upward(ray / 2 * 11 % PAIRS, PAIRS), ray % 2 ? -1 : 1);
    dvec3 d = probe_upward(ray * 19 % RAYS, RAYS);
    double along = 1 - (1 - d.y) * (1 - cos(cone)), aside = sqrt((1 - along * along) / (1 - d.y * d.y));
    affine axes = affine_look_at(affine_column(spotlight, 2), (dvec3){0, 0, 0});
    return affine_direction(&axes, (dvec3){aside * d.x, aside * d.z, -along});
}

// Returns false if the first SCOUTS rays find no glow. `spotlight` is null to look all around.
static bool scan_around_lamp(bulb_search *b, const affine *spotlight, double cone, surroundings *around) {
    around->nearest = INFINITY;
    around->mean = around->farthest = 0;
    int count = 0;
    for (uint32_t i = 0; i < RAYS; i++) {
        if (i == SCOUTS && around->farthest == 0)
            return false;
        bvh_ray ray = {around->lamp, ray_direction(i, spotlight, cone), 0, b->model_size};
        probe_hit *hit = &around->hits[i];
        hit->distance = INFINITY;
        around->glows[i] = false;
        if (!probe_cast(b->probe, ray, SCENE_NONE, judge_caster, b, hit))
            continue;
        const scene_instance *instance = &b->scene->instances[hit->instance];
        around->points[i] = dvec3_add(ray.origin, dvec3_scale(ray.direction, hit->distance));
        around->glows[i] =
            !instance->is_shadow_stated &&
            (around->seeks_diffusers ? sample_is_diffuser : sample_glows)(b->scene, instance, hit->point);
        if (around->glows[i]) {
            around->mean += (hit->distance - around->mean) / ++count;
            around->nearest = fmin(around->nearest, hit->distance);
            around->farthest = fmax(around->farthest, hit->distance);
        }
    }
    return true;
}

static bool is_wrapped(const surroundings *around) {
    int pairs = 0;
    for (int i = 0; i < RAYS; i += 2)
        pairs += around->glows[i] && around->glows[i + 1];
    return pairs >= LEAST_PAIRS;
}

// Returns whether the glow is the light's only way out, as a lens or a ceiling's dish is. `shell` grows to
// hold the housing.
static bool is_shut_in(const surroundings *around, dbox *shell) {
    int open = 0;
    for (int i = 0; i < RAYS; i++) {
        if (around->hits[i].distance > 3 * around->farthest)
            open++;
        else
            *shell = dbox_with_point(*shell, around->points[i]);
    }
    return open <= MOST_OPEN;
}

// This test is for a shell that is not round. One that is round about its lamp is a lantern, and may have any
// size.
static bool is_too_large(const bulb_search *b, const surroundings *around, double size) {
    int open = 0;
    for (int i = 0; i < RAYS; i++)
        open += around->hits[i].distance > size;
    // A light panel is too thin for a room, both in metres and for its length.
    if (open <= MOST_OPEN && 2 * around->mean < fmin(NARROWEST_ROOM, SLENDERNESS * size))
        return false;
    bool is_no_room = open > MOST_OPEN || 2 * around->mean < fmax(NARROWEST_ROOM, SLENDERNESS * size);
    return size > (is_no_room ? LARGEST_BULB : SURELY_SMALL) * b->model_size;
}

// A room may have a camera in it, or something that stands clear of its walls and of the lamp. A socket
// reaches out of its bulb, and a filament is at the lamp.
static bool is_lived_in(const bulb_search *b, const surroundings *around, dbox shell) {
    if (holds_camera(b->scene, shell) || dbox_holds(shell, b->eye))
        return true;
    double size = dbox_diagonal(shell);
    dbox inside = dbox_widened(shell, 1e-3 * size);
    for (int i = 0; i < RAYS; i++) {
        if (isinf(around->hits[i].distance) || around->glows[i])
            continue;
        dbox box = probe_box(b->probe, around->hits[i].instance);
        if (dbox_holds(inside, box.lo) && dbox_holds(inside, box.hi) &&
            !dbox_holds(dbox_widened(box, 0.05 * size), around->lamp))
            return true;
    }
    return false;
}

// Marks the patches that the rays found, unless they are a room's. `shell` grows to hold them.
static bool mark_patches(bulb_search *b, const surroundings *around, dbox shell, bool has_any_size) {
    const scene *s = b->scene;
    patch *found[RAYS];
    bool is_any = false;
    for (int i = 0; i < RAYS; i++) {
        found[i] =
            around->glows[i] ? patch_at(fixture_of(b, around->hits[i].instance), &around->hits[i]) : NULL;
        if (!found[i])
            continue;
        is_any = true;
        const scene_instance *instance = &s->instances[around->hits[i].instance];
        shell = dbox_with_point(shell, around->points[i]);
        if (instance->skin == SCENE_NONE)
            shell = dbox_union(shell, dbox_mapped(found[i]->box, &s->nodes[instance->node].world_from_node));
    }
    if (!is_any || (!has_any_size && is_too_large(b, around, dbox_diagonal(shell))) ||
        is_lived_in(b, around, shell))
        return false;
    for (int i = 0; i < RAYS; i++) {
        if (found[i]) {
            found[i]->is_bulb = true;
            b->of_instance[around->hits[i].instance] = fixture_of(b, around->hits[i].instance);
        }
    }
    return true;
}

// Marks the glow that the rays found, if it is a bulb or a lens.
static bool mark_bulb(bulb_search *b, const surroundings *around, bool is_all_around) {
    dbox shell = {around->lamp, around->lamp};
    bool is_bulb = is_all_around && is_wrapped(around);
    bool is_round = is_bulb && around->nearest >= ROUNDNESS * around->farthest;
    return (is_bulb || is_shut_in(around, &shell)) &&
           (is_round || around->farthest <= LARGEST_BULB * b->model_size) &&
           mark_patches(b, around, shell, is_round);
}

static bool has_solid_wall(bulb_search *b, const surroundings *around) {
    int count = 0;
    for (int i = 0; i < RAYS; i++) {
        if (!around->glows[i] || !around->hits[i].is_front)
            continue;
        bvh_ray ray = {around->lamp, dvec3_sub(around->points[i], around->lamp), 1 + 1e-6, 1 + THICKEST_WALL};
        probe_hit exit;
        count += probe_cast(b->probe, ray, around->hits[i].instance, NULL, NULL, &exit) && !exit.is_front;
    }
    return count >= LEAST_THROUGH_WALL;
}

// An open shade of one sheet glows as it is, and keeps its shadow. A closed one would leave all else dark,
// and the inner face of a solid one would hide the lamp from its outer face.
static bool mark_diffuser(bulb_search *b, dvec3 lamp) {
    surroundings around = {.lamp = lamp, .seeks_diffusers = true};
    dbox shell = {lamp, lamp};
    if (!scan_around_lamp(b, NULL, 0, &around))
        return false;
    if (has_solid_wall(b, &around))
        return mark_patches(b, &around, shell, true);
    return is_shut_in(&around, &shell) && mark_bulb(b, &around, true);
}

// Marks the innermost bulb that is left around a lamp. Returns false if there is none.
static bool mark_next_bulb(bulb_search *b, const scene_light *light) {
    const affine *frame = &b->scene->nodes[light->node].world_from_node;
    surroundings around = {.lamp = affine_column(frame, 3)};
    if (scan_around_lamp(b, NULL, 0, &around) && mark_bulb(b, &around, true))
        return true;
    if (b->has_diffusers && mark_diffuser(b, around.lamp))
        return true;
    return light->kind == SCENE_LIGHT_SPOT && scan_around_lamp(b, frame, light->outer_cone, &around) &&
           mark_bulb(b, &around, false);
}

static bool cut_fixture(scene *s, fixture *f, uint32_t mesh) {
    uint32_t count = s->meshes[mesh].triangle_count, bulb_count = 0;
    bool *is_bulb = malloc(count * sizeof *is_bulb);
    if (!is_bulb)
        return false;
    for (uint32_t t = 0; t < count; t++) {
        uint32_t number = f->patches.of_triangle[t];
        is_bulb[t] = number != SCENE_NONE && f->patches.each[number].is_bulb;
        bulb_count += is_bulb[t];
    }
    f->is_cut = true;
    f->body = bulb_count < count ? submesh_add(s, mesh, is_bulb, false) : SCENE_NONE;
    f->bulbs = bulb_count < count ? submesh_add(s, mesh, is_bulb, true) : mesh;
    free(is_bulb);
    return bulb_count == count || (f->body != SCENE_NONE && f->bulbs != SCENE_NONE);
}

static bool release_bulbs(scene *s, fixture *f, uint32_t index, suspects *released) {
    if (!f->is_cut && !cut_fixture(s, f, s->instances[index].mesh))
        return false;
    if (f->body != SCENE_NONE) {
        if (!submesh_add_instance(s, index, f->bulbs))
            return false;
        s->instances[index].mesh = f->body;
        index = s->instance_count - 1;
    }
    s->instances[index].is_bulb = true;
    suspects_add(released, index);
    return true;
}

static bool has_material(const scene *s, bool (*is_wanted)(const scene_material *)) {
    for (uint32_t i = 0; i < s->instance_count; i++)
        if (!s->instances[i].is_backdrop && is_wanted(&s->materials[s->instances[i].material]))
            return true;
    return false;
}

bool guess_bulbs(scene *s, probe *p, double model_size, dvec3 eye, suspects *released) {
    bool has_diffusers = has_material(s, material_is_backlit);
    if (!has_diffusers && !has_material(s, material_may_glow))
        return true;
    uint32_t mesh_count = s->mesh_count, instance_count = s->instance_count;
    bulb_search b = {s,
                     p,
                     model_size,
                     eye,
                     .of_mesh = calloc(mesh_count, sizeof(fixture *)),
                     .of_instance = calloc(instance_count, sizeof(fixture *)),
                     .has_diffusers = has_diffusers};
    b.failed = !b.of_mesh || !b.of_instance;
    for (uint32_t i = 0; !b.failed && i < s->light_count && probe_steps(p) < MOST_STEPS; i++) {
        const scene_light *light = &s->lights[i];
        if (light->kind == SCENE_LIGHT_SUN || !light->casts_shadow || light_strength(light) == 0)
            continue;
        for (int layer = 0; layer < MOST_LAYERS; layer++)
            if (!mark_next_bulb(&b, light))
                break;
    }
    for (uint32_t i = 0; !b.failed && i < instance_count; i++)
        b.failed = b.of_instance[i] && !release_bulbs(s, b.of_instance[i], i, released);
    for (uint32_t i = 0; b.of_mesh && i < mesh_count; i++) {
        for (fixture *f = b.of_mesh[i], *next; f; f = next) {
            next = f->next;
            patches_free(&f->patches);
            free(f);
        }
    }
    free(b.of_mesh);
    free(b.of_instance);
    return !b.failed && !probe_failed(p);
}
