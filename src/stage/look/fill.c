#include "stage/look/fill.h"

#include "base/anchor.h"
#include "scene/sky.h"

#include <float.h>

// These luminances are shares of white. Daylight in the shade or in a room is raised until the surfaces get
// that much in all. The key leaves out what lamps bounce, so that is held under MOST_FROM_LAMPS.
#define PLEASANT_OUTDOORS 0.36
#define PLEASANT_INDOORS 0.45
#define MOST_FROM_LAMPS 0.25

// With these limits a room still fades to black as its window closes.
#define MOST_ADAPTATION 96
#define MOST_SKY_GAIN 10

// Few directions pass through a small window, and its light would show them. So each step of gain needs this
// open share.
#define LEAST_WINDOW 0.002

// That noise grows with the sky's luminance, so a bright map is raised only to this many whites.
#define MOST_RAISED_SKY 3.5

// A view is indoors if its surfaces see less than the first share of the sky, and outdoors above the second.
#define INDOORS 0.06
#define OUTDOORS 0.2

// A glow that the meter seldom found is left out, or one chance find would tint the whole picture. It counts
// in full from twice this many finds.
#define LEAST_GLOW_FINDS 4.0

// An eye discounts the tint that a room's walls give its light.
#define SATURATION 0.6

// In a studio, white cards return this share of the sky's key, and contact reaches this share of the model's
// radius.
#define STUDIO_FILL 0.36
#define STUDIO_CONTACT 0.2

typedef struct levels {
    dvec3 daylight, lamplight; // of what hides the sky
    double window, direct;     // of a white surface, from the sky and from the lights
    double sky;                // on average
} levels;

static levels levels_under(const bounce_meter *m, const scene *s, const scene_sky *sky) {
    dvec3 strengths[SOURCE_COUNT], bounced[SOURCE_COUNT];
    double direct[SOURCE_COUNT];
    source_strengths(s, sky, strengths);
    for (int i = 0; i < SOURCE_COUNT; i++) {
        bounced[i] = dvec3_scale(dvec3_multiply(m->bounced[i], strengths[i]), 1 / fmax(m->blocked, 1));
        direct[i] = luminance_of(dvec3_multiply(m->direct[i], strengths[i])) / m->surfaces;
    }
    // Glowing surfaces set no key, so the eye adapts to them as it does to a window.
    dvec3 glow = dvec3_scale(bounced[SOURCE_GLOW], fmin(fmax(m->glow_finds / LEAST_GLOW_FINDS - 1, 0), 1));
    return (levels){dvec3_add(dvec3_add(bounced[SOURCE_SKY], bounced[SOURCE_SUNS]), glow),
                    bounced[SOURCE_LAMPS], direct[SOURCE_SKY], direct[SOURCE_SUNS] + direct[SOURCE_LAMPS],
                    luminance_of(strengths[SOURCE_SKY])};
}

static double gain_within(double wanted, double given, double most) {
    return wanted > given ? fmin(wanted / given, most) : 1;
}

scene_fill fill_of_reading(const bounce_meter *m, const scene *s, const scene_sky *day_sky) {
    if (m->surfaces == 0)
        return (scene_fill){0};
    double white = 1.2 * exp2(s->exposure_ev100);
    levels day = levels_under(m, s, day_sky), now = levels_under(m, s, &s->sky);
    double lamp_gain = 1 / hypot(1, luminance_of(day.lamplight) / (MOST_FROM_LAMPS * white));

    double open = (double)m->open / m->surfaces, blocked = (double)m->blocked / m->surfaces;
    double enclosure = fmin(fmax((OUTDOORS - open) / (OUTDOORS - INDOORS), 0), 1);
    double pleasant = PLEASANT_OUTDOORS + enclosure * (PLEASANT_INDOORS - PLEASANT_OUTDOORS);
    double wanted = pleasant * white - day.direct - blocked * lamp_gain * luminance_of(day.lamplight);
    double bounced = blocked * luminance_of(day.daylight);
    // Out of doors the gain only makes up for the sky that is hidden, so a lone body gets none.
    double most = fmin(fmin(1 / fmax(open, 1e-9), 1 + open / LEAST_WINDOW), MOST_SKY_GAIN);
    double sky_gain = gain_within(wanted, day.window + bounced, most);
    double window_gain = gain_within(MOST_RAISED_SKY * white, day.sky, sky_gain);
    double day_gain =
        gain_within(wanted - window_gain * day.window, bounced, fmax(sky_gain, enclosure * MOST_ADAPTATION));

    dvec3 color = dvec3_add(dvec3_scale(now.daylight, day_gain), dvec3_scale(now.lamplight, lamp_gain));
    double grey = luminance_of(color) * (1 - SATURATION);
    vec3 fill = vec3_rounded(dvec3_add(dvec3_scale(color, SATURATION), (dvec3){grey, grey, grey}));
    double daylight = luminance_of(now.daylight) * day_gain / fmax(luminance_of(color), DBL_MIN);
    return (scene_fill){.luminance = {fill.x, fill.y, fill.z},
                        .contact_reach = (float)(m->contact_reach / m->surfaces),
                        .sky_boost = (float)(window_gain - 1),
                        .falloff = (float)((1 - enclosure) * daylight),
                        .enclosure = (float)enclosure};
}

scene_fill fill_of_studio(const scene_sky *sky, double radius) {
    // The sky has no map until the key is known.
    float share = sky->map ? (float)(STUDIO_FILL * sky->map->sunless_key / PI) : 0;
    return (scene_fill){.luminance = {share * sky->zenith[0], share * sky->zenith[1], share * sky->zenith[2]},
                        .contact_reach = (float)(STUDIO_CONTACT * radius),
                        .falloff = 1,
                        .contact_depth = 1};
}
