#define _GNU_SOURCE // O_TMPFILE
#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Signal handlers take no argument of ours.
static _Atomic(const char *) unfinished[OUTPUT_MOST_OPEN];

// Null stands for a free place.
static void replace_unfinished(const char *old_path, const char *new_path) {
    for (int i = 0; i < OUTPUT_MOST_OPEN; i++) {
        const char *expected = old_path;
        if (atomic_compare_exchange_strong(&unfinished[i], &expected, new_path))
            return;
    }
}

static void discard_and_end(int signal_number) {
    for (int i = 0; i < OUTPUT_MOST_OPEN; i++) {
        const char *path = unfinished[i];
        if (path)
            unlink(path);
    }
    raise(signal_number);
}

void output_handle_signals(void) {
    const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction previous, action = {.sa_handler = discard_and_end, .sa_flags = (int)SA_RESETHAND};
        // One that nohup or a shell ignores stays ignored.
        if (sigaction(signals[i], NULL, &previous) == 0 && previous.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    }
    // A file past the size limit is then a write that fails.
    signal(SIGXFSZ, SIG_IGN);
}

bool output_reserve_descriptors(void) {
    for (int file = STDIN_FILENO; file <= STDERR_FILENO; file++)
        if (fcntl(file, F_GETFD) < 0 &&
            open("/dev/null", file == STDERR_FILENO ? O_WRONLY : O_RDONLY) != file)
            return false;
    return true;
}

static bool cannot_write(const output *out, int error, failure *why) {
    return FAIL(why, "cannot write %s: %s", out->name, strerror(error));
}

static int folder_length(const output *out) {
    const char *slash = strrchr(out->path, '/');
    return slash ? (int)(slash - out->path) + 1 : 0;
}

// Not even SIGKILL leaves this one behind.
static int create_unnamed(output *out) {
#ifdef O_TMPFILE
    char folder[PATH_MAX + 1];
    snprintf(folder, sizeof folder, "%.*s.", folder_length(out), out->path);
    int file = open(folder, O_RDWR | O_TMPFILE | O_CLOEXEC, 0666);
    snprintf(out->handle, sizeof out->handle, "/proc/self/fd/%d", file);
    if (file >= 0 && access(out->handle, F_OK) == 0)
        return file;
    if (file >= 0)
        close(file);
#endif
    out->handle[0] = '\0';
    return -1;
}

// Gives the unnamed file a hidden name, or else creates one and returns it. Machines that share a folder can
// have the same process number, hence the attempts.
static int take_hidden_name(output *out) {
    for (int attempt = 0;; attempt++) {
        int result = -1;
        if (snprintf(out->hidden, sizeof out->hidden, "%.*s.gnomon-%ld-%d", folder_length(out), out->path,
                     (long)getpid(), attempt) >= (int)sizeof out->hidden)
            errno = ENAMETOOLONG;
        else if (out->handle[0])
            result = linkat(AT_FDCWD, out->handle, AT_FDCWD, out->hidden, AT_SYMLINK_FOLLOW);
        else
            result = open(out->hidden, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (result >= 0) {
            replace_unfinished(NULL, out->hidden);
            return result;
        }
        out->hidden[0] = '\0';
        if (errno != EEXIST)
            return -1;
    }
}

// A link cannot replace a file, so then it takes a hidden name to be renamed from.
static bool give_name(output *out) {
    return linkat(AT_FDCWD, out->handle, AT_FDCWD, out->path, AT_SYMLINK_FOLLOW) == 0 ||
           take_hidden_name(out) >= 0;
}

bool output_open(output *out, const char *path, failure *why) {
    *out = (output){.name = path};
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return FAIL(why, "cannot write %s: it is not a regular file", path);
    if (exists ? access(path, W_OK) != 0 || !realpath(path, out->path) : errno != ENOENT)
        return cannot_write(out, errno, why);
    if (!exists)
        snprintf(out->path, sizeof out->path, "%s", path);

    int file = create_unnamed(out);
    if (file < 0)
        file = take_hidden_name(out);
    if (file < 0)
        return cannot_write(out, errno, why);
    if (exists)
        fchmod(file, old.st_mode & 0777);
    out->stream = fdopen(file, "wb");
    if (!out->stream) {
        close(file);
        output_discard(out);
        return cannot_write(out, ENOMEM, why);
    }
    return true;
}

bool output_commit(output *out, failure *why) {
    int error = 0;
    if (ferror(out->stream) || fflush(out->stream) != 0 || fsync(fileno(out->stream)) != 0)
        error = errno ? errno : EIO;
    if (!error && out->handle[0] && !give_name(out))
        error = errno;
    if (fclose(out->stream) != 0 && !error)
        error = errno;
    out->stream = NULL;
    if (!error && out->hidden[0] && rename(out->hidden, out->path) != 0)
        error = errno;
    if (error)
        output_discard(out);
    replace_unfinished(out->hidden, NULL);
    return !error || cannot_write(out, error, why);
}

void output_discard(output *out) {
    if (out->stream)
        fclose(out->stream);
    out->stream = NULL;
    if (out->hidden[0])
        unlink(out->hidden);
    replace_unfinished(out->hidden, NULL);
}

bool output_check(const char *path, failure *why) {
    output out;
    if (!output_open(&out, path, why))
        return false;
    output_discard(&out);
    return true;
}

bool output_make_folder(const char *path, failure *why) {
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
