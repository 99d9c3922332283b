#include "gltf/parts/read_textures.h"

// Null stands for the texture's own source. The formats after it cannot be decoded, and are tried only so
// that a message names their images.
static const char *const extensions[MAX_TEXTURE_SOURCES] = {"EXT_texture_webp", "KHR_texture_basisu", NULL,
                                                            "EXT_texture_avif", "MSFT_texture_dds"};

static void list_sources(reader *r, entry texture, texture_sources *out) {
    for (int i = 0; i < MAX_TEXTURE_SOURCES; i++) {
        const json_t *owner = extensions[i] ? get_extension(r, texture.json, extensions[i]) : texture.json;
        if (!has(owner, "source"))
            continue;
        out->images[out->count++] = get_entry(r, owner, "source", LIST_IMAGES).index;
        if (extensions[i] && !out->required_by && json_object_get(r->required_extensions, extensions[i]))
            out->required_by = extensions[i];
    }
    if (out->count == 0)
        reader_warn(r, "textures[%u]: has no image", texture.index);
    out->is_read = true;
}

const texture_sources *read_texture_sources(reader *r, entry texture) {
    texture_sources *sources = reader_slot(r, LIST_TEXTURES, texture.index, sizeof *sources);
    if (sources && !sources->is_read)
        list_sources(r, texture, sources);
    return sources && sources->count > 0 && !r->failed ? sources : NULL;
}
