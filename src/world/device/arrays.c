#include "world/device/arrays.h"

#include "world/world.h"

typedef struct array_format {
    VkFormat format;
    uint32_t channels; // those that are read
    uint32_t bits, kind;
    uint32_t bytes; // of all its channels
} array_format;

static const array_format formats[] = {
    {VK_FORMAT_R32G32B32_SFLOAT, 3, 32, CHANNEL_FLOAT, 12},
    {VK_FORMAT_R32G32B32A32_SFLOAT, 3, 32, CHANNEL_FLOAT, 16},
    {VK_FORMAT_R16G16B16_SFLOAT, 3, 16, CHANNEL_FLOAT, 6},
    {VK_FORMAT_R16G16B16_SNORM, 3, 16, CHANNEL_SNORM, 6},
    {VK_FORMAT_R16G16B16_UNORM, 3, 16, CHANNEL_UNORM, 6},
    {VK_FORMAT_R16G16B16A16_SFLOAT, 3, 16, CHANNEL_FLOAT, 8},
    {VK_FORMAT_R16G16B16A16_SNORM, 3, 16, CHANNEL_SNORM, 8},
    {VK_FORMAT_R16G16B16A16_UNORM, 3, 16, CHANNEL_UNORM, 8},
    {VK_FORMAT_A2B10G10R10_SNORM_PACK32, 3, 10, CHANNEL_SNORM, 4},
    {VK_FORMAT_A2B10G10R10_UNORM_PACK32, 3, 10, CHANNEL_UNORM, 4},
    {VK_FORMAT_R8G8B8A8_SNORM, 3, 8, CHANNEL_SNORM, 4},
    {VK_FORMAT_R8G8B8A8_UNORM, 3, 8, CHANNEL_UNORM, 4},
    {VK_FORMAT_R32G32_SFLOAT, 2, 32, CHANNEL_FLOAT, 8},
    {VK_FORMAT_R16G16_SFLOAT, 2, 16, CHANNEL_FLOAT, 4},
    {VK_FORMAT_R16G16_SNORM, 2, 16, CHANNEL_SNORM, 4},
    {VK_FORMAT_R16G16_UNORM, 2, 16, CHANNEL_UNORM, 4},
    {VK_FORMAT_R32_SFLOAT, 1, 32, CHANNEL_FLOAT, 4},
};

static const array_format *find_format(VkFormat format, uint32_t channels) {
    for (uint32_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i].format == format && formats[i].channels == channels)
            return &formats[i];
    return NULL;
}

gn_result gn_describe_array(const gpu *g, const char *owner, array_desc d, device_array *array) {
    const array_format *format = find_format(d.format, d.channels);
    REQUIRE(g, format, "%s.%s_format is VkFormat %d, which is not supported", owner, d.name, (int)d.format);
    uint32_t alignment = format->bits == 16 ? 2 : 4;
    uint32_t size = (uint32_t)align_up(divide_up(d.channels * format->bits, 8), alignment);
    REQUIRE(g, (d.first & (alignment - 1)) == 0, "%s.%ss is not a multiple of %u", owner, d.name, alignment);
    d.stride = d.stride ? d.stride : format->bytes;
    REQUIRE(g, d.stride >= size && (d.stride & (alignment - 1)) == 0,
            "desc.%s_stride is %u, not a multiple of %u from %u", d.name, d.stride, alignment, size);
    *array = (device_array){d.first, d.stride, format->bits, format->kind, 0};
    return GN_SUCCESS;
}

gn_result gn_describe_vertices(const gpu *g, const char *owner, const gn_deform_desc *d,
                               device_vertices *vertices) {
    REQUIRE(g, d->positions, "%s.positions is 0", owner);
    TRY(gn_describe_array(g, owner,
                          (array_desc){"position", d->positions, d->position_stride, 3, d->position_format},
                          &vertices->positions));
    vertices->normals = (device_array){0};
    if (d->normals)
        TRY(gn_describe_array(g, owner,
                              (array_desc){"normal", d->normals, d->normal_stride, 3, d->normal_format},
                              &vertices->normals));
    for (int i = 0; i < 3; i++) {
        REQUIRE(g,
                is_coordinate(d->bounds_min[i]) && is_coordinate(d->bounds_max[i]) &&
                    d->bounds_min[i] <= d->bounds_max[i],
                "%s.bounds_min[%d] and %s.bounds_max[%d] are not set, or not finite and in order", owner, i,
                owner, i);
        REQUIRE(g, is_coordinate(d->position_scale[i]),
                "%s.position_scale[%d] is not finite, or is beyond 1e18", owner, i);
        REQUIRE(g, is_coordinate(d->position_offset[i]),
                "%s.position_offset[%d] is not finite, or is beyond 1e18", owner, i);
    }
    memcpy(&vertices->scale, d->position_scale, sizeof vertices->scale);
    memcpy(&vertices->offset, d->position_offset, sizeof vertices->offset);
    return GN_SUCCESS;
}
