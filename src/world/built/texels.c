// Checks and packs a host's alpha map.
#include "world/bvh/trim.h"

#define MAX_MAP_SIZE 32768

static gn_result check_map(const gpu *g, const gn_alpha_map_desc *d) {
    REQUIRE(g, d->width >= 1 && d->width <= MAX_MAP_SIZE, "desc.width is %u, not 1 to %d", d->width,
            MAX_MAP_SIZE);
    REQUIRE(g, d->height >= 1 && d->height <= MAX_MAP_SIZE, "desc.height is %u, not 1 to %d", d->height,
            MAX_MAP_SIZE);
    REQUIRE(g, d->alphas || d->transmittances, "desc.alphas is null");
    REQUIRE(g, d->transmittance_stride == 0 || d->transmittance_stride >= 3,
            "desc.transmittance_stride is %u, less than a colour", d->transmittance_stride);
    REQUIRE(g, d->texel_stride > 0, "desc.texel_stride is 0");
    REQUIRE(g, (uint32_t)d->wrap_u <= GN_WRAP_MIRROR, "desc.wrap_u is no gn_wrap");
    REQUIRE(g, (uint32_t)d->wrap_v <= GN_WRAP_MIRROR, "desc.wrap_v is no gn_wrap");
    return GN_SUCCESS;
}

static gn_result copy_texels(const gpu *g, const gn_alpha_map_desc *d, bool finds_peaks,
                             gn_built_alpha_map *built) {
    TRY(gn_host_new(g, &built->peaks, 1, sizeof *built->peaks));
    *built->peaks =
        (alpha_peaks){.held = first_holder(g), .desc = *d, .has_colors = d->transmittances != NULL};
    built->peaks->desc.alphas = built->peaks->desc.transmittances = NULL;
    uint8_t *texels;
    TRY(gn_host_new(g, &texels, texel_bytes(built->peaks), 1));
    built->texels = texels;
    for (size_t i = 0; i < texel_count(d); i++)
        texels[i] = d->alphas ? d->alphas[i * d->texel_stride] : UINT8_MAX;
    size_t stride = d->transmittance_stride ? d->transmittance_stride : 3;
    for (size_t i = 0; d->transmittances && i < texel_count(d); i++)
        memcpy(texels + colors_at(d) + i * sizeof(uint32_t), d->transmittances + i * stride, 3);
    return finds_peaks ? gn_find_alpha_peaks(g, texels, built->peaks) : GN_SUCCESS;
}

gn_result gn_pack_alpha_map(const gpu *g, const gn_alpha_map_desc *desc, bool finds_peaks,
                            gn_built_alpha_map **built) {
    gn_alpha_map_desc d = gn_default_alpha_map();
    TRY(GPU_READ_DESC(g, &d, desc));
    TRY(check_map(g, &d));
    gn_built_alpha_map *made;
    TRY(gn_host_new(g, &made, 1, sizeof *made));
    made->held = first_holder(g);
    gn_result result = copy_texels(g, &d, finds_peaks, made);
    if (result == GN_SUCCESS)
        *built = made;
    else
        gn_release_built_alpha_map(made);
    return result;
}
