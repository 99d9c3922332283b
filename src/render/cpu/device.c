#include "render/cpu/cpu.h"

#include "base/threads.h"
#include "render/cpu/resident/bvh.h"

#include <stdio.h>
#include <unistd.h>

gnr_device_info cpu_describe_device(uint32_t threads) {
    gnr_device_info info = {.size = sizeof info,
                            .name = "CPU (Embree)",
                            .driver = "Embree " RTC_VERSION_STRING,
                            .kind = "CPU",
                            .threads = gn_thread_count(threads),
                            .is_native = true};
    long pages = sysconf(_SC_PHYS_PAGES), page_size = sysconf(_SC_PAGESIZE);
    info.memory_bytes = pages > 0 && page_size > 0 ? (uint64_t)pages * (uint64_t)page_size : 0;

    RTCDevice embree = cpu_open_embree(info.threads);
    const char *missing = NULL;
    if (!embree)
        missing = "a processor that Embree supports, or the memory to start it";
    else if (!rtcGetDeviceProperty(embree, RTC_DEVICE_PROPERTY_RAY_MASK_SUPPORTED))
        missing = "an Embree that was built with EMBREE_RAY_MASK";
    else if (!rtcGetDeviceProperty(embree, RTC_DEVICE_PROPERTY_FILTER_FUNCTION_SUPPORTED))
        missing = "an Embree that was built with EMBREE_FILTER_FUNCTION";
    else if (rtcGetDeviceProperty(embree, RTC_DEVICE_PROPERTY_BACKFACE_CULLING_ENABLED))
        missing = "an Embree that was built without EMBREE_BACKFACE_CULLING";
    else
        info.subgroup_size = cpu_packet_width(embree);
    snprintf(info.missing, sizeof info.missing, "%s", missing ? missing : "");
    if (embree)
        rtcReleaseDevice(embree);
    return info;
}

bool cpu_check_tracer(gnr_tracer tracer, failure *why) {
    static const char *const names[] = {
        [GNR_TRACER_BEAM] = "beam", [GNR_TRACER_QUERY] = "query", [GNR_TRACER_PIPELINE] = "pipeline"};
    return tracer == GNR_TRACER_AUTO || tracer == GNR_TRACER_EMBREE ||
           FAIL(why,
                "the CPU device traces with Embree, so the %s tracer needs a Vulkan device; open one with "
                "needs_vulkan",
                names[tracer]);
}
