#include "output/image.h"

#include "base/path.h"
#include "output/atomic_file.h"
#include "output/exr.h"
#include "output/png.h"

#include <turbojpeg.h>
#include <webp/encode.h>

#define LOSSY_QUALITY 92

static const char *encode_jpeg(FILE *stream, const image_pixels *image, uint32_t threads) {
    (void)threads;
    tjhandle handle = tjInitCompress();
    if (!handle)
        return "out of memory";
    unsigned char *bytes = NULL;
    unsigned long size = 0;
    int error = tjCompress2(handle, image->data, (int)image->width, 0, (int)image->height, TJPF_RGBA, &bytes,
                            &size, TJSAMP_444, LOSSY_QUALITY, TJFLAG_ACCURATEDCT);
    if (!error)
        fwrite(bytes, 1, size, stream);
    tjFree(bytes);
    tjDestroy(handle);
    return error ? tjGetErrorStr2(NULL) : NULL;
}

// libwebp has work for one more thread.
static const char *encode_webp(FILE *stream, const image_pixels *image, uint32_t threads) {
    WebPConfig config;
    WebPPicture picture;
    if (!WebPConfigPreset(&config, WEBP_PRESET_DEFAULT, LOSSY_QUALITY) || !WebPPictureInit(&picture))
        return "the WebP library is not the one that gnomon was built for";
    config.thread_level = threads > 1;
    WebPMemoryWriter written;
    WebPMemoryWriterInit(&written);
    picture.width = (int)image->width;
    picture.height = (int)image->height;
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = &written;
    bool ok =
        WebPPictureImportRGBA(&picture, image->data, 4 * picture.width) && WebPEncode(&config, &picture);
    if (ok)
        fwrite(written.mem, 1, written.size, stream);
    WebPPictureFree(&picture);
    WebPMemoryWriterClear(&written);
    return ok ? NULL : "the picture is too large for the WebP encoder";
}

static const image_format formats[] = {
    {".png", encode_png, INT32_MAX, .has_alpha = true},
    {".jpg", encode_jpeg, 65500, .has_alpha = false},
    {".jpeg", encode_jpeg, 65500, .has_alpha = false},
    {".webp", encode_webp, WEBP_MAX_DIMENSION, .has_alpha = true},
    {".exr", encode_exr, INT32_MAX, .has_alpha = true, .is_linear = true},
};

const image_format *image_find_format(const char *path, uint32_t width, uint32_t height, failure *why) {
    for (const image_format *f = formats; f < formats + sizeof formats / sizeof *formats; f++) {
        if (!path_has_extension(path, f->extension))
            continue;
        if (width <= f->longest_side && height <= f->longest_side)
            return f;
        failure_set(why, "%s: a %s file holds at most %u pixels a side", path, f->extension, f->longest_side);
        return NULL;
    }
    failure_set(why, "%s: an image file ends in .png, .jpg, .webp or .exr", path);
    return NULL;
}

bool image_write(const char *path, const image_format *format, const image_pixels *image, uint32_t threads,
                 failure *why) {
    atomic_file file;
    if (!atomic_file_open(&file, path, why))
        return false;
    const char *error = format->encode(file.stream, image, threads);
    // After a failed write the commit fails too, and it knows the system's reason.
    if (!error || ferror(file.stream))
        return atomic_file_commit(&file, why);
    atomic_file_discard(&file);
    return FAIL(why, "cannot write %s: %s", path, error);
}
