#include "cli/commands/commands.h"

#include "cli/reports/json.h"
#include "host/terminal.h"

static json_t *describe_device(const gnr_device_info *d, uint32_t number) {
    const char *missing = d->missing[0] ? d->missing : NULL;
    json_t *tracers = missing ? json_array()
                              : json_pack("[s s* s*]", "beam", d->has_query ? "query" : NULL,
                                          d->has_pipeline ? "pipeline" : NULL);
    json_t *visibility =
        missing ? json_array() : json_pack("[s s*]", "traced", d->has_raster ? "raster" : NULL);
    return json_pack("{sI so so ss sb sb ss? sI sI so so}", "number", (json_int_t)number, "name",
                     report_text(d->name), "driver", report_text(d->driver), "kind", d->kind, "default",
                     d->is_default, "usable", !missing, "missing", missing, "subgroup_size",
                     (json_int_t)d->subgroup_size, "memory_bytes", (json_int_t)d->memory_bytes, "tracers",
                     tracers, "visibility", visibility);
}

static bool print_json(const gnr_device_info *devices, uint32_t count, failure *why) {
    json_t *report = json_pack("{s[]}", "devices");
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++)
        ok = json_array_append_new(json_object_get(report, "devices"), describe_device(&devices[i], i)) == 0;
    ok = report_print_json(ok ? report : NULL, why);
    json_decref(report);
    return ok;
}

static void print_device(const gnr_device_info *d, uint32_t number) {
    printf("%u: ", number);
    terminal_print(stdout, d->name);
    printf("%s\n   %s, %.1f GB, subgroups of %u\n   driver: ", d->is_default ? " (default)" : "", d->kind,
           (double)d->memory_bytes / 1e9, d->subgroup_size);
    terminal_print(stdout, d->driver);
    if (d->missing[0])
        printf("\n   cannot run gnomon: it lacks %s\n", d->missing);
    else
        printf("\n   tracers: beam%s%s\n   visibility: traced%s\n", d->has_query ? ", query" : "",
               d->has_pipeline ? ", pipeline" : "", d->has_raster ? ", raster" : "");
}

gnr_device *command_open_device(const options *o, failure *why) {
    gnr_device_desc desc = gnr_default_device();
    desc.name = o->device;
    desc.threads = o->shot.threads;
    return gnr_open_device(&desc, why->message);
}

int command_devices(const options *o) {
    failure why;
    gnr_device_info devices[GNR_MAX_DEVICES] = {gnr_default_device_info()};
    uint32_t count = 0;
    bool ok = gnr_list_devices(devices, GNR_MAX_DEVICES, &count, why.message);
    if (ok && o->json)
        ok = print_json(devices, count, &why);
    for (uint32_t i = 0; ok && !o->json && i < count; i++)
        print_device(&devices[i], i);
    if (!ok)
        terminal_complain("%s", why.message);
    return ok ? EXIT_OK : EXIT_FAILED;
}
