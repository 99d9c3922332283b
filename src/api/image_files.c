// Writes a host's pixels to image files, and an output's numbers to arrays.
#include "api/arguments.h"
#include "base/path.h"
#include "base/threads.h"
#include "output/image.h"
#include "output/values.h"
#include "render/planes.h"

#include <float.h>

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
    return image_write(path, format, &(image_pixels){width, height, .data = pixels}, gn_thread_count(threads),
                       why);
}

size_t gnr_measure_pixel(gnr_output output, gnr_format format) {
    return is_one_output(output) && format < FORMAT_COUNT ? plane_pixel_bytes(plane_number(output, format))
                                                          : 0;
}

bool gnr_write_values(const char *path, const gnr_values_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    EXPECT(path, "path is null");
    gnr_values_desc d;
    if (!TAKE(gnr_values_desc, desc, &d) || !check_sides("gnr_values_desc.", d.width, d.height, why) ||
        !check_doubles("gnr_values_desc.depth_scale", &d.depth_scale, 1, FLT_MIN, FLT_MAX, why))
        return false;
    size_t channels = gnr_measure_pixel(d.output, GNR_FORMAT_VALUES) / sizeof(float);
    EXPECT(channels > 0, "gnr_values_desc.output is %#x, but must be one gnr_output", (unsigned)d.output);
    EXPECT(d.values, "gnr_values_desc.values is null");
    value_array values = {d.width, d.height, (uint32_t)channels, d.output & SHOW_IDS, d.values};
    if (path_has_extension(path, ".npy"))
        return values_write_npy(path, &values, why);
    EXPECT(path_has_extension(path, ".png"), "%s: a file of values ends in .npy or .png", path);
    EXPECT(d.output & (SHOW_IDS | GNR_OUTPUT_DEPTH), "%s: a 16-bit PNG holds only depth or ids", path);
    return values_write_png(path, &values, d.depth_scale, gn_thread_count(d.threads), why);
}
