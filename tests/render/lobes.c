// Checks the lobes of glTF's material extensions against bsdf.c, on a chart of swatches that is seen from
// straight above. Each pixel is one swatch. A row has one material, and a column has one tilt of the normal.
#include "lobes.h"

#include "bsdf.h"
#include "draw.h"
#include "scene/material.h"
#include "stage/sight/probe.h"
#include "support/scenes.h"

#define COLUMNS 8
#define ROWS 16
#define WHITE 1.2f           // It shows as 1.
#define SHEEN_FIT_ERROR 0.02 // sheen.glsl promises this of its albedo.

static const double tilts[COLUMNS] = {0, 15, 30, 45, 60, 70, 80, 87};

typedef struct chart {
    scene scene;
    kit kit;
    renderer *renderer;
    render_frame frame;
    float pixels[ROWS][COLUMNS][4];
} chart;

// The swatch's tangent, bitangent and normal are the columns. The view lies along neither of the first two.
static affine frame_of(uint32_t column) {
    affine tilt =
        affine_from_trs((dvec3){0, 0, 0}, dquat_from_axis_angle((dvec3){0.6, 0, 0.8}, radians(tilts[column])),
                        (dvec3){1, 1, 1});
    return affine_from_columns(affine_column(&tilt, 0), dvec3_scale(affine_column(&tilt, 2), -1),
                               affine_column(&tilt, 1), (dvec3){0, 0, 0});
}

static dvec3 in_swatch(uint32_t column, dvec3 direction) {
    affine frame = frame_of(column), inverse = affine_inverse(&frame);
    return affine_direction(&inverse, direction);
}

static void begin_chart(chart *c) {
    *c = (chart){.kit = kit_begin(&c->scene)};
    for (uint32_t column = 0; column < COLUMNS; column++) {
        affine frame = frame_of(column);
        shape_plane(&c->kit.shape, 0.5, 0.5);
        for (uint32_t i = 0; i < c->kit.shape.vertex_count; i++) {
            c->kit.shape.vertices[i].tangent = affine_column(&frame, 0);
            c->kit.shape.vertices[i].normal = affine_column(&frame, 2);
        }
        kit_mesh(&c->kit, SHAPE_NORMALS | SHAPE_UVS | SHAPE_TANGENTS);
    }
}

static scene_material *add_row(chart *c, dvec3 color, float metallic, double roughness) {
    uint32_t row = kit_material(&c->kit, color, roughness);
    assert_in_range(row, 0, ROWS - 1);
    for (uint32_t column = 0; column < COLUMNS; column++)
        kit_place(&c->kit, column, row, shape_at(column + 0.5 - COLUMNS / 2.0, 0, row + 0.5 - ROWS / 2.0));
    kit_last_material(&c->kit)->metallic = metallic;
    return kit_last_material(&c->kit);
}

static void texture(chart *c, scene_slot slot, uint8_t r, uint8_t g, uint8_t b, uint8_t a) {
    uint32_t image = add_alpha_image(&c->kit, 1, 1, &a);
    memcpy(c->scene.images[image].pixels, (uint8_t[]){r, g, b}, 3);
    kit_last_material(&c->kit)->textures[slot].image = image;
}

static scene_material *coat(scene_material *m, float strength, float roughness) {
    m->clearcoat = strength;
    m->clearcoat_roughness = roughness;
    return m;
}

static scene_material *sheen(scene_material *m, dvec3 color, float roughness) {
    kit_store(m->sheen_color, color);
    m->sheen_roughness = roughness;
    return m;
}

static scene_material *brush(scene_material *m, float strength, float rotation) {
    m->anisotropy = strength;
    m->anisotropy_rotation = rotation;
    return m;
}

static scene_material *film(scene_material *m, float strength, float ior, float thickness) {
    m->iridescence = strength;
    m->iridescence_ior = ior;
    m->iridescence_thickness_max = thickness;
    return m;
}

static scene_material *backlight(scene_material *m, float share, dvec3 color) {
    m->diffuse_transmission = share;
    kit_store(m->diffuse_transmission_color, color);
    return m;
}

// The last row has every lobe and every texture, so all the charts share one shader.
static void finish_chart(chart *c) {
    scene_material *m =
        coat(sheen(add_row(c, (dvec3){0.7, 0.4, 0.2}, 0.3f, 0.5), paint_grey(0.8), 0.9f), 1, 0.8f);
    backlight(film(brush(m, 0.9f, -0.4f), 0.9f, 1.4f, 700), 0.8f, (dvec3){0.9, 1, 0.7});
    m->clearcoat_normal_scale = 0.7f;
    m->iridescence_thickness_min = 200;
    texture(c, SCENE_SLOT_NORMAL, 131, 130, 255, 255);
    texture(c, SCENE_SLOT_CLEARCOAT, 200, 20, 90, 140);
    texture(c, SCENE_SLOT_CLEARCOAT_ROUGHNESS, 60, 150, 250, 210);
    texture(c, SCENE_SLOT_CLEARCOAT_NORMAL, 160, 150, 240, 20);
    texture(c, SCENE_SLOT_SHEEN_COLOR, 200, 100, 150, 30);
    texture(c, SCENE_SLOT_SHEEN_ROUGHNESS, 250, 60, 100, 170);
    texture(c, SCENE_SLOT_ANISOTROPY, 60, 220, 190, 100);
    texture(c, SCENE_SLOT_IRIDESCENCE, 210, 30, 80, 130);
    texture(c, SCENE_SLOT_IRIDESCENCE_THICKNESS, 10, 120, 240, 180);
    texture(c, SCENE_SLOT_DIFFUSE_TRANSMISSION, 20, 70, 250, 160);
    texture(c, SCENE_SLOT_DIFFUSE_TRANSMISSION_COLOR, 230, 150, 190, 40);

    finish_with_camera(&c->kit, (dvec3){0, 10, 0}, (dvec3){0, 0, 0});
    c->scene.cameras[0].orthographic = true;
    c->scene.cameras[0].half_height = ROWS / 2.0;
    c->frame = plain_frame(&c->scene, 0);
    c->frame.exposure_ev100 = 0;
    c->frame.shadows = GNR_SHADOWS_OFF;
    keep_floats(&c->frame);
    gnr_renderer_desc setup = plain_setup(COLUMNS, ROWS, 1);
    c->renderer = start_renderer(&c->scene, &setup);
}

static void draw_chart(chart *c) {
    failure why;
    submit_frame(c->renderer, &c->frame);
    if (!read_floats(c->renderer, c->pixels[0][0], &why))
        fail_msg("%s", why.message);
}

static void free_chart(chart *c) {
    render_destroy(c->renderer);
    scene_free(&c->scene);
}

static bsdf bsdf_at(const chart *c, uint32_t row, uint32_t column) {
    return bsdf_of(&c->scene, &c->scene.materials[row], in_swatch(column, (dvec3){0, 1, 0}));
}

static void assert_swatch(const chart *c, uint32_t row, uint32_t column, int channel, double least,
                          double most) {
    double value = c->pixels[row][column][channel];
    if (!(value >= least && value <= most))
        fail_msg("row %u at %g degrees has %g in channel %d, not %g to %g", row, tilts[column], value,
                 channel, least, most);
}

// The directions cover the sphere evenly.
static dvec3 direction_among(uint32_t index, uint32_t count) {
    return dvec3_scale(probe_upward(index / 2, count / 2), index % 2 ? -1 : 1);
}

// Together they stand in for a uniform sky that shows as 1.
static void add_suns(chart *c, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        kit_sun(&c->kit, dvec3_scale(direction_among(i, count), -1), paint_grey(1), WHITE * 4 * PI / count);
}

static void set_sky(chart *c, float above, float below) {
    for (int i = 0; i < 3; i++) {
        c->scene.sky.zenith[i] = c->scene.sky.horizon[i] = above * WHITE;
        c->scene.sky.ground[i] = below * WHITE;
    }
}

static void assert_as_specified(const chart *c, uint32_t row, uint32_t column, bsdf b, dvec3 to_light) {
    bsdf thinner = b, thicker = b;
    if (b.sheen_albedo > 0) {
        thinner.sheen_albedo = fmax(b.sheen_albedo - SHEEN_FIT_ERROR, 1e-9);
        thicker.sheen_albedo += SHEEN_FIT_ERROR;
    }
    for (int i = 0; i < 3; i++)
        assert_swatch(c, row, column, i, 0.997 * bsdf_scattered(&thicker, to_light, i) - 1e-4,
                      1.003 * bsdf_scattered(&thinner, to_light, i) + 1e-4);
}

void lobes_match_their_specifications(__attribute__((unused)) void **state) {
    enum {
        SUNS = 16
    };
    const dvec3 paint = {0.7, 0.3, 0.1}, black = {0, 0, 0}, leaf = {0.4, 0.9, 0.2};
    chart c;
    begin_chart(&c);
    add_row(&c, paint, 0.5f, 0.4);
    coat(add_row(&c, paint, 0, 0.7), 1, 0.3f);
    coat(add_row(&c, paint, 1, 0.4), 0.6f, 0.5f);
    texture(&c, SCENE_SLOT_NORMAL, 150, 145, 250, 255); // The coat must not follow it.
    sheen(add_row(&c, black, 0, 1), leaf, 0.25f)->specular = 0;
    sheen(add_row(&c, paint, 0, 0.6), leaf, 0.9f);
    brush(add_row(&c, paint, 1, 0.3), 1, 0);
    brush(add_row(&c, paint, 0, 0.4), 0.6f, 1);
    film(add_row(&c, paint, 0, 0.5), 1, 1.3f, 400);
    film(add_row(&c, black, 0, 0.5), 1, 1.9f, 250)->specular = 0.5f;
    film(add_row(&c, paint, 1, 0.5), 0.7f, 2.2f, 550);
    backlight(add_row(&c, paint, 0, 0.5), 0.6f, leaf);
    scene_material *wax = backlight(add_row(&c, paint, 0.5f, 0.5), 1, leaf);
    wax->thickness = 0.3f;
    wax->attenuation_distance = 0.5f;
    kit_store(wax->attenuation_color, paint);
    add_suns(&c, SUNS);
    finish_chart(&c);
    static bsdf swatches[ROWS][COLUMNS];
    for (uint32_t i = 0; i < c.scene.material_count * COLUMNS; i++)
        swatches[i / COLUMNS][i % COLUMNS] = bsdf_at(&c, i / COLUMNS, i % COLUMNS);
    for (uint32_t sun = 0; sun < SUNS; sun++) {
        for (uint32_t i = 0; i < SUNS; i++)
            c.scene.lights[i].intensity = i == sun ? WHITE : 0;
        draw_chart(&c);
        for (uint32_t column = 0; column < COLUMNS; column++) {
            dvec3 to_light = in_swatch(column, direction_among(sun, SUNS));
            for (uint32_t row = 0; row < c.scene.material_count; row++) {
                // gnomon fades a mapped normal's light near the horizon, and behind it.
                const bsdf *b = &swatches[row][column];
                bool is_mapped = b->normal.z < 1;
                if (!is_mapped || to_light.z > 0.125 || to_light.z < -0.35)
                    assert_as_specified(&c, row, column, *b, to_light);
            }
        }
    }
    free_chart(&c);
}

static scene_material *add_matte_row(chart *c) {
    scene_material *m = add_row(c, paint_grey(1), 0, 1);
    m->specular = 0;
    return m;
}

// Returns how many of the rows, from the first, absorb nothing and scatter only once.
static uint32_t add_white_rows(chart *c, float roughness) {
    const dvec3 white = {1, 1, 1};
    sheen(add_matte_row(c), white, 1);
    sheen(add_matte_row(c), white, 0.6f);
    sheen(add_matte_row(c), white, roughness);
    backlight(add_matte_row(c), 1, white);
    backlight(sheen(add_matte_row(c), white, 0.8f), 0.4f, white);
    uint32_t lossless = c->scene.material_count;
    coat(add_matte_row(c), 1, roughness);
    coat(sheen(add_row(c, white, 1, roughness), white, 0.5f), 1, 0.7f);
    brush(add_row(c, white, 1, roughness), 1, 0.5f);
    brush(add_row(c, white, 1, roughness), 0.5f, 2);
    return lossless;
}

static void add_white_films(chart *c, float roughness) {
    film(add_row(c, paint_grey(1), 0, roughness), 1, 2.4f, 300);
    film(add_row(c, paint_grey(1), 0, 1), 1, 1.3f, 500);
    film(add_row(c, paint_grey(1), 1, roughness), 1, 1.8f, 350);
}

// The suns integrate each lobe, so the lobes are rough enough for them. The last column has too few.
void lobes_reflect_no_more_than_they_receive(__attribute__((unused)) void **state) {
    chart c;
    begin_chart(&c);
    uint32_t lossless = add_white_rows(&c, 0.5f);
    add_white_films(&c, 0.5f);
    add_suns(&c, 1000);
    finish_chart(&c);
    draw_chart(&c);
    for (uint32_t row = 0; row + 1 < c.scene.material_count; row++)
        for (uint32_t column = 0; column + 1 < COLUMNS; column++)
            for (int i = 0; i < 3; i++)
                assert_swatch(&c, row, column, i, row < lossless ? 1 - SHEEN_FIT_ERROR : 0.45,
                              1 + (c.scene.materials[row].sheen_color[0] > 0 ? SHEEN_FIT_ERROR : 0.005));
    free_chart(&c);
}

// A film takes from all the channels of the base what it reflects of one, so only that one stays white.
void lobes_of_white_vanish_in_a_uniform_sky(__attribute__((unused)) void **state) {
    chart c;
    begin_chart(&c);
    add_white_rows(&c, 0.1f);
    uint32_t first_film = c.scene.material_count;
    add_white_films(&c, 0.1f);
    finish_chart(&c);
    set_sky(&c, 1, 1);
    draw_chart(&c);
    for (uint32_t row = 0; row + 1 < c.scene.material_count; row++) {
        for (uint32_t column = 0; column < COLUMNS; column++) {
            double brightest = strongest_channel(c.pixels[row][column]);
            assert_near(brightest, 1, row < first_film ? 1e-3 : 0.02);
            for (int i = 0; i < 3; i++)
                assert_swatch(&c, row, column, i, row < first_film ? 0.999 : 0.5, 1.001);
        }
    }
    free_chart(&c);
}

// Integrates the specification's BSDF under a sky that is white above the horizon, or all round.
static double gathered(const bsdf *b, uint32_t column, int channel, bool is_all_round) {
    enum {
        DIRECTIONS = 4000
    };
    affine frame = frame_of(column), inverse = affine_inverse(&frame);
    double sum = 0;
    for (uint32_t i = 0; i < DIRECTIONS; i += is_all_round ? 1 : 2)
        sum += bsdf_scattered(b, affine_direction(&inverse, direction_among(i, DIRECTIONS)), channel);
    return sum * 4 * PI / DIRECTIONS;
}

void lobes_gather_the_sky_from_where_they_face(__attribute__((unused)) void **state) {
    enum {
        SHEET,
        COAT,
        FILM,
        BRUSHED_ALONG,
        BRUSHED_ACROSS
    };
    const dvec3 black = {0, 0, 0}, leaf = {0.4, 0.9, 0.2};
    chart c;
    begin_chart(&c);
    backlight(add_matte_row(&c), 0.7f, leaf);
    coat(add_row(&c, black, 0, 1), 0.8f, 0)->specular = 0;
    texture(&c, SCENE_SLOT_CLEARCOAT_NORMAL, 80, 90, 230, 255);
    film(add_row(&c, (dvec3){0.6, 0.5, 0.4}, 1, 0.25), 1, 1.6f, 450);
    brush(add_row(&c, paint_grey(1), 1, 0.25), 0.8f, 0.6435f);
    brush(add_row(&c, paint_grey(1), 1, 0.25), 0.8f, -0.9273f);
    finish_chart(&c);

    set_sky(&c, 1, 0);
    draw_chart(&c);
    for (uint32_t column = 0; column < COLUMNS; column++) {
        bsdf b = bsdf_at(&c, SHEET, column);
        double expected = gathered(&b, column, 0, false);
        assert_swatch(&c, SHEET, column, 0, expected - 0.002, expected + 0.002);
        // A mirror that is tilted past 45 degrees shows the ground.
        b = bsdf_at(&c, COAT, column);
        double cosine = dvec3_dot(b.coat_normal, b.to_eye);
        expected = cosine > sqrt(0.5) ? bsdf_coat_weight(&b) : 0;
        if (fabs(cosine - sqrt(0.5)) > 0.05)
            assert_swatch(&c, COAT, column, 0, expected - 0.001, expected + 0.001);
        // The sky's light makes up for what the lobe loses, so this is a share of what it keeps.
        for (uint32_t row = BRUSHED_ALONG; row <= BRUSHED_ACROSS && column + 2 < COLUMNS; row++) {
            b = bsdf_at(&c, row, column);
            expected = gathered(&b, column, 0, false) / gathered(&b, column, 0, true);
            assert_swatch(&c, row, column, 0, expected - 0.08, expected + 0.08);
        }
    }

    set_sky(&c, 1, 1);
    draw_chart(&c);
    bsdf metal = bsdf_at(&c, FILM, 2);
    for (int i = 0; i < 3; i++) {
        double expected = gathered(&metal, 2, i, true);
        assert_swatch(&c, FILM, 2, i, expected - 0.02, expected + 0.02);
    }
    free_chart(&c);
}

void lobes_of_sheen_have_their_albedo_at_any_roughness(__attribute__((unused)) void **state) {
    enum {
        STEPS = 14
    };
    chart c;
    begin_chart(&c);
    for (int row = 0; row < STEPS; row++) {
        float roughness = powf(0.07f, (float)row / (STEPS - 1));
        sheen(add_row(&c, paint_grey(0), 0, 1), (dvec3){1, 0.5, 0}, roughness)->specular = 0;
    }
    finish_chart(&c);
    set_sky(&c, 1, 1);
    draw_chart(&c);
    for (uint32_t i = 0; i < STEPS * COLUMNS; i++) {
        double albedo = fmin(bsdf_at(&c, i / COLUMNS, i % COLUMNS).sheen_albedo, 1);
        assert_swatch(&c, i / COLUMNS, i % COLUMNS, 0, albedo - SHEEN_FIT_ERROR, albedo + SHEEN_FIT_ERROR);
        assert_swatch(&c, i / COLUMNS, i % COLUMNS, 1, (albedo - SHEEN_FIT_ERROR) / 2,
                      (albedo + SHEEN_FIT_ERROR) / 2);
    }
    free_chart(&c);
}

void lobes_over_glass_pass_what_they_do_not_reflect(__attribute__((unused)) void **state) {
    chart c;
    begin_chart(&c);
    coat(add_matte_row(&c), 1, 0.1f)->transmission = 1;
    backlight(sheen(add_matte_row(&c), paint_grey(1), 0.5f), 0.7f, paint_grey(1))->transmission = 0.5f;
    film(add_row(&c, paint_grey(1), 0, 0.1), 1, 2.4f, 300)->transmission = 1;
    finish_chart(&c);
    set_sky(&c, 1, 1);
    draw_chart(&c);
    for (uint32_t i = 0; i < 3 * COLUMNS; i++)
        assert_near(strongest_channel(c.pixels[i / COLUMNS][i % COLUMNS]), 1, 2e-3);
    free_chart(&c);
}

void lobes_dim_the_emission_beneath_a_coat(__attribute__((unused)) void **state) {
    chart c;
    begin_chart(&c);
    kit_store(coat(add_matte_row(&c), 0.9f, 0.2f)->emissive, paint_grey(1));
    kit_store(sheen(add_matte_row(&c), paint_grey(1), 0.5f)->emissive, paint_grey(1));
    finish_chart(&c);
    c.scene.emissive_luminance = WHITE;
    draw_chart(&c);
    for (uint32_t column = 0; column < COLUMNS; column++) {
        bsdf b = bsdf_at(&c, 0, column);
        assert_near(c.pixels[0][column][0], 1 - bsdf_coat_weight(&b), 1e-3);
        assert_near(c.pixels[1][column][0], 1, 1e-3);
    }
    free_chart(&c);
}

// A value that is not a number would be drawn as black or as the brightest. The first two rows must be alike.
void lobes_at_their_limits_stay_finite(__attribute__((unused)) void **state) {
    const dvec3 grey = {0.5, 0.5, 0.5};
    chart c;
    begin_chart(&c);
    add_row(&c, grey, 0, 0.5);
    film(add_row(&c, grey, 0, 0.5), 1, 2, 0);
    film(add_row(&c, paint_grey(1), 0.5f, 0), 1, 0, 1e6f);
    film(add_row(&c, grey, 0.5f, 0), 0.5f, 1e3f, 1e6f);
    sheen(add_row(&c, grey, 0, 0), paint_grey(1), 0);
    coat(add_row(&c, grey, 0, 0), 1, 0)->clearcoat_normal_scale = 1e12f;
    texture(&c, SCENE_SLOT_CLEARCOAT_NORMAL, 128, 127, 0, 0);
    brush(add_row(&c, grey, 1, 0), 1, 1e12f);
    brush(add_row(&c, grey, 1, 0), 1e-6f, 0);
    add_suns(&c, 16);
    kit_sun(&c.kit, (dvec3){0, 1, 0}, paint_grey(1), 1);
    finish_chart(&c);
    set_sky(&c, 1, 1);
    draw_chart(&c);
    for (uint32_t column = 0; column < COLUMNS; column++) {
        assert_near(c.pixels[1][column][0], c.pixels[0][column][0], 1e-4);
        for (uint32_t row = 0; row < c.scene.material_count; row++)
            assert_swatch(&c, row, column, 0, 0.1, 1000);
    }
    free_chart(&c);
}
