#include "gltf/solids/solids.h"

#include "base/random.h"
#include "gltf/solids/build.h"
#include "gltf/solids/extent.h"
#include "gltf/solids/spacing.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// These are shares of the model's diagonal, which spans some 700 pixels of a picture.
#define DOT_RADIUS (1.0 / 250)
#define SURFACE_SPACING (1.0 / 100) // The dots of a cloud that is denser than this grow until they merge.
#define MERGED_DOT_RADIUS (1.0 / 60)
#define WIRE_WIDTH (1.0 / 400)
#define EDGE_WIDTH (1.0 / 800)

// A mesh this many times as large as all the points and lines is a ground or a sky, which must not fatten
// them.
#define BACKDROP_SIZE 8
// A few points and lines make a model at most this many times as large as its faces.
#define LOOSE_REACH 2
#define DOT_RANGE 8.0  // A dot's radius stays within this factor of what is usual in its cloud.
#define CORE_DEPTH 0.6 // In radii of its dots.
#define FAR_ORIGIN 16  // Floats lose a solid's shape beyond this many sizes of the model.
// Further copies of meshes, for instances of other scales, stop at this many points and segments.
#define MOST_REPEATED 500000

// A build is the solids of one mesh, for all its instances of about one scale.
typedef struct build {
    uint32_t mesh;
    dvec3 origin;
    bool is_surface; // Its dots are close enough to merge.
    uint32_t core;   // The mesh that casts its shadows for it, or 0. See add_core.
} build;

typedef struct solid_maker {
    reader *reader;
    const mesh_set *meshes;
    const affine *placements;
    double size, wire_width;
    bool has_faces;
    uint64_t dot_count, repeated;

    scene_mesh *sources;    // For each of the planned meshes, its points or lines once it has a build.
    uint32_t *first_builds; // For each, that build.
    build *builds;
    uint32_t build_count;
    json_t *known; // It maps a mesh and a scale to their build.
} solid_maker;

// Lines that lie within the box of the faces are taken for their edges.
static void measure_model(solid_maker *m, const uint32_t *solids, uint32_t solid_count, uint32_t *faces,
                          uint32_t face_count) {
    const scene *s = m->reader->scene;
    dbox own = extent_measure(s, m->placements, solids, solid_count);
    double most = dbox_diagonal(own) > 0 ? BACKDROP_SIZE * dbox_diagonal(own) : INFINITY;
    uint32_t small_count = extent_put_small_first(m->reader, m->placements, faces, face_count, most);
    uint32_t measured_count = small_count ? small_count : face_count;
    dbox faced = extent_measure(s, m->placements, faces, measured_count);
    m->has_faces = face_count > 0;
    m->size = fmin(dbox_diagonal(dbox_union(own, faced)), small_count ? INFINITY : most);
    // A far loose vertex or axis that was sized by its distance would be too thick for staging to pass over.
    if (dbox_diagonal(faced) > 0 && EXTENT_VERTICES_A_STRAY * extent_count_vertices(s, solids, solid_count) <=
                                        extent_count_vertices(s, faces, measured_count))
        m->size = fmin(m->size, LOOSE_REACH * dbox_diagonal(faced));
    if (!(m->size > 0 && isfinite(m->size)))
        m->size = 1;
    faced = dbox_widened(faced, 0.1 * dbox_diagonal(faced));
    m->wire_width =
        m->size * (dbox_holds(faced, own.lo) && dbox_holds(faced, own.hi) ? EDGE_WIDTH : WIRE_WIDTH);
}

// A transform that flattens its mesh cannot be undone, so its greatest scale stands in for it.
static solid_space space_of(const affine *placement) {
    dvec3 x = affine_column(placement, 0), y = affine_column(placement, 1), z = affine_column(placement, 2);
    double most = fmax(dvec3_length(x), fmax(dvec3_length(y), dvec3_length(z)));
    double volume = affine_determinant(placement), hand = volume < 0 ? -1 : 1;
    affine map = affine_from_columns(dvec3_scale(x, hand), dvec3_scale(y, hand), dvec3_scale(z, hand),
                                     (dvec3){0, 0, 0});
    if (!(isnormal(volume) && fabs(volume) > 1e-14 * most * most * most)) {
        double scale = isnormal(most * most * most) ? most : 1;
        map = affine_from_trs((dvec3){0, 0, 0}, (dquat){0, 0, 0, 1}, (dvec3){scale, scale, scale});
    }
    return (solid_space){.world_from_mesh = map, .mesh_from_world = affine_inverse(&map)};
}

// Spaces share a key if their axes have about the same lengths and angles, however they are turned.
static void write_key(char *key, size_t size, const scene_instance *instance, const solid_space *space) {
    int used = snprintf(key, size, "%u", instance->mesh);
    for (int i = 0; i < 3; i++) {
        dvec3 axis = affine_column(&space->world_from_mesh, i);
        dvec3 next = affine_column(&space->world_from_mesh, (i + 1) % 3);
        used += snprintf(key + used, size - (size_t)used, " %ld %ld", lround(2 * log2(dvec3_length(axis))),
                         lround(4 * dvec3_dot(dvec3_normalize(axis), dvec3_normalize(next))));
    }
}

// Discs that overlap would speckle each other with shadow. So a lit surface leaves its shadows to a core of
// half as many, which lies hidden just beneath it.
static bool add_core(reader *r, const scene_mesh *points, const solid_space *space, dot_style style,
                     build *b) {
    scene_mesh half = *points;
    half.triangle_count = (points->triangle_count + 1) / 2;
    half.indices = reader_allocate(r, half.triangle_count, sizeof(uint32_t[3]));
    rng random = {0};
    for (size_t i = 0; half.indices && i < half.triangle_count; i++)
        memcpy(half.indices + 3 * i,
               points->indices + 3 * rng_stratified(&random, i, half.triangle_count, points->triangle_count),
               sizeof(uint32_t[3]));
    b->core = r->scene->mesh_count;
    scene_mesh *core = half.indices ? reader_allocated(r, scene_add_mesh(r->scene)) : NULL;
    style.sinking = CORE_DEPTH;
    bool ok = core && build_dots(r, &half, space, style, core);
    free(half.indices);
    return ok;
}

// Points that spread evenly over a surface of this size would lie about `size / sqrt(count)` apart. That
// keeps those along a curve in sight, and the median keeps stray ones small.
static bool make_dots(solid_maker *m, const scene_mesh *points, const solid_space *space, dbox box,
                      bool wants_core, build *b) {
    affine centred = space->world_from_mesh;
    dvec3 shift = affine_direction(&centred, dbox_centre(box));
    centred = affine_from_columns(affine_column(&centred, 0), affine_column(&centred, 1),
                                  affine_column(&centred, 2), dvec3_scale(shift, -1));
    float typical;
    float *radii = spacing_measure(m->reader, points, &centred, &typical);
    if (!radii)
        return false;
    double least = dbox_diagonal(dbox_mapped(box, &centred)) / sqrt(points->vertex_count) / DOT_RANGE;
    b->is_surface = typical < SURFACE_SPACING * m->size;
    double most = b->is_surface ? fmin(MERGED_DOT_RADIUS * m->size, DOT_RANGE * fmax(typical, least))
                                : DOT_RADIUS * m->size;
    // Through a pinhole in a lit surface shows its dark inside.
    double overlap = points->normals ? 1.4 : 1;
    for (uint32_t i = 0; i < points->vertex_count; i++)
        radii[i] = (float)fmin(b->is_surface ? overlap * fmin(fmax(radii[i], least), most) : most, FLT_MAX);
    dot_style style = {radii, m->dot_count, .lies_flat = b->is_surface};
    bool ok = build_dots(m->reader, points, space, style, &m->reader->scene->meshes[b->mesh]) &&
              (!(b->is_surface && wants_core) || add_core(m->reader, points, space, style, b));
    free(radii);
    return ok;
}

// The first build of a mesh takes its place in the scene, and each later one is a new mesh.
static bool add_build(solid_maker *m, uint32_t index, solid_space space) {
    scene *s = m->reader->scene;
    scene_instance *instance = &s->instances[index];
    uint32_t planned = instance->mesh;
    scene_mesh *source = &m->sources[planned];
    build *b = &m->builds[m->build_count];
    if (source->positions) {
        m->repeated += source->triangle_count;
        b->mesh = s->mesh_count;
        if (!reader_allocated(m->reader, scene_add_mesh(s)))
            return false;
    } else {
        b->mesh = planned;
        *source = s->meshes[planned];
        s->meshes[planned] = (scene_mesh){0};
        m->first_builds[planned] = m->build_count;
    }
    m->build_count++;

    dbox box = extent_of_mesh(source);
    double distance = dvec3_length(affine_direction(&space.world_from_mesh, dbox_centre(box)));
    if (source->influence_count == 0 && distance > FAR_ORIGIN * m->size)
        b->origin = space.origin = dbox_centre(box);
    const scene_material *material = &s->materials[instance->material];
    bool wants_core = instance->casts_shadow && !material->unlit && material->alpha != SCENE_ALPHA_BLEND;
    return mesh_topology(m->reader, m->meshes, planned) == TOPOLOGY_POINTS
               ? make_dots(m, source, &space, box, wants_core, b)
               : build_wires(m->reader, source, &space, m->wire_width, &s->meshes[b->mesh]);
}

static const build *build_for(solid_maker *m, uint32_t index, const affine *placement) {
    const scene_instance *instance = &m->reader->scene->instances[index];
    solid_space space = space_of(placement);
    char key[160];
    write_key(key, sizeof key, instance, &space);
    json_t *known = json_object_get(m->known, key);
    if (known)
        return &m->builds[json_integer_value(known)];
    const scene_mesh *source = &m->sources[instance->mesh];
    if (source->positions && m->repeated + source->triangle_count > MOST_REPEATED)
        return &m->builds[m->first_builds[instance->mesh]];
    if (json_object_set_new(m->known, key, json_integer(m->build_count)) != 0)
        reader_out_of_memory(m->reader);
    return !m->reader->failed && add_build(m, index, space) ? &m->builds[m->build_count - 1] : NULL;
}

// A child of the instance's node gives back the origin that was taken from its mesh.
static void move_to_origin(reader *r, scene_instance *instance, dvec3 origin) {
    scene *s = r->scene;
    affine offset = affine_from_trs(origin, (dquat){0, 0, 0, 1}, (dvec3){1, 1, 1});
    uint32_t weight_count = s->nodes[instance->node].weight_count;
    bool has_room = reader_charge(r, 1, sizeof(scene_node) + 2 * sizeof(float) * weight_count);
    scene_node *node = has_room ? reader_allocated(r, scene_add_node(s, instance->node, offset)) : NULL;
    if (!node)
        return;
    node->translation = origin;
    node->name = reader_copy(r, s->nodes[instance->node].name);
    node->shares_weights = true;
    if (weight_count > 0 && !scene_add_weights(node, weight_count))
        reader_out_of_memory(r);
    instance->node = s->node_count - 1;
}

// Wires and scattered dots are drawn far thicker than they are, so their shadows would streak and spot the
// faces that they mark.
static void make_solid(solid_maker *m, uint32_t index, const affine *placement) {
    const build *b = build_for(m, index, placement);
    if (!b)
        return;
    scene_instance *instance = &m->reader->scene->instances[index];
    instance->mesh = b->mesh;
    instance->is_points_or_lines = true;
    if (!instance->is_shadow_stated) {
        instance->casts_shadow = b->is_surface || !m->has_faces;
        instance->is_mark = !b->is_surface;
    }
    instance->is_shadow_stated = true;
    if (dvec3_length(b->origin) > 0)
        move_to_origin(m->reader, instance, b->origin);
    if (b->core && instance->casts_shadow && reader_charge(m->reader, 1, sizeof *instance)) {
        scene_instance caster = *instance;
        caster.mesh = b->core;
        instance->casts_shadow = false;
        instance = reader_allocated(m->reader, scene_add_instance(m->reader->scene, 0, 0, 0));
        if (instance)
            *instance = caster;
    }
}

void make_solids(reader *r, const mesh_set *meshes) {
    if (r->failed || meshes->point_count + meshes->segment_count == 0)
        return;
    scene *s = r->scene;
    uint32_t planned_count = s->mesh_count, solid_count = 0, face_count = 0;
    uint32_t *solids = reader_scratch(r, s->instance_count, sizeof *solids);
    uint32_t *faces = reader_scratch(r, s->instance_count, sizeof *faces);
    for (uint32_t i = 0; i < s->instance_count && !r->failed; i++) {
        if (mesh_topology(r, meshes, s->instances[i].mesh) < TOPOLOGY_TRIANGLES)
            solids[solid_count++] = i;
        else
            faces[face_count++] = i;
    }
    solid_maker m = {r, meshes, extent_place_nodes(r), .dot_count = r->points_read};
    m.sources = reader_scratch(r, planned_count, sizeof *m.sources);
    m.first_builds = reader_scratch(r, planned_count, sizeof *m.first_builds);
    m.builds = reader_scratch(r, solid_count, sizeof *m.builds);
    affine *placements = reader_scratch(r, solid_count, sizeof *placements);
    if (r->failed)
        return;
    measure_model(&m, solids, solid_count, faces, face_count);
    for (uint32_t i = 0; i < solid_count; i++)
        placements[i] = extent_placement(s, m.placements, &s->instances[solids[i]], 0);

    m.known = reader_allocated(r, json_object());
    for (uint32_t i = 0; i < solid_count && !r->failed; i++)
        make_solid(&m, solids[i], &placements[i]);
    json_decref(m.known);
    for (uint32_t i = 0; i < planned_count; i++)
        scene_free_mesh(&m.sources[i]);
    if (!r->failed)
        scene_place(s);
}
