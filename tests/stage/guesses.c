// Outlines, domes and bulbs cast no shadow, and rooms that resemble them do.
#include "props.h"

#include <string.h>

#define ROUNDS 6

// Builds a scene, and returns the instance that is in question.
typedef uint32_t builder(kit *k, int variant);

static bool hides_lamps(const scene *s, uint32_t instance) {
    return s->instances[instance].casts_shadow && !s->instances[instance].is_bulb;
}

// With `word` null, the instance keeps its shadow and nothing is said. Otherwise it loses it, with one note
// that holds the word and its name, unless the file states that it casts one.
static void assert_guess(builder *build, int variants, const char *word) {
    for (int i = 0; i < variants * ROUNDS; i++) {
        int round = i / variants;
        bool is_stated = round == ROUNDS - 1;
        scene s;
        kit k = kit_begin(&s);
        uint32_t suspect = build(&k, i % variants);
        s.nodes[s.instances[suspect].node].name = strdup("Suspect");
        s.instances[suspect].is_shadow_stated = is_stated;
        disguise_scene(&s, round);
        stage(&s, stage_default_options());
        if (hides_lamps(&s, suspect) != (!word || is_stated))
            fail_msg("variant %d, round %d: the shadow is wrong; notes: %s", i % variants, round, notes);
        if (!is_stated) {
            assert_int_equal(note_count, word != NULL);
            assert_true(!word || (strstr(notes, word) && strstr(notes, "\"Suspect\"")));
        }
        scene_free(&s);
    }
}

static uint32_t blacken(scene *s, uint32_t instance) {
    memset(material_of(s, instance)->base_color, 0, sizeof(float[3]));
    return instance;
}

static uint32_t add_room(kit *k) {
    return inside_out(k->scene, add_box(k, (dvec3){-3, 0, -3}, (dvec3){3, 3, 3}));
}

static uint32_t build_outline(kit *k, int variant) {
    double gap = variant % 2 ? 0.2 : 0.01;
    if (variant < 2) {
        add_ball(k, (dvec3){40, -70, 5}, 1);
        return blacken(k->scene, inside_out(k->scene, add_ball(k, (dvec3){40, -70, 5}, 1 + gap)));
    }
    add_box(k, ZERO, (dvec3){1, 4, 2});
    uint32_t shell = add_box(k, dvec3_scale(ONE, -gap), (dvec3){1 + gap, 4 + gap, 2 + gap});
    return blacken(k->scene, inside_out(k->scene, shell));
}

TEST(an_outline_casts_no_shadow) {
    assert_guess(build_outline, 4, "outline");
}

static uint32_t build_coloured_outline(kit *k, int variant) {
    uint32_t shell = build_outline(k, variant);
    scene_material *ink = material_of(k->scene, shell);
    ink->base_color[0] = 0.4f;
    ink->unlit = true;
    material_of(k->scene, 0)->unlit = variant % 2;
    return shell;
}

TEST(nor_does_an_unlit_one_of_any_colour) {
    assert_guess(build_coloured_outline, 4, "outline");
}

// glTF would wind such a rig inside out, but its joints keep its fronts.
static uint32_t build_mirrored_rig(kit *k, int variant) {
    uint32_t shell = build_outline(k, variant);
    add_skin(
        k->scene,
        (uint32_t[]){kit_node(k, SCENE_NONE, affine_from_trs(ZERO, (dquat){0, 0, 0, 1}, (dvec3){-1, 1, 1}))},
        1);
    return shell;
}

TEST(nor_does_that_of_a_mirrored_rig) {
    assert_guess(build_mirrored_rig, 1, "outline");
}

enum {
    EMPTY,
    FLOORED,
    FURNISHED,
    LOW,
    LINED,
    GREY,
    TWO_SIDED,
    OUTWARD,
    SCREEN,
    BLACK_COUNT
};

static uint32_t build_black_thing(kit *k, int variant) {
    scene *s = k->scene;
    if (variant >= GREY) {
        uint32_t shell = variant == SCREEN ? blacken(s, add_sheet(k, 0, 1)) : build_outline(k, 0);
        material_of(s, shell)->base_color[0] = variant == GREY ? 0.1f : 0;
        material_of(s, shell)->double_sided = variant == TWO_SIDED;
        return variant == OUTWARD ? inside_out(s, shell) : shell;
    }
    if (variant == FLOORED || variant == FURNISHED)
        material_of(s, add_sheet(k, 0.1, 2.9))->double_sided = true;
    if (variant == FURNISHED)
        add_box(k, (dvec3){-1, 0, -2}, (dvec3){1, 1.5, 2});
    if (variant == LINED)
        inside_out(s, add_box(k, (dvec3){-2.9, 0.1, -2.9}, (dvec3){2.9, 2.9, 2.9}));
    if (variant != LOW)
        return blacken(s, add_room(k));
    add_box(k, (dvec3){-19.9, 0.01, -19.9}, (dvec3){19.9, 0.2, 19.9});
    return blacken(s, inside_out(s, add_box(k, (dvec3){-20, 0, -20}, (dvec3){20, 2, 20})));
}

TEST(black_rooms_balls_and_screens_cast_theirs) {
    assert_guess(build_black_thing, BLACK_COUNT, NULL);
}

static uint32_t unlit(scene *s, uint32_t instance) {
    material_of(s, instance)->unlit = true;
    return instance;
}

static uint32_t glowing(scene *s, uint32_t instance) {
    material_of(s, instance)->emissive[2] = 1;
    return instance;
}

enum {
    BALL,
    EMISSIVE,
    TIGHT,
    HALF,
    TIGHT_HALF,
    CUBE,
    DOUBLE_SIDED,
    SHADELESS_MODEL,
    SQUASHED,
    TIGHT_CUBE,
    UNDER_SEA,
    DOME_COUNT
};

static uint32_t build_dome(kit *k, int variant) {
    scene *s = k->scene;
    uint32_t model = add_box(k, ZERO, ONE), floor = add_sheet(k, 0, variant == UNDER_SEA ? 1000 : 4), dome;
    material_of(s, model)->unlit = material_of(s, floor)->unlit = variant == SHADELESS_MODEL;
    double radius = variant == TIGHT || variant == TIGHT_HALF || variant == SQUASHED ? 5.7 : 80;
    if (variant == HALF || variant == TIGHT_HALF || variant == SQUASHED) {
        shape_ring outline[9];
        for (int i = 0; i < 9; i++)
            outline[i] = (shape_ring){radius * sin(i * PI / 16),
                                      radius * cos(i * PI / 16) * (variant == SQUASHED ? 0.4 : 1)};
        shape_lathe(&k->shape, outline, 9, 16);
        dome = add_shape(k, affine_identity());
    } else {
        dvec3 corner = dvec3_scale(ONE, variant == CUBE ? 20 : 11);
        dome = variant == CUBE || variant == TIGHT_CUBE ? add_box(k, dvec3_scale(corner, -1), corner)
                                                        : add_ball(k, ZERO, radius);
    }
    material_of(s, dome)->double_sided = variant == DOUBLE_SIDED;
    if (variant != DOUBLE_SIDED)
        inside_out(s, dome);
    return variant == EMISSIVE ? glowing(s, dome) : unlit(s, dome);
}

TEST(a_sky_dome_casts_no_shadow) {
    assert_guess(build_dome, UNDER_SEA, "sky dome");
}

TEST(a_sky_dome_is_not_framed) {
    for (int variant = 0; variant < DOME_COUNT; variant++) {
        scene s;
        kit k = kit_begin(&s);
        uint32_t dome = build_dome(&k, variant);
        s.instances[dome].is_shadow_stated = true;
        dbox bounds = stage(&s, stage_default_options()).bounds;
        assert_point(bounds.lo, variant == UNDER_SEA ? ZERO : (dvec3){-4, 0, -4});
        assert_point(bounds.hi, variant == UNDER_SEA ? ONE : (dvec3){4, 1, 4});
        assert_non_null(strstr(notes, "not framed"));
        scene_free(&s);
    }
}

enum {
    CAP,
    PANORAMA,
    PANORAMA_ON_A_PLAIN,
    PARASOL,
    BILLBOARD,
    TOWN_WALL,
    BOWL,
    BAND_COUNT
};

static uint32_t build_band(kit *k, int variant) {
    add_box(k, ZERO, ONE);
    if (variant != BOWL)
        add_sheet(k, 0, variant == PANORAMA_ON_A_PLAIN ? 80 : 4);
    if (variant == CAP || variant == PARASOL) {
        double r = variant == CAP ? 80 : 4;
        shape_lathe(&k->shape, (shape_ring[]){{0, r}, {0.5 * r, 0.9 * r}, {r, 0.6 * r}}, 3, 16);
    } else if (variant == BILLBOARD) {
        shape_polygon(&k->shape, (dvec3[]){{-200, 0, 40}, {200, 0, 40}, {200, 200, 40}, {-200, 200, 40}}, 4);
    } else {
        shape_lathe(&k->shape, (shape_ring[]){{80, 40}, {80, 0}, {0, 0}}, variant == BOWL ? 3 : 2, 16);
        if (variant == TOWN_WALL)
            shape_lathe(&k->shape, (shape_ring[]){{84, 0}, {84, 42}}, 2, 16);
    }
    return unlit(k->scene, inside_out(k->scene, add_shape(k, affine_identity())));
}

static uint32_t build_no_band(kit *k, int variant) {
    return build_band(k, PARASOL + variant);
}

TEST(a_cap_or_a_panorama_is_a_sky_but_a_parasol_or_a_wall_is_not) {
    assert_guess(build_band, PANORAMA_ON_A_PLAIN, "not framed and casts no shadow");
    assert_guess(build_no_band, BAND_COUNT - PARASOL, NULL);

    scene s;
    kit k = kit_begin(&s);
    uint32_t panorama = build_band(&k, PANORAMA_ON_A_PLAIN);
    assert_point(stage(&s, stage_default_options()).bounds.hi, ONE);
    assert_false(s.instances[panorama].casts_shadow);
    scene_free(&s);
}

TEST(a_sky_box_may_be_six_sheets) {
    scene s;
    kit k = kit_begin(&s);
    add_box(&k, ZERO, ONE);
    for (int face = 0; face < 6; face++) {
        dvec3 axis = {face / 2 == 0, face / 2 == 1, face / 2 == 2},
              place = dvec3_scale(axis, face % 2 ? 9 : -9);
        shape_polygon(&k.shape, (dvec3[]){{-9, -9, 0}, {-9, 9, 0}, {9, 9, 0}, {9, -9, 0}}, 4);
        unlit(&s, add_shape(&k, affine_look_at(place, ZERO)));
    }
    assert_point(stage(&s, stage_default_options()).bounds.lo, ZERO);
    for (uint32_t i = 0; i < 7; i++)
        assert_int_equal(s.instances[i].casts_shadow, i == 0);
    assert_non_null(strstr(notes, "and 5 more"));
    scene_free(&s);
}

enum {
    BAKED_ROOM,
    BAKED_HALL,
    GLOWING_ROOM,
    LIT_DOME,
    GLOBE,
    TWO_SIDED_GLOBE,
    AVATAR,
    FLOORED_ROOM,
    NO_DOME_COUNT
};

static uint32_t build_no_dome(kit *k, int variant) {
    scene *s = k->scene;
    add_box(k, ZERO, variant == BAKED_HALL ? dvec3_scale(ONE, 0.5) : ONE);
    if (variant >= GLOBE && variant <= AVATAR) {
        uint32_t body =
            variant == AVATAR ? add_box(k, (dvec3){-4, -30, -4}, (dvec3){5, 5, 5}) : add_ball(k, ZERO, 6);
        material_of(s, body)->double_sided = variant != GLOBE;
        return unlit(s, body);
    }
    if (variant == FLOORED_ROOM)
        add_sheet(k, 0.01, 2.9);
    add_camera(k, (dvec3){0, 2, 2.5}, ZERO);
    if (variant == LIT_DOME)
        return inside_out(s, add_ball(k, ZERO, 80));
    return variant == GLOWING_ROOM ? glowing(s, add_room(k)) : unlit(s, add_room(k));
}

TEST(sealed_rooms_stay_dark_though_they_glow) {
    assert_guess(build_no_dome, NO_DOME_COUNT, NULL);
}

TEST(a_vast_floor_is_not_framed_and_needs_no_ground) {
    for (int is_vast = 0; is_vast < 2; is_vast++) {
        scene s;
        kit k = kit_begin(&s);
        add_box(&k, ZERO, ONE);
        uint32_t floor = add_sheet(&k, -0.5, is_vast ? 100 : 8);
        stage_options options = stage_default_options();
        options.ground = STAGE_GROUND_UNLESS_FLOORED;
        assert_point(stage(&s, options).bounds.lo, is_vast ? ZERO : (dvec3){-8, -0.5, -8});
        assert_int_equal(s.instance_count, is_vast ? 2 : 3);
        assert_int_equal(note_count, is_vast);
        assert_true(s.instances[floor].casts_shadow);
        scene_free(&s);
    }
}

enum {
    DISC,
    TILTED,
    FAR_BELOW,
    SLAB,
    FLOOR_COUNT
};

TEST(it_may_be_round_tilted_thick_or_well_below) {
    for (int variant = 0; variant < FLOOR_COUNT; variant++) {
        scene s;
        kit k = kit_begin(&s);
        add_box(&k, ZERO, ONE);
        if (variant == DISC)
            shape_lathe(&k.shape, (shape_ring[]){{0, 0}, {100, 0}}, 2, 24);
        else if (variant == TILTED)
            shape_polygon(&k.shape, (dvec3[]){{-99, -5, -99}, {-99, -5, 99}, {99, 5, 99}, {99, 5, -99}}, 4);
        else if (variant == SLAB)
            shape_box(&k.shape, (dvec3){-100, -1, -100}, (dvec3){100, 0, 100});
        else
            shape_plane(&k.shape, 100, 100);
        add_shape(&k, shape_at(0, variant == FAR_BELOW ? -8 : 0, 0));
        stage_options options = stage_default_options();
        options.ground = STAGE_GROUND_UNLESS_FLOORED;
        stage_view view = stage(&s, options);
        if (!strstr(notes, "backdrop"))
            fail_msg("variant %d is framed", variant);
        assert_point(view.bounds.lo, ZERO);
        assert_int_equal(s.instance_count, 2);
        assert_true(dvec3_length(axis_of(&s, s.cameras[0].node, 3)) < 8);
        scene_free(&s);
    }
}

TEST(a_sweep_is_a_backdrop) {
    scene s;
    kit k = kit_begin(&s);
    add_box(&k, ZERO, ONE);
    const dvec3 profile[] = {{0, 0, 6}, {0, 0, -2}, {0, 0.6, -3.4}, {0, 2, -4}, {0, 7, -4}};
    for (int i = 0; i < 4; i++) {
        dvec3 a = profile[i], b = profile[i + 1];
        shape_polygon(&k.shape, (dvec3[]){{-6, a.y, a.z}, {6, a.y, a.z}, {6, b.y, b.z}, {-6, b.y, b.z}}, 4);
    }
    add_shape(&k, affine_identity());
    assert_point(stage(&s, stage_default_options()).bounds.lo, ZERO);
    assert_non_null(strstr(notes, "backdrop"));
    scene_free(&s);
}

TEST(a_poster_with_a_pin_and_a_rug_with_a_tag_are_models) {
    for (int is_rug = 0; is_rug < 2; is_rug++) {
        scene s;
        kit k = kit_begin(&s);
        unlit(&s, add_box(&k, ZERO, is_rug ? (dvec3){2, 0.005, 3} : (dvec3){2, 3, 0.005}));
        dvec3 place = is_rug ? (dvec3){0.1, 0.005, 0.1} : (dvec3){1, 1.5, 0.005};
        add_box(&k, place, dvec3_add(place, dvec3_scale(ONE, 0.02)));
        assert_point(stage(&s, stage_default_options()).bounds.lo, ZERO);
        assert_int_equal(note_count, 0);
        scene_free(&s);
    }
}

static const dvec3 lamp = {1, 2, 1};

enum {
    PLAIN,
    UNLIT,
    SOCKETED,
    OFF_CENTRE,
    TUBE,
    SHADE,
    ALONE,
    LENS,
    HOUSED_LENS,
    DISH,
    CUBE_LAMP,
    LIGHT_PANEL,
    BULB_COUNT
};

static uint32_t build_bulb(kit *k, int variant) {
    scene *s = k->scene;
    if (variant != ALONE)
        add_sheet(k, 0, 3);
    kit_lamp_at(k, lamp, ONE, 100, INFINITY);
    if (variant == SOCKETED) {
        add_box(k, (dvec3){0.95, 2.05, 0.95}, (dvec3){1.05, 2.5, 1.05});
        add_box(k, (dvec3){1.005, 1.99, 0.99}, (dvec3){1.02, 2.01, 1.01});
    }
    if (variant == HOUSED_LENS) {
        shape_lathe(&k->shape, (shape_ring[]){{0, 0.05}, {0.05, 0.05}, {0.05, -0.02}}, 3, 12);
        add_shape(k, shape_placed(lamp, 0, 1));
    }
    if (variant == CUBE_LAMP || variant == LIGHT_PANEL) {
        dvec3 half = variant == CUBE_LAMP ? (dvec3){0.1, 0.1, 0.1} : (dvec3){1, 0.02, 1};
        return glowing(s, add_box(k, dvec3_sub(lamp, half), dvec3_add(lamp, half)));
    }
    if (variant == LENS || variant == HOUSED_LENS) {
        s->lights[0].kind = SCENE_LIGHT_SPOT;
        s->nodes[s->lights[0].node].parent_from_node = affine_look_at(lamp, (dvec3){1, 0, 1});
        return glowing(s, add_box(k, (dvec3){0.95, 1.975, 0.95}, (dvec3){1.05, 1.98, 1.05}));
    }
    if (variant == DISH) {
        add_sheet(k, 2.01, 3);
        shape_lathe(&k->shape, (shape_ring[]){{0.1, 0.01}, {0.07, -0.04}, {0, -0.06}}, 3, 12);
        return glowing(s, add_shape(k, shape_placed(lamp, 0, 1)));
    }
    if (variant == TUBE)
        return glowing(s, add_box(k, (dvec3){0.3, 1.98, 0.98}, (dvec3){1.7, 2.02, 1.02}));
    if (variant == SHADE) {
        shape_lathe(&k->shape, (shape_ring[]){{0.15, 0.15}, {0.2, -0.15}}, 2, 12);
        return glowing(s, add_shape(k, shape_placed(lamp, 0, 1)));
    }
    uint32_t bulb = add_ball(k, dvec3_add(lamp, (dvec3){0, variant == OFF_CENTRE ? -0.09 : 0, 0}), 0.1);
    return variant == UNLIT ? unlit(s, bulb) : glowing(s, bulb);
}

TEST(a_glowing_bulb_hides_no_lamp) {
    assert_guess(build_bulb, BULB_COUNT, "bulb");
}

TEST(it_still_shadows_the_sun) {
    scene s;
    kit k = kit_begin(&s);
    uint32_t bulb = build_bulb(&k, PLAIN);
    stage(&s, stage_default_options());
    assert_true(s.instances[bulb].is_bulb && s.instances[bulb].casts_shadow);
    scene_free(&s);
}

TEST(nor_do_the_glowing_shells_around_it) {
    scene s;
    kit k = kit_begin(&s);
    uint32_t inner = build_bulb(&k, PLAIN), outer = glowing(&s, add_ball(&k, lamp, 0.3));
    stage(&s, stage_default_options());
    assert_false(hides_lamps(&s, inner) || hides_lamps(&s, outer));
    scene_free(&s);
}

enum {
    HOUSING,
    FAINT,
    BESIDE,
    PANEL,
    DARK_LAMP,
    BLACK_ATLAS,
    LARGE_ROOM,
    FILMED_ROOM,
    FURNISHED_ROOM,
    EMPTY_ROOM
};

static uint32_t build_no_bulb(kit *k, int variant) {
    scene *s = k->scene;
    add_sheet(k, -0.1, variant > LARGE_ROOM ? 20 : 6);
    kit_lamp_at(k, lamp, ONE, variant == DARK_LAMP ? 0 : 100, INFINITY);
    kit_sun(k, (dvec3){0, -1, 0}, ONE, 1);
    if (variant == FILMED_ROOM)
        add_camera(k, (dvec3){0, 2, 2.5}, ZERO);
    if (variant == FURNISHED_ROOM)
        add_box(k, (dvec3){-1, 0, -1}, (dvec3){2, 1, 2});
    if (variant >= LARGE_ROOM)
        return glowing(s, add_room(k));
    if (variant == PANEL)
        return glowing(s, add_box(k, (dvec3){0.5, 2.01, 0.5}, (dvec3){1.5, 2.02, 1.5}));
    uint32_t ball = add_ball(k, dvec3_add(lamp, (dvec3){variant == BESIDE ? 0.11 : 0, 0, 0}), 0.1);
    material_of(s, ball)->emissive[0] = variant == HOUSING ? 0 : (variant == FAINT ? 0.02f : 1);
    if (variant == BLACK_ATLAS) {
        *scene_add_image(s) = (scene_image){1, 1, zeroed(1, 4)};
        material_of(s, blacken(s, ball))->textures[SCENE_SLOT_EMISSIVE].image = 0;
    }
    return ball;
}

TEST(housings_panels_and_glowing_rooms_cast_theirs) {
    assert_guess(build_no_bulb, EMPTY_ROOM, NULL);

    // Only its size in metres tells this one from a lantern with corners.
    scene s;
    kit k = kit_begin(&s);
    uint32_t room = build_no_bulb(&k, EMPTY_ROOM);
    stage(&s, stage_default_options());
    assert_true(hides_lamps(&s, room));
    scene_free(&s);
}

enum {
    LANTERN,
    SOLID_SHADE,
    LARGE_SOLID_SHADE,
    DIFFUSERS_RELEASED,
    SHEET_SHADE = DIFFUSERS_RELEASED,
    OPAQUE_BY_TEXTURE,
    DIFFUSER_COUNT
};

static uint32_t build_diffuser(kit *k, int variant) {
    static const shape_ring wall[] = {{0.14, 0.15}, {0.15, 0.15}, {0.2, -0.15}, {0.19, -0.15}, {0.14, 0.15}};
    scene *s = k->scene;
    add_sheet(k, variant == LARGE_SOLID_SHADE ? 1.8 : 0, variant == LARGE_SOLID_SHADE ? 0.1 : 3);
    kit_lamp_at(k, lamp, ONE, 100, INFINITY);
    if (variant == LANTERN || variant == OPAQUE_BY_TEXTURE)
        shape_sphere(&k->shape, 0.2, 12, 6);
    else
        shape_lathe(&k->shape, wall + (variant == SHEET_SHADE), variant == SHEET_SHADE ? 2 : 5, 12);
    uint32_t shade = add_shape(k, shape_placed(lamp, 0, 1));
    material_of(s, shade)->diffuse_transmission = 0.5f;
    if (variant == OPAQUE_BY_TEXTURE) {
        *scene_add_image(s) = (scene_image){1, 1, zeroed(1, 4)};
        material_of(s, shade)->textures[SCENE_SLOT_DIFFUSE_TRANSMISSION].image = 0;
    }
    return shade;
}

TEST(a_closed_or_solid_diffuser_hides_no_lamp) {
    for (int variant = 0; variant < DIFFUSER_COUNT; variant++) {
        scene s;
        kit k = kit_begin(&s);
        uint32_t shade = build_diffuser(&k, variant);
        stage(&s, stage_default_options());
        assert_int_equal(hides_lamps(&s, shade), variant >= DIFFUSERS_RELEASED);
        scene_free(&s);
    }
}

// A post, its bulb and a glowing sign share a mesh and a material, whose emissive texture marks the last two.
TEST(a_bulb_is_cut_out_of_a_larger_mesh) {
    scene s;
    kit k = kit_begin(&s);
    shape_box(&k.shape, ZERO, (dvec3){0.1, 3, 0.1});
    uint32_t dull = k.shape.vertex_count;
    shape_box(&k.shape, (dvec3){0.1, 1, 0}, (dvec3){0.5, 1.3, 0.1});
    shape_box(&k.shape, (dvec3){0.9, 1.9, 0.9}, (dvec3){1.1, 2.1, 1.1});
    for (uint32_t i = 0; i < k.shape.vertex_count; i++)
        k.shape.vertices[i].u = i < dull ? 0.25 : 0.75;
    material_of(&s, glowing(&s, add_shape(&k, affine_identity())))->textures[SCENE_SLOT_EMISSIVE].image = 0;
    *scene_add_image(&s) = (scene_image){2, 1, copy_of((uint8_t[]){0, 0, 0, 255, 255, 255, 255, 255}, 8)};
    kit_lamp_at(&k, lamp, ONE, 100, INFINITY);
    kit_place(&k, 0, 0, shape_at(3, 0, 0));
    stage(&s, stage_default_options());

    assert_int_equal(s.instance_count, 3);
    const uint32_t triangles[] = {24, 36, 12};
    for (uint32_t i = 0; i < 3; i++) {
        assert_int_equal(s.meshes[s.instances[i].mesh].triangle_count, triangles[i]);
        assert_int_equal(hides_lamps(&s, i), i < 2);
    }
    const scene_mesh *bulb = &s.meshes[s.instances[2].mesh];
    assert_int_equal(s.instances[2].node, s.instances[0].node);
    for (size_t i = 0; i < 36; i++) {
        dvec3 corner = dvec3_from_floats(bulb->positions + 3 * (size_t)bulb->indices[i]);
        assert_near(dvec3_length(dvec3_sub(corner, lamp)), sqrt(0.03), 1e-6);
        assert_true(bulb->uvs[0][2 * (size_t)bulb->indices[i]] == 0.75f);
    }
    scene_free(&s);
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_outline_casts_no_shadow),
        cmocka_unit_test(nor_does_an_unlit_one_of_any_colour),
        cmocka_unit_test(nor_does_that_of_a_mirrored_rig),
        cmocka_unit_test(black_rooms_balls_and_screens_cast_theirs),
        cmocka_unit_test(a_sky_dome_casts_no_shadow),
        cmocka_unit_test(a_sky_dome_is_not_framed),
        cmocka_unit_test(a_cap_or_a_panorama_is_a_sky_but_a_parasol_or_a_wall_is_not),
        cmocka_unit_test(a_sky_box_may_be_six_sheets),
        cmocka_unit_test(sealed_rooms_stay_dark_though_they_glow),
        cmocka_unit_test(a_vast_floor_is_not_framed_and_needs_no_ground),
        cmocka_unit_test(it_may_be_round_tilted_thick_or_well_below),
        cmocka_unit_test(a_sweep_is_a_backdrop),
        cmocka_unit_test(a_poster_with_a_pin_and_a_rug_with_a_tag_are_models),
        cmocka_unit_test(it_still_shadows_the_sun),
        cmocka_unit_test(a_glowing_bulb_hides_no_lamp),
        cmocka_unit_test(nor_do_the_glowing_shells_around_it),
        cmocka_unit_test(housings_panels_and_glowing_rooms_cast_theirs),
        cmocka_unit_test(a_closed_or_solid_diffuser_hides_no_lamp),
        cmocka_unit_test(a_bulb_is_cut_out_of_a_larger_mesh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
