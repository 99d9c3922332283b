// A folder of its own for each test, and programs run in it.
#ifndef GNOMON_TESTS_SANDBOX_H
#define GNOMON_TESTS_SANDBOX_H

#include "cli/flags/options.h"
#include "scene/scene.h"
#include "support/unit.h"

#include <sys/types.h>

// The test runs in a fresh, empty working folder.
#define SANDBOXED(test) cmocka_unit_test_setup_teardown(test, sandbox_enter, sandbox_leave)
int sandbox_enter(void **state);
int sandbox_leave(void **state);

// How a program ended. Its texts hold until the next one ends.
typedef struct outcome {
    int status; // 128 plus the signal, if one ended it
    const char *out, *err;
} outcome;

// These change the --device that the rest of a test draws on. It starts as GNOMON_DEVICE, or else as cpu.
// Null leaves the choice to the command.
void sandbox_choose_device(const char *name);
void sandbox_choose_vulkan(void); // It keeps GNOMON_DEVICE, unless that is the CPU device.

// `arguments` ends with null. One program runs at a time. Where the command is followed by `render`, `bench`,
// `study` or `view`, the test's --device comes next, so that a later one overrules it.
pid_t sandbox_start(const char *const *arguments);
outcome sandbox_wait(pid_t program);

#define RUN(...) sandbox_wait(sandbox_start((const char *[]){__VA_ARGS__, NULL}))
#define GNOMON(...) RUN(GNOMON_COMMAND, __VA_ARGS__)

// A file in the working folder takes the place of a library of its name, whoever asks for it.
#define GNOMON_WITH_LIBRARIES_HERE(...) \
    RUN("sh", "-c", "LD_LIBRARY_PATH=.:$LD_LIBRARY_PATH exec \"$0\" \"$@\"", GNOMON_COMMAND, __VA_ARGS__)

void assert_succeeds(outcome o);
void assert_holds(const char *text, const char *part);

// With nothing on standard output, and one line that holds `cause` on standard error.
void assert_fails(outcome o, int status, const char *cause);

// The names in a folder, hidden ones too, in order and with a space after each.
void assert_folder(const char *folder, const char *names);

// The path of a file of the repository, from inside a sandbox. It holds until the next call.
const char *source_file(const char *name);

// The text holds until the next call.
const char *read_document(const char *path);

// Parses a command line whose words are split at spaces. They hold until the next call.
bool parse_line(const char *line, options *o, failure *why);

void write_text(const char *path, const char *text);
bool files_match(const char *a, const char *b);

// Free `pixels`.
scene_image read_png(const char *path);

// Reads 16-bit grey, and fails if a chunk gives it a colour space. Gives its text chunk as KEY=TEXT, or an
// empty string, which holds until the next call.
const char *read_grey_png(const char *path, uint16_t *levels, size_t count);

// RGBA floats, as ffmpeg decodes them.
void read_exr(const char *path, float *pixels, size_t pixel_count);

// A tetrahedron that slides 2 along X in the 1 second of its animation "slide". `node` and `document` are
// more members of its node and of the file, each with a comma before it.
void write_model(const char *path, const char *node, const char *document);

#endif
