// A pixel comes out as a device would have resolved it from all of its samples at once.
#include "render/cpu/kernels/resolve.hpp"

namespace glsl {

#include "render/supersampling/downsample.h"

namespace {

struct pixel {
    uint displayed;
    vec4 linear;
};

template <typename Take> void for_each_subpixel(const downsampling &job, uvec2 place, Take take) {
    for (std::size_t y = 0; y < job.factor; y++) {
        for (std::size_t x = 0; x < job.factor; x++) {
            std::size_t index = (std::size_t(place.y) * job.factor + y) * job.subpixel_pitch +
                                std::size_t(place.x) * job.factor + x;
            take(job.subpixels[index],
                 job.linear_subpixels != nullptr ? job.linear_subpixels[index] : vec4(0));
        }
    }
}

// The weight of a mean of samples is the sum of their weights, so resolving in two steps changes nothing.
pixel resolve_picture(const downsampling &job, uvec2 place) {
    pixel_sums sums = {vec4(0), vec3(0)};
    for_each_subpixel(job, place,
                      [&](uint word, vec4 linear) { add_samples(sums, unpack_subpixel(word, linear), 1); });
    shaded s = mean_of_samples(sums, float(job.factor * job.factor));
    bool composites = job.look.background != BACKGROUND_SKY;
    return {displayed_pixel(job.look, s, composites), linear_pixel(job.look, s, composites)};
}

// The subpixels are over their background already.
pixel resolve_quantity(const downsampling &job, uvec2 place) {
    float share = 1 / float(job.factor * job.factor);
    shown_pixel shown = start_shown_pixel();
    vec4 mean(0);
    for_each_subpixel(job, place, [&](uint word, vec4 linear) {
        vec4 displayed = unpackUnorm4x8(word);
        shown.mean += vec4(displayed.rgb() * displayed.a, displayed.a) * share;
        mean += linear * share;
        keep_nearest(shown, linear.rgb(), linear.a);
    });
    return {displayed_pixel(job.look, shown), is_a_share(job.look) ? mean : shown.nearest};
}

} // namespace

void downsample_row(void *data, u32 row) {
    const downsampling &job = *static_cast<const downsampling *>(data);
    for (uint x = 0; x < job.width; x++) {
        pixel p = (job.look.show == SHOW_PICTURE ? resolve_picture : resolve_quantity)(job, uvec2(x, row));
        std::size_t index = std::size_t(row) * job.pitch + x;
        job.pixels[index] = p.displayed;
        if (job.linear != nullptr)
            job.linear[index] = p.linear;
    }
}

} // namespace glsl
