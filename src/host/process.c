#include "host/process.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

bool process_reserve_descriptors(void) {
    for (int file = STDIN_FILENO; file <= STDERR_FILENO; file++)
        if (fcntl(file, F_GETFD) < 0 &&
            open("/dev/null", file == STDERR_FILENO ? O_WRONLY : O_RDONLY) != file)
            return false;
    return true;
}

void process_quieten_drivers(void) {
    setenv("MESA_VK_IGNORE_CONFORMANCE_WARNING", "1", 0);
    if (!getenv("XDG_RUNTIME_DIR"))
        setenv("NODEVICE_SELECT", "1", 0);
}
