#include "render/planes.h"

#include <stdlib.h>

#define IS_SAME(name) (GNR_OUTPUT_##name == SHOW_##name)
_Static_assert(IS_SAME(PICTURE) && IS_SAME(LIGHT) && IS_SAME(LIGHTS) && IS_SAME(COST) && IS_SAME(NORMALS) &&
                   IS_SAME(DEPTH) && IS_SAME(SKY) && IS_SAME(SHADOW) && IS_SAME(ALBEDO) &&
                   IS_SAME(CAMERA_NORMALS) && IS_SAME(OBJECT_IDS) && IS_SAME(INSTANCE_IDS) &&
                   IS_SAME(MATERIAL_IDS) && GNR_FORMAT_SRGB8 == FORMAT_SRGB8 &&
                   GNR_FORMAT_FLOAT == FORMAT_FLOAT && GNR_FORMAT_VALUES == FORMAT_VALUES,
               "shaders number the outputs and formats as render.h does");
_Static_assert(SHOW_PICTURE + SHOW_SHARES + SHOW_COUNTS + SHOW_LABELS == ALL_OUTPUTS,
               "every output is of one kind");
_Static_assert(PLANE_COUNT <= 8 * sizeof(plane_set), "every plane has a bit");

static uint32_t lowest_bit(uint64_t bits) {
    uint32_t number = 0;
    while (number < 63 && !(bits >> number & 1))
        number++;
    return number;
}

uint32_t plane_number(gnr_output output, gnr_format format) {
    if (output == GNR_OUTPUT_PICTURE && format == GNR_FORMAT_VALUES)
        format = GNR_FORMAT_FLOAT;
    return PLANE_NUMBER(lowest_bit(output), (uint32_t)format);
}

gnr_output output_of_plane(uint32_t plane) {
    return (gnr_output)(1u << plane % OUTPUT_COUNT);
}

gnr_format format_of_plane(uint32_t plane) {
    return (gnr_format)(plane / OUTPUT_COUNT);
}

uint32_t plane_pixel_bytes(uint32_t plane) {
    uint32_t format = format_of_plane(plane);
    bool is_vector = format == FORMAT_VALUES && output_of_plane(plane) & SHOW_VECTORS;
    return format == FORMAT_FLOAT ? sizeof(vec4) : is_vector ? sizeof(vec3) : sizeof(u32);
}

plane_set planes_of(uint32_t outputs, gnr_format format) {
    plane_set planes = 0;
    for (uint32_t output = 1; output <= ALL_OUTPUTS; output <<= 1)
        if (outputs & output)
            planes |= (plane_set)1 << plane_number((gnr_output)output, format);
    return planes;
}

plane_set planes_in_all_formats(uint32_t outputs) {
    return planes_of(outputs, GNR_FORMAT_SRGB8) | planes_of(outputs, GNR_FORMAT_FLOAT) |
           planes_of(outputs, GNR_FORMAT_VALUES);
}

uint32_t outputs_in(plane_set planes) {
    uint32_t outputs = 0;
    for (; planes != 0; planes >>= OUTPUT_COUNT)
        outputs |= (uint32_t)(planes & ALL_OUTPUTS);
    return outputs;
}

bool planes_keep(char *planes[PLANE_COUNT], size_t pixel_count, plane_set wanted) {
    bool ok = true;
    for (uint32_t i = 0; i < PLANE_COUNT; i++) {
        if (!has_plane(wanted, i)) {
            free(planes[i]);
            planes[i] = NULL;
        } else if (!planes[i]) {
            planes[i] = calloc(pixel_count, plane_pixel_bytes(i));
            ok &= planes[i] != NULL;
        }
    }
    return ok;
}

uint32_t presented_plane(plane_set planes) {
    return lowest_bit(planes);
}
