// A sun is what rises far above its surroundings in a small cone, and gives a good share of the light. The
// map is clipped there, so the sun's glare stays in it.
#include "sky/sun.h"

#include "base/anchor.h"
#include "shading/sky_calls.h"

#define CELLS 64u          // The search first finds the brightest of this many cells around the horizon.
#define CONE 12.0          // A sun lies within this many degrees of its middle.
#define RING 18.0          // Its surroundings lie from there to here.
#define WIDEST_RADIUS 5.5  // In degrees. Anything wider is a soft box or a bright cloud.
#define LEAST_CONTRAST 30  // A sun's peak is this many times as bright as its surroundings.
#define LEAST_SHARE 0.1    // Its illuminance is this share of what the rest of the map gives, on average.
#define CLIP (1.0 / 256.0) // The map keeps this share of the peak.

typedef struct texel {
    size_t index;
    dvec3 direction;
    double cosine; // Of its angle from the cone's axis.
    double solid_angle;
} texel;

static void visit_cone(uint32_t width, uint32_t height, dvec3 axis, double degrees,
                       void (*visit)(void *user, const texel *t), void *user) {
    double least = cos(radians(degrees)), level = hypot(axis.x, axis.z);
    double middle = (atan2(axis.x, -axis.z) / (2 * PI) + 0.5) * width;
    for (uint32_t row = 0; row < height; row++) {
        double angle = polar_angle_of(row, height);
        double edge = (least - axis.y * cos(angle)) / fmax(level * sin(angle), 1e-30);
        if (edge > 1)
            continue;
        double half = acos(fmax(edge, -1)) / (2 * PI) * width;
        uint32_t first = (uint32_t)(middle - half + 0.5 + width);
        uint32_t count = (uint32_t)fmin((uint32_t)(middle + half + 0.5 + width) - first, width);
        texel t = {.solid_angle = texel_solid_angle(row, width, height)};
        for (uint32_t i = first; i < first + count; i++) {
            t.index = (size_t)row * width + i % width;
            t.direction = direction_at(angle, azimuth_of(i % width, width));
            t.cosine = dvec3_dot(t.direction, axis);
            visit(user, &t);
        }
    }
}

// Returns the middle of the brightest cell above the horizon.
static dvec3 find_brightest(sky_grid grid) {
    uint32_t side = grid.width / CELLS, best = 0;
    double lights[CELLS * CELLS / 4] = {0};
    for (uint32_t row = 0; row < grid.width / 4; row++)
        for (uint32_t x = 0; x < grid.width; x++)
            lights[row / side * CELLS + x / side] += brightness_of(grid.texels[row * grid.width + x]);
    for (uint32_t cell = 0; cell < CELLS * CELLS / 4; cell++)
        best = lights[cell] > lights[best] ? cell : best;
    return direction_at(polar_angle_of(best / CELLS, CELLS / 2), azimuth_of(best % CELLS, CELLS));
}

typedef struct survey {
    sky_grid grid;
    double peak, ring_light, ring_solid_angle;
    double clip;
    bool removes;
    dvec3 illuminance, moment; // Of what lies above the clip. The moment is its light times its direction.
    double light;
} survey;

static void measure_levels(void *user, const texel *t) {
    survey *s = user;
    double brightness = brightness_of(s->grid.texels[t->index]);
    if (t->cosine >= cos(radians(CONE))) {
        s->peak = fmax(s->peak, brightness);
    } else {
        s->ring_light += brightness * t->solid_angle;
        s->ring_solid_angle += t->solid_angle;
    }
}

static void add_excess(void *user, const texel *t) {
    survey *s = user;
    vec3 *color = &s->grid.texels[t->index];
    double brightness = brightness_of(*color);
    if (brightness <= s->clip)
        return;
    double kept = s->clip / brightness, light = (brightness - s->clip) * t->solid_angle;
    s->illuminance =
        dvec3_add(s->illuminance, dvec3_scale(dvec3_from_vec3(*color), (1 - kept) * t->solid_angle));
    s->moment = dvec3_add(s->moment, dvec3_scale(t->direction, light));
    s->light += light;
    if (s->removes)
        *color = vec3_rounded(dvec3_scale(dvec3_from_vec3(*color), kept));
}

static double surroundings_of(const survey *s) {
    return s->ring_light / s->ring_solid_angle;
}

static survey survey_cone(sky_grid grid, dvec3 axis, bool removes) {
    survey s = {.grid = grid, .removes = removes};
    visit_cone(grid.width, grid.width / 2, axis, RING, measure_levels, &s);
    s.clip = fmax(CLIP * s.peak, 2 * surroundings_of(&s));
    visit_cone(grid.width, grid.width / 2, axis, CONE, add_excess, &s);
    return s;
}

// The whole map gives a mean illuminance of pi, of which a sun gives a quarter of its own. An even disc's
// mean direction falls short of unit length by half the versine of its radius.
static bool is_sun(const survey *s) {
    return s->light > LEAST_SHARE * (PI - s->light / 4) && s->peak > LEAST_CONTRAST * surroundings_of(s) &&
           dvec3_length(s->moment) / s->light > (1 + cos(radians(WIDEST_RADIUS))) / 2;
}

typedef struct disc {
    const sky_picture *picture;
    double clip, light, squares;
} disc;

static void add_to_disc(void *user, const texel *t) {
    disc *d = user;
    vec3 color;
    shading_unpack_rgbe(&d->picture->texels[t->index], 1, (float *)&color);
    double excess = fmax(brightness_of(color) - d->clip, 0);
    d->light += excess * t->solid_angle;
    d->squares += excess * excess * t->solid_angle;
}

// Returns the radius of the even disc that has the same light, and the same mean brightness by light. Glare
// hardly widens that.
static double measure_radius(const sky_picture *picture, dvec3 axis, double clip) {
    disc d = {.picture = picture, .clip = clip};
    visit_cone(picture->width, picture->height, axis, CONE, add_to_disc, &d);
    return d.squares > 0 ? sqrt(d.light * d.light / d.squares / PI) : radians(WIDEST_RADIUS);
}

sky_sun split_sun(sky_grid grid, const sky_picture *picture, double picture_scale) {
    survey first = survey_cone(grid, find_brightest(grid), false);
    if (!(first.light > 0))
        return (sky_sun){0};
    dvec3 axis = dvec3_normalize(first.moment);
    survey centred = survey_cone(grid, axis, false);
    if (!is_sun(&centred))
        return (sky_sun){0};
    survey_cone(grid, axis, true);
    // A sun that is setting still shines, so its middle must stay above the horizon.
    double radius = measure_radius(picture, axis, centred.clip / picture_scale);
    dvec3 direction = dvec3_normalize(centred.moment);
    direction.y = fmax(direction.y, radius / 4);
    return (sky_sun){dvec3_normalize(direction), centred.illuminance, radius};
}
