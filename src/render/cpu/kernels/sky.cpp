// Traces the sky for a layer, one class and one direction at a time, so that the rays of a packet are
// parallel. Then it merges the classes.
#include "render/cpu/kernels/tile.hpp"

namespace glsl {
namespace {

constexpr uint NONE = ~0u;

// The surfaces that take one class of directions.
struct sky_class {
    uint count;
    per_surface<uint> owners;
    columns<surface, MOST_SURFACES> surfaces;
    columns<uvec4, MOST_SURFACES> tallies;
    per_surface<uint> chromas;
};

// Returns NONE for a pixel that shows nothing.
uint main_surface(const layer &l, uint pixel) {
    uvec4 ids(NONE);
    for (uint i = l.firsts[pixel]; i < l.firsts[pixel + 1]; i++)
        for (int sample = 0; sample < 4; sample++)
            ids[sample] = (l.surfaces[i].samples >> sample & 1u) != 0 ? i : ids[sample];
    return ids[int(main_sample(ids, NONE))];
}

// Aims the rays whose `wanted` is above 0. The others get no light.
void aim_rays(tile &t, const sky_class &c, vec3 direction, float reach, const per_surface<float> &wanted) {
    std::size_t count = c.count;
    uint rays = 0;
    VECTOR_LOOP for (std::size_t i = 0; i < count; i++) {
        t.to_light.set(i, {c.surfaces[i].origin, direction, wanted[i] > 0 ? reach : -1});
        rays += wanted[i] > 0 ? 1 : 0;
    }
    t.tally->sky_rays += rays;
}

// `lights` has red. The rays that met tinted glass are traced for green and blue, and then have their
// luminance there. `take` gets the colour of each.
template <typename Take>
void add_colors(tile &t, uint mask, uint count, const per_surface<uint> &met_tint, per_surface<float> &lights,
                Take take) {
    uint kept = 0;
    for (uint i = 0; i < count; i++) {
        t.to_light.set(kept, t.to_light[i]);
        t.traced[kept] = i;
        kept += met_tint[i];
    }
    per_surface<float> greens, blues;
    trace_shadows(t.frame->world, {mask, true, true, 1}, kept, t.to_light, greens.data());
    trace_shadows(t.frame->world, {mask, true, true, 2}, kept, t.to_light, blues.data());
    t.tally->sky_rays += 2 * uint64_t(kept);
    for (uint i = 0; i < kept; i++) {
        vec3 color(lights[t.traced[i]], greens[i], blues[i]);
        lights[t.traced[i]] = share_of_color(color);
        take(t.traced[i], color);
    }
}

// Traces the rays that were aimed, and gives the luminance that is left of each.
template <typename Take>
void trace_rays(tile &t, uint mask, uint count, per_surface<float> &lights, Take take_color) {
    per_surface<uint> met_tint;
    if (has_tints(*t.frame))
        std::fill_n(met_tint.begin(), count, 0);
    if (trace_shadows(t.frame->world, {mask, true, true, 0}, count, t.to_light, lights.data(),
                      met_tint.data()))
        add_colors(t, mask, count, met_tint, lights, take_color);
}

// Embree pays more to start a ray than to go on with it. So the whole ray comes first, and only one that has
// lost some light is traced again for contact.
void add_direction(tile &t, const sum_record sky, sky_class &c, uint index) {
    const vec4 direction = sky.directions.at[index];
    per_surface<float> weights, lights, losses, near_lights;
    std::size_t count = c.count;
    uint is_faced = 0, has_losses = 0;
    VECTOR_LOOP for (std::size_t i = 0; i < count; i++) {
        weights[i] = weight_toward(c.surfaces[i], direction, true);
        is_faced |= floatBitsToUint(weights[i]);
    }
    if (is_faced == 0)
        return;
    aim_rays(t, c, direction.xyz(), sky.reach, weights);
    trace_rays(t, sky.mask, c.count, lights,
               [&](uint i, vec3 color) { c.chromas[i] += chroma_term(index, weights[i], color); });
    // Only whether a loss is 0 matters. With no contact reach, all are.
    VECTOR_LOOP for (std::size_t i = 0; i < count; i++) {
        losses[i] = min(weights[i] * (1 - lights[i]), sky.contact_reach);
        near_lights[i] = 1;
        has_losses |= floatBitsToUint(losses[i]);
    }
    if (has_losses != 0) {
        aim_rays(t, c, direction.xyz(), sky.contact_reach, losses);
        trace_rays(t, sky.mask, c.count, near_lights, [](uint /*ray*/, vec3 /*color*/) {});
    }
    VECTOR_LOOP for (std::size_t i = 0; i < count; i++) {
        float near_light = max(near_lights[i], losses[i] > 0 ? 0.0f : 1.0f);
        c.tallies.set(i,
                      c.tallies[i] + tally_term(direction.xyz(), index, weights[i], lights[i], near_light));
    }
}

void trace_class(tile &t, const sum_record &sky, uint number, const std::array<uint, TILE_PIXELS> &mains) {
    sky_class c;
    c.count = 0;
    for (uint i = 0; i < t.shown.count; i++) {
        uint pixel = t.shown.surfaces[i].pixel;
        if (class_of(pixel_in_tile(pixel)) % sky.classes == number &&
            (sky.traces_every_surface != 0 || mains[pixel] == i)) {
            c.owners[c.count] = i;
            c.tallies.set(c.count, uvec4(0));
            c.chromas[c.count] = 0;
            c.surfaces.set(c.count++, t.shown.origins[i]);
        }
    }
    for (uint i = 0; i < sky.count && c.count > 0; i++)
        add_direction(t, sky, c, number * sky.count + i);
    for (uint i = 0; i < c.count; i++) {
        t.tallies[c.owners[i]] = c.tallies[i];
        t.chromas[c.owners[i]] = c.chromas[i];
    }
}

// A pixel's main surface stands for it. These are in rows, not in Morton order.
struct taps {
    bool extrapolates;
    std::array<vec3, TILE_PIXELS> origins, normals;
    std::array<std::array<merged, TILE_PIXELS>, 2> sums; // Its own, and those merged along its row.
};

struct centre {
    vec3 origin, normal;
    float pixel_size;
    ivec2 place;
};

uint tap_number(ivec2 place) {
    return uint(place.y) * TILE_SIDE + uint(place.x);
}

centre centre_of(const tile &t, uint index) {
    const pixel_surface &own = t.shown.surfaces[index];
    surface s = t.shown.origins[index];
    return {s.origin, smooth_normal_of(s), pixel_size_at(t.frame->camera, own.depth),
            ivec2(pixel_in_tile(own.pixel))};
}

FORMULA merged tap_like(const taps &all, const centre &c, std::size_t stage, ivec2 place) {
    uint other = tap_number(place);
    merged tap = all.sums[stage][other];
    tap.classes =
        are_alike(c.origin, c.normal, all.origins[other], all.normals[other], c.pixel_size) ? tap.classes : 0;
    return tap;
}

// `own` stands for the surface's own pixel, if it is known.
template <int AXIS> FORMULA merged tap_at(const taps &all, const centre &c, const merged &own, int along) {
    if (along == c.place[AXIS] && own.classes > 0)
        return own;
    return tap_like(all, c, AXIS, AXIS == 0 ? ivec2(along, c.place.y) : ivec2(c.place.x, along));
}

template <int AXIS> merged merge_along(const taps &all, const centre &c, const merged &own) {
    merged total = no_classes();
    for (int step = 0; step < int(CLASS_SIDE); step++) {
        int first = first_of_pair(c.place[AXIS], step);
        add_pair(total, tap_at<AXIS>(all, c, own, first), tap_at<AXIS>(all, c, own, first + int(CLASS_SIDE)),
                 c.place[AXIS] - first, all.extrapolates);
    }
    return mean_of(total);
}

sky_sight sight_of(open_sums sums, vec3 normal) {
    return {open_share(sums), contact_share(sums), open_direction(sums, normal), open_tint(sums)};
}

void merge_classes(tile &t, const sum_record &sky, const std::array<uint, TILE_PIXELS> &mains) {
    taps all = {};
    all.extrapolates = has_many_rays(sky);
    for (uint index : mains) {
        if (index == NONE)
            continue;
        centre c = centre_of(t, index);
        all.origins[tap_number(c.place)] = c.origin;
        all.normals[tap_number(c.place)] = c.normal;
        all.sums[0][tap_number(c.place)] = {sums_of(t.tallies[index], t.chromas[index]), 1};
    }
    for (uint index : mains) {
        if (index == NONE)
            continue;
        centre c = centre_of(t, index);
        all.sums[1][tap_number(c.place)] = merge_along<0>(all, c, all.sums[0][tap_number(c.place)]);
    }
    for (uint i = 0; i < t.shown.count; i++) {
        centre c = centre_of(t, i);
        bool is_main = mains[t.shown.surfaces[i].pixel] == i;
        const merged &of_pixel = all.sums[1][tap_number(c.place)];
        merged own = is_main || sky.traces_every_surface != 0 ? merged{sums_of(t.tallies[i], t.chromas[i]), 1}
                                                              : no_classes();
        merged around = merge_along<1>(all, c, is_main ? of_pixel : merge_along<0>(all, c, own));
        float contrast = 0;
        for (int kin = 0; kin < 4 && has_many_rays(sky); kin++)
            contrast = max(contrast,
                           contrast_with_kin(own, tap_like(all, c, 0, c.place + step_to_kin(c.place, kin))));
        t.sky[i] = sight_of(final_sums(own, around, of_pixel, contrast, sky.count), c.normal);
    }
}

} // namespace

void trace_sky(tile &t, const sum_record &sky) {
    std::array<uint, TILE_PIXELS> mains;
    for (uint pixel = 0; pixel < TILE_PIXELS; pixel++)
        mains[pixel] = main_surface(t.shown, pixel);
    for (uint number = 0; number < sky.classes && t.shown.count > 0; number++)
        trace_class(t, sky, number, mains);
    if (sky.classes > 1)
        merge_classes(t, sky, mains);
    else
        for (uint i = 0; i < t.shown.count; i++)
            t.sky[i] = sight_of(sums_of(t.tallies[i], t.chromas[i]), smooth_normal_of(t.shown.origins[i]));
}

// A surface with no normal faces nothing, and so takes no rays.
void trace_far_sky(tile &t) {
    layer &l = t.shown;
    const columns<surface, MOST_SURFACES> near_sides = l.origins;
    for (uint i = 0; i < l.count; i++)
        l.origins.set(i, make_surface(near_sides[i].origin, vec3(0), vec3(0), vec3(0)));
    for (uint i = 0; i < l.thin_count; i++)
        turn_thin_start(l.thin[i], true, l);
    trace_sky(t, t.frame->sky);
    std::copy_n(t.sky.begin(), l.count, t.far_sky.begin());
    l.origins = near_sides;
}

} // namespace glsl
