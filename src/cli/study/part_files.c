#include "cli/study/part_files.h"

#include "host/interrupts.h"
#include "host/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define MARK_BYTES 256

// A part is known by its first sensor: a table has its place and normal, and a summary its number.
static bool read_mark(const char *path, output_kind kind, char mark[MARK_BYTES]) {
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    char line[MARK_BYTES] = "";
    bool is_found = false;
    for (bool is_past_header = false; !is_found && fgets(line, sizeof line, file);) {
        is_found = kind == OUTPUT_TABLE ? is_past_header : strstr(line, " \"first_sensor\": ") != NULL;
        is_past_header = strchr(line, '\n') != NULL;
    }
    fclose(file);
    int length = 0;
    for (int commas = 0; is_found && line[length] && commas < 6; length++)
        commas += line[length] == ',';
    snprintf(mark, MARK_BYTES, "%.*s", length, line);
    return is_found;
}

static bool holds_same_part(const study_output *output, const char *path) {
    char own[MARK_BYTES], other[MARK_BYTES];
    return read_mark(output->draft, output->kind, own) && read_mark(path, output->kind, other) &&
           strcmp(own, other) == 0;
}

// Other parts may do the same at once, so the file is moved before it is read. Leaves the cause in errno.
static bool move_aside(const study_output *output) {
    char backup[PATH_MAX + 16];
    int claim = -1;
    for (unsigned number = 1; claim < 0; number++) {
        snprintf(backup, sizeof backup, "%s.~%u~", output->path, number);
        claim = open(backup, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (claim < 0 && errno != EEXIST)
            return false;
    }
    close(claim);
    int error = rename(output->path, backup) == 0 ? 0 : errno;
    if (error || holds_same_part(output, backup))
        unlink(backup);
    else
        terminal_complain("warning: %s held other sensors, which are now in %s; put %%d in the name to give "
                          "each part a file of its own",
                          output->path, backup);
    errno = error;
    return !error || error == ENOENT;
}

// Unlike a rename, a link never replaces a file. Some file systems have no links.
static bool publish(const study_output *output) {
    while (link(output->draft, output->path) != 0) {
        if (errno != EEXIST)
            return move_aside(output) && rename(output->draft, output->path) == 0;
        if (!move_aside(output))
            return false;
    }
    return unlink(output->draft) == 0;
}

bool part_file_publish(const study_output *output, failure *why) {
    if (strcmp(output->draft, output->path) == 0)
        return true;
    interrupts_hold();
    bool ok = publish(output) ||
              FAIL(why, "cannot rename %s to %s: %s", output->draft, output->path, strerror(errno));
    interrupts_release();
    return ok;
}
