#include "stage/bounds/clusters.h"

#include "stage/sight/posed.h"

#include <stdlib.h>
#include <string.h>

#define FLATNESS 0.999 // The mean cosine of a flat cluster's faces, which is within 3 degrees.
#define MOST_HALVINGS 6

typedef struct fragment {
    triangle_point corners[3];
} fragment;

// A soup is a mesh's triangles, followed by the fragments that stand in for the partly transparent ones.
typedef struct soup {
    const scene_mesh *mesh;
    const float *positions;
    fragment *fragments;
    uint32_t fragment_count;
} soup;

static void corners_of(const soup *all, uint32_t index, dvec3 corners[3]) {
    const fragment *cut =
        index < all->mesh->triangle_count ? NULL : &all->fragments[index - all->mesh->triangle_count];
    dvec3 whole[3];
    for (int i = 0; i < 3; i++)
        corners[i] = whole[i] =
            posed_corner(all->mesh, all->positions, cut ? cut->corners[0].triangle : index, i);
    for (int i = 0; cut && i < 3; i++)
        corners[i] =
            dvec3_add(whole[0], dvec3_add(dvec3_scale(dvec3_sub(whole[1], whole[0]), cut->corners[i].u),
                                          dvec3_scale(dvec3_sub(whole[2], whole[0]), cut->corners[i].v)));
}

static piece piece_at(const void *user, uint32_t index) {
    dvec3 corners[3];
    corners_of(user, index, corners);
    return piece_of_triangle(corners);
}

static triangle_point halfway(triangle_point a, triangle_point b) {
    return (triangle_point){a.triangle, (a.u + b.u) / 2, (a.v + b.v) / 2};
}

// Subdivides a triangle until each fragment is transparent, or is visible at all its corners. Returns whether
// the whole triangle counts as visible. If it does not, its visible fragments have been added to the soup.
static bool sift_triangle(soup *all, alpha_pyramids *pyramids, const scene_instance *instance,
                          uint32_t triangle, int halvings) {
    struct {
        fragment fragment;
        int depth;
    } stack[3 * MOST_HALVINGS + 1] = {{{{{triangle, 0, 0}, {triangle, 1, 0}, {triangle, 0, 1}}}, 0}};
    for (int size = 1; size > 0;) {
        fragment f = stack[--size].fragment;
        int depth = stack[size].depth, seen = 0;
        for (int i = 0; i < 3; i++)
            seen += !is_point_transparent(pyramids, instance, f.corners[i]);
        if (seen == 0 && is_region_transparent(pyramids, instance, f.corners))
            continue;
        if (seen == 3 || depth == halvings) {
            if (depth == 0)
                return true;
            all->fragments[all->fragment_count++] = f;
            continue;
        }
        triangle_point a = f.corners[0], b = f.corners[1], c = f.corners[2];
        triangle_point ab = halfway(a, b), bc = halfway(b, c), ca = halfway(c, a);
        const fragment quarters[4] = {{{a, ab, ca}}, {{ab, b, bc}}, {{ca, bc, c}}, {{ab, bc, ca}}};
        for (int i = 0; i < 4; i++) {
            stack[size].fragment = quarters[i];
            stack[size++].depth = depth + 1;
        }
    }
    return false;
}

static void add_point(cluster *c, dvec3 p) {
    memcpy(c->points + 3 * (size_t)c->point_count++, (float[]){(float)p.x, (float)p.y, (float)p.z},
           sizeof(float[3]));
}

// This follows the indices, since meshes that share a buffer hold vertices that they do not use.
static bool gather_cluster(cluster *c, const soup *all, const uint8_t *kinds, piece_kind kind) {
    const scene_mesh *mesh = all->mesh;
    uint32_t count = mesh->triangle_count + all->fragment_count;
    c->piece = piece_empty();
    if (kinds && !memchr(kinds, (int)kind, count))
        return true;
    bool *is_added = calloc(mesh->vertex_count, sizeof *is_added);
    c->points = malloc((mesh->vertex_count + 3 * (size_t)all->fragment_count) * sizeof(float[3]));
    dvec3 aligned = {0, 0, 0};
    double area = 0;
    for (uint32_t t = 0; is_added && c->points && t < count; t++) {
        if (kinds && kinds[t] != kind)
            continue;
        dvec3 corners[3];
        corners_of(all, t, corners);
        for (size_t i = 0; i < 3; i++) {
            bool *mark = t < mesh->triangle_count ? &is_added[mesh->indices[3 * (size_t)t + i]] : NULL;
            if (!mark || !*mark) {
                add_point(c, corners[i]);
                c->piece.box = dbox_with_point(c->piece.box, corners[i]);
            }
            if (mark)
                *mark = true;
        }
        dvec3 face = dvec3_cross(dvec3_sub(corners[1], corners[0]), dvec3_sub(corners[2], corners[0]));
        c->facing = dvec3_add(c->facing, dvec3_abs(face));
        aligned = dvec3_add(aligned, dvec3_scale(face, dvec3_dot(face, aligned) < 0 ? -1 : 1));
        area += dvec3_length(face);
    }
    c->is_flat = dvec3_length(aligned) > FLATNESS * area;
    c->facing = dvec3_scale(c->facing, 1 / (c->facing.x + c->facing.y + c->facing.z));
    bool ok = is_added && c->points;
    free(is_added);
    return ok;
}

static bool sort_soup(mesh_clusters *out, const soup *all, uint8_t *kinds) {
    piece_list pieces = {all->mesh->triangle_count + all->fragment_count, piece_at, all};
    piece body = strays_find(pieces, kinds), strays = piece_empty();
    for (uint32_t i = 0; i < pieces.count; i++) {
        if (kinds[i] == PIECE_STRAY) {
            piece stray = piece_at(all, i);
            piece_add(&strays, &stray);
        }
    }
    if (!gather_cluster(&out->clusters[PIECE_BODY], all, kinds, PIECE_BODY) ||
        !gather_cluster(&out->clusters[PIECE_STRAY], all, kinds, PIECE_STRAY))
        return false;
    out->clusters[PIECE_BODY].piece = body;
    out->clusters[PIECE_STRAY].piece = strays;
    return true;
}

bool cluster_visible(mesh_clusters *out, const scene *s, const scene_instance *instance,
                     const float *positions, alpha_pyramids *pyramids, double most_fragments) {
    *out = (mesh_clusters){0};
    soup all = {.mesh = &s->meshes[instance->mesh], .positions = positions};
    uint32_t count = all.mesh->triangle_count;
    bool has_alpha = is_framed_by_alpha(s, instance);
    int halvings = 0;
    while (has_alpha && halvings < MOST_HALVINGS && ldexp(count, 2 * halvings + 2) <= most_fragments)
        halvings++;
    size_t room = halvings ? (size_t)count << 2 * halvings : 0;
    all.fragments = malloc((room + 1) * sizeof *all.fragments);
    uint8_t *kinds = calloc(count + room, 1);
    bool ok = all.fragments && kinds;
    for (uint32_t t = 0; ok && has_alpha && t < count; t++)
        kinds[t] = sift_triangle(&all, pyramids, instance, t, halvings) ? PIECE_BODY : PIECE_UNSEEN;
    ok = ok && sort_soup(out, &all, kinds);
    free(all.fragments);
    free(kinds);
    return ok;
}

bool cluster_all(mesh_clusters *out, const scene_mesh *mesh, const float *positions) {
    *out = (mesh_clusters){0};
    return gather_cluster(&out->clusters[PIECE_BODY], &(soup){.mesh = mesh, .positions = positions}, NULL,
                          PIECE_BODY);
}

bool cluster_box(mesh_clusters *out, dbox box, affine *world_from_mesh) {
    dvec3 centre = dbox_centre(box), size = dvec3_sub(box.hi, box.lo);
    dbox own = {dvec3_scale(size, -0.5), dvec3_scale(size, 0.5)};
    double area = 2 * (size.x * size.y + size.y * size.z + size.z * size.x);
    *world_from_mesh = affine_from_trs(centre, (dquat){0, 0, 0, 1}, (dvec3){1, 1, 1});
    *out = (mesh_clusters){
        {{{own, own, area, area, 12}, {1.0 / 3, 1.0 / 3, 1.0 / 3}, false, 0, malloc(sizeof(float[8][3]))}}};
    cluster *body = &out->clusters[PIECE_BODY];
    for (int i = 0; body->points && i < 8; i++)
        add_point(body, dbox_corner_toward(own, (dvec3){i & 1, i & 2, i & 4}));
    return body->points != NULL;
}

void mesh_clusters_free(mesh_clusters *p) {
    free(p->clusters[PIECE_BODY].points);
    free(p->clusters[PIECE_STRAY].points);
    *p = (mesh_clusters){0};
}

piece cluster_mapped(const cluster *c, const affine *map) {
    if (c->point_count == 0)
        return piece_empty();
    dvec3 x = affine_column(map, 0), y = affine_column(map, 1), z = affine_column(map, 2);
    dvec3 growths = {dvec3_length(dvec3_cross(y, z)), dvec3_length(dvec3_cross(z, x)),
                     dvec3_length(dvec3_cross(x, y))};
    double growth = dvec3_dot(c->facing, growths);
    const piece *own = &c->piece;
    return (piece){dbox_mapped(own->box, map), dbox_mapped(own->base, map), growth * own->area,
                   growth * own->bulk, own->triangles};
}
