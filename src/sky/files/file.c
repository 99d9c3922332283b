#include "sky/files/file.h"

#include "sky/files/formats.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

bool sky_open_file(const char *path, sky_source *source, failure *why) {
    // Opening a named pipe would wait for a writer.
    struct stat status;
    if (stat(path, &status) != 0)
        return FAIL(why, "%s", strerror(errno));
    if (!S_ISREG(status.st_mode))
        return FAIL(why, S_ISDIR(status.st_mode) ? "is a folder, not a file" : "is not a regular file");
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return FAIL(why, "%s", strerror(errno));
    char magic[4];
    bool ok = fread(magic, sizeof magic, 1, stream) == 1;
    if (ok && memcmp(magic, "#?", 2) == 0)
        ok = sky_open_hdr(stream, (uint64_t)status.st_size, source, why);
    else if (ok && memcmp(magic, "v/1\1", 4) == 0)
        ok = sky_open_exr(path, source, why);
    else
        ok = FAIL(why, "is not a Radiance .hdr or an OpenEXR .exr");
    (void)fclose(stream);
    return ok;
}
