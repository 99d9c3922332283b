#include "study/sensors/file/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CHUNK 65536

struct text_file {
    FILE *source;
    FILE *copy; // It is null if the source itself will do.
    uint64_t copied;
    bool is_utf16;
    iconv_t converter;
    size_t waiting; // Bytes of `raw` that are yet to be copied.
    char raw[CHUNK], converted[2 * CHUNK];
};

static bool fill(text_file *t, failure *why) {
    t->waiting += fread(t->raw + t->waiting, 1, CHUNK - t->waiting, t->source);
    return !ferror(t->source) || FAIL(why, "%s", strerror(errno));
}

static bool start(text_file *t, const char *path, failure *why) {
    struct stat status;
    t->source = fopen(path, "rbe");
    if (!t->source || fstat(fileno(t->source), &status) != 0)
        return FAIL(why, "%s", strerror(errno));
    if (S_ISDIR(status.st_mode))
        return FAIL(why, "is a folder, not a file");
    if (!fill(t, why))
        return false;
    if (memcmp(t->raw, "\xff\xfe", 2) == 0 || memcmp(t->raw, "\xfe\xff", 2) == 0) {
        t->converter = iconv_open("UTF-8", "UTF-16");
        t->is_utf16 = (intptr_t)t->converter != -1;
        if (!t->is_utf16)
            return FAIL(why, "is UTF-16, which this system cannot convert; save it as UTF-8");
    }
    if (S_ISREG(status.st_mode) && !t->is_utf16)
        return true;
    t->copy = tmpfile();
    return t->copy || FAIL(why, "cannot be copied to a temporary file: %s", strerror(errno));
}

text_file *text_open(const char *path, failure *why) {
    text_file *t = calloc(1, sizeof *t);
    if ((t || FAIL(why, "out of memory")) && start(t, path, why))
        return t;
    text_close(t);
    return NULL;
}

void text_close(text_file *t) {
    if (t && t->source)
        (void)fclose(t->source);
    if (t && t->copy)
        (void)fclose(t->copy);
    if (t && t->is_utf16)
        iconv_close(t->converter);
    free(t);
}

// A character that a chunk's end cuts in two waits for the next chunk.
static bool copy_chunk(text_file *t, failure *why) {
    char *from = t->raw, *to = t->converted;
    size_t size = t->waiting, left = t->is_utf16 ? size : 0, room = sizeof t->converted;
    if (t->is_utf16 && iconv(t->converter, &from, &left, &to, &room) == (size_t)-1 &&
        (errno != EINVAL || feof(t->source)))
        return FAIL(why, "starts as UTF-16, but is damaged or cut short");
    size = t->is_utf16 ? sizeof t->converted - room : size;
    if (fwrite(t->is_utf16 ? t->converted : t->raw, 1, size, t->copy) != size || fflush(t->copy) != 0)
        return FAIL(why, "cannot be copied to a temporary file: %s", strerror(errno));
    t->copied += size;
    memmove(t->raw, from, left);
    t->waiting = left;
    return fill(t, why);
}

bool text_read(text_file *t, uint64_t offset, char *bytes, size_t *size, failure *why) {
    while (t->copy && t->waiting > 0 && t->copied < offset + *size)
        if (!copy_chunk(t, why))
            return false;
    for (size_t done = 0; done < *size;) {
        ssize_t count =
            pread(fileno(t->copy ? t->copy : t->source), bytes + done, *size - done, (off_t)(offset + done));
        if (count > 0)
            done += (size_t)count;
        else if (count == 0)
            *size = done;
        else if (errno != EINTR)
            return FAIL(why, "%s", strerror(errno));
    }
    return true;
}
