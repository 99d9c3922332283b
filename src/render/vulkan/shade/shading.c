#include "render/vulkan/shade/shading.h"

static const uint32_t far_sky_code[] = {
#include "far_sky.comp.inc"
};
static const uint32_t shade_buffer[] = {
#include "shade_buffer.inc"
};
static const uint32_t shade_image_1[] = {
#include "shade_image_1.inc"
};
static const uint32_t shade_image_4[] = {
#include "shade_image_4.inc"
};

gn_result shading_create(workspace *w, const instances *placed, const gpu_range *lights, shading *pass) {
    pass->placed = placed;
    TRY(workspace_range(w, GPU_HEAP_DEVICE, GNR_MEMORY_TARGETS, sizeof(frame_counts), &pass->counts));
    pass->picture = (picture_record){.lights = lights->address, .counts = pass->counts->address};
    TRY(workspace_range(w, GPU_HEAP_DEVICE, GNR_MEMORY_TARGETS, sizeof(shading_records), &pass->record));
    pass->picture.planes = pass->record->address + offsetof(shading_records, planes);
    return GN_SUCCESS;
}

static void release_planes(workspace *w, shading *pass) {
    for (plane *p = pass->planes; p < pass->planes + PLANE_COUNT; p++) {
        plane_destroy(w, p);
        gn_gpu_release(w->g, &p->range);
        *p = (plane){0};
    }
    pass->kept = 0;
}

void shading_destroy(workspace *w, shading *pass) {
    release_planes(w, pass);
}

// A plane stays on the device if it fits the budget, and all that stay fit twice that.
static gn_result keep_planes(workspace *w, shading *pass, plane_set planes, uint64_t budget) {
    if (planes == pass->kept)
        return GN_SUCCESS;
    release_planes(w, pass);
    uint64_t room = 2 * budget;
    for (uint32_t i = 0; i < PLANE_COUNT; i++) {
        if (!has_plane(planes, i))
            continue;
        plane *p = &pass->planes[i];
        TRY(plane_resize(w, p, pass->size, plane_pixel_bytes(i), min_u64(budget, room)));
        room -= p->spilled ? 0 : count_pixels(p->size) * p->pixel_bytes;
    }
    pass->kept = planes;
    return GN_SUCCESS;
}

gn_result shading_resize(workspace *w, shading *pass, uvec2 size, uint64_t budget) {
    pass->size = size;
    pass->kept = 0;
    return keep_planes(w, pass, planes_of(GNR_OUTPUT_PICTURE, GNR_FORMAT_SRGB8), budget);
}

gn_result shading_begin_frame(workspace *w, shading *pass, const render_frame *frame,
                              const camera_record *camera, uint64_t budget) {
    dbox bounds = frame_shows(frame, GNR_OUTPUT_DEPTH) ? instances_bounds(pass->placed, false) : dbox_empty();
    const scene *s = pass->placed->s;
    look_record *look = &pass->picture.look;
    *look = describe_look(s, frame, camera, bounds);
    TRY(sky_upload(w, &pass->sky_copies, s->sky.map, show_sky_picture(s, camera, look), &look->sky.map));
    pass->sky = describe_sky_rays(s, frame, &pass->brightness);
    pass->shown_sky = describe_shown_sky(frame);
    // shade.comp always writes the picture's bytes.
    return keep_planes(w, pass, frame->planes | planes_of(look->outputs & SHOW_PICTURE, GNR_FORMAT_SRGB8),
                       budget);
}

void shading_release_regions(workspace *w, shading *pass) {
    gn_gpu_release(w->g, &pass->glass);
    gn_gpu_release(w->g, &pass->sums);
    gn_gpu_release(w->g, &pass->far_sky);
    for (plane *p = pass->planes; p < pass->planes + PLANE_COUNT; p++)
        if (p->spilled)
            gn_gpu_release(w->g, &p->range);
}

static gn_result locate_planes(workspace *w, shading *pass, rectangle region) {
    plane_record records[PLANE_COUNT] = {{0}};
    for (uint32_t i = 0; i < PLANE_COUNT; i++)
        if (has_plane(pass->kept, i))
            TRY(plane_locate(w, &pass->planes[i], region, &records[i].pixels, &records[i].pitch));
    plane_record bytes = records[plane_number(GNR_OUTPUT_PICTURE, GNR_FORMAT_SRGB8)];
    plane_record floats = records[plane_number(GNR_OUTPUT_PICTURE, GNR_FORMAT_FLOAT)];
    picture_record *picture = &pass->picture;
    picture->pixels = bytes.pixels;
    picture->pitch = bytes.pitch;
    picture->linear = floats.pixels;
    picture->linear_pitch = floats.pitch;
    if (picture->look.outputs == SHOW_PICTURE)
        return GN_SUCCESS;
    return gn_gpu_upload(w->g, w->commands, pass->record, offsetof(shading_records, planes), records,
                         sizeof records);
}

gn_result shading_begin_region(workspace *w, shading *pass, rectangle region, uint32_t samples,
                               bool has_glass) {
    picture_record *picture = &pass->picture;
    picture->glass = 0;
    TRY(locate_planes(w, pass, region));
    if (shading_needs_far_sky(pass)) {
        TRY(workspace_fit(w, GPU_HEAP_DEVICE, count_pixels(region.size) * samples * sizeof(uvec2),
                          &pass->far_sky));
        picture->far_sky = pass->far_sky->address;
    }
    if (!has_glass)
        return GN_SUCCESS;
    VkDeviceSize size = count_pixels(region.size) * samples * sizeof(uvec4);
    TRY(workspace_fit(w, GPU_HEAP_DEVICE, size, &pass->glass));
    gn_gpu_zero(w->g, w->commands, pass->glass, size);
    picture->glass = pass->glass->address;
    return GN_SUCCESS;
}

uint32_t shading_sum_bytes(const shading *pass) {
    uint32_t outputs = pass->picture.look.outputs;
    return (outputs & SHOW_PICTURE && outputs & SHOW_MEASURES ? 2 : 1) * (uint32_t)sizeof(vec4);
}

// Each batch overwrites what it shows. Only the first has the sky, and a light reads as 0 after its own.
static uint32_t measures_of_batch(const look_record *look, uint32_t first_light) {
    uint32_t outputs = look->outputs & SHOW_MEASURES;
    if (first_light > 0)
        outputs &= ~SHOW_SKY;
    return first_light > look->shown_light ? outputs & ~SHOW_LIGHT : outputs;
}

static void point_at_sums(picture_record *record, VkDeviceAddress sums, bool is_first, bool is_last) {
    record->earlier_sums = is_first ? 0 : sums;
    record->later_sums = is_last ? 0 : sums;
}

gn_result shading_begin_batch(workspace *w, shading *pass, const visible_layer *layer, uint32_t first_light,
                              bool is_last) {
    VkDeviceSize samples = count_pixels(layer->region.size) * layer->samples;
    if (!is_last)
        TRY(workspace_fit(w, GPU_HEAP_DEVICE, samples * shading_sum_bytes(pass), &pass->sums));
    VkDeviceAddress sums = pass->sums ? pass->sums->address : 0;
    point_at_sums(&pass->picture, sums, first_light == 0, is_last);
    pass->picture.first_texel = layer->first_texel;
    picture_record records[2] = {pass->picture, pass->picture}, *measures = &records[1];
    measures->look.outputs = measures_of_batch(&measures->look, first_light);
    point_at_sums(measures, sums + samples * (shading_sum_bytes(pass) - sizeof(vec4)), first_light == 0,
                  is_last);
    return gn_gpu_upload(w->g, w->commands, pass->record, 0, records,
                         layer->outputs & SHOW_MEASURES ? sizeof records : sizeof *records);
}

bool shading_needs_far_sky(const shading *pass) {
    return pass->sky.rays > 0 && pass->placed->materials.lobes & LOBE_DIFFUSE_TRANSMISSION;
}

gn_result shading_keep_far_sky(workspace *w, const visible_layer *layer) {
    gpu_kernel kernel = {.shader = GPU_SHADER(far_sky_code), .constants = {[SPEC_SAMPLES] = layer->samples}};
    return layer_dispatch(w, &kernel, &layer->push, sizeof layer->push, layer->region.size, PIXEL_GROUP);
}

// A small picture waits for its slowest tile, and has too few to fill a GPU. So more invocations share each.
static uint32_t group_size(const gpu *g, uvec2 size) {
    uint32_t group = LEAST_SHADE_GROUP,
             most = min_u32(MOST_SHADE_GROUP, g->properties.limits.maxComputeWorkGroupSize[0]);
    uint64_t tiles = (uint64_t)divide_up(size.x, SHADE_TILE) * divide_up(size.y, SHADE_TILE);
    while (!is_cpu(g) && 2 * group <= most && tiles * 2 * group <= (uint64_t)g->busy_subgroups * g->lanes)
        group *= 2;
    return group;
}

static gn_result record_shade(workspace *w, const shading *pass, const visible_layer *layer, uint32_t mode) {
    gpu_kernel kernel = layer_kernel(layer, LAYER_SHADER(shade), pass->placed->materials.roles);
    kernel.constants[SPEC_MODE] = mode;
    kernel.constants[SPEC_SHADOWS_SKY] = pass->sky.rays > 0;
    kernel.constants[SPEC_HAS_SKY_MAP] = pass->picture.look.sky.map.width > 0;
    kernel.constants[SPEC_HAS_SKY_PICTURE] = pass->picture.look.sky.map.picture_size.x > 0;
    kernel.constants[SPEC_LOBES] = pass->placed->materials.lobes;
    kernel.constants[SPEC_GLASS] = (pass->placed->has_tints ? GLASS_TINTS : 0) |
                                   (pass->placed->has_volumes && mode == MODE_GLASS ? GLASS_VOLUMES : 0);
    kernel.constants[SPEC_GROUP] = group_size(w->g, layer->region.size);
    TRY(layer_bind_images(w, layer, (gn_image){0}));
    return layer_dispatch(w, &kernel, &layer->push, sizeof layer->push, layer->region.size, SHADE_TILE);
}

gn_result shading_record_glass(workspace *w, const shading *pass, const visible_layer *layer) {
    return record_shade(w, pass, layer, MODE_GLASS);
}

gn_result shading_record_picture(workspace *w, const shading *pass, const visible_layer *layer) {
    const picture_record *picture = &pass->picture;
    bool composites = picture->glass || picture->look.background != BACKGROUND_SKY;
    return record_shade(w, pass, layer, composites ? MODE_COMPOSITE : MODE_OPAQUE);
}
