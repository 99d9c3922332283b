// How many cores the process can keep busy.
#ifndef GNOMON_BASE_CORES_H
#define GNOMON_BASE_CORES_H

#include <stdint.h>

// The cores that the process may run on, or its CPU quota if that is less. It asks the system at each call.
uint32_t gn_core_count(void);

// The machine's cores, whatever share of them the process has.
uint32_t gn_machine_core_count(void);

// The tightest CPU quota of a process's control groups and their ancestors, in cores and rounded up, or
// UINT32_MAX if there is none. `membership` is a file like /proc/self/cgroup, and `mount` is a folder like
// /sys/fs/cgroup. Only Linux has this function.
uint32_t gn_cgroup_core_limit(const char *membership, const char *mount);

#endif
