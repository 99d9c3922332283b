#include "render/unused_gpu.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define NODE_SIZE 64

typedef struct path {
    char text[PATH_MAX];
} path;

static path path_below(const char *root, const char *rest) {
    path p;
    snprintf(p.text, sizeof p.text, "%s%s", root, rest);
    return p;
}

static bool is_numbered(const char *name, const char *stem) {
    size_t length = strlen(stem);
    return strncmp(name, stem, length) == 0 && name[length] &&
           name[length + strspn(name + length, "0123456789")] == '\0';
}

// Whether a link in a render node's folder of sysfs leads to this name.
static bool links_to(const char *root, const char *node, const char *link, const char *name) {
    path from, to = {""};
    snprintf(from.text, sizeof from.text, "%s/sys/class/drm/%s/%s", root, node, link);
    const char *slash = readlink(from.text, to.text, sizeof to.text - 1) > 0 ? strrchr(to.text, '/') : NULL;
    return slash && strcmp(slash + 1, name) == 0;
}

// The displays of virtual machines have render nodes too, as does the kernel's vgem, with no GPU behind them.
static bool is_virtual(const char *root, const char *node) {
    static const char *const drivers[] = {"virtio-pci", "virtio-mmio", "virtio_gpu", "vmwgfx"};
    for (size_t i = 0; i < sizeof drivers / sizeof *drivers; i++)
        if (links_to(root, node, "device/driver", drivers[i]))
            return true;
    return links_to(root, node, "device", "vgem");
}

// Finds the first node whose name is `stem` and a number. A container may be given any of a machine's.
static bool find_node(const char *root, const char *folder, const char *stem, char node[NODE_SIZE]) {
    DIR *entries = opendir(path_below(root, folder).text);
    if (!entries)
        return false;
    *node = '\0';
    for (const struct dirent *entry; (entry = readdir(entries));) {
        char found[NODE_SIZE];
        if (is_numbered(entry->d_name, stem) && !is_virtual(root, entry->d_name) &&
            snprintf(found, sizeof found, "%s/%s", folder, entry->d_name) < NODE_SIZE &&
            (!*node || strcmp(found, node) < 0))
            memcpy(node, found, sizeof found);
    }
    closedir(entries);
    return *node != '\0';
}

static bool can_reach(const char *root, const char *node, int mode) {
    return faccessat(AT_FDCWD, path_below(root, node).text, mode, AT_EACCESS) == 0;
}

static bool advise(failure *advice, const char *node, const char *remedy) {
    failure_set(advice, "%s is a GPU that Vulkan does not list; %s", node, remedy);
    return true;
}

// A server's management chip has only a /dev/dri/card*, since it cannot render, and so it is not found.
static bool explain_nodes(const char *root, failure *advice) {
    char node[NODE_SIZE];
    bool is_nvidia = find_node(root, "/dev", "nvidia", node);
    bool has_node = is_nvidia || find_node(root, "/dev/dri", "renderD", node);
    if (has_node && !can_reach(root, node, R_OK | W_OK))
        return advise(advice, node,
                      "this user may not open it, so join the group that owns it, which is usually render "
                      "or video");
    // NVIDIA's Vulkan driver does not load without libEGL and libXext, even where there is no display.
    if (is_nvidia)
        return advise(
            advice, node,
            "install libvulkan1, libegl1 and libxext6, and NVIDIA's Vulkan driver, which a container "
            "gets if NVIDIA_DRIVER_CAPABILITIES includes graphics");
    if (has_node)
        return advise(advice, node, "install libvulkan1 and mesa-vulkan-drivers");
    if (can_reach(root, "/dev/kfd", F_OK))
        return advise(advice, "/dev/kfd",
                      "give the container /dev/dri too, and install libvulkan1 and mesa-vulkan-drivers");
    if (can_reach(root, "/dev/dxg", F_OK))
        return advise(advice, "/dev/dxg",
                      "under WSL, install libvulkan1 and a build of Mesa that has the dzn driver");
    return false;
}

bool unused_gpu_explain(const device_list *list, const char *root, failure *advice) {
    uint32_t best = device_list_find(list, NULL, true);
    if (best != GNR_NONE && device_is_gpu(&list->infos[best]) && !list->infos[best].missing[0])
        return false;
    for (const gnr_device_info *device = list->infos; device < list->infos + list->count; device++) {
        if (device_is_gpu(device)) {
            failure_set(advice, "the GPU %s lacks %s; another driver for it may have that", device->name,
                        device->missing);
            return true;
        }
    }
    return explain_nodes(root, advice);
}
