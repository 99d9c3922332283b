// A few sloped triangles, whose points and shadows are known exactly at every sample, under each convention.
#include "suite.h"

#define WIDTH 96
#define HEIGHT 64
#define HALVES_AWAY 9    // how far below the scene 16-bit positions have their origin
#define EDGE_PIXELS 0.05 // nearer an outline than this, a rasteriser's grid decides what is covered

// A floor that passes behind the camera, and two triangles that shadow it.
static const dvec3 triangles[][3] = {{{-30, -2, 20}, {30, 1, 20}, {1, 0.5, -14}},
                                     {{-1.5, 1, 1}, {0.2, 0.6, 1.2}, {-0.6, 2.4, -1.5}},
                                     {{0.4, 0.8, 0}, {2.2, 1.9, 0.9}, {1.1, 1.7, -1.9}}};
static const dvec3 to_sun = {-0.36, 0.8, -0.48};

typedef struct meeting {
    double distance;
    double slant;  // the cosine of the ray with the triangle's normal
    double margin; // the least distance of the ray from an edge in front of it
    uint32_t triangle;
} meeting;

static meeting meet(dvec3 origin, dvec3 direction, uint32_t left_out) {
    meeting nearest = {INFINITY, 0, INFINITY, SCENE_NONE};
    for (uint32_t i = 0; i < COUNT_OF(triangles); i++) {
        const dvec3 *c = triangles[i];
        dvec3 normal = dvec3_cross(dvec3_sub(c[1], c[0]), dvec3_sub(c[2], c[0]));
        double speed = dvec3_dot(normal, direction),
               distance = dvec3_dot(normal, dvec3_sub(c[0], origin)) / speed;
        if (i == left_out || distance <= 0)
            continue;
        double inside = INFINITY;
        for (int k = 0; k < 3; k++) {
            dvec3 inward = dvec3_normalize(dvec3_cross(direction, dvec3_sub(c[(k + 1) % 3], c[k])));
            inside = fmin(inside, dvec3_dot(inward, dvec3_sub(origin, c[k])) * copysign(1, speed));
        }
        nearest.margin = fmin(nearest.margin, fabs(inside));
        if (inside > 0 && distance < nearest.distance)
            nearest = (meeting){distance, fabs(speed) / dvec3_length(normal) / dvec3_length(direction),
                                nearest.margin, i};
    }
    return nearest;
}

static scene build_slopes(dvec3 place, bool is_orthographic) {
    scene s;
    kit k = kit_begin(&s);
    for (uint32_t i = 0; i < COUNT_OF(triangles); i++)
        shape_polygon(&k.shape, triangles[i], 3);
    kit_place(&k, kit_mesh(&k, 0), kit_material(&k, paint_grey(1), 1), affine_identity());
    kit_sun(&k, dvec3_scale(to_sun, -1), paint_grey(1), 1);
    finish_with_camera(&k, (dvec3){0.7, 4, 5.5}, (dvec3){0.3, 0.5, 0});
    s.cameras[0].orthographic = is_orthographic;
    s.cameras[0].half_height = 2.5;
    shift_scene(&s, place);
    return s;
}

// How far along the camera's axis the roundings of a host's depth or positions may move a point.
static double host_error(const take *t, double distance, double pixel, double slant) {
    const habits *h = &t->habits;
    double reach = h->folds_position ? dvec3_length(sight_eye(&t->sight)) : 0;
    if (h->feed >= FEED_POSITIONS_AND_DEPTH)
        return (h->half_positions ? (distance + HALVES_AWAY) * 0x1p-10 : 0) + pixel / 256 / slant;
    double slope, depth = habits_depth(h, &t->sight, distance, &slope);
    double step = h->depth_format == VK_FORMAT_D16_UNORM ? 0x1p-16 : h->depth_format ? 0x1p-24 : 0;
    // Eight roundings of a float: of the matrix, of z and w, and in dividing, interpolating and rebuilding.
    double rounding = 0x1p-21 * depth + (h->forward_depth ? 0x1p-22 * reach / distance : 0);
    return (step + rounding) / fabs(slope) + (pixel / 256 + reach * 0x1p-22) / slant;
}

// From the camera's position. An orthographic view's is on its near plane, at the middle of the viewport.
static dvec3 library_eye(const take *t) {
    const sight *v = &t->sight;
    sight_ray first = habits_ray(&t->habits, v, 0),
              last = habits_ray(&t->habits, v, sight_sample_count(v) - 1);
    return dvec3_add(dvec3_scale(dvec3_add(first.origin, last.origin), 0.5),
                     dvec3_scale(first.direction, v->lens.orthographic ? v->lens.near : 0));
}

typedef struct tally {
    size_t by_sample[4], lit, hidden;
} tally;

static void check_sample(const take *t, size_t sample, tally *judged) {
    const sight *v = &t->sight;
    sight_ray ray = habits_ray(&t->habits, v, sample);
    dvec3 eye = dvec3_sub(sight_eye(v), t->scene->origin);
    meeting seen = meet(dvec3_add(eye, ray.origin), ray.direction, SCENE_NONE);
    double pixel = 2 *
                   (v->lens.orthographic ? v->lens.half_height
                                         : tan(v->lens.vertical_fov / 2) * fmin(seen.distance, 20)) /
                   HEIGHT;
    if (seen.margin < EDGE_PIXELS * pixel)
        return;
    assert_int_equal(take_is_drawn(t, sample), seen.triangle != SCENE_NONE);
    if (seen.triangle == SCENE_NONE)
        return;

    dvec3 point = dvec3_add(ray.origin, dvec3_scale(ray.direction, seen.distance));
    double error = host_error(t, seen.distance, pixel, seen.slant) * dvec3_length(ray.direction);
    if (t->habits.feed != FEED_VISIBILITY) {
        dvec3 miss =
            dvec3_sub(dvec3_add(library_eye(t), dvec3_from_floats(&t->samples[sample].rebuilt.x)), point);
        if (!(dvec3_length(miss) <= error))
            fail_msg("sample %zu is %g from its true place, not within %g", sample, dvec3_length(miss),
                     error);
    }
    judged->by_sample[sample % v->samples]++;

    meeting blocker = meet(dvec3_add(eye, point), to_sun, seen.triangle);
    bool is_lit = blocker.triangle == SCENE_NONE;
    if (blocker.margin > 4 * error + EDGE_PIXELS * pixel) {
        if (answers_lit(&t->answers, sample, 0) != is_lit)
            fail_msg("%s: sample %zu should be %s", feed_name(t->habits.feed), sample,
                     is_lit ? "lit" : "in shadow");
        judged->lit += is_lit;
        judged->hidden += !is_lit;
    }
}

// The first of the samples that share a surface stands for them.
static bool is_first_of_surface(const take *t, size_t sample) {
    for (size_t other = sample - sample % t->sight.samples; other < sample; other++)
        if (take_surface(t, other) == take_surface(t, sample))
            return false;
    return true;
}

static void check_slopes(habits h, uint32_t samples, bool is_orthographic, dvec3 place) {
    scene s = build_slopes(place, is_orthographic);
    // So near that depth's rounding is more than the rasteriser's.
    s.cameras[0].near = h.depth_format == VK_FORMAT_D16_UNORM || h.folds_position ? 0.05 : 0.001;
    sight v = sight_of(&s, WIDTH, HEIGHT, samples);
    take t = take_of(&s, GN_TRACER_BEAM, &v, &h);
    tally judged = {0};
    for (size_t i = 0; i < sight_sample_count(&v); i++)
        if (is_first_of_surface(&t, i))
            check_sample(&t, i, &judged);
    take_free(&t);
    scene_free(&s);
    for (uint32_t i = 0; i < samples; i++)
        assert_in_range(judged.by_sample[i], 5, WIDTH * HEIGHT);
    assert_in_range(judged.lit, 3000, 2 * WIDTH * HEIGHT);
    assert_in_range(judged.hidden, 200, WIDTH * HEIGHT);
}

static VkFormat offered_24_bits(void) {
    VkFormatProperties offered;
    vkGetPhysicalDeviceFormatProperties(test_host.own.host.physical_device, VK_FORMAT_X8_D24_UNORM_PACK32,
                                        &offered);
    bool can_draw = offered.optimalTilingFeatures & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT;
    return can_draw ? VK_FORMAT_X8_D24_UNORM_PACK32 : VK_FORMAT_UNDEFINED;
}

// Each format, each way, with each far plane and projection. The other habits take turns.
INPUT_TEST(depth_of_any_convention_gives_its_points) {
    const VkFormat formats[] = {VK_FORMAT_UNDEFINED, offered_24_bits(), VK_FORMAT_D16_UNORM};
    for (uint32_t i = 0; i < 72; i++) {
        uint32_t lens = i / 6 % 3, turn = i + i / 3 + i / 18;
        habits h = {.feed = (feed)(FEED_SURFACE_NORMALS + (i + i / 18) % 3),
                    .depth_format = formats[i % 3],
                    .forward_depth = i / 3 % 2,
                    .far = lens == 0 ? 0 : 100,
                    .y = (y_axis)(turn % 3),
                    .jitter = {i / 18 % 2 ? 0.37 : 0, i / 18 % 2 ? -0.21 : 0},
                    .folds_position = i / 36};
        dvec3 place = h.folds_position ? (dvec3){300, 20, -500} : i / 18 ? FAR_AWAY : (dvec3){0, 0, 0};
        check_slopes(h, 1, lens == 2, place);
    }
}

// The floor's depth changes by far more between two places in a pixel than a point may be out.
INPUT_TEST(four_samples_lie_at_the_standard_places) {
    check_slopes((habits){.feed = FEED_SURFACE_NORMALS}, 4, false, FAR_AWAY);
    check_slopes((habits){.feed = FEED_SURFACE_NORMALS, .y = Y_NEGATIVE_VIEWPORT}, 4, true, FAR_AWAY);
    check_slopes((habits){.feed = FEED_DEPTH_AND_NORMAL, .forward_depth = true, .y = Y_UP}, 4, false,
                 FAR_AWAY);
}

INPUT_TEST(positions_of_either_precision_cast_true_shadows) {
    const affine below = shape_at(0, -HALVES_AWAY, 0);
    for (feed f = FEED_POSITIONS_AND_DEPTH; f < FEED_COUNT; f++) {
        check_slopes((habits){.feed = f}, 1, f == FEED_POSITIONS_AND_FLAG, FAR_AWAY);
        check_slopes(
            (habits){.feed = f, .half_positions = true, .forward_depth = true, .input_frame = &below}, 1,
            false, (dvec3){0, 0, 0});
    }
}

INPUT_TEST(a_viewport_may_start_anywhere) {
    for (feed f = 0; f < FEED_COUNT; f++)
        check_slopes((habits){.feed = f, .viewport = {101, 7}}, 1, false, (dvec3){0, 0, 0});
}
