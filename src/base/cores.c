// NOLINTNEXTLINE(bugprone-reserved-identifier): sched_getaffinity is an extension
#define _GNU_SOURCE

#include "base/cores.h"

#include "base/integers.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

uint32_t gn_machine_core_count(void) {
    SYSTEM_INFO info;
    GetSystemInfo(&info);
    return info.dwNumberOfProcessors;
}

uint32_t gn_core_count(void) {
    DWORD_PTR allowed, all;
    uint32_t count = 0;
    if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all))
        for (; allowed; allowed &= allowed - 1)
            count++;
    return count ? count : gn_machine_core_count();
}

#else

#include <unistd.h>

uint32_t gn_machine_core_count(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 1 ? (uint32_t)count : 1;
}

#ifdef __linux__

#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Reads the number at `position` in a group's file. It is 0 if it is missing, or is a word such as "max".
static long long read_number(const char *folder, const char *name, int position) {
    char path[PATH_MAX], line[64] = "", *at = line;
    FILE *file = snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
    if (!file)
        return 0;
    bool has_line = fgets(line, sizeof line, file);
    fclose(file);
    long long number = 0;
    for (int i = 0; has_line && i <= position; i++)
        number = strtoll(at, &at, 10);
    return number;
}

static uint32_t limit_of_group(const char *folder, bool is_version_2) {
    long long quota = read_number(folder, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
    if (quota <= 0)
        return UINT32_MAX;
    long long period =
        is_version_2 ? read_number(folder, "cpu.max", 1) : read_number(folder, "cpu.cfs_period_us", 0);
    return period > 0 ? (uint32_t)min_u64((uint64_t)((quota - 1) / period + 1), UINT32_MAX) : UINT32_MAX;
}

// A container may have its own group mounted as the root, and still be told the host's path to it. The
// folders along that path are then missing, and the walk finds the quota at its end.
static uint32_t limit_along_path(const char *mount, const char *group, bool is_version_2) {
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s%s%s", mount, is_version_2 ? "" : "/cpu", group) >= PATH_MAX)
        return UINT32_MAX;
    char *below_root = folder + strlen(folder) - strlen(group);
    uint32_t limit = limit_of_group(folder, is_version_2);
    for (char *slash; (slash = strrchr(below_root, '/'));) {
        *slash = '\0';
        limit = min_u32(limit, limit_of_group(folder, is_version_2));
    }
    return limit;
}

static bool lists_cpu(char *controllers) {
    char *rest;
    for (const char *name = strtok_r(controllers, ",", &rest); name; name = strtok_r(NULL, ",", &rest))
        if (strcmp(name, "cpu") == 0)
            return true;
    return false;
}

// Each line is NUMBER:CONTROLLERS:PATH, and that of version 2 names no controllers.
uint32_t gn_cgroup_core_limit(const char *membership, const char *mount) {
    uint32_t limit = UINT32_MAX;
    FILE *file = fopen(membership, "re");
    if (!file)
        return limit;
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        line[strcspn(line, "\n")] = '\0';
        char *controllers = strchr(line, ':');
        char *group = controllers ? strchr(++controllers, ':') : NULL;
        if (!group)
            continue;
        *group++ = '\0';
        bool is_version_2 = *controllers == '\0';
        if (is_version_2 || lists_cpu(controllers))
            limit = min_u32(limit, limit_along_path(mount, group, is_version_2));
    }
    fclose(file);
    return limit;
}

static uint32_t allowed_core_count(void) {
    cpu_set_t allowed[8192 / CPU_SETSIZE]; // Linux can be built for this many cores.
    return sched_getaffinity(0, sizeof allowed, allowed) == 0 ? (uint32_t)CPU_COUNT_S(sizeof allowed, allowed)
                                                              : gn_machine_core_count();
}

uint32_t gn_core_count(void) {
    return min_u32(allowed_core_count(), gn_cgroup_core_limit("/proc/self/cgroup", "/sys/fs/cgroup"));
}

#else

uint32_t gn_core_count(void) {
    return gn_machine_core_count();
}

#endif
#endif
