#include "output/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot_write(const atomic_file *file, int error, failure *why) {
    return FAIL(why, "cannot write %s: %s", file->name, strerror(error));
}

// This is not mkstemp, whose files only their owner can read. Other threads, and other machines that share
// the folder, can have the same process number, hence the attempts.
static int create_hidden(atomic_file *file) {
    const char *slash = strrchr(file->path, '/');
    int folder_length = slash ? (int)(slash - file->path) + 1 : 0;
    for (int attempt = 0;; attempt++) {
        if (snprintf(file->hidden, sizeof file->hidden, "%.*s.gnomon-%ld-%d", folder_length, file->path,
                     (long)getpid(), attempt) >= (int)sizeof file->hidden) {
            errno = ENAMETOOLONG;
            return -1;
        }
        int descriptor = open(file->hidden, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
}

bool atomic_file_open(atomic_file *file, const char *path, failure *why) {
    *file = (atomic_file){.name = path};
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return FAIL(why, "cannot write %s: it is not a regular file", path);
    if (exists ? access(path, W_OK) != 0 || !realpath(path, file->path) : errno != ENOENT)
        return cannot_write(file, errno, why);
    if (!exists)
        snprintf(file->path, sizeof file->path, "%s", path);

    int descriptor = create_hidden(file);
    if (descriptor < 0)
        return cannot_write(file, errno, why);
    if (exists)
        fchmod(descriptor, old.st_mode & 0777);
    file->stream = fdopen(descriptor, "wb");
    if (file->stream)
        return true;
    close(descriptor);
    atomic_file_discard(file);
    return cannot_write(file, ENOMEM, why);
}

bool atomic_file_commit(atomic_file *file, failure *why) {
    int error = 0;
    if (ferror(file->stream) || fflush(file->stream) != 0 || fsync(fileno(file->stream)) != 0)
        error = errno ? errno : EIO;
    if (fclose(file->stream) != 0 && !error)
        error = errno;
    file->stream = NULL;
    if (!error && rename(file->hidden, file->path) != 0)
        error = errno;
    if (error)
        atomic_file_discard(file);
    return !error || cannot_write(file, error, why);
}

void atomic_file_discard(atomic_file *file) {
    if (file->stream)
        fclose(file->stream);
    file->stream = NULL;
    unlink(file->hidden);
}
