// Coloured shadows: against their formula, and against the shadows of grey glass, a channel at a time.
#include "answers.h"
#include "base/srgb.h"
#include "device_arrays.h"
#include "image.h"
#include "jumble.h"
#include "openness.h"
#include "probe.h"
#include "support/built.h"

#define POINTS 300
#define NO_NORMAL 0xffffffffu
#define LUMINANCE 3 // It follows red, green and blue.

// ---- Panes over a row of points ----

// A level pane covers x from `left` to 1. Its U runs with x, and the colour of its vertices too.
static const float corner_tints[][3] = {{1, 0.2f, 0.6f}, {0.4f, 1, 0.6f}, {1, 0.2f, 0.6f}, {0.4f, 1, 0.6f}};
static const float stain[3] = {0.9f, 0.8f, 0.5f}, amber[3] = {1, 0.5f, 0};
static const uint8_t texels[2][4] = {{255, 128, 40, 255}, {30, 200, 255, 153}};

typedef enum source {
    FROM_MEMORY,
    FROM_LOADER,
    FROM_DEVICE,
    SOURCES,
} source;

static void place(gn_world *world, gn_mesh mesh) {
    gn_instance_desc desc = gn_default_instance();
    gn_instance instance;
    desc.mesh = mesh;
    assert_ok(gn_add_instance(world, &desc, &instance));
}

static gn_mesh_desc describe_pane(float (*corners)[3], float left, float height, const float color[3]) {
    static const uint32_t indices[] = {0, 1, 2, 2, 1, 3};
    for (int i = 0; i < 4; i++)
        memcpy(corners[i], (float[]){i % 2 ? 1 : left, height, i / 2 ? 1 : -1}, sizeof *corners);
    gn_mesh_desc desc = gn_default_mesh();
    desc.vertex_count = 4;
    desc.triangle_count = 2;
    desc.indices = indices;
    desc.positions = *corners;
    desc.opacity = GN_OPACITY_TRANSLUCENT;
    memcpy(desc.transmittance, color, sizeof desc.transmittance);
    return desc;
}

static void add_stained_pane(gn_world *world, source from) {
    gn_alpha_map_desc map = gn_default_alpha_map();
    map.width = 2;
    map.height = 1;
    map.transmittances = *texels;
    map.alphas = *texels + 3;
    map.texel_stride = map.transmittance_stride = sizeof *texels;
    map.wrap_u = GN_WRAP_CLAMP;
    float corners[4][3];
    gn_mesh_desc desc = describe_pane(corners, 0, 1, stain);
    desc.uvs = (const float[]){0, 0, 1, 0, 0, 1, 1, 1};
    desc.vertex_alphas = (const float[]){1, 0.8f, 1, 0.8f};
    desc.vertex_transmittances = *corner_tints;
    gn_mesh mesh = {0};
    if (from == FROM_LOADER) {
        gn_build_desc build = gn_default_build();
        gn_built_alpha_map *built = NULL;
        assert_ok(gn_get_build_desc(world, &build));
        assert_ok(gn_build_alpha_map(&build, &map, &built));
        assert_ok(gn_add_built_alpha_map(world, built, &desc.alpha_map));
        assert_ok(add_built_with(world, &desc, built, &mesh));
        gn_release_built_alpha_map(built);
    } else {
        assert_ok(gn_add_alpha_map(world, &map, &desc.alpha_map));
        assert_ok((from == FROM_DEVICE ? add_from_device : gn_add_mesh)(world, &desc, &mesh));
    }
    place(world, mesh);
}

static double between(double first, double second, double share) {
    return first + (second - first) * fmin(fmax(share, 0), 1);
}

static double x_of(size_t point) {
    return -0.9 + 1.8 * ((double)point + 0.5) / POINTS;
}

static double expected_color(double x, int channel) {
    double alpha = between(1, 0.8, x) * between(texels[0][3], texels[1][3], 2 * x - 0.5) / 255;
    double passing = stain[channel] * between(corner_tints[0][channel], corner_tints[1][channel], x) *
                     between(srgb_to_linear(texels[0][channel] / 255.0),
                             srgb_to_linear(texels[1][channel] / 255.0), 2 * x - 0.5);
    return (x > 0 ? 1 - alpha + alpha * passing : 1) * (x > 0.6 ? amber[channel] : 1);
}

static gn_world *make_panes(gn_tracer tracer, source from) {
    gn_world_desc desc = gn_default_world();
    gn_world *world = NULL;
    desc.tracer = tracer;
    assert_ok(gn_create_world(test_host.context, &desc, &world));
    add_stained_pane(world, from);
    float corners[4][3];
    gn_mesh_desc upper = describe_pane(corners, 0.6f, 2, amber);
    gn_mesh mesh = {0};
    assert_ok(gn_add_mesh(world, &upper, &mesh));
    place(world, mesh);
    gn_light_desc sun = gn_default_light();
    gn_light light;
    sun.kind = GN_LIGHT_SUN;
    sun.id = LIGHT_ID(0);
    memcpy(sun.direction, (float[]){0, -1, 0}, sizeof sun.direction);
    assert_ok(gn_add_light(world, &sun, &light));
    return world;
}

static gpu_range *make_points(void) {
    gpu_range *buffer = host_buffer(&test_host, POINTS * sizeof(vec4));
    for (size_t i = 0; i < POINTS; i++) {
        memcpy(buffer->mapped + i * sizeof(vec4), (float[]){(float)x_of(i), 0, 0.3f}, sizeof(vec3));
        memcpy(buffer->mapped + i * sizeof(vec4) + sizeof(vec3), &(uint32_t){NO_NORMAL}, sizeof(uint32_t));
    }
    return buffer;
}

// Reads red, green, blue and the luminance, by walking the lights and by id in turn.
static void read_colors(answers *a, const gn_view *view, VkCommandBuffer commands, const sight *v,
                        uint32_t lights, bool of_points) {
    for (uint32_t i = 0; i <= LUMINANCE; i++) {
        a[i] = answers_new(&test_host, v, lights);
        a[i].shares = host_buffer(&test_host, sight_sample_count(v) * lights * sizeof(float));
        a[i].color = (i + 1) % 4;
        a[i].of_points = of_points;
        answers_read_mask(&a[i], &test_host, view, commands, i % 2);
    }
}

static void free_colors(answers *a) {
    for (uint32_t i = 0; i <= LUMINANCE; i++)
        answers_free(&test_host, &a[i]);
}

static void assert_panes_tint(gn_tracer tracer, source from) {
    gn_world *world = make_panes(tracer, from);
    sight row = {.width = POINTS, .height = 1, .samples = 1};
    gn_view_desc view_desc = view_desc_of(&row);
    gn_view *view = NULL;
    assert_ok(gn_create_view(world, &view_desc, &view));
    gpu_range *buffer = make_points();
    gn_points_desc points = gn_default_points();
    points.count = POINTS;
    points.points = buffer->address;
    gn_update_desc update = gn_default_update();
    gn_sum_desc sum = sum_of((gn_direction[]){{{0, 1, 0}, 3}, {{0, -1, 0}, 1}}, 2);
    sum.contact_reach = 1.5f;

    answers a[4];
    VkCommandBuffer commands = host_begin(&test_host);
    assert_ok(gn_record_world(world, commands, &update));
    assert_ok(gn_record_points(view, commands, &points));
    assert_ok(gn_record_sum(view, commands, &sum));
    read_colors(a, view, commands, &row, 1, true);
    openness open = openness_read(view, commands, &row, true);
    host_submit(&test_host);
    host_finish(&test_host);

    for (size_t i = 0; i < POINTS; i++) {
        double color[3];
        for (int channel = 0; channel < 3; channel++) {
            color[channel] = expected_color(x_of(i), channel);
            assert_near(answers_share(&a[channel], i, 0), color[channel], 1.0 / 255);
            assert_near(open.at[i].sum * (&open.at[i].tint.x)[channel], 3 * color[channel] + 1, 0.01);
        }
        double luminance = luminance_of((dvec3){color[0], color[1], color[2]});
        assert_near(answers_share(&a[LUMINANCE], i, 0), luminance, 1.5 / 255);
        assert_near(open.at[i].share, 0.75 * luminance + 0.25, 0.002);
    }
    if (from == FROM_MEMORY) {
        language_counts counts = assert_languages_agree(view, &row, 1, true);
        assert_true(counts.colored > 0 && counts.tinted > 0);
    }
    free_colors(a);
    openness_free(&open);
    gn_gpu_release(&test_host.own, &buffer);
    gn_destroy_world(world);
    release_device_arrays();
}

static void assert_every_source_tints(gn_tracer tracer) {
    for (source from = 0; from < SOURCES; from++)
        assert_panes_tint(tracer, from);
}

TEST(stained_panes_cast_their_colours) {
    for_each_tracer(assert_every_source_tints);
}

// ---- A random scene, beside three of grey glass ----

// It is LUMINANCE for tinted glass. Otherwise the glass is grey, and stops what the tinted does of that
// colour.
static uint32_t glazing;

// Each colour stops a power of two, so both kinds of glass round alike. Some glass stays grey.
static gn_result add_glazed(gn_world *world, const gn_mesh_desc *desc, gn_mesh *mesh) {
    static const float colors[][3] = {{1, 0.5f, 0}, {0, 0.75f, 1}, {0, 0, 0}, {0.5f, 0, 0.75f}};
    gn_mesh_desc d = *desc;
    const float *color = colors[(d.triangle_count + (uint32_t)(d.alpha * 100)) % COUNT_OF(colors)];
    if (d.opacity == GN_OPACITY_TRANSLUCENT && glazing == LUMINANCE)
        memcpy(d.transmittance, color, sizeof d.transmittance);
    else if (d.opacity == GN_OPACITY_TRANSLUCENT)
        d.alpha *= 1 - color[glazing];
    return gn_add_mesh(world, &d, mesh);
}

typedef struct trial {
    bool is_soft, antialiases, has_sky;
    uint32_t samples, penumbra_rays;
} trial;

typedef struct findings {
    answers colors[4];
    openness sky;
    gpu_range *image; // of light 0
    gn_stats stats;
} findings;

static findings find(gn_tracer tracer, const jumble *j, const sight *v, trial t) {
    mirror m;
    assert_ok(mirror_open(&m, test_host.context, tracer, &j->scene, &j->masks));
    m.add_mesh = add_glazed;
    assert_ok(mirror_put_all(&m));
    gn_view_desc desc = view_desc_of(v);
    gn_view *view = NULL;
    assert_ok(gn_create_view(m.world, &desc, &view));
    answers a = answers_for(&test_host, v, &j->scene);
    a.antialiases = t.antialiases;
    a.penumbra_rays = t.penumbra_rays;
    findings f = {.stats = gn_default_stats()};
    gn_sky_desc sky = gn_default_sky();

    VkCommandBuffer commands = host_begin(&test_host);
    host_image image = image_create(&test_host, commands, VK_FORMAT_R8G8B8A8_UNORM, v->width, v->height);
    assert_ok(mirror_record(&m, commands, v));
    assert_ok(answers_record(&a, &test_host, view, commands));
    if (t.has_sky)
        assert_ok(gn_record_sky(view, commands, &sky));
    read_colors(f.colors, view, commands, v, a.light_count, false);
    f.sky = openness_read(view, commands, v, false);
    assert_ok(gn_record_light_color_image(view, commands, LIGHT_ID(0), image.view));
    f.image = image_read(&test_host, commands, &image);
    host_submit(&test_host);
    host_finish(&test_host);
    assert_ok(gn_get_stats(view, &f.stats));
    assert_int_equal(f.stats.unfinished_walks, 0);
    image_destroy(&test_host, &image);
    answers_free(&test_host, &a);
    mirror_close(&m);
    return f;
}

static void free_findings(findings *f) {
    free_colors(f->colors);
    openness_free(&f->sky);
    gn_gpu_release(&test_host.own, &f->image);
}

// Returns how many of the channel's answers differ from their luminance.
static size_t assert_channel_is_grey(const findings *tinted, const findings *grey, uint32_t channel) {
    const answers *own = &tinted->colors[channel];
    size_t colored = 0;
    for (size_t i = 0; i < tinted->sky.count; i++) {
        for (uint32_t light = 0; light < own->light_count; light++) {
            assert_near(answers_share(own, i, light), answers_share(&grey->colors[LUMINANCE], i, light), 0);
            colored += answers_share(own, i, light) != answers_share(&tinted->colors[LUMINANCE], i, light);
        }
        const open_sample *sky = &tinted->sky.at[i];
        assert_near(sky->share * (&sky->tint.x)[channel], grey->sky.at[i].share, 0.004);
    }
    for (size_t i = 0; i < (size_t)own->sight.width * own->sight.height; i++)
        assert_int_equal(tinted->image->mapped[4 * i + channel], grey->image->mapped[4 * i + 3]);
    return colored;
}

static void assert_channels_are_grey(trial t) {
    jumble j = jumble_make(62, 40, 4);
    jumble_glaze(&j);
    if (t.is_soft)
        jumble_soften(&j);
    sight v = sight_of(&j.scene, 96, 54, t.samples);
    gn_tracer tracers[3];
    // The driver's two tracers share all these stages, and each takes long to compile.
    for (uint32_t i = 0, count = offered_tracers(tracers); i < count; i = max_u32(i + 1, count - 1)) {
        glazing = LUMINANCE;
        findings tinted = find(tracers[i], &j, &v, t);
        uint64_t grey_rays = 0;
        for (glazing = 0; glazing < LUMINANCE; glazing++) {
            findings grey = find(tracers[i], &j, &v, t);
            assert_in_range(assert_channel_is_grey(&tinted, &grey, glazing), 100, SIZE_MAX);
            grey_rays += grey.stats.shadow_rays;
            free_findings(&grey);
        }
        // The tiles that meet no tinted glass are traced once.
        assert_in_range(tinted.stats.shadow_rays, grey_rays / 3, grey_rays - 1);
        free_findings(&tinted);
    }
    scene_free(&j.scene);
}

TEST(slow_each_colour_of_an_antialiased_shadow_and_of_the_sky_is_that_of_grey_glass) {
    assert_channels_are_grey((trial){.antialiases = true, .has_sky = true, .samples = 4, .penumbra_rays = 1});
}

TEST(slow_each_colour_of_a_soft_shadow_is_that_of_grey_glass) {
    assert_channels_are_grey((trial){.is_soft = true, .samples = 1, .penumbra_rays = 16});
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stained_panes_cast_their_colours),
        cmocka_unit_test(slow_each_colour_of_an_antialiased_shadow_and_of_the_sky_is_that_of_grey_glass),
        cmocka_unit_test(slow_each_colour_of_a_soft_shadow_is_that_of_grey_glass),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_host, close_test_host);
}
