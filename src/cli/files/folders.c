#include "cli/files/folders.h"

#include "host/interrupts.h"
#include "output/atomic_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

bool folder_make(const char *path, failure *why) {
    char part[PATH_MAX];
    for (size_t length = 0; path[length];) {
        length += strspn(path + length, "/");
        length += strcspn(path + length, "/");
        int error = snprintf(part, sizeof part, "%.*s", (int)length, path) >= PATH_MAX ? ENAMETOOLONG
                    : mkdir(part, 0777) != 0                                           ? errno
                                                                                       : 0;
        struct stat status;
        if (error && (stat(part, &status) != 0 || !S_ISDIR(status.st_mode)))
            return FAIL(why, "cannot make the folder %s: %s", part, strerror(error));
    }
    return true;
}

bool folder_make_for(const char *path, failure *why) {
    const char *slash = strrchr(path, '/');
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", slash ? (int)(slash - path) : 0, path);
    return folder_make(folder, why);
}

bool folder_takes_file(const char *path, failure *why) {
    atomic_file file;
    interrupts_hold();
    bool ok = atomic_file_open(&file, path, why);
    if (ok)
        atomic_file_discard(&file);
    interrupts_release();
    return ok;
}
