#include "stage/guesses/guesses.h"

#include "stage/excerpt.h"
#include "stage/guesses/patches.h"
#include "stage/look/lights.h"

#include <stdlib.h>

#define PAIRS 24          // of opposite rays from a lamp
#define SCOUTS 8          // the pairs that are tried before a lamp is given up
#define LEAST_PAIRS 4     // that end on a glow at both ends; beside a glowing wall none does
#define MOST_LAYERS 3     // such as a filament, its glass and a shade
#define LARGEST_BULB 0.25 // of the model's size
#define ROUNDNESS 0.7     // a larger one's least radius over its greatest; a cube has 0.58
#define MOST_STEPS 100000000

// One mesh in one material. The instances that have a bulb in it are cut alike.
typedef struct fixture {
    struct fixture *next; // of the same mesh
    uint32_t material;    // SCENE_NONE for all that glow evenly
    patches patches;
    bool is_cut;
    uint32_t body, bulbs; // meshes; `body` is SCENE_NONE if it is all bulbs
} fixture;

typedef struct bulb_search {
    scene *scene;
    probe *probe;
    double model_size;
    fixture **of_mesh;
    fixture **of_instance; // null for one with no bulb
    bool failed;
} bulb_search;

static fixture *fixture_of(bulb_search *b, uint32_t index) {
    const scene_instance *instance = &b->scene->instances[index];
    const scene_material *m = &b->scene->materials[instance->material];
    bool is_even = m->unlit || (m->textures[SCENE_SLOT_EMISSIVE].image == SCENE_NONE &&
                                m->textures[SCENE_SLOT_BASE_COLOR].image == SCENE_NONE);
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
    uint32_t number = f ? f->patches.of_triangle[hit->spot.triangle] : SCENE_NONE;
    return number == SCENE_NONE ? NULL : &f->patches.each[number];
}

static probe_verdict judge_caster(void *user, const probe_hit *hit) {
    const bulb_search *b = user;
    const scene_instance *instance = &b->scene->instances[hit->instance];
    const patch *known = patch_at(b->of_instance[hit->instance], hit);
    bool blocks = instance->casts_shadow && !(known && known->is_bulb) &&
                  surface_opacity(b->scene, instance, hit->spot) > 0.1;
    return blocks ? PROBE_KEEP : PROBE_PASS;
}

// What a lamp has around it. Rays 2 k and 2 k + 1 are opposite.
typedef struct surroundings {
    probe_hit hits[2 * PAIRS];
    dvec3 points[2 * PAIRS];
    bool is_hit[2 * PAIRS], glows[2 * PAIRS];
    double nearest, farthest; // of the glow
} surroundings;

static bool is_wrapped_in_glow(bulb_search *b, dvec3 lamp, surroundings *around) {
    int pairs = 0;
    around->nearest = INFINITY;
    around->farthest = 0;
    for (uint32_t i = 0; i < 2 * PAIRS; i++) {
        if (i == 2 * SCOUTS && pairs == 0)
            return false;
        // The stride spreads the scouts over the sphere.
        dvec3 direction = dvec3_scale(probe_upward(i / 2 * 11 % PAIRS, PAIRS), i % 2 ? -1 : 1);
        probe_hit *hit = &around->hits[i];
        around->is_hit[i] = probe_cast(b->probe, (bvh_ray){lamp, direction, 0, b->model_size}, SCENE_NONE,
                                       judge_caster, b, hit);
        around->glows[i] = false;
        if (around->is_hit[i]) {
            const scene_instance *instance = &b->scene->instances[hit->instance];
            around->points[i] = dvec3_add(lamp, dvec3_scale(direction, hit->distance));
            around->glows[i] = !instance->is_shadow_stated && surface_glows(b->scene, instance, hit->spot);
        }
        if (around->glows[i]) {
            around->nearest = fmin(around->nearest, hit->distance);
            around->farthest = fmax(around->farthest, hit->distance);
        }
        pairs += i % 2 && around->glows[i] && around->glows[i - 1];
    }
    return pairs >= LEAST_PAIRS;
}

// Only a lantern that is round about its lamp may be a large share of the model.
static bool is_too_large(const bulb_search *b, const surroundings *around, double size) {
    return size > LARGEST_BULB * b->model_size && around->nearest < ROUNDNESS * around->farthest;
}

// A glowing room is no bulb. It is large, or has a camera in it, or something that stands clear of its walls.
static bool is_room(const bulb_search *b, const surroundings *around, dvec3 lamp, dbox shell) {
    if (is_too_large(b, around, dbox_diagonal(shell)) || holds_camera(b->scene, shell))
        return true;
    dvec3 margin = dvec3_scale(dvec3_sub(shell.hi, shell.lo), 1e-3);
    dbox inside = {dvec3_sub(shell.lo, margin), dvec3_add(shell.hi, margin)};
    for (int i = 0; i < 2 * PAIRS; i++) {
        if (!around->is_hit[i] || around->glows[i])
            continue;
        // A socket reaches out of its bulb, and a filament is at the lamp.
        dbox box = probe_box(b->probe, around->hits[i].instance);
        double reach = 0.05 * dbox_diagonal(shell);
        dbox near = {dvec3_sub(box.lo, (dvec3){reach, reach, reach}),
                     dvec3_add(box.hi, (dvec3){reach, reach, reach})};
        if (dbox_holds(inside, box.lo) && dbox_holds(inside, box.hi) && !dbox_holds(near, lamp))
            return true;
    }
    return false;
}

// Marks the innermost bulb that is left around a lamp. False if there is none.
static bool mark_bulb(bulb_search *b, dvec3 lamp) {
    surroundings around;
    if (!is_wrapped_in_glow(b, lamp, &around) || is_too_large(b, &around, around.farthest))
        return false;
    const scene *s = b->scene;
    patch *found[2 * PAIRS];
    dbox shell = dbox_empty();
    for (int i = 0; i < 2 * PAIRS; i++) {
        found[i] = around.glows[i] ? patch_at(fixture_of(b, around.hits[i].instance), &around.hits[i]) : NULL;
        if (!found[i])
            continue;
        const scene_instance *instance = &s->instances[around.hits[i].instance];
        shell = dbox_with_point(shell, around.points[i]);
        if (instance->skin == SCENE_NONE)
            shell = dbox_union(shell, dbox_mapped(found[i]->box, &s->nodes[instance->node].world_from_node));
    }
    if (dbox_is_empty(shell) || is_room(b, &around, lamp, shell))
        return false;
    for (int i = 0; i < 2 * PAIRS; i++) {
        if (found[i]) {
            found[i]->is_bulb = true;
            b->of_instance[around.hits[i].instance] = fixture_of(b, around.hits[i].instance);
        }
    }
    return true;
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
    f->body = bulb_count < count ? excerpt_add(s, mesh, is_bulb, false) : SCENE_NONE;
    f->bulbs = bulb_count < count ? excerpt_add(s, mesh, is_bulb, true) : mesh;
    free(is_bulb);
    return bulb_count == count || (f->body != SCENE_NONE && f->bulbs != SCENE_NONE);
}

static bool release_bulbs(scene *s, fixture *f, uint32_t index, suspects *released) {
    if (!f->is_cut && !cut_fixture(s, f, s->instances[index].mesh))
        return false;
    if (f->body != SCENE_NONE) {
        if (!excerpt_place(s, index, f->bulbs))
            return false;
        s->instances[index].mesh = f->body;
        index = s->instance_count - 1;
    }
    release_shadow(s, index, released);
    return true;
}

static bool anything_may_glow(const scene *s) {
    for (uint32_t i = 0; i < s->instance_count; i++)
        if (!s->instances[i].is_backdrop && surface_may_glow(&s->materials[s->instances[i].material]))
            return true;
    return false;
}

bool guess_bulbs(scene *s, probe *p, double model_size, suspects *released) {
    if (!anything_may_glow(s))
        return true;
    uint32_t mesh_count = s->mesh_count, instance_count = s->instance_count;
    bulb_search b = {s, p, model_size, .of_mesh = calloc(mesh_count, sizeof(fixture *)),
                     .of_instance = calloc(instance_count, sizeof(fixture *))};
    b.failed = !b.of_mesh || !b.of_instance;
    for (uint32_t i = 0; !b.failed && i < s->light_count && probe_steps(p) < MOST_STEPS; i++) {
        const scene_light *light = &s->lights[i];
        if (light->kind == SCENE_LIGHT_SUN || !light->casts_shadow || light_strength(light) == 0)
            continue;
        for (int layer = 0; layer < MOST_LAYERS; layer++)
            if (!mark_bulb(&b, affine_column(&s->nodes[light->node].world_from_node, 3)))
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
