// All that a thread knows of the tile that it is drawing. A tile's layers take their turns here, and so do
// each layer's lights, so nothing grows with either. Pixels are numbered in Morton order, which keeps any run
// of them compact, and a pixel's samples follow each other.
#pragma once

#include "render/cpu/kernels/rays.hpp"

namespace glsl {

constexpr uint TILE_PIXELS = TILE_SIDE * TILE_SIDE, MOST_SURFACES = MOST_RAYS;

template <typename T> using per_surface = std::array<T, MOST_SURFACES>;
template <typename T> using per_sample = std::array<T, MOST_SURFACES>;

using ray_places = columns<vec2, MOST_RAYS>; // They are in pixels, from the tile's corner.

// The samples of one pixel that share their shadows, and so are shaded once.
struct pixel_surface {
    uint pixel;
    uint samples; // Each of them has a bit.
    uvec2 id;     // The instance and triangle at the lowest.
    vec2 place;   // The middle of the samples that show that triangle, in the picture.
    float depth;
};

// A thin surface is flat, and has an origin on each side.
struct thin_start {
    uint index;
    vec3 origin, far_origin, normal;
};

// The points from which shadow rays start.
struct ray_starts {
    uint count;
    columns<surface, MOST_SURFACES> origins;
    per_surface<uint> has_clear_lift;
    per_surface<float> depths;
    uint thin_count;
    per_surface<thin_start> thin;
};

// One surface for each sample: the nearest that is solid, or the n-th nearest that is glass. Its rays start
// from the surfaces' places.
struct layer : ray_starts {
    const per_sample<hit> *hits;
    per_surface<pixel_surface> surfaces;
    std::array<uint, TILE_PIXELS + 1> firsts; // A pixel's surfaces run from its element to the next.

    bool has_neighbours;
    per_surface<uint> neighbours; // Each has a bit for the pixels of its window that lie on it.

    // The first hard light to be antialiased fills these. shadows/edges/rule.glsl explains them.
    bool has_leads;
    ray_starts leads;
    per_surface<uint> first_bits; // of each surface's pixel
    std::array<uvec4, TILE_STRIPS> sides;
};

// The rays from some surfaces to a soft light.
struct light_rays {
    uint count;
    per_surface<uint> owners;
    per_surface<vec3> origins;
    per_surface<float> shares; // of the light, that reach them
};

// What a surface has learnt of a soft light. penumbra.cpp explains it.
struct soft_ray {
    seen_light light;
    uvec2 pixel;
    bool is_low, is_pending, is_calm;
    vec2 sums; // The light that has arrived, and all of it.
    verdict judged;
};

// A surface whose material has further lobes.
struct lobed_surface {
    uint index, kinds;
    lobe_point lobes;
};

// What a surface gathers for the shares that the frame shows.
struct measured_layer {
    per_surface<float> lights, skies;
    columns<vec3, MOST_SURFACES> positions, normals;
    columns<vec2, MOST_SURFACES> blocked; // These are the sums of blocked_tinted_light.
};

struct tile {
    const cpu_frame *frame;
    cpu_tally *tally;
    double lap_start;
    uvec2 corner;

    // The lights that may reach the block, and those of them that may reach the layer.
    uint block_light_count, light_count;
    uint *block_lights, *lights;

    ray_places sample_places;
    uint camera_ray_count;
    sights camera_rays;
    per_sample<hit> solids, peeled;
    per_sample<glass_stack> glass;
    bool has_glass;
    layer shown;
    light_rays rays;
    ray_starts edge_samples;

    per_surface<uvec4> tallies;
    per_surface<uint> chromas;
    per_surface<sky_sight> sky;
    per_surface<shaded> colors;
    per_surface<lit_surface> lit; // Its BRDF and its sum are in these columns while the lights are added.
    columns<brdf_point, MOST_SURFACES> brdfs;
    columns<light_sum, MOST_SURFACES> sums;
    per_surface<float> shares; // of the current light, that reach the surfaces
    per_surface<soft_ray> soft;
    std::array<vec2, MAX_DISC_SAMPLES> spiral;

    // These hold what is about to be traced.
    sights short_rays;
    per_sample<hit> found;
    per_sample<uint> traced;
    shadow_rays to_light;

    uint lobed_count;
    per_surface<lobed_surface> lobed;
    per_surface<sky_sight> far_sky; // Only thin surfaces have one.

    // A light is traced for one channel at a time. Only a scene with tinted glass goes past red, and uses the
    // rest of these.
    uint channel;
    bool has_met_tint;
    columns<vec3, MOST_SURFACES> color_shares;
    per_surface<uint> is_catcher;

    // The picture alone uses none of these.
    ray_places centres;
    per_sample<hit> nearest;
    measured_layer measured;
};

// Adds the time since the last lap to one of the tally's.
inline void lap(tile &t, double &seconds) {
    double now = seconds_now();
    seconds += now - t.lap_start;
    t.lap_start = now;
}

inline uvec2 pixel_of(const tile &t, uint number) {
    return t.corner + pixel_in_tile(number);
}

// Returns whether the frame has any of these outputs.
inline bool has_outputs(const cpu_frame &f, uint outputs) {
    return (f.look.outputs & outputs) != 0;
}

inline bool shows_sky(const cpu_frame &f) {
    return f.look.background == BACKGROUND_SKY;
}

inline bool shadows_sky(const cpu_frame &f) {
    return f.sky.count > 0;
}

inline bool has_tints(const cpu_frame &f) {
    return f.look.sky.has_tints != 0;
}

inline bool is_in_picture(const tile &t, uvec2 pixel) {
    return pixel.x < size_of(t.frame->camera).x && pixel.y < size_of(t.frame->camera).y;
}

inline float pixel_size_at(const camera_record &camera, float depth) {
    return max(pixel_sides_of(camera).x, pixel_sides_of(camera).y) * (is_orthographic(camera) ? 1 : depth);
}

// Returns the middle of some of a pixel's samples, in the picture.
inline vec2 middle_of(const tile &t, uint pixel, uint samples) {
    vec2 sum(0);
    for (uint left = samples; left != 0; left &= left - 1)
        sum += sample_place(t.frame->samples, uint(findLSB(left)));
    return vec2(pixel_of(t, pixel)) + sum / float(bitCount(samples));
}

// Returns the samples of a pixel that show no surface of the layer.
inline uint open_samples(const tile &t, uint pixel) {
    uint open = (1u << t.frame->samples) - 1;
    for (uint i = t.shown.firsts[pixel]; i < t.shown.firsts[pixel + 1]; i++)
        open &= ~t.shown.surfaces[i].samples;
    return open;
}

inline surface_point point_at(const cpu_frame &f, uvec2 id, vec2 place) {
    return find_point(f.camera, f.world.instances, id, view_ray_through(f.camera, place));
}

// visibility.cpp

// A pixel's only sample lies at its centre.
void place_samples(uint samples, ray_places &places);

// Fills `camera_rays` and `solids`.
void trace_solids(tile &t, uint samples, const ray_places &places);

// Fills `peeled` with the next layer of glass, for the samples that have a hit there, or for all if this is
// the first. Returns false if there is none.
bool peel_layer(tile &t, bool is_first);

// Returns the surfaces that all the outputs but the picture show. They are `solids` itself, unless glass
// counts and some lies in the tile.
const per_sample<hit> &find_nearest(tile &t, const ray_places &places);

// surfaces.cpp

// Fills `shown`.
void find_surfaces(tile &t, const per_sample<hit> &hits);

// Finds the very points that some samples of `shown` show. There are as many as `starts` counts.
void load_samples(const tile &t, const per_sample<uint> &samples, ray_starts &starts);

// Gives a thin start the origin and the normal of one of its sides.
void turn_thin_start(const thin_start &thin, bool to_far_side, ray_starts &starts);

// shadows.cpp

void list_block_lights(tile &t, uvec2 corner, uint side);
void list_lights(tile &t);

// Fills `shares`, and in a scene with tints `color_shares`, whose luminances they then are.
void shadow_light(tile &t, uint id);

// Gives the share of a hard light that reaches each start, and leaves the rays in `to_light`.
void trace_hard_light(tile &t, const light_record &light, ray_starts &starts, per_surface<float> &shares);

// edges.cpp

// Fills `shares` with the mean over each surface's samples.
void antialias_hard_light(tile &t, const light_record &light);

// penumbra.cpp

void start_spiral(tile &t);

// Fills the shares of `rays`.
void trace_soft_light(tile &t, const light_record &light);

// sky.cpp

// Fills `sky` for the layer in `shown`.
void trace_sky(tile &t, const sum_record &sky);

// Fills `far_sky`. Call it first, since it overwrites `sky`.
void trace_far_sky(tile &t);

// lobes.cpp

// Fills one element of `lit`, and lists it in `lobed`. It takes copies, so that the caller's own can stay in
// registers.
void start_lobed_surface(tile &t, uint index, surface_point point, material_point material, bool is_glass);

// Adds a light to their sums in `lit`, by its `shares` or its `color_shares`.
void add_light_to_lobed(tile &t, uint id);

// shade.cpp

// These shade the layer in `shown`, and leave the result in `colors`. The first returns whether any surface
// is lit. The second follows shadow_light, and takes the lights in rising order of id.
bool start_shading(tile &t, bool is_glass);
void shade_light(tile &t, uint id);
void finish_shading(tile &t);

// Adds a shaded layer behind the glass so far, and empties the samples of `peeled` that no longer let light
// through.
void stack_glass(tile &t);

// Resolves the shaded solids behind their glass, and writes the tile's pixels.
void store_picture(tile &t);

// measures.cpp

// Keeps what trace_sky has just found. If the frame has no `shown_sky`, all of it is open.
void measure_sky(tile &t);

// These find the shares and counts of the layer in `shown`, and write them. The third follows shadow_light,
// at least for the lights that the second asks for.
void start_measures(tile &t);
bool measures_light(const cpu_frame &f, uint id);
void measure_light(tile &t, uint id);
void store_measures(tile &t);

// labels.cpp

// Writes the labels of the hits at the pixels' centres, and returns how many are not misses.
uint label_pixels(tile &t, const per_sample<hit> &hits);

} // namespace glsl
