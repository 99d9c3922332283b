#include "cli/files/film.h"

#include "cli/files/mp4.h"
#include "host/interrupts.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

// Returns an error number.
static int spawn_encoder(film *f, int input, const char *size, const char *rate) {
    // ffmpeg gets the open file and not its name, or it could make one anew after a signal has removed it.
    char target[32], threads[16];
    snprintf(threads, sizeof threads, "%u", f->threads);
    snprintf(target, sizeof target, "/dev/fd/%d", fileno(f->file.stream));
    fcntl(fileno(f->file.stream), F_SETFD, 0);
    // clang-format off
    const char *arguments[] = {
        "ffmpeg", "-loglevel", "error", "-y", "-filter_threads", threads,
        "-f", "rawvideo", "-pixel_format", "rgba", "-video_size", size, "-framerate", rate, "-i", "pipe:0",
        "-vf", "scale=out_color_matrix=bt709", "-pix_fmt", "yuv420p", "-crf", "18", "-threads", threads,
        "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1",
        "-movflags", "+faststart", "-f", "mp4", target, NULL};
    // clang-format on
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    error = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    if (!error)
        error = posix_spawn_file_actions_adddup2(&actions, fileno(f->log), STDERR_FILENO);
    if (!error)
        error = posix_spawnp(&f->encoder, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static int start_encoder(film *f, const char *size, const char *rate) {
    int ends[2];
    f->log = tmpfile();
    if (!f->log || pipe(ends) != 0)
        return errno;
    // ffmpeg sees the end of the frames only if it does not hold the writing end itself.
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    f->frames = fdopen(ends[1], "wb");
    int error = f->frames ? spawn_encoder(f, ends[0], size, rate) : ENOMEM;
    if (!f->frames)
        close(ends[1]);
    close(ends[0]);
    return error;
}

bool film_open(film *f, const char *path, uint32_t width, uint32_t height, frame_rate fps, uint32_t threads,
               failure *why) {
    *f = (film){.width = width, .height = height, .threads = threads};
    interrupts_hold();
    bool is_open = atomic_file_open(&f->file, path, why);
    interrupts_would_remove(is_open ? f->file.hidden : NULL);
    interrupts_release();
    if (!is_open)
        return false;
    // An encoder that has died is then a write that fails.
    signal(SIGPIPE, SIG_IGN);
    // A parent that ignores this signal passes that on, and waitpid would then have no status to give.
    signal(SIGCHLD, SIG_DFL);
    char size[32], rate[64];
    snprintf(size, sizeof size, "%ux%u", width, height);
    snprintf(rate, sizeof rate, "%.17g/%.17g", fps.frames, fps.seconds);
    int error = start_encoder(f, size, rate);
    if (!error)
        return true;
    f->encoder = 0;
    film_discard(f);
    return FAIL(why, "cannot start ffmpeg, which writes %s: %s", path, strerror(error));
}

// Ends the frames and waits. True if ffmpeg took them all and succeeded.
static bool stop_encoder(film *f) {
    bool ok = f->frames && !ferror(f->frames);
    if (f->frames && fclose(f->frames) != 0)
        ok = false;
    int status = 0;
    if (f->encoder && waitpid(f->encoder, &status, 0) < 0)
        ok = false;
    f->frames = NULL;
    f->encoder = 0;
    return ok && status == 0;
}

static bool blame_encoder(film *f, const char *deed, failure *why) {
    char line[512] = "";
    rewind(f->log);
    if (fgets(line, sizeof line, f->log))
        line[strcspn(line, "\r\n")] = '\0';
    return FAIL(why, "cannot write %s: ffmpeg %s%s%s", f->file.name, deed, *line ? ": " : "", line);
}

bool film_add(film *f, const void *pixels, failure *why) {
    f->frame_count++;
    if (fwrite(pixels, 4 * (size_t)f->width, f->height, f->frames) == f->height)
        return true;
    stop_encoder(f);
    return blame_encoder(f, "failed", why);
}

// ffmpeg 5 reports success even when the disk fills, so the file itself is the judge.
bool film_commit(film *f, failure *why) {
    bool succeeded = stop_encoder(f);
    if (!succeeded || !mp4_is_whole(fileno(f->file.stream), f->frame_count)) {
        blame_encoder(f, succeeded ? "left it unfinished" : "failed", why);
        film_discard(f);
        return false;
    }
    fclose(f->log);
    bool ok = atomic_file_commit(&f->file, why);
    interrupts_would_remove(NULL);
    return ok;
}

void film_discard(film *f) {
    if (f->encoder)
        kill(f->encoder, SIGKILL);
    stop_encoder(f);
    if (f->log)
        fclose(f->log);
    atomic_file_discard(&f->file);
    interrupts_would_remove(NULL);
}
