// A pixel comes out as a device would have resolved it from all of its samples at once.
#include "render/cpu/kernels/resolve.hpp"

namespace glsl {

#include "render/supersampling/downsample.h"

namespace {

// A plane that was not drawn reads as zero.
template <typename T> T read_subpixel(const downsampling &job, uint show, uint format, uvec2 place) {
    plane_record plane = plane_of({job.subpixels}, show, format);
    T value(0);
    std::size_t offset = (std::size_t(place.y) * plane.pitch + place.x) * sizeof value;
    if (!IS_NULL(plane.pixels))
        std::memcpy(static_cast<void *>(&value), reinterpret_cast<const char *>(plane.pixels.at) + offset,
                    sizeof value);
    return value;
}

template <typename Take> void for_each_subpixel(const downsampling &job, uint show, uvec2 pixel, Take take) {
    for (uint y = 0; y < job.factor; y++) {
        for (uint x = 0; x < job.factor; x++) {
            uvec2 place = pixel * job.factor + uvec2(x, y);
            take(place, read_subpixel<uint>(job, show, FORMAT_SRGB8, place),
                 read_subpixel<vec4>(job, show, FORMAT_FLOAT, place));
        }
    }
}

void store_pixel(const downsampling &job, uint show, uvec2 pixel, uint displayed, vec4 linear) {
    plane_record bytes = plane_of({job.pixels}, show, FORMAT_SRGB8);
    plane_record floats = plane_of({job.pixels}, show, FORMAT_FLOAT);
    if (!IS_NULL(bytes.pixels))
        store_words(bytes, pixel, uvec4(displayed), 1);
    if (!IS_NULL(floats.pixels))
        store_words(floats, pixel, same_bits<uvec4>(linear), 4);
}

// The weight of a mean of samples is the sum of their weights, so resolving in two steps changes nothing.
void resolve_picture(const downsampling &job, uvec2 pixel) {
    pixel_sums sums = {vec4(0), vec3(0)};
    for_each_subpixel(job, SHOW_PICTURE, pixel, [&](uvec2, uint word, vec4 linear) {
        add_samples(sums, unpack_subpixel(word, linear), 1);
    });
    shaded s = mean_of_samples(sums, float(job.factor * job.factor));
    bool composites = job.look.background != BACKGROUND_SKY;
    store_pixel(job, SHOW_PICTURE, pixel, displayed_pixel(job.look, s, composites),
                linear_pixel(job.look, s, composites));
}

// The subpixels are over their background already.
void resolve_measure(const downsampling &job, uint show, uvec2 pixel) {
    float share = 1 / float(job.factor * job.factor);
    shown_pixel shown = start_shown_pixel();
    vec4 mean(0);
    for_each_subpixel(job, show, pixel, [&](uvec2 place, uint word, vec4 linear) {
        vec4 displayed = unpackUnorm4x8(word);
        shown.mean += vec4(displayed.rgb() * displayed.a, displayed.a) * share;
        shown.mean_value += read_subpixel<float>(job, show, FORMAT_VALUES, place) * share;
        mean += linear * share;
        keep_nearest(shown, linear.rgb(), linear.a);
    });
    store_pixel(job, show, pixel, displayed_pixel(job.look, shown), is_a_share(show) ? mean : shown.nearest);
    plane_record values = plane_of({job.pixels}, show, FORMAT_VALUES);
    if (!IS_NULL(values.pixels))
        store_words(values, pixel, uvec4(pixel_values(show, shown), 0), 1);
}

} // namespace

void downsample_row(void *data, u32 row) {
    const downsampling &job = *static_cast<const downsampling *>(data);
    for (uint x = 0; x < job.width; x++) {
        if ((job.look.outputs & SHOW_PICTURE) != 0)
            resolve_picture(job, uvec2(x, row));
        for (uint left = job.look.outputs & SHOW_MEASURES; left != 0; left &= left - 1)
            resolve_measure(job, 1u << findLSB(left), uvec2(x, row));
    }
}

} // namespace glsl
