// A sky's life.
#include "api/objects.h"
#include "sky/files/file.h"
#include "sky/map.h"
#include "sky/studio.h"

#include <stdlib.h>

_Static_assert(GNR_MAX_SKY_TEXELS == SKY_MOST_TEXELS && GNR_MAX_SKY_SIDE == SKY_LONGEST_SIDE,
               "render.h states the limits on a map");

static bool open_source(const gnr_sky_desc *d, sky_source *source, failure *why) {
    if (d->path)
        return sky_open_file(d->path, source, why) || FAIL(why, "%s: %s", d->path, why->message);
    *source = sky_source_of_floats(d->texels, d->width, d->height);
    return sky_check_size(source->width, source->height, why) ||
           FAIL(why, "gnr_sky_desc.texels %s", why->message);
}

static bool load_map(const gnr_sky_desc *d, sky_map **map, failure *why) {
    EXPECT((d->path != NULL) + (d->built_in != NULL) + (d->texels != NULL) == 1,
           "gnr_sky_desc needs exactly one of path, built_in and texels");
    if (d->built_in) {
        EXPECT(strcmp(d->built_in, "studio") == 0,
               "gnr_sky_desc.built_in is '%s', but the only such sky is 'studio'", d->built_in);
        *map = sky_map_create_studio(d->threads, why);
        return *map != NULL;
    }
    sky_source source;
    if (!open_source(d, &source, why))
        return false;
    *map = sky_map_create(&source, d->threads, why);
    if (source.close)
        source.close(&source);
    return *map || (d->path && FAIL(why, "%s: %s", d->path, why->message));
}

gnr_sky *gnr_load_sky(const gnr_sky_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_sky_desc d;
    gnr_sky *sky = calloc(1, sizeof *sky);
    if ((sky || FAIL(why, "out of memory")) && TAKE(gnr_sky_desc, desc, &d) && load_map(&d, &sky->map, why))
        return sky;
    free(sky);
    return NULL;
}

void gnr_destroy_sky(gnr_sky *sky) {
    if (sky)
        sky_map_release(sky->map);
    free(sky);
}
