#include "stage/guesses/guesses.h"

#include "scene/material.h"
#include "stage/sight/posed.h"

#include <stdlib.h>

#define BLACK 0.03f
#define MOST_OPEN 0.4     // A shell's opening over its area. A bowl has 0.5.
#define LEAST_VOLUME 1e-4 // The volume for an area of 1. A sphere has 0.09.
#define SAMPLES 32
#define WIDEST_GAP 0.4     // The gap between a shell and its model, over the way across the shell.
#define LEAST_HUGGING 0.55 // A share of the shell's area. Even a low room's floor has under 0.5.
#define MOST_STEPS 20000000

// This caches what is known of a mesh.
typedef struct shell {
    bool is_examined;
    bool is_tried, hugs; // They hold the result for the mesh's last instance.
    // These triangles are spread evenly over its area. It is null unless the mesh is inside out.
    uint32_t (*samples)[SAMPLES];
} shell;

static bool is_plain(const scene_material *m) {
    return !m->double_sided && m->textures[SCENE_SLOT_BASE_COLOR].image == SCENE_NONE;
}

static bool is_black_ink(const scene_material *m) {
    return is_plain(m) && strongest_channel(m->base_color) < BLACK;
}

// Any other colour must be unlit to look flat.
static bool is_ink(const scene_material *m) {
    return is_black_ink(m) || (is_plain(m) && m->unlit);
}

static dvec3 face_of(const dvec3 p[3]) {
    return dvec3_scale(dvec3_cross(dvec3_sub(p[1], p[0]), dvec3_sub(p[2], p[0])), 0.5);
}

static dvec3 middle_of(const dvec3 p[3]) {
    return dvec3_scale(dvec3_add(dvec3_add(p[0], p[1]), p[2]), 1.0 / 3);
}

// Corners are measured from the mesh's first, so that map coordinates do not swamp the sums.
static void read_triangle(const scene_mesh *mesh, uint32_t triangle, dvec3 p[3]) {
    for (int i = 0; i < 3; i++)
        p[i] = dvec3_sub(posed_corner(mesh, mesh->positions, triangle, i),
                         posed_corner(mesh, mesh->positions, 0, 0));
}

// The faces of a closed surface sum to nothing, and its volume is negative where they face inward. A shell
// may lack its underside, so the volume is that of the cone from its middle.
static bool is_inside_out(const scene_mesh *mesh, double *area) {
    dvec3 opening = {0, 0, 0}, moment = {0, 0, 0};
    double volume = *area = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        dvec3 p[3];
        read_triangle(mesh, t, p);
        dvec3 face = face_of(p);
        opening = dvec3_add(opening, face);
        *area += dvec3_length(face);
        moment = dvec3_add(moment, dvec3_scale(middle_of(p), dvec3_length(face)));
        volume += dvec3_dot(p[0], face) / 3;
    }
    if (dvec3_length(opening) >= MOST_OPEN * *area)
        return false;
    volume -= dvec3_dot(moment, opening) / (3 * *area);
    return volume < -LEAST_VOLUME * *area * sqrt(*area);
}

static bool examine(shell *known, const scene_mesh *mesh) {
    double area, so_far = 0;
    known->is_examined = true;
    if (!is_inside_out(mesh, &area))
        return true;
    known->samples = calloc(1, sizeof *known->samples);
    for (uint32_t t = 0, next = 0; known->samples && t < mesh->triangle_count; t++) {
        dvec3 p[3];
        read_triangle(mesh, t, p);
        for (so_far += dvec3_length(face_of(p)); next < SAMPLES && so_far > (next + 0.5) * area / SAMPLES;
             next++)
            (*known->samples)[next] = t;
    }
    return known->samples != NULL;
}

typedef struct placed_shell {
    const scene *scene;
    uint32_t instance;
} placed_shell;

static probe_verdict judge_model(void *user, const probe_hit *hit) {
    const placed_shell *from = user;
    const scene_material *material = &from->scene->materials[from->scene->instances[hit->instance].material];
    bool is_model = hit->instance != from->instance && !is_black_ink(material);
    return is_model && (hit->is_front || material->double_sided) ? PROBE_KEEP : PROBE_PASS;
}

// An outline has a model just inside it nearly everywhere. A black room has mostly air.
static bool hugs_a_model(const scene *s, probe *p, uint32_t instance, const uint32_t samples[SAMPLES]) {
    int hugging = 0, closed = 0;
    for (int i = 0; i < SAMPLES; i++) {
        dvec3 corners[3];
        probe_triangle(p, instance, samples[i], corners);
        dvec3 face = face_of(corners);
        bvh_ray inward = {middle_of(corners), dvec3_normalize(face), 1e-4 * sqrt(dvec3_length(face)),
                          INFINITY};
        probe_hit hit;
        if (!probe_cast(p, inward, instance, NULL, NULL, &hit))
            continue;
        closed++;
        inward.near = 0;
        inward.far = WIDEST_GAP * hit.distance;
        hugging += probe_cast(p, inward, SCENE_NONE, judge_model, &(placed_shell){s, instance}, &hit);
    }
    return hugging > LEAST_HUGGING * closed;
}

bool guess_outlines(scene *s, probe *p, suspects *released) {
    shell *shells = calloc((size_t)s->mesh_count + 1, sizeof *shells);
    bool ok = shells != NULL;
    for (uint32_t i = 0; ok && i < s->instance_count; i++) {
        const scene_instance *instance = &s->instances[i];
        shell *known = &shells[instance->mesh];
        if (instance->is_shadow_stated || !is_ink(&s->materials[instance->material]))
            continue;
        ok = known->is_examined || examine(known, &s->meshes[instance->mesh]);
        if (!known->samples)
            continue;
        // In a crowd, the later copies of a mesh go as the last one did.
        if (!known->is_tried || (probe_steps(p) < MOST_STEPS && !probe_is_crowded(p)))
            known->hugs = hugs_a_model(s, p, i, *known->samples);
        known->is_tried = true;
        if (known->hugs)
            release_shadow(s, i, released);
    }
    for (uint32_t i = 0; shells && i < s->mesh_count; i++)
        free(shells[i].samples);
    free(shells);
    return ok && !probe_failed(p);
}
