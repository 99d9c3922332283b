// Reduces a crop's subpixels to pixels. Include shading/records.h first.
#ifndef GNOMON_RENDER_DOWNSAMPLE_H
#define GNOMON_RENDER_DOWNSAMPLE_H

#ifdef __cplusplus
extern "C" {
#endif

typedef struct downsampling {
    look_record look; // It is the whole picture's.
    u32 factor;       // The subpixels along each side of a pixel.
    u32 width;        // The pixels in each row of the result.
    // The two planes that were drawn with `draws_subpixels`. Only a picture always needs the linear one.
    const u32 *subpixels;
    const vec4 *linear_subpixels;
    u32 subpixel_pitch;
    // These point at the crop's first pixel, and the second may be null.
    u32 *pixels;
    vec4 *linear;
    u32 pitch;
} downsampling;

// `data` is a downsampling.
void downsample_row(void *data, u32 row);

#ifdef __cplusplus
}
#endif

#endif
