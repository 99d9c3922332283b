#include "gltf/io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *file_open(const char *path, int *file, uint64_t *size) {
    // Without O_NONBLOCK, opening a named pipe waits for a writer.
    *file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (*file < 0)
        return strerror(errno);
    struct stat status = {0};
    if (fstat(*file, &status) == 0 && S_ISREG(status.st_mode)) {
        *size = (uint64_t)status.st_size;
        return NULL;
    }
    close(*file);
    *file = -1;
    return S_ISDIR(status.st_mode) ? "is a folder, not a file" : "is not a regular file";
}

const char *file_read(int file, uint64_t offset, size_t size, void *data) {
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(file, (char *)data + done, size - done, (off_t)(offset + done));
        if (count > 0)
            done += (size_t)count;
        else if (count == 0)
            return "the file shrank while it was read";
        else if (errno != EINTR)
            return strerror(errno);
    }
    return NULL;
}
