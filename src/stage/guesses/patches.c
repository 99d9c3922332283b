#include "stage/guesses/patches.h"

#include "stage/sight/material_sample.h"
#include "stage/sight/posed.h"

#include <stdlib.h>

// Exporters split vertices along seams and creases, so corners are joined by their places.
typedef struct corner {
    float place[3];
    uint32_t triangle;
} corner;

static int compare_corners(const void *first, const void *second) {
    const corner *a = first, *b = second;
    for (int axis = 0; axis < 3; axis++)
        if (a->place[axis] != b->place[axis])
            return a->place[axis] < b->place[axis] ? -1 : 1;
    return 0;
}

// This is union-find, in which a set's root is its first triangle.
static uint32_t root_of(uint32_t *parents, uint32_t triangle) {
    while (parents[triangle] != triangle)
        triangle = parents[triangle] = parents[parents[triangle]];
    return triangle;
}

static void unite_sets(uint32_t *parents, uint32_t a, uint32_t b) {
    a = root_of(parents, a);
    b = root_of(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

static size_t list_glowing(const scene *s, const scene_instance *instance, uint32_t *parents,
                           corner *corners) {
    const scene_mesh *mesh = &s->meshes[instance->mesh];
    size_t count = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        triangle_point centre = {t, 1.0 / 3, 1.0 / 3};
        parents[t] =
            sample_glows(s, instance, centre) || sample_is_diffuser(s, instance, centre) ? t : SCENE_NONE;
        for (size_t i = 0; parents[t] == t && i < 3; i++) {
            const float *p = mesh->positions + 3 * (size_t)mesh->indices[3 * (size_t)t + i];
            corners[count++] = (corner){{p[0], p[1], p[2]}, t};
        }
    }
    return count;
}

bool patches_find(patches *found, const scene *s, const scene_instance *instance) {
    const scene_mesh *mesh = &s->meshes[instance->mesh];
    *found = (patches){.of_triangle = malloc(mesh->triangle_count * sizeof *found->of_triangle)};
    uint32_t *parents = found->of_triangle;
    corner *corners = malloc(3 * (size_t)mesh->triangle_count * sizeof *corners);
    if (!parents || !corners) {
        free(corners);
        return false;
    }
    size_t corner_count = list_glowing(s, instance, parents, corners);
    qsort(corners, corner_count, sizeof *corners, compare_corners);
    for (size_t i = 1; i < corner_count; i++)
        if (compare_corners(&corners[i - 1], &corners[i]) == 0)
            unite_sets(parents, corners[i - 1].triangle, corners[i].triangle);
    free(corners);

    // A parent comes before its child, so it already holds its patch's number.
    uint32_t count = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++)
        if (parents[t] != SCENE_NONE)
            found->of_triangle[t] = parents[t] == t ? count++ : found->of_triangle[parents[t]];
    found->each = calloc((size_t)count + 1, sizeof *found->each);
    for (uint32_t i = 0; found->each && i < count; i++)
        found->each[i].box = dbox_empty();
    for (uint32_t t = 0; found->each && t < mesh->triangle_count; t++) {
        for (int i = 0; found->of_triangle[t] != SCENE_NONE && i < 3; i++) {
            dbox *box = &found->each[found->of_triangle[t]].box;
            *box = dbox_with_point(*box, posed_corner(mesh, mesh->positions, t, i));
        }
    }
    return found->each != NULL;
}

void patches_free(patches *found) {
    free(found->of_triangle);
    free(found->each);
}
