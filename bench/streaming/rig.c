#include "rig.h"

#include "spy.h"

#include <stdlib.h>

static void fail(void *user, const char *message) {
    fprintf(stderr, "gnomon: %s\n", message);
    report_print(user);
    exit(1);
}

static gn_tracer choose_drivers_tracer(const gn_context_desc *host) {
    gn_needs needs = gn_default_needs();
    return gn_get_needs(host, GN_TRACER_QUERY, &needs) == GN_SUCCESS ? GN_TRACER_QUERY : GN_TRACER_PIPELINE;
}

void rig_open(rig *r) {
    engine *e = &r->engine;
    engine_open(e);
    r->host = gn_default_context();
    r->host.frames_in_flight = FRAMES_IN_FLIGHT;
    r->host.instance = e->instance;
    r->host.physical_device = e->physical_device;
    spy_on(&r->host);
    if (r->tracer == GN_TRACER_AUTO)
        r->tracer = choose_drivers_tracer(&r->host);
    r->host.log = fail;
    r->host.user = &r->report;

    r->needs = gn_default_needs();
    gn_get_needs(&r->host, GN_TRACER_BEAM, &r->needs);
    gn_get_needs(&r->host, r->tracer, &r->needs);
    r->features = (VkPhysicalDeviceFeatures2){
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &r->needs.vulkan12, {.shaderInt64 = VK_TRUE}};
    engine_create_device(e, &r->features, &r->needs.vulkan13, r->needs.extensions, r->needs.extension_count);
    r->host.device = e->device;
    r->host.device_info = &e->device_info;
    VkPipelineCacheCreateInfo cache = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    VULKAN(vkCreatePipelineCache(e->device, &cache, NULL, &r->host.pipeline_cache));
}

static void destroy_context(rig *r) {
    VULKAN(vkDeviceWaitIdle(r->engine.device));
    gn_destroy_context(r->context);
}

void rig_close(rig *r) {
    destroy_context(r);
    vkDestroyPipelineCache(r->engine.device, r->host.pipeline_cache, NULL);
    engine_close(&r->engine);
}

void rig_renew_context(rig *r) {
    destroy_context(r);
    gn_create_context(&r->host, &r->context);
}

gn_world *rig_create_world(const rig *r) {
    gn_world_desc desc = gn_default_world();
    desc.tracer = r->tracer;
    gn_world *world;
    gn_create_world(r->context, &desc, &world);
    return world;
}

gn_view *rig_create_view(const rig *r, gn_world *world) {
    gn_view_desc desc = gn_default_view();
    desc.width = r->size.width;
    desc.height = r->size.height;
    gn_view *view;
    gn_create_view(world, &desc, &view);
    return view;
}

uint32_t rig_count(const rig *r, uint32_t full_count) {
    return (full_count + r->shrink - 1) / r->shrink;
}

VkCommandBuffer rig_begin_frame(rig *r) {
    VkCommandBuffer commands = engine_begin_frame(&r->engine);
    gn_begin_frame(r->context);
    return commands;
}

void rig_finish(rig *r) {
    VULKAN(vkDeviceWaitIdle(r->engine.device));
    gn_finish_frames(r->context);
}

void rig_end_frame(rig *r, gn_world *world, const double focus[3]) {
    gn_update_desc update = gn_default_update();
    memcpy(update.focus, focus, sizeof update.focus);
    gn_record_world(world, r->engine.commands[r->engine.slot], &update);
    engine_submit(&r->engine);
}

void rig_warm_up(rig *r, gn_world *world, const double focus[3]) {
    for (uint32_t i = 0; i < WARM_UP_FRAMES; i++) {
        rig_begin_frame(r);
        rig_end_frame(r, world, focus);
    }
    ledger_turn_page();
}
