// `gnomon view` in a build that has no GLFW.
#include "cli/commands.h"
#include "cli/text.h"

int command_view(const options *o) {
    (void)o;
    text_complain(
        "this gnomon was built with GNOMON_BUILD_VIEWER off; 'gnomon render' draws a scene into a file");
    return EXIT_FAILED;
}
