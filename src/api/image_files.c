// Writes a host's pixels to image files.
#include "api/arguments.h"
#include "base/threads.h"
#include "output/image.h"

static const image_format *find_format(const char *path, uint32_t width, uint32_t height, failure *why) {
    bool is_valid = (path || FAIL(why, "path is null")) && check_sides("", width, height, why);
    return is_valid ? image_find_format(path, width, height, why) : NULL;
}

static gnr_format pixel_format_of(const image_format *format) {
    return format->is_linear ? GNR_FORMAT_FLOAT : GNR_FORMAT_SRGB8;
}

bool gnr_check_image(const char *path, uint32_t width, uint32_t height, gnr_file_info *info, char *error) {
    failure *why = FAILURE_IN(error);
    const image_format *format = find_format(path, width, height, why);
    if (!format)
        return false;
    gnr_file_info own = {.format = pixel_format_of(format), .has_alpha = format->has_alpha};
    return !info || GIVE(gnr_file_info, &own, info);
}

bool gnr_write_image(const char *path, uint32_t width, uint32_t height, gnr_format pixel_format,
                     const void *pixels, char *error) {
    return gnr_write_image_on_threads(path, width, height, pixel_format, pixels, 1, error);
}

bool gnr_write_image_on_threads(const char *path, uint32_t width, uint32_t height, gnr_format pixel_format,
                                const void *pixels, uint32_t threads, char *error) {
    failure *why = FAILURE_IN(error);
    const image_format *format = find_format(path, width, height, why);
    if (!format)
        return false;
    EXPECT(pixels, "pixels is null");
    EXPECT(pixel_format == pixel_format_of(format), "%s: format must be %s for a %s file", path,
           format->is_linear ? "GNR_FORMAT_FLOAT" : "GNR_FORMAT_SRGB8", format->extension);
    return image_write(path, format, &(image_pixels){width, height, pixels}, gn_thread_count(threads), why);
}
