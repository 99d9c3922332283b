// Shades each distinct surface of a pixel once, resolves the samples and tone-maps.
//
// A small workgroup takes a tile. It shades every pixel's first surface, then the few further ones of edge
// pixels from a shared list, so that lanes stay full. Edge pixels are summed in fixed point, in any order.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "render/vulkan/shade/layer.glsl"

#include "shading/composite.glsl"
#include "shading/lighting.glsl"

layout(local_size_x = SHADE_GROUP) in;

layout(constant_id = 3) const bool IN_TURNS = false;
layout(constant_id = 4) const uint MAKES = MAKES_PICTURE;
const bool COMPOSITES = MAKES == MAKES_COMPOSITE;
const bool IS_GLASS = MAKES == MAKES_VEIL;
const uint TILE = IN_TURNS ? TURN_TILE : SHADE_TILE;
const uint PIXELS = TILE * TILE;

#define BRIGHTEST 4096.0     // of an exposed colour
#define FIXED_ONE 67108864.0 // 2^26: a weighted channel is below 16, and there are four
#define SHARE_ONE 8192.0     // so that four samples' fit 16 bits

struct progress_record {
    vec4 sum;
    gn_lights lights;
};
ARRAY(progress_records, progress_record, 4)

// A job is a pixel's number in the tile, and above it a bit for each of a surface's samples.
shared uint jobs[SHADE_TILE * SHADE_TILE * SAMPLES];
shared uint job_count;
shared bool is_pending;

// Weighted red, green and blue; the weights; the unlit shares; the cover, with the shadow above it.
const uint SUMS = COMPOSITES ? 6u : 5u;
shared uint sums[SUMS * SHADE_TILE * SHADE_TILE];
#define SUM(which, number) sums[(which)*SHADE_TILE * SHADE_TILE + (number)]

void list_surfaces(uvec2 pixel, uint number) {
    uint first = uint(all(lessThan(pixel, push.camera.size)));
    if (SAMPLES > 1u && first != 0u) {
        uvec4 surfaces = surfaces_in(pixel);
        first = samples_like(surfaces, 0u);
        [[unroll]] for (uint i = 1u; i < 4u; i++) {
            uint samples = samples_like(surfaces, i);
            if (findLSB(samples) == int(i))
                jobs[atomicAdd(job_count, 1u)] = number | samples << 8;
        }
    }
    [[unroll]] for (uint i = 0u; i < SUMS; i++) SUM(i, number) = 0u;
    jobs[number] = number | first << 8;
}

// Adds each light to `sum`. For a catcher, its fourth value gains the luminance that shadows take away.
vec4 add_lights(lit_point point, vec4 sum, bool catches, uvec2 pixel, uint index, uint number) {
    gn_lights lights = gn_lights_at(push.mask, pixel, index);
    uint slot = (flat_workgroup() * PIXELS + number) * SAMPLES + index;
    if (IN_TURNS && push.turn > 0u) {
        progress_record progress = progress_records(LOOK.progress).at[slot];
        sum = progress.sum;
        lights = progress.lights;
    }
    uint id, count = 0u, mapped_light = LOOK.mapped_light;
    float visibility, mapped = mapped_visibility(pixel, index);
    while (gn_next_light(lights, id, visibility)) {
        visibility *= id == mapped_light ? mapped : 1.0;
        if (visibility > (catches ? -1.0 : 0.0)) {
            vec3 light = from_light(push.camera, push.lights, id, point);
            sum += vec4(visibility * light, COMPOSITES ? (1.0 - visibility) * luminance(light) : 0.0);
        }
        if (IN_TURNS && ++count == LIGHTS_A_TURN) {
            is_pending = true;
            break;
        }
    }
    if (IN_TURNS)
        progress_records(LOOK.progress).at[slot] = progress_record(sum, lights);
    return sum;
}

vec3 limited(vec3 color) {
    color = clamp(color, 0.0, 1e30);
    return color * (BRIGHTEST / max(max3(color), BRIGHTEST));
}

// `through` is what a glass surface lets through where it covers the sample.
shaded shade(uvec2 pixel, uint samples, uint number, out vec3 through) {
    uint index = uint(findLSB(samples));
    uvec2 seen = visible(pixel, index);
    camera_ray ray = ray_to(pixel, samples, seen);
    bool has_sky = !COMPOSITES || LOOK.background == BACKGROUND_SKY;
    shaded s = shaded(vec3(0), 1.0, 0.0, 0.0);
    through = vec3(0);
    if (seen.x == 0u) {
        s.color = sky_luminance(LOOK.sky, normalize(ray.direction), 0.0) * LOOK.sky.ambient * LOOK.exposure;
        s.cover = has_sky ? 1.0 : 0.0;
    } else {
        surface_point point = find_point(push.camera, push.instances, seen, ray);
        material_point material = material_at(point);
        s.color = material.base_color.rgb;
        s.cover = IS_GLASS ? material.base_color.a : 1.0;
        s.unlit = material.is_unlit ? 1.0 : 0.0;
        if (!material.is_unlit) {
            bool catches = !has_sky && (point.flags & PLACED_CATCHER) != 0u;
            lit_point lit = prepare_lighting(point, material);
            if (IS_GLASS)
                through = transmit(lit, material.transmission);
            vec3 unshadowed = material.emissive * LOOK.emissive_luminance + material.occlusion * from_sky(LOOK.sky, lit);
            vec4 sum = add_lights(lit, vec4(unshadowed, 0), catches, pixel, index, number);
            s.color = sum.rgb * LOOK.exposure;
            s.cover = catches ? 0.0 : s.cover;
            s.shadow = catches ? sum.a / max(luminance(sum.rgb) + sum.a, 1e-30) : 0.0;
        }
    }
    s.color = limited(s.color);
    return s;
}

void write_pixel(uvec2 pixel, shaded s) {
    vec3 toned = LOOK.is_neutral != 0u ? mix(neutral_tone(s.color), min(s.color, 1.0), s.unlit) : s.color;
    LOOK.picture.at[pixel_number(pixel)] = to_srgb_bytes(COMPOSITES ? over_background(toned, s) : vec4(toned, 1));
    if (!IS_NULL(LOOK.linear))
        LOOK.linear.at[pixel_number(pixel)] = COMPOSITES ? linear_over_background(s) : vec4(s.color, 1);
}

void add_samples(uint number, shaded s, float count) {
    uvec4 weighted = uvec4(vec4(s.color, 1) * (FIXED_ONE * count * s.cover / (1.0 + luminance(s.color))) + 0.5);
    uvec3 shares = uvec3(vec3(s.unlit * s.cover, s.cover, s.shadow) * (SHARE_ONE * count) + 0.5);
    [[unroll]] for (uint i = 0u; i < 4u; i++) atomicAdd(SUM(i, number), weighted[i]);
    atomicAdd(SUM(4u, number), shares.x);
    if (COMPOSITES)
        atomicAdd(SUM(SUMS - 1u, number), shares.y | shares.z << 16);
}

// A sample that turns opaque is emptied, so that no more layers are peeled from it.
void add_glass(uvec2 pixel, uint samples, shaded s, vec3 through) {
    veil glass = veil(s.color * s.cover, mix(vec3(1), through, s.cover), s.unlit * s.cover);
    for (; samples != 0u; samples &= samples - 1u) {
        uint place = pixel_number(pixel) * SAMPLES + uint(findLSB(samples));
        if (add_to_veil(place, glass))
            LOOK.counts.at[0].has_clear_glass = 1u;
        else
            uvec2s(uvec2(push.visibility)).at[place] = uvec2(0);
    }
}

void run_job(uvec2 corner, uint job) {
    uint number = job & 0xffu, samples = job >> 8;
    uvec2 pixel = corner + pixel_in_tile(number);
    if (IS_GLASS && visible(pixel, uint(findLSB(samples))).x == 0u)
        return;
    vec3 through;
    shaded s = shade(pixel, samples, number, through);
    if (IS_GLASS) {
        add_glass(pixel, push.turn == LOOK.last_turn ? samples : 0u, s, through);
    } else if (COMPOSITES && !IS_NULL(LOOK.veil)) {
        for (; samples != 0u; samples &= samples - 1u)
            add_samples(number, under_veil(s, read_veil(pixel_number(pixel) * SAMPLES + uint(findLSB(samples)))), 1.0);
    } else if (COMPOSITES || samples != ALL_SAMPLES) {
        add_samples(number, s, float(bitCount(samples)));
    } else {
        write_pixel(pixel, s);
    }
}

void resolve(uvec2 corner, uint number) {
    uint first = jobs[number] >> 8;
    if (first == 0u || (!COMPOSITES && first == ALL_SAMPLES))
        return;
    float whole = SHARE_ONE * float(SAMPLES);
    uint both = SUM(SUMS - 1u, number);
    vec2 shares = COMPOSITES ? vec2(both & 0xffffu, both >> 16) : vec2(whole, 0);
    vec3 color = vec3(SUM(0u, number), SUM(1u, number), SUM(2u, number)) / max(float(SUM(3u, number)), 1.0);
    write_pixel(corner + pixel_in_tile(number),
                shaded(color, shares.x / whole, shares.y / whole, float(SUM(4u, number)) / max(shares.x, 1.0)));
}

// Glass joins the veil in the last turn alone, so no tile of it sits that one out.
bool is_tile_done() {
    bool may_skip = IN_TURNS && push.turn > 0u && !(IS_GLASS && push.turn == LOOK.last_turn);
    return may_skip && LOOK.tiles_pending.at[flat_workgroup()] == 0u;
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    uint tile = push.first_tile + flat_workgroup(), across = (push.camera.size.x + TILE - 1u) / TILE;
    uvec2 corner = uvec2(tile % across, tile / across) * TILE;
    uint pixels = is_tile_done() ? 0u : PIXELS;
    if (lane == 0u) {
        job_count = pixels;
        is_pending = false;
    }
    barrier();
    for (uint number = lane; number < pixels; number += SHADE_GROUP)
        list_surfaces(corner + pixel_in_tile(number), number);
    barrier();
    [[dont_unroll]] for (uint i = lane, count = job_count; i < count; i += SHADE_GROUP) {
        uint job = jobs[i];
        if (job > 0xffu)
            run_job(corner, job);
    }
    barrier();
    for (uint number = lane; !IS_GLASS && (COMPOSITES || SAMPLES > 1u) && number < pixels; number += SHADE_GROUP)
        resolve(corner, number);
    if (IN_TURNS) {
        report_stopped_loops();
        if (lane == 0u)
            LOOK.tiles_pending.at[flat_workgroup()] = uint(is_pending);
    }
}
