// Antialiases the edges of a hard light's shadows, by the rule of shadows/edges/rule.glsl.
#include "render/cpu/kernels/tile.hpp"

#include <gnomon/layout.h>

namespace glsl {
namespace {

using strips = std::array<uint, TILE_STRIPS>;

void find_leads(tile &t) {
    layer &shown = t.shown;
    per_sample<uint> leads;
    shown.sides.fill(uvec4(0));
    for (uint i = 0; i < shown.count; i++) {
        const pixel_surface &s = shown.surfaces[i];
        uvec2 pixel = pixel_in_tile(s.pixel);
        uint bit = shown.first_bits[i] = GNI_FIRST_SAMPLE(pixel.x, pixel.y);
        shown.sides[bit / 32] |= sides_of_lead(pixel, s.samples) << bit % 32;
        leads[i] = 4 * s.pixel + lead_of(pixel, s.samples);
    }
    shown.leads.count = shown.count;
    load_samples(t, leads, shown.leads);
    shown.has_leads = true;
}

// Most lights reach all of a tile or none of it.
bool is_mixed(const tile &t) {
    uint differences = 0;
    std::size_t count = t.shown.count;
    VECTOR_LOOP for (std::size_t i = 0; i < count; i++) differences |=
        floatBitsToUint(t.shares[i]) ^ floatBitsToUint(t.shares[0]);
    return differences != 0;
}

// Returns the samples that need their own rays.
strips find_edges(const tile &t) {
    strips levels = {}, marks = {};
    for (uint i = 0; i < t.shown.count; i++) {
        uint bit = t.shown.first_bits[i], has_ray = uint(t.to_light[i].reach >= 0);
        levels[bit / 32] |= has_ray * level_of(byte_of(t.shares[i])) << bit % 32;
        marks[bit / 32] |= has_ray * t.shown.surfaces[i].samples << bit % 32;
    }
    for (uint strip = 0; strip < TILE_STRIPS; strip++) {
        uvec3 around = strips_around(strip);
        around = uvec3(levels[around.x], levels[around.y], levels[around.z]);
        marks[strip] &= samples_at_edges(strip, levels[strip], around, t.shown.sides[strip]);
    }
    return marks;
}

} // namespace

void antialias_hard_light(tile &t, const light_record &light) {
    if (!t.shown.has_leads)
        find_leads(t);
    trace_hard_light(t, light, t.shown.leads, t.shares);
    if (!is_mixed(t))
        return;
    strips marks = find_edges(t);
    per_sample<uint> samples, owners;
    uint count = 0;
    for (uint i = 0; i < t.shown.count; i++) {
        const pixel_surface &s = t.shown.surfaces[i];
        uint bit = t.shown.first_bits[i];
        for (uint left = marks[bit / 32] >> bit % 32 & s.samples; left != 0; left &= left - 1) {
            samples[count] = 4 * s.pixel + uint(findLSB(left));
            owners[count++] = i;
        }
    }
    per_surface<float> shares;
    t.edge_samples.count = count;
    load_samples(t, samples, t.edge_samples);
    trace_hard_light(t, light, t.edge_samples, shares);
    for (uint ray = 0; ray < count;) {
        uint owner = owners[ray], all = uint(bitCount(t.shown.surfaces[owner].samples)), untraced = all;
        float sum = 0;
        for (; ray < count && owners[ray] == owner; ray++, untraced--)
            sum += shares[ray];
        t.shares[owner] = (sum + t.shares[owner] * float(untraced)) / float(all);
    }
}

} // namespace glsl
