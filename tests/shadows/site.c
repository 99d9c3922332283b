#include "site.h"

#define RADIUS 0.5
#define WALL_END 200 // Less than 1e-5 of the sky lies beyond it.

static void add_wall(kit *k, double x) {
    shape_polygon(&k->shape,
                  (const dvec3[]){{x, -1, -WALL_END}, {x, -1, WALL_END}, {x, 1, WALL_END}, {x, 1, -WALL_END}},
                  4);
    kit_place(k, kit_mesh(k, 0), 0, affine_identity());
}

static void add_sphere(kit *k, uint32_t rings, unsigned attributes) {
    shape_sphere(&k->shape, RADIUS, 2 * rings, rings);
    kit_place(k, kit_mesh(k, attributes), kit_material(k, paint_grey(1), 1), shape_at(0, 1, 0));
}

static void build(kit *k, site_kind kind) {
    if (kind == SITE_SMOOTH_SPHERE || kind == SITE_FACETED_SPHERE) {
        add_sphere(k, 8, kind == SITE_SMOOTH_SPHERE ? SHAPE_NORMALS : 0);
        finish_with_camera(k, (dvec3){0.3, 1.4, 0.7}, (dvec3){0, 1, 0});
        return;
    }
    kit_ground(k, 6, paint_grey(1));
    kit_last_material(k)->double_sided = true;
    if (kind == SITE_CANYON)
        add_wall(k, -0.5);
    if (kind == SITE_CANYON || kind == SITE_WALL)
        add_wall(k, 0.5);
    else
        add_sphere(k, kind == SITE_UNDER_SPHERE ? 24 : 8, SHAPE_NORMALS);
    if (kind == SITE_SEALED_ROOM) {
        shape_box(&k->shape, (dvec3){-1, -0.5, -1}, (dvec3){1, 2, 1});
        kit_place(k, kit_mesh(k, 0), 0, affine_identity());
        finish_with_camera(k, (dvec3){0.8, 0.9, 0.9}, (dvec3){-0.4, 0.9, -1});
    } else {
        finish_with_camera(k, (dvec3){0.05, 0.6, 0.45}, (dvec3){0, 0, 0.1});
    }
}

site site_make(site_kind kind, uint32_t side, uint32_t samples, bool is_moved) {
    site s = {.kind = kind};
    kit k = kit_begin(&s.scene);
    build(&k, kind);
    s.scene.cameras->vertical_fov = radians(85);
    s.scene.cameras->near = 0.05;
    sight unmoved = sight_of(&s.scene, side, side, samples);

    dquat turn = dquat_from_axis_angle((dvec3){0.48, 0.6, 0.64}, is_moved ? 2.1 : 0);
    affine motion = affine_from_trs((dvec3){0, 0, 0}, turn, (dvec3){1, 1, 1});
    move_scene(&s.scene, &motion);
    shift_scene(&s.scene, dvec3_scale((dvec3){-6378137.3, 1200.7, 4510023.9}, is_moved));
    s.site_from_relative =
        affine_from_trs(sight_eye(&unmoved), (dquat){-turn.x, -turn.y, -turn.z, turn.w}, (dvec3){1, 1, 1});
    s.sight = sight_of(&s.scene, side, side, samples);
    s.seen = truth_trace(&s.scene, NULL, &s.sight);
    return s;
}

void site_free(site *s) {
    truth_free(&s->seen);
    scene_free(&s->scene);
}

bool site_find_ground(const site *s, size_t sample, dvec3 *place) {
    const truth_sample *seen = &s->seen.samples[sample];
    *place = affine_point(&s->site_from_relative, seen->point);
    // The ground's two triangles make one surface where they share a pixel, and it may lie on either.
    const truth_sample *first = seen - sample % s->sight.samples;
    for (const truth_sample *other = first; other < first + s->sight.samples; other++)
        if (other->instance == 0 && other->triangle != seen->triangle)
            return false;
    return seen->instance == 0 && seen->hair > 0;
}

// Returns the share of the sky that is open between the zenith and a wall.
static double open_up_to_wall(double distance) {
    return distance / hypot(distance, 1) / 2;
}

// The result is negative where no formula holds.
static double share_at(const site *s, size_t sample) {
    dvec3 place;
    if (s->kind > SITE_UNDER_SPHERE)
        return s->kind != SITE_SEALED_ROOM;
    if (!site_find_ground(s, sample, &place))
        return -1;
    if (s->kind == SITE_UNDER_SPHERE)
        return 1 - RADIUS * RADIUS / pow(dvec3_length(dvec3_sub(place, (dvec3){0, 1, 0})), 3);
    return open_up_to_wall(0.5 - place.x) + (s->kind == SITE_CANYON ? open_up_to_wall(0.5 + place.x) : 0.5);
}

site_errors site_measure(const site *s, const openness *found) {
    site_errors errors = {0};
    size_t judged = 0;
    for (size_t i = 0; i < found->count; i++) {
        double expected = share_at(s, i), error = found->at[i].share - expected;
        if (expected < 0 || s->seen.samples[i].instance == SCENE_NONE)
            continue;
        judged++;
        errors.worst = fmax(errors.worst, fabs(error));
        errors.mean += error;
        errors.rms += error * error;
    }
    assert_in_range(judged, found->count / 4, found->count);
    return (site_errors){errors.worst, errors.mean / (double)judged, sqrt(errors.rms / (double)judged)};
}

// A filtered sky has noise. All its pixels share 16 times `rays` directions, so their mean may be out by the
// weight of one. A guessed normal may be far out at a crease or a silhouette.
static site_errors promised(site_kind kind, site_normals normals, uint32_t rays) {
    if (kind == SITE_SEALED_ROOM || (kind > SITE_UNDER_SPHERE && normals != NORMALS_GUESSED))
        return (site_errors){0, 0, 0};
    if (rays >= 256 && normals != NORMALS_GUESSED)
        return (site_errors){normals == NORMALS_EXACT ? 0.01 : 1, 0.01, 0.01};
    return (site_errors){1, fmax(0.01, 1.0 / (16 * rays)), rays >= 32 ? 0.025 : 0.05};
}

void assert_site_is_right(const site *s, const openness *found, site_normals normals, uint32_t rays,
                          const char *label) {
    static const char *const names[] = {"canyon",        "wall",           "ground under a sphere",
                                        "smooth sphere", "faceted sphere", "sealed room"};
    site_errors got = site_measure(s, found), most = promised(s->kind, normals, rays);
    if (!(got.worst <= most.worst && fabs(got.mean) <= most.mean && got.rms <= most.rms))
        fail_msg("%s, %u rays, %u samples: the %s is out by up to %g, by %g on average and by %g RMS", label,
                 rays, s->sight.samples, names[s->kind], got.worst, got.mean, got.rms);
}
