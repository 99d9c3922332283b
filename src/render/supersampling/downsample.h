// Reduces a crop's subpixels to pixels. Include shading/records.h first.
#ifndef GNOMON_RENDER_DOWNSAMPLE_H
#define GNOMON_RENDER_DOWNSAMPLE_H

#ifdef __cplusplus
extern "C" {
#endif

typedef struct downsampling {
    look_record look; // It is the whole picture's, and has no labels.
    u32 factor;       // The subpixels along each side of a pixel.
    u32 width;        // The pixels in each row of the result.
    // The planes that were drawn with `draws_subpixels`. They are those of the result, and also both the
    // picture's, and each count's floats.
    plane_record subpixels[PLANE_COUNT];
    plane_record pixels[PLANE_COUNT]; // These point at the crop's first pixel.
} downsampling;

// `data` is a downsampling.
void downsample_row(void *data, u32 row);

#ifdef __cplusplus
}
#endif

#endif
