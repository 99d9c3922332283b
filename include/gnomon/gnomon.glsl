// Reads a view's mask, in any shader stage. `mask` is gn_get_mask() as a uvec2, low word first: pass it in a push
// constant or a uniform. Visibility runs from 0 (shadowed, or out of the light's reach) to 1. Behind tinted glass it
// is a colour. Each function that gives a float then gives its luminance, and has a twin that gives the colour.
//
// Include this before any declaration, as it enables extensions, and compile it with the library that you link.
// Names that start with gni_, and the fields of gn_lights, are private.
//
// gnomon.hlsli compiles this file, normals.glsl and packing.glsl as HLSL, so they keep to what both languages have.
#ifndef GNOMON_GLSL
#define GNOMON_GLSL

#ifndef GNOMON_HLSLI
#include "loads.glsl"
#endif
#include "normals.glsl"

// These two give the buffer that holds an element, and the element's index there.
gni_words gni_page(gni_array array, uint index) {
    gni_words page = GNI_WORDS(array.address);
    if (array.page_shift != 0u)
        page = GNI_ADDRESS_AT(array.address, index >> array.page_shift);
    return page;
}

uint gni_index_in_page(gni_array array, uint index) {
    return index & ~array.page_bits;
}

#define GN_NO_SURFACE 0xffffu

uvec4 gni_unpack_surfaces(uvec2 pairs) {
    return uvec4(pairs & 0xffffu, pairs >> 16).xzyw;
}

// Returns the numbers of a pixel's surfaces. With one sample, only the first counts.
uvec4 gni_surfaces(GNI_ADDRESS mask, uvec2 pixel) {
    uvec2 pairs = uvec2(0xffffffffu, 0xffffffffu);
    if (all(lessThan(pixel, uvec2(GNI_HEADER(mask).width, GNI_HEADER(mask).height)))) {
        uint index = pixel.y * GNI_HEADER(mask).width + pixel.x, later = GNI_HEADER(mask).samples / 4u;
        uint first = gni_index_in_page(GNI_HEADER(mask).surfaces, index) << later;
        gni_words page = gni_page(GNI_HEADER(mask).surfaces, index);
        pairs = uvec2(GNI_WORD_AT(page, first), GNI_WORD_AT(page, first + later));
    }
    return gni_unpack_surfaces(pairs);
}

uint gni_surface_of(uvec4 surfaces, uint sample_index) {
    uvec2 pair = sample_index < 2u ? surfaces.xy : surfaces.zw;
    return (sample_index & 1u) == 0u ? pair.x : pair.y;
}

// Returns the set of the samples that show a surface.
uint gni_samples_of(uvec4 surfaces, uint surface) {
    uvec4 bits = uvec4(surfaces.x == surface ? 1u : 0u, surfaces.y == surface ? 2u : 0u,
                       surfaces.z == surface ? 4u : 0u, surfaces.w == surface ? 8u : 0u);
    return bits.x | bits.y | bits.z | bits.w;
}

// Widens each bit of such a set to a byte.
uint gni_bytes_of_samples(uint samples) {
    return (samples * 0x204081u & 0x01010101u) * 255u;
}

// Samples of one pixel with the same number show one surface and share its answers, so it can be shaded once.
// A pixel outside the view is empty, as a fragment shader's helper invocations ask for those.
uint gn_surface(GNI_ADDRESS mask, uvec2 pixel, uint sample_index) {
    return gni_surface_of(gni_surfaces(mask, pixel), sample_index);
}

// This iterates over the lights that reach one sample. It may be stored in a buffer; see GN_LIGHTS_SIZE in gnomon.h.
struct gn_lights {
    GNI_ADDRESS mask;
    uvec2 tile;
    gni_words lists;
    uint surface, list;
    uint groups, word, bits;
    uint samples; // the set of the surface's samples, and above those four bits its pixel's GNI_FIRST_SAMPLE
};

uint gni_surface_index(GNI_ADDRESS mask, uvec2 tile, uint surface) {
    return (tile.y * GNI_HEADER(mask).tiles_across + tile.x) * GNI_TILE_PIXELS * GNI_HEADER(mask).samples + surface;
}

uint gni_packet(GNI_ADDRESS mask, uvec2 tile, uint surface) {
    return gni_surface_index(mask, tile, surface) >> GNI_HEADER(mask).packet_shift;
}

gn_lights gni_lights_of(GNI_ADDRESS mask, uvec2 tile, uint surface) {
    gn_lights lights;
    lights.mask = mask;
    lights.tile = tile;
    lights.lists = GNI_WORDS(mask);
    lights.surface = surface;
    lights.list = lights.groups = lights.bits = lights.samples = 0u;
    lights.word = 0xffffffffu;
    if (surface != GN_NO_SURFACE) {
        uint packet = gni_packet(mask, tile, surface);
        lights.lists = gni_page(GNI_HEADER(mask).lists, packet);
        lights.list = gni_index_in_page(GNI_HEADER(mask).lists, packet) * GNI_HEADER(mask).list_words;
        lights.groups = GNI_WORD_AT(lights.lists, lights.list);
    }
    return lights;
}

// Starts an iteration over a sample's lights, for gn_next_light.
gn_lights gn_lights_at(GNI_ADDRESS mask, uvec2 pixel, uint sample_index) {
    uvec4 surfaces = gni_surfaces(mask, pixel);
    gn_lights lights = gni_lights_of(mask, pixel / GNI_TILE, gni_surface_of(surfaces, sample_index));
    lights.samples = GNI_FIRST_SAMPLE(pixel.x, pixel.y) << 4 | gni_samples_of(surfaces, lights.surface);
    return lights;
}

// Does the same for a mask that gn_record_points filled. An index past its count has no lights.
gn_lights gn_lights_at_point(GNI_ADDRESS mask, uint index) {
    uint surface = index < GNI_HEADER(mask).width ? index % GNI_TILE_PIXELS : GN_NO_SURFACE;
    return gni_lights_of(mask, uvec2(index / GNI_TILE_PIXELS, 0u), surface);
}

// The first word of a list says which groups of its other words have a bit set.
bool gni_next_entry(inout gn_lights lights, out uint entry) {
    uint in_group = (1u << GNI_HEADER(lights.mask).group_shift) - 1u;
    while (lights.bits == 0u && (lights.groups != 0u || (lights.word & in_group) != in_group)) {
        if ((lights.word & in_group) == in_group) {
            lights.word = uint(findLSB(lights.groups)) << GNI_HEADER(lights.mask).group_shift;
            lights.groups &= lights.groups - 1u;
        } else {
            lights.word++;
        }
        lights.bits = GNI_WORD_AT(lights.lists, lights.list + 1u + lights.word);
    }
    bool found = lights.bits != 0u;
    entry = found ? lights.word * 32u + uint(findLSB(lights.bits)) : 0u;
    lights.bits &= lights.bits - 1u;
    return found;
}

// Returns the word that holds a surface's answer, counted from the entry's address, and the answer's first bit in it.
uvec2 gni_answer_place(uvec4 entry, uvec2 tile, uint samples, uint surface) {
    uint bits = GNI_ENTRY_BITS(entry);
    uint tile_words = GNI_TILE_WORDS(samples, bits);
    uint word = (tile.y * GNI_ENTRY_PITCH(entry) + tile.x) * tile_words;
    return uvec2(word + surface * bits / 32u, surface * bits % 32u);
}

gni_words gni_answers_of(GNI_ADDRESS mask, uint index) {
    return GNI_ADDRESS_AT(GNI_HEADER(mask).entries, 2u * index);
}

// Returns the mean of some samples' answers, which start at the lowest bit of `word`. Bits give just what bytes do.
float gni_mean_answer(uint word, uint bits, uint samples) {
    uint sum = 255u * uint(bitCount(word & samples)), whole = 255u * uint(bitCount(samples));
    if (bits == GNI_ANSWER_BYTE) {
        word &= gni_bytes_of_samples(samples);
        sum = ((word & 0x00ff00ffu) + (word >> 8 & 0x00ff00ffu)) * 0x10001u >> 16;
    }
    return sum == whole ? 1.0 : float(sum) / float(whole);
}

// Reads a sample's answer from the block of a tile, in blocks that start at word `first`.
float gni_answer_in(gn_lights lights, uvec4 entry, gni_words blocks, uint first, uvec2 tile) {
    uint bits = GNI_ENTRY_BITS(entry);
    float visibility = 1.0;
    if (bits != GNI_ANSWER_NONE) {
        bool is_by_sample = GNI_ENTRY_IS_BY_SAMPLE(entry) && lights.samples != 0u;
        uint number = is_by_sample ? lights.samples >> 4 : lights.surface;
        uvec2 place = gni_answer_place(entry, tile, GNI_HEADER(lights.mask).samples, number);
        uint word = GNI_WORD_AT(blocks, first + place.x) >> place.y;
        if (is_by_sample)
            visibility = gni_mean_answer(word, bits, lights.samples & 15u);
        else
            visibility = bits == GNI_ANSWER_BIT ? float(word & 1u) : float(word & 255u) / 255.0;
    }
    return visibility;
}

float gni_answer(gn_lights lights, uint index, uvec4 entry) {
    return gni_answer_in(lights, entry, gni_answers_of(lights.mask, index), 0u, lights.tile);
}

gni_words gni_colors_of(GNI_ADDRESS mask, uint index) {
    return GNI_ADDRESS_AT(GNI_HEADER(mask).colors, index);
}

// Returns the first word of a tile's block of colours.
uint gni_color_block(uvec4 entry, uvec2 tile, uint samples) {
    return (tile.y * GNI_ENTRY_PITCH(entry) + tile.x) * GNI_CHANNEL_START(samples, 3u);
}

vec3 gni_color(gn_lights lights, uint index, uvec4 entry) {
    float grey = gni_answer(lights, index, entry);
    vec3 color = vec3(grey, grey, grey);
    if (GNI_ENTRY_HAS_COLORS(entry)) {
        gni_words colors = gni_colors_of(lights.mask, index);
        uint samples = GNI_HEADER(lights.mask).samples, block = gni_color_block(entry, lights.tile, samples);
        uvec2 first_tile = uvec2(0u, 0u);
        if (GNI_WORD_AT(colors, block) != 0u)
            color = vec3(gni_answer_in(lights, entry, colors, block + GNI_CHANNEL_START(samples, 0u), first_tile),
                         gni_answer_in(lights, entry, colors, block + GNI_CHANNEL_START(samples, 1u), first_tile),
                         gni_answer_in(lights, entry, colors, block + GNI_CHANNEL_START(samples, 2u), first_tile));
    }
    return color;
}

// Steps to the next light, in rising order of id, and returns false after the last. Visibility may be 0.
bool gn_next_light(inout gn_lights lights, out uint id, out float visibility) {
    uint index;
    bool found = gni_next_entry(lights, index);
    id = 0u;
    visibility = 0.0;
    if (found) {
        uvec4 entry = GNI_UVEC4_AT(GNI_HEADER(lights.mask).entries, index);
        id = GNI_ENTRY_ID(entry);
        visibility = gni_answer(lights, index, entry);
    }
    return found;
}

// Does the same with the share of each of red, green and blue.
bool gn_next_light_color(inout gn_lights lights, out uint id, out vec3 visibility) {
    uint index;
    bool found = gni_next_entry(lights, index);
    id = 0u;
    visibility = vec3(0.0, 0.0, 0.0);
    if (found) {
        uvec4 entry = GNI_UVEC4_AT(GNI_HEADER(lights.mask).entries, index);
        id = GNI_ENTRY_ID(entry);
        visibility = gni_color(lights, index, entry);
    }
    return found;
}

bool gni_is_listed(gn_lights lights, uint index) {
    uint word = 0u;
    if (lights.groups != 0u)
        word = GNI_WORD_AT(lights.lists, lights.list + 1u + index / 32u);
    return (word >> (index % 32u) & 1u) != 0u;
}

float gni_entry_visibility(gn_lights lights, uint index) {
    float visibility = 0.0;
    if (gni_is_listed(lights, index))
        visibility = gni_answer(lights, index, GNI_UVEC4_AT(GNI_HEADER(lights.mask).entries, index));
    return visibility;
}

// Finds the entry of a light that a sample lists. Only the one whose rectangle holds the tile can be listed.
bool gni_find_entry(gn_lights lights, uint id, out uint index) {
    GNI_ADDRESS table = GNI_HEADER(lights.mask).table, entries = GNI_HEADER(lights.mask).entries;
    uint probe = GNI_HASH(id, GNI_HEADER(lights.mask).table_shift);
    uint found = GNI_WORD_AT(table, probe);
    while (found != 0u && GNI_ENTRY_ID(GNI_UVEC4_AT(entries, max(found, 1u) - 1u)) != id) {
        probe = (probe + 1u) & (0xffffffffu >> GNI_HEADER(lights.mask).table_shift);
        found = GNI_WORD_AT(table, probe);
    }
    index = max(found, 1u) - 1u;
    bool is_listed = false;
    if (found != 0u) {
        while (GNI_ENTRY_CONTINUES(GNI_UVEC4_AT(entries, index)) && !gni_is_listed(lights, index))
            index++;
        is_listed = gni_is_listed(lights, index);
    }
    return is_listed;
}

float gni_id_visibility(gn_lights lights, uint id) {
    uint index;
    float visibility = 0.0;
    if (gni_find_entry(lights, id, index))
        visibility = gni_answer(lights, index, GNI_UVEC4_AT(GNI_HEADER(lights.mask).entries, index));
    return visibility;
}

vec3 gni_id_color(gn_lights lights, uint id) {
    uint index;
    vec3 visibility = vec3(0.0, 0.0, 0.0);
    if (gni_find_entry(lights, id, index))
        visibility = gni_color(lights, index, GNI_UVEC4_AT(GNI_HEADER(lights.mask).entries, index));
    return visibility;
}

// Looks one light up by its id, for a host that keeps its own lists. An unknown id or an empty sample gives 0.
float gn_visibility(GNI_ADDRESS mask, uvec2 pixel, uint sample_index, uint id) {
    return gni_id_visibility(gn_lights_at(mask, pixel, sample_index), id);
}

float gn_point_visibility(GNI_ADDRESS mask, uint index, uint id) {
    return gni_id_visibility(gn_lights_at_point(mask, index), id);
}

vec3 gn_color_visibility(GNI_ADDRESS mask, uvec2 pixel, uint sample_index, uint id) {
    return gni_id_color(gn_lights_at(mask, pixel, sample_index), id);
}

vec3 gn_point_color_visibility(GNI_ADDRESS mask, uint index, uint id) {
    return gni_id_color(gn_lights_at_point(mask, index), id);
}

// What gn_record_sky or gn_record_sum has found. Without either, and at an empty sample, all is open and the sum is 0.
struct gn_openness {
    float share;         // of the weight of the directions that the surface faces, or 0 if it faces none
    float contact_share; // The same, if only what lies within `contact_reach` blocked them. It is 1 without one.
    float sum;           // The open weight itself, in the units of gn_direction.weight.
    vec3 direction;      // The mean of the open directions, at unit length. It is the normal if none is open.
    vec3 tint;           // Each channel has `share` and `sum` times this. It is 1 except behind tinted glass.
};

gn_openness gni_openness(GNI_ADDRESS mask, uvec2 tile, uint surface) {
    gn_openness open;
    open.share = open.contact_share = 1.0;
    open.sum = 0.0;
    open.direction = vec3(0.0, 1.0, 0.0);
    open.tint = vec3(1.0, 1.0, 1.0);
    if (surface != GN_NO_SURFACE && !GNI_IS_NULL(GNI_HEADER(mask).sums.address)) {
        uint index = gni_surface_index(mask, tile, surface);
        gni_array sums = GNI_HEADER(mask).sums;
        uvec4 bits = GNI_UVEC4_AT(gni_page(sums, index), gni_index_in_page(sums, index));
        open.share = uintBitsToFloat(bits.x);
        open.contact_share = uintBitsToFloat(bits.y);
        open.sum = uintBitsToFloat(bits.z);
        open.direction = gni_from_octahedral(unpackSnorm2x16(bits.w));
        gni_array chromas = GNI_HEADER(mask).chromas;
        if (!GNI_IS_NULL(chromas.address)) {
            uint word = GNI_WORD_AT(gni_page(chromas, index), gni_index_in_page(chromas, index));
            vec2 chroma = unpackSnorm2x16(word) * GNI_CHROMA_RANGE;
            open.tint = max(GNI_TINT_OF(chroma), 0.0);
        }
    }
    return open;
}

gn_openness gn_openness_at(GNI_ADDRESS mask, uvec2 pixel, uint sample_index) {
    return gni_openness(mask, pixel / GNI_TILE, gn_surface(mask, pixel, sample_index));
}

gn_openness gn_openness_at_point(GNI_ADDRESS mask, uint index) {
    uint surface = index < GNI_HEADER(mask).width ? index % GNI_TILE_PIXELS : GN_NO_SURFACE;
    return gni_openness(mask, uvec2(index / GNI_TILE_PIXELS, 0u), surface);
}

// Returns the BVH nodes and leaves that a sample's shadows visited, for a heat map. Neighbouring samples share one
// count. The driver's tracers count rays instead. It is 0 unless the view `counts_cost`.
uint gn_cost(GNI_ADDRESS mask, uvec2 pixel, uint sample_index) {
    GNI_ADDRESS costs = GNI_HEADER(mask).costs;
    uint surface = gn_surface(mask, pixel, sample_index), cost = 0u;
    if (!GNI_IS_NULL(costs) && surface != GN_NO_SURFACE)
        cost = GNI_WORD_AT(costs, gni_packet(mask, pixel / GNI_TILE, surface));
    return cost;
}

#endif
