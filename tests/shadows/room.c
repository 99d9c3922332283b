#include "room.h"

#define CEILING 2.0
#define FILTER_REACH 0.3 // a little over two pixels

// The walls are at 1 and -1. The last place is in the ceiling itself, where a moved room cannot keep it.
static const dvec3 places[] = {{0.95, 0.7, 0.3},
                               {0.999, 0.4, -0.5},
                               {0.97, CEILING - 0.03, 0.97},
                               {1.05, 0.7, 0.3},
                               {0.5, CEILING, 0.25}};
static const float radii[] = {1e-6f, 0.05f, 0.25f, 3, 1000};

static void add_lamps(kit *k, dvec3 place) {
    for (uint32_t i = 0; i < COUNT_OF(radii); i++) {
        if (k->scene->light_count % 2)
            add_spot(k, place, (dvec3){0, -9, 0}, 1, 2);
        else
            kit_lamp_at(k, place, paint_grey(1), 1, INFINITY);
        k->scene->lights[k->scene->light_count - 1].size = radii[i];
    }
}

void add_tiles(shape_builder *b, dvec3 corner, dvec3 across, dvec3 down, uint32_t tiles) {
    uint32_t first = b->vertex_count;
    for (uint32_t row = 0; row <= tiles; row++)
        for (uint32_t column = 0; column <= tiles; column++) {
            dvec3 step = dvec3_add(dvec3_scale(across, (double)column / tiles),
                                   dvec3_scale(down, (double)row / tiles));
            shape_add_vertex(b, (shape_vertex){.position = dvec3_add(corner, step),
                                               .normal = dvec3_normalize(dvec3_cross(down, across))});
        }
    shape_add_grid(b, first, tiles + 1, tiles + 1);
}

static void add_tiled_box(shape_builder *b, dvec3 lo, dvec3 hi) {
    const dvec3 sides[] = {{hi.x - lo.x, 0, 0}, {0, hi.y - lo.y, 0}, {0, 0, hi.z - lo.z}};
    for (int i = 0; i < 3; i++) {
        add_tiles(b, lo, sides[i], sides[(i + 1) % 3], 16);
        add_tiles(b, hi, dvec3_scale(sides[(i + 1) % 3], -1), dvec3_scale(sides[i], -1), 16);
    }
}

static room room_with(void (*add_box)(shape_builder *, dvec3, dvec3), scene_alpha walls, bool is_moved) {
    room r = {.through = walls == SCENE_ALPHA_BLEND ? 0.5 : 0};
    kit k = kit_begin(&r.scene);
    kit_ground(&k, 6, paint_grey(1));
    add_box(&k.shape, (dvec3){-1, -0.5, -1}, (dvec3){1, CEILING, 1});
    kit_place(&k, kit_mesh(&k, 0), kit_material(&k, paint_grey(1), 1), affine_identity());
    kit_last_material(&k)->alpha = walls;
    kit_last_material(&k)->base_color[3] = (float)(1 - r.through);
    // With both kinds of alpha in each such room, they share their pipelines, which are slow to compile.
    if (walls != SCENE_ALPHA_OPAQUE) {
        kit_place(&k, r.scene.mesh_count - 1, kit_material(&k, paint_grey(1), 1), shape_at(0, -50, 0));
        kit_last_material(&k)->alpha = walls == SCENE_ALPHA_MASK ? SCENE_ALPHA_BLEND : SCENE_ALPHA_MASK;
        kit_last_material(&k)->base_color[3] = 0.75f;
    }
    for (uint32_t i = 0; i < COUNT_OF(places) - is_moved; i++)
        add_lamps(&k, places[i]);
    // One column of pixels is 2 mm outside a wall, and so sees the lamps along it.
    dvec3 below_eye = {-0.0605, 0, 0};
    finish_with_camera(&k, dvec3_add(below_eye, (dvec3){0, 1.5, 0}), below_eye);
    r.scene.cameras->orthographic = true;
    r.scene.cameras->half_height = 2;

    dquat turn = dquat_from_axis_angle((dvec3){0.48, 0.6, 0.64}, is_moved ? 2.1 : 0);
    affine motion = affine_from_trs(dvec3_scale((dvec3){9.3, -4.7, 13.9}, is_moved), turn, (dvec3){1, 1, 1});
    move_scene(&r.scene, &motion);
    r.room_from_world = affine_inverse(&motion);
    r.sight = sight_of(&r.scene, 32, 32, 1);
    return r;
}

room room_make(scene_alpha walls, bool is_moved) {
    return room_with(shape_box, walls, is_moved);
}

room room_make_tiled(scene_alpha walls, bool is_moved) {
    return room_with(add_tiled_box, walls, is_moved);
}

void assert_floor_is_right(const room *r, const shares *a, size_t sample, dvec3 place, double blur) {
    double outside = fmax(fabs(place.x), fabs(place.z)) - 1;
    for (uint32_t light = 0; light < r->scene.light_count; light++) {
        bool is_lamp_outside = places[light / COUNT_OF(radii)].x > 1;
        double radius = radii[light % COUNT_OF(radii)];
        // Outside, the room itself may hide some of the lamp.
        if (is_lamp_outside && outside > 0 && (place.x < 1 || radius > 1))
            continue;
        double expected = is_lamp_outside == (outside > 0) ? 1 : r->through;
        double to_edge = is_lamp_outside ? fmin(fabs(outside), fabs(place.x - 1)) : fabs(outside);
        double tolerance = expected > 0 && to_edge < FILTER_REACH ? blur : 0;
        // A sample within rounding of the ceiling may count as hidden.
        if (expected > 0 && places[light / COUNT_OF(radii)].y == CEILING)
            tolerance += 0.04;
        double share = shares_at(a, sample, light);
        if (fabs(share - expected) > tolerance + (expected == 0.5 ? 0.005 : 0))
            fail_msg("%s, %u rays: lamp %u of radius %g gives (%.3f, %.3f) %.3f, not %g", a->tracer,
                     a->penumbra_rays, light, radius, place.x, place.z, share, expected);
    }
}

void assert_walls_hold(const room *r, const shares *a, double blur) {
    for (size_t i = 0; i < sight_sample_count(&r->sight); i++) {
        dvec3 start = dvec3_add(sight_eye(&r->sight), sight_sample_ray(&r->sight, i, 0, 0).origin);
        assert_floor_is_right(r, a, i, affine_point(&r->room_from_world, start), blur);
    }
}
