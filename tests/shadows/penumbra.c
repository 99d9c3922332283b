// Soft shadows against analytic answers.
#include "room.h"
#include "shadows/constants.h"
#include "support/disc.h"
#include "world/world.h"

#define ROOF_HEIGHT 2.0
#define BINS 12

// The camera is below the roof, and turned so that its pixels line up with no shadow. It ends the kit.
static sight look_at_ground(kit *k, double eye_height, uint32_t width, uint32_t height) {
    finish_with_camera(k, dvec3_scale((dvec3){0.15, 1, 0.4}, eye_height), (dvec3){0, 0, 0});
    return sight_of(k->scene, width, height, 1);
}

static kit begin_ground(scene *s) {
    kit k = kit_begin(s);
    kit_ground(&k, 40, paint_grey(1));
    return k;
}

// At an angle above the horizon toward +X. Its size is an angle or a length, and a lamp is 12 away.
static dvec3 add_light(kit *k, scene_light_kind kind, double elevation, double size) {
    dvec3 to_light = {cos(radians(elevation)), sin(radians(elevation)), 0};
    if (kind == SCENE_LIGHT_SUN)
        kit_sun(k, dvec3_scale(to_light, -1), paint_grey(1), 1);
    else
        kit_lamp_at(k, dvec3_scale(to_light, 12), paint_grey(1), 1, INFINITY);
    k->scene->lights->size = (float)size;
    return to_light;
}

static dvec3 ground_point(const sight *v, double x, double y) {
    dvec3 eye = sight_eye(v), direction = sight_ray_at(v, x, y).direction;
    return dvec3_add(eye, dvec3_scale(direction, -eye.y / direction.y));
}

// A light, and a roof that covers all of x < edge.x at the height edge.y.
typedef struct eclipse {
    const scene *scene;
    dvec3 edge;
    bool is_overhead;
} eclipse;

// The share of a disc on one side of a line, which lies `offset` radii from its centre.
static double circular_segment(double offset) {
    return 0.5 + (offset * sqrt(1 - offset * offset) + asin(offset)) / PI;
}

static double weighted_share(dvec3 centre, double radius, dvec3 open_side) {
    double sum = 0, total = 0;
    for (uint32_t i = 0; i < 1000; i++) {
        dvec3 direction = disc_direction(centre, radius, i, 1000);
        sum += dvec3_dot(direction, open_side) > 0 ? direction.y : 0;
        total += direction.y;
    }
    return sum / total;
}

// Also gives the point's place across the penumbra, which runs from -1 to 1.
static double expected_share(const eclipse *e, dvec3 point, double *offset) {
    const scene_light *light = e->scene->lights;
    const affine *frame = &e->scene->nodes[light->node].world_from_node;
    dvec3 to_light =
        light->kind == SCENE_LIGHT_SUN ? affine_column(frame, 2) : dvec3_sub(affine_column(frame, 3), point);
    dvec3 centre = dvec3_normalize(to_light), to_edge = dvec3_sub(e->edge, point);
    dvec3 open_side = dvec3_normalize((dvec3){to_edge.y, -to_edge.x, 0});
    double radius = disc_radius(light, dvec3_length(to_light));
    *offset = tan(asin(dvec3_dot(centre, open_side))) / tan(radius);
    if (fabs(*offset) >= 1)
        return *offset > 0;
    return e->is_overhead ? circular_segment(*offset) : weighted_share(centre, radius, open_side);
}

// The rays, and what they may miss by: in the mean across the penumbra, as RMS at a pixel, and at any pixel
// outside it.
typedef struct quality {
    uint32_t rays;
    double mean, pixel, outside;
} quality;

static const quality default_quality = {32, 0.02, 0.03, 0.02};

static bool follows_profile(const shares *a, const double *expected, const double *offsets, quality q) {
    double errors[BINS] = {0}, counts[BINS] = {0}, squares = 0, inside = 0, worst = 0, stray = 0;
    size_t outside[2] = {0};
    for (size_t i = 0; i < a->sample_count; i++) {
        double error = shares_at(a, i, 0) - expected[i];
        if (fabs(offsets[i]) < 1) {
            size_t bin = (size_t)((offsets[i] + 1) / 2 * BINS);
            errors[bin] += error;
            counts[bin]++;
            squares += error * error;
            inside++;
        } else if (fabs(offsets[i]) > 1.25) {
            outside[offsets[i] > 0]++;
            stray = fmax(stray, fabs(error));
        }
    }
    for (size_t bin = 0; bin < BINS; bin++) {
        assert_true(counts[bin] >= 40);
        worst = fmax(worst, fabs(errors[bin] / counts[bin]));
    }
    assert_true(outside[0] >= 40 && outside[1] >= 40);
    print_message("%s: the mean profile is within %.4f, and pixels within %.4f RMS; %.4f outside\n",
                  a->tracer, worst, sqrt(squares / inside), stray);
    return worst <= q.mean && sqrt(squares / inside) <= q.pixel && stray <= q.outside;
}

// A strip through an overhead lamp, across the roof's edge. It cuts off almost half of the disc, and the rest
// has the same profile.
static void add_baffle(kit *k) {
    const dvec3 corners[] = {{-2, 11.8, -0.02}, {2, 11.8, -0.02}, {2, 12.2, -0.02}, {-2, 12.2, -0.02}};
    shape_polygon(&k->shape, corners, 4);
    kit_place(k, kit_mesh(k, 0), 0, affine_identity());
}

// The edge's hard shadow runs through the origin, from `reach` along the way to the light.
typedef struct roofed {
    scene_light_kind kind;
    double elevation, size, reach;
    bool has_baffle;
} roofed;

// Checks the ground below the edge. Where the disc is hidden and where it is open, `light` arrives. It ends
// the kit, and frees the scene.
static void assert_ground_follows(kit *k, const eclipse *e, bool is_aside, const double light[2], quality q) {
    sight v = look_at_ground(k, 0.4 * ROOF_HEIGHT, 96, 48);
    affine aside = shape_at(0, 0, is_aside);
    v.world_from_camera = affine_multiply(&aside, &v.world_from_camera);
    v.lens.vertical_fov = radians(e->is_overhead ? 45 : 110);

    size_t count = sight_sample_count(&v);
    double *expected = zeroed(count, sizeof *expected), *offsets = zeroed(count, sizeof *offsets);
    for (uint32_t y = 0; y < v.height; y++) {
        for (uint32_t x = 0, i = y * v.width; x < v.width; x++, i++) {
            double open = expected_share(e, ground_point(&v, x + 0.5, y + 0.5), &offsets[i]);
            expected[i] = light[0] + (light[1] - light[0]) * open;
        }
    }
    bool is_right = true;
    gnr_tracer tracers[3];
    for (uint32_t i = 0, offered = share_tracers(tracers); i < offered; i++) {
        shares a = shares_trace(tracers[i], k->scene, &v, q.rays);
        is_right &= follows_profile(&a, expected, offsets, q);
        free(a.values);
    }
    free(expected);
    free(offsets);
    scene_free(k->scene);
    assert_true(is_right);
}

// With many `tiles` along the roof's edge, the beam traces the light as a fan.
static void assert_tiled_profile(roofed r, uint32_t tiles, quality q) {
    scene s;
    kit k = begin_ground(&s);
    eclipse e = {&s, dvec3_scale(add_light(&k, r.kind, r.elevation, r.size), r.reach), r.elevation == 90};
    if (r.has_baffle)
        add_baffle(&k);
    shape_plane(&k.shape, 10, 10);
    if (tiles > 0)
        add_tiles(&k.shape, (dvec3){9, 0, -2}, (dvec3){1, 0, 0}, (dvec3){0, 0, 4}, tiles);
    kit_place(&k, kit_mesh(&k, 0), 0, shape_at(e.edge.x - 10, e.edge.y, 0));
    // Aside, all that the camera sees is on the lamp's side of the baffle.
    assert_ground_follows(&k, &e, r.has_baffle, (const double[]){0, 1}, q);
}

static void assert_profile(roofed r, quality q) {
    assert_tiled_profile(r, 0, q);
}

TEST(a_10_degree_sun_casts_a_circular_segment) {
    assert_profile((roofed){SCENE_LIGHT_SUN, 90, radians(5), ROOF_HEIGHT, false}, default_quality);
}

TEST(a_ball_lamp_casts_a_circular_segment) {
    assert_profile((roofed){SCENE_LIGHT_POINT, 90, 1, ROOF_HEIGHT, false}, default_quality);
}

// Unweighted, these would be off by about 0.07.
TEST(a_slanting_sun_is_weighted_by_the_cosine) {
    assert_profile((roofed){SCENE_LIGHT_SUN, 15, radians(5), 3.5, false}, default_quality);
}

TEST(a_slanting_lamp_is_weighted_by_the_cosine) {
    assert_profile((roofed){SCENE_LIGHT_POINT, 15, 1, 3.5, false}, default_quality);
}

TEST(a_lamp_that_a_wall_cuts_still_casts_a_penumbra) {
    assert_profile((roofed){SCENE_LIGHT_POINT, 90, 1, ROOF_HEIGHT, true}, (quality){64, 0.02, 0.03, 0.02});
}

TEST(fans_cast_the_same_penumbrae) {
    assert_tiled_profile((roofed){SCENE_LIGHT_SUN, 90, radians(5), ROOF_HEIGHT, false}, 128, default_quality);
    assert_tiled_profile((roofed){SCENE_LIGHT_POINT, 15, 1, 3.5, false}, 128, default_quality);
    assert_tiled_profile((roofed){SCENE_LIGHT_POINT, 90, 1, ROOF_HEIGHT, true}, 128,
                         (quality){64, 0.02, 0.03, 0.02});
}

static eclipse begin_glazing(kit *k, scene *s) {
    *k = begin_ground(s);
    return (eclipse){s, dvec3_scale(add_light(k, SCENE_LIGHT_SUN, 90, radians(5)), ROOF_HEIGHT), true};
}

// The pane reaches 10 to each side of its middle.
static scene_material *add_pane(kit *k, double middle, double height, uint32_t material, float alpha) {
    shape_plane(&k->shape, 10, 10);
    kit_place(k, kit_mesh(k, SHAPE_UVS), material, shape_at(middle, height, 0));
    scene_material *glass = &k->scene->materials[material];
    glass->alpha = SCENE_ALPHA_BLEND;
    glass->base_color[3] = alpha;
    return glass;
}

static void add_plain_pane(kit *k, double middle, double height, float alpha) {
    add_pane(k, middle, height, kit_material(k, paint_grey(1), 1), alpha);
}

TEST(glass_side_by_side_blends_its_shadows) {
    scene s;
    kit k;
    eclipse e = begin_glazing(&k, &s);
    add_plain_pane(&k, -10, ROOF_HEIGHT, 0.9f);
    add_plain_pane(&k, 10, ROOF_HEIGHT, 0.1f);
    assert_ground_follows(&k, &e, false, (const double[]){0.1, 0.9}, default_quality);
}

TEST(glass_dims_the_penumbra_of_what_lies_under_it) {
    for (uint32_t is_solid = 0; is_solid < 2; is_solid++) {
        scene s;
        kit k;
        eclipse e = begin_glazing(&k, &s);
        add_plain_pane(&k, 0, ROOF_HEIGHT + 1, 0.2f);
        add_plain_pane(&k, -10, ROOF_HEIGHT, is_solid ? 1 : 0.9f);
        assert_ground_follows(&k, &e, false, (const double[]){is_solid ? 0 : 0.08, 0.8}, default_quality);
    }
}

// These panes would let a seventh of the light through if their optical depth wrapped around.
TEST(glass_in_many_layers_is_dark) {
    scene s;
    kit k;
    eclipse e = begin_glazing(&k, &s);
    for (uint32_t i = 0; i < 12; i++)
        add_plain_pane(&k, -10, ROOF_HEIGHT + 1e-4 * i, 0.5f);
    assert_ground_follows(&k, &e, false, (const double[]){0, 1}, default_quality);
}

// Each sheet stops less light than one step of the beam's optical depth. With one ray, the rounding of so
// many is noise in the full shadow too.
TEST(slow_faint_layers_of_glass_add_up) {
    static const quality qualities[] = {{32, 0.02, 0.03, 0.02}, {1, 0.08, 0.08, 0.1}};
    for (uint32_t i = 0; i < COUNT_OF(qualities); i++) {
        scene s;
        kit k;
        eclipse e = begin_glazing(&k, &s);
        for (uint32_t sheet = 0; sheet < 100; sheet++)
            add_plain_pane(&k, -10, ROOF_HEIGHT + 1e-5 * sheet, 0.01f);
        assert_ground_follows(&k, &e, false, (const double[]){pow(0.99, 100), 1}, qualities[i]);
    }
}

// The edge is one between two texels.
TEST(glass_has_penumbrae_in_its_texture) {
    static const uint8_t alphas[][2] = {{255, 0}, {255, 51}, {204, 51}};
    for (uint32_t i = 0; i < COUNT_OF(alphas); i++) {
        scene s;
        kit k;
        eclipse e = begin_glazing(&k, &s);
        uint32_t image = add_alpha_image(&k, 2, 1, alphas[i]);
        add_pane(&k, 0, ROOF_HEIGHT, kit_textured(&k, image, 1), 1)->textures[SCENE_SLOT_BASE_COLOR].nearest =
            true;
        const double light[] = {1 - alphas[i][0] / 255.0, 1 - alphas[i][1] / 255.0};
        assert_ground_follows(&k, &e, false, light, default_quality);
    }
}

static sight look_beside_tiles(scene *s, uint32_t tiles, double eye_height) {
    kit k = begin_ground(s);
    add_light(&k, SCENE_LIGHT_SUN, 90, radians(30));
    add_tiles(&k.shape, (dvec3){-3, 0, -2}, (dvec3){4, 0, 0}, (dvec3){0, 0, 4}, tiles);
    kit_place(&k, kit_mesh(&k, 0), 0, shape_at(-0.05, ROOF_HEIGHT, 0));
    sight v = look_at_ground(&k, eye_height, 16, 16);
    v.lens.near = 0.001;
    return v;
}

// Returns the RMS distance from the analytic answer of the mean over some seeds.
static double error_over_seeds(const mirror *m, const sight *v, const eclipse *e, uint32_t seeds) {
    size_t count = sight_sample_count(v);
    double *means = zeroed(count, sizeof *means), squares = 0, offset;
    answers a = answers_for(&test_host, v, m->scene);
    for (a.noise_seed = 0; a.noise_seed < seeds; a.noise_seed++) {
        answers_fill(&a, &test_host, m);
        for (size_t i = 0; i < count; i++)
            means[i] += answers_share(&a, i, 0) / seeds;
    }
    for (uint32_t y = 0, i = 0; y < v->height; y++)
        for (uint32_t x = 0; x < v->width; x++, i++)
            squares += pow(means[i] - expected_share(e, ground_point(v, x + 0.5, y + 0.5), &offset), 2);
    answers_free(&test_host, &a);
    free(means);
    return sqrt(squares / (double)count);
}

// With tiles, the beam traces a fan.
static void assert_seeds_average_out(gn_tracer tracer) {
    for (uint32_t tiles = 0; tiles <= (tracer == GN_TRACER_BEAM ? 128 : 0); tiles += 128) {
        scene s;
        kit k = begin_ground(&s);
        eclipse e = {&s, dvec3_scale(add_light(&k, SCENE_LIGHT_SUN, 90, radians(5)), ROOF_HEIGHT), true};
        shape_plane(&k.shape, 10, 10);
        if (tiles > 0)
            add_tiles(&k.shape, (dvec3){9, 0, -2}, (dvec3){1, 0, 0}, (dvec3){0, 0, 4}, tiles);
        kit_place(&k, kit_mesh(&k, 0), 0, shape_at(-10, ROOF_HEIGHT, 0));
        sight v = look_at_ground(&k, 0.4 * ROOF_HEIGHT, 48, 32);
        mirror m = mirror_whole(&test_host, tracer, &s, NULL);
        double one = error_over_seeds(&m, &v, &e, 1), many = error_over_seeds(&m, &v, &e, 8);
        print_message("%s: one seed is within %.4f RMS, and 8 within %.4f\n", tracer_name(tracer), one, many);
        assert_true(many < 0.85 * one);
        mirror_close(&m);
        scene_free(&s);
    }
}

TEST(the_noise_of_seeds_averages_out) {
    for_each_tracer(assert_seeds_average_out);
}

// A widened beam would meet every tile from every surface. The gap shows a thirtieth of the sun, so all the
// samples of some class miss it, and those surfaces need their second look.
TEST(a_fan_finds_a_gap_with_few_rays) {
    scene s;
    sight v = look_beside_tiles(&s, 64, 0.01);
    answers a = answers_of_scene(&test_host, GN_TRACER_BEAM, &s, NULL, &v);
    assert_int_equal(answers_count_lit(&a), sight_sample_count(&v));
    assert_in_range(a.stats.shadow_rays, 16 * a.stats.covered_pixels + 1, 18 * a.stats.covered_pixels);
    answers_free(&test_host, &a);
    scene_free(&s);
}

static uint32_t general_kernels;

// Compiles each kernel for soft lights in its general form, which is cheaper than preparing them all.
static VkResult VKAPI_CALL compile_general(VkDevice device, VkPipelineCache cache, uint32_t count,
                                           const VkComputePipelineCreateInfo *info,
                                           const VkAllocationCallbacks *allocator, VkPipeline *pipeline) {
    uint32_t constants[GPU_CONSTANTS];
    VkComputePipelineCreateInfo changed = *info;
    VkSpecializationInfo general = *info->stage.pSpecializationInfo;
    general.pData = memcpy(constants, general.pData, sizeof constants);
    changed.stage.pSpecializationInfo = &general;
    if (constants[CONSTANT_FEATURES] & FEATURE_SOFT) {
        constants[CONSTANT_DISC_SAMPLES] = ANY_DISC_SAMPLES;
        constants[CONSTANT_STACK] = 192;
        general_kernels++;
    }
    return vkCreateComputePipelines(device, cache, count, &changed, allocator, pipeline);
}

static void assert_same_under_tiles(gn_context *other, uint32_t tiles) {
    scene s;
    sight v = look_beside_tiles(&s, tiles, 1.5);
    answers expected = answers_of_scene(&test_host, GN_TRACER_BEAM, &s, NULL, &v);
    gn_context *usual = test_host.context;
    test_host.context = other;
    answers got = answers_of_scene(&test_host, GN_TRACER_BEAM, &s, NULL, &v);
    test_host.context = usual;
    size_t partial = 0;
    for (size_t i = 0; i < sight_sample_count(&v); i++) {
        assert_near(answers_share(&got, i, 0), answers_share(&expected, i, 0), 0.005);
        partial += answers_share(&got, i, 0) > 0.1 && answers_share(&got, i, 0) < 0.9;
    }
    assert_true(partial > 20);
    answers_free(&test_host, &got);
    answers_free(&test_host, &expected);
    scene_free(&s);
}

// One tile takes a widened beam, and many take a fan. The context also does without the device's create info.
TEST(slow_general_kernels_give_the_same_penumbra) {
    gn_context_desc desc = host_context_desc();
    gn_context *general;
    desc.device_info = NULL;
    desc.enabled_tracers = 1u << GN_TRACER_BEAM;
    assert_ok(gn_create_context(&desc, &general));
    general->g.vk.CreateComputePipelines = compile_general;
    assert_same_under_tiles(general, 1);
    assert_same_under_tiles(general, 64);
    gn_destroy_context(general);
    assert_int_equal(general_kernels, 2);
}

// Unfiltered, each answer is 0 or 1, and their error is 0.37 RMS.
TEST(one_ray_is_filtered) {
    assert_profile((roofed){SCENE_LIGHT_SUN, 90, radians(5), ROOF_HEIGHT, false},
                   (quality){1, 0.08, 0.08, 0.02});
}

// The mean share of an overhead sun at the origin, under the roof that the kit's shape holds. It ends the
// kit.
static void assert_share_under(kit *k, double sun_radius, double expected) {
    kit_place(k, kit_mesh(k, 0), 0, shape_at(0, ROOF_HEIGHT, 0));
    add_light(k, SCENE_LIGHT_SUN, 90, sun_radius);
    sight v = look_at_ground(k, 0.01, 16, 16);
    v.lens.near = 0.001;
    gnr_tracer tracers[3];
    for (uint32_t i = 0, count = share_tracers(tracers); i < count; i++) {
        shares a = shares_trace(tracers[i], k->scene, &v, DEFAULT_RAYS);
        double mean = 0;
        for (size_t j = 0; j < sight_sample_count(&v); j++)
            mean += shares_at(&a, j, 0) / (double)sight_sample_count(&v);
        free(a.values);
        print_message("%s: %.4f for %.4f\n", a.tracer, mean, expected);
        assert_near(mean, expected, 0.008);
    }
    scene_free(k->scene);
}

// Weighted by the cosine, a cap of the sky counts as its sine squared. A half-plane that ends at an angle
// from the zenith hides (1 - sine) / 2 of the whole sky.
TEST(a_sun_may_be_as_wide_as_the_sky) {
    const double whole_sky = nextafterf((float)(PI / 2), 0), canopy = radians(75);
    const double suns[] = {radians(80), radians(85), whole_sky}, edges[] = {radians(-70), radians(30)};
    scene s;
    for (uint32_t i = 0; i < COUNT_OF(suns); i++) {
        kit k = begin_ground(&s);
        shape_cylinder(&k.shape, ROOF_HEIGHT * tan(canopy), 0.001, 64);
        assert_share_under(&k, suns[i], 1 - pow(sin(canopy) / sin(suns[i]), 2));
    }
    for (uint32_t i = 0; i < COUNT_OF(edges); i++) {
        kit k = begin_ground(&s);
        k.shape.mesh_from_shape = shape_at(-500 - ROOF_HEIGHT * tan(edges[i]), 0, 0);
        shape_plane(&k.shape, 500, 500);
        assert_share_under(&k, whole_sky, (1 + sin(edges[i])) / 2);
    }
}

// The wire is a third of a pixel thick, and all of its shadow is in view.
static void assert_wire_removes_its_area(gnr_tracer tracer) {
    static const double sun_degrees[] = {0.53, 5};
    const double pixel = 0.005, width = pixel / 3, length = 0.3;
    for (uint32_t i = 0; i < COUNT_OF(sun_degrees); i++) {
        scene s;
        kit k = begin_ground(&s);
        add_light(&k, SCENE_LIGHT_SUN, 90, radians(sun_degrees[i] / 2));
        shape_box(&k.shape, (dvec3){-length / 2, 0, -width / 2}, (dvec3){length / 2, width, width / 2});
        kit_place(&k, kit_mesh(&k, 0), 0, shape_placed((dvec3){0, ROOF_HEIGHT, 0}, 0.37, 1));
        finish_with_camera(&k, (dvec3){0, 1, 0}, (dvec3){0, 0, 0});
        s.cameras->orthographic = true;
        s.cameras->half_height = 40 * pixel;
        sight v = sight_of(&s, 112, 80, 1);
        shares a = shares_trace(tracer, &s, &v, DEFAULT_RAYS);
        double removed = 0;
        for (size_t j = 0; j < sight_sample_count(&v); j++)
            removed += (1 - shares_at(&a, j, 0)) * pixel * pixel / (width * length);
        free(a.values);
        scene_free(&s);
        print_message("%s, a sun of %g degrees: %.3f of its area\n", a.tracer, sun_degrees[i], removed);
        assert_near(removed, 1, 0.1);
    }
}

TEST(a_thin_wire_removes_the_light_that_falls_on_it) {
    for_each_share_tracer(assert_wire_removes_its_area);
}

static void assert_bare_ground_is_lit(gnr_tracer tracer) {
    for (scene_light_kind kind = SCENE_LIGHT_SUN; kind <= SCENE_LIGHT_POINT; kind++) {
        scene s;
        kit k = begin_ground(&s);
        add_light(&k, kind, 4, kind == SCENE_LIGHT_SUN ? radians(15) : 3);
        sight v = look_at_ground(&k, 3, 40, 24);
        shares a = shares_trace(tracer, &s, &v, DEFAULT_RAYS);
        for (size_t i = 0; i < sight_sample_count(&v); i++)
            assert_near(shares_at(&a, i, 0), 1, 0);
        free(a.values);
        scene_free(&s);
    }
}

TEST(a_light_that_has_half_set_darkens_no_bare_ground) {
    for_each_share_tracer(assert_bare_ground_is_lit);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_10_degree_sun_casts_a_circular_segment),
        cmocka_unit_test(a_ball_lamp_casts_a_circular_segment),
        cmocka_unit_test(a_slanting_sun_is_weighted_by_the_cosine),
        cmocka_unit_test(a_slanting_lamp_is_weighted_by_the_cosine),
        cmocka_unit_test(a_lamp_that_a_wall_cuts_still_casts_a_penumbra),
        cmocka_unit_test(fans_cast_the_same_penumbrae),
        cmocka_unit_test(glass_side_by_side_blends_its_shadows),
        cmocka_unit_test(glass_dims_the_penumbra_of_what_lies_under_it),
        cmocka_unit_test(glass_in_many_layers_is_dark),
        cmocka_unit_test(slow_faint_layers_of_glass_add_up),
        cmocka_unit_test(glass_has_penumbrae_in_its_texture),
        cmocka_unit_test(one_ray_is_filtered),
        cmocka_unit_test(a_sun_may_be_as_wide_as_the_sky),
        cmocka_unit_test(a_thin_wire_removes_the_light_that_falls_on_it),
        cmocka_unit_test(a_light_that_has_half_set_darkens_no_bare_ground),
    };
    const struct CMUnitTest beam_tests[] = {cmocka_unit_test(a_fan_finds_a_gap_with_few_rays),
                                            cmocka_unit_test(slow_general_kernels_give_the_same_penumbra),
                                            cmocka_unit_test(the_noise_of_seeds_averages_out)};
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_share_tracers, close_share_tracers) +
           run_unless_cpu(beam_tests, open_test_host, close_test_host);
}
