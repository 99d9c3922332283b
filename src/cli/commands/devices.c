#include "cli/commands/commands.h"

#include "cli/reports/json.h"
#include "host/device.h"
#include "host/terminal.h"

static const char *first_tracer(const gnr_device_info *d) {
    return d->is_native ? "embree" : "beam";
}

static json_t *text_or_null(const char *text) {
    return *text ? report_text(text) : json_null();
}

static json_t *describe_device(const gnr_device_info *d, uint32_t number) {
    const char *missing = d->missing[0] ? d->missing : NULL;
    json_t *tracers = missing ? json_array()
                              : json_pack("[s s* s*]", first_tracer(d), d->has_query ? "query" : NULL,
                                          d->has_pipeline ? "pipeline" : NULL);
    json_t *visibility =
        missing ? json_array() : json_pack("[s s*]", "traced", d->has_raster ? "raster" : NULL);
    return json_pack("{sI so so ss sb sb ss? sI sI so so so}", "number", (json_int_t)number, "name",
                     report_text(d->name), "driver", report_text(d->driver), "kind", d->kind, "default",
                     d->is_default, "usable", !missing, "missing", missing, "subgroup_size",
                     (json_int_t)d->subgroup_size, "memory_bytes", (json_int_t)d->memory_bytes, "tracers",
                     tracers, "visibility", visibility, "threads",
                     d->is_native ? json_integer(d->threads) : json_null());
}

static bool print_json(const gnr_device_info *devices, uint32_t count, failure *why) {
    const gnr_device_info *cpu = &devices[count - 1];
    json_t *report = json_pack("{s[] so so}", "devices", "no_vulkan", text_or_null(cpu->no_vulkan),
                               "unused_gpu", text_or_null(cpu->unused_gpu));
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
    printf("%s\n   %s, %.1f GB, ", d->is_default ? " (default)" : "", d->kind, (double)d->memory_bytes / 1e9);
    if (d->is_native)
        printf("%u thread%s, packets of %u rays", d->threads, d->threads == 1 ? "" : "s", d->subgroup_size);
    else
        printf("subgroups of %u", d->subgroup_size);
    fputs("\n   driver: ", stdout);
    terminal_print(stdout, d->driver);
    if (d->missing[0])
        printf("\n   cannot run gnomon: it lacks %s\n", d->missing);
    else
        printf("\n   tracers: %s%s%s\n   visibility: traced%s\n", first_tracer(d),
               d->has_query ? ", query" : "", d->has_pipeline ? ", pipeline" : "",
               d->has_raster ? ", raster" : "");
    if (d->no_vulkan[0]) {
        terminal_print(stdout, d->no_vulkan);
        putchar('\n');
    }
}

gnr_device *command_open_device(const options *o, failure *why) {
    shot_settings settings = options_demanding_combination(o);
    gnr_device_desc desc = device_describe_need(o->device, &settings);
    return device_accept(gnr_open_device(&desc, why->message), &settings, why);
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
    if (ok)
        device_note_unused_gpu(&devices[count - 1]);
    else
        terminal_complain("%s", why.message);
    return ok ? EXIT_OK : EXIT_FAILED;
}
