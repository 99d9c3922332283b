#version 460
#extension GL_GOOGLE_include_directive : require
// Fills the mask for a soft light as a fan: one narrow beam for each sample. Its cost does not grow with the light's
// width, but the rays of a beam must share their sample. So a tile's surfaces fall into classes, as the pixels of a
// 2 x 2 block do. Each class has its own turn of the pattern and its own subgroups, and the filter merges the classes
// (Keller and Heidrich's interleaved sampling, 2001).
//
// A surface that its own class's samples all miss may still be in the penumbra. A **glimpse** is a sample that alone
// has reached some surface of the tile. In the second look, a dark surface with a lit neighbour tries the other
// classes' glimpses.
#include "shadows/beam/fan.glsl"
#include "shadows/beam/narrow.glsl"
#include "shadows/beam/patterns.glsl"
#include "shadows/beam/team.glsl"
#include "shadows/tracers/fill.glsl"

#define CENTRE DISC_SAMPLES // This stands for the light's centre among the samples' indices.
#define MOST_GLIMPSES 4     // of each class

shared bundle_shape fan; // the bundle as it is aimed at the whole disc

// This is what one pass has found of a ray.
struct arrival {
    vec2 sums;    // the light that has arrived, and all of it
    uint samples; // the samples that any light has come from
};

uint class_of(task t) {
    return surface_of_item(t.first) % FAN_CLASSES;
}

// Traces some rays to one sample, and adds its light to theirs.
void trace_sample(packet p, uint rays, light_record light, uint index, vec2 turn, inout arrival arrivals[RAYS]) {
    vec3 origins[RAYS];
    passage passages[RAYS];
    EACH_RAY {
        origins[k] = origin_of(p, k);
        passages[k] = start_passage(-1);
    }
    bundle_rays r;
    aim_bundle(origins, fan.centre, fan.half_size, light, sample_as_light(fan.light, index, turn), 1, r);
    uint lit = walk_bundle(r, passages, rays, 0, light.mask);
    EACH_RAY {
        vec3 central = vec3(0, 0, 1) - (origin_of(p, k) - fan.centre) * fan.light.axes * fan.light.nearness;
        float weight = sample_weight(fan.light, own_surfaces[k], index,
                                     sample_direction(fan.light, index, central, turn));
        float arrived = HAS_RAY(lit, k) ? light_at_end(passages[k]) : 0;
        arrivals[k].sums += HAS_RAY(rays, k) ? vec2(arrived, 1) * weight : vec2(0);
        arrivals[k].samples |= uint(HAS_RAY(lit, k)) << index;
    }
}

uint glimpses_of(uint index, uint class_number) {
    uint samples = FAN(index).glimpses[class_number / 2] >> class_number % 2 * 16 & 0xffffu, later = samples;
    [[unroll]] for (uint i = 0; i < MOST_GLIMPSES; i++)
        later &= later - 1;
    return samples & ~later;
}

// Traces a group's rays to those of the `wanted` samples that count for them. Returns how many rays it spent.
uint trace_pattern(packet p, uint group, light_record light, uint class_number, uint pass, uint wanted,
                   out arrival arrivals[RAYS]) {
    vec3 origins[RAYS];
    EACH_RAY origins[k] = origin_of(p, k);
    disc d = fan.light;
    float noise = pixel_noise(uvec2(0), FRAME.noise_shift);
    uint packed = packSnorm2x16(interleave(d, class_number, pass, push.jobs.passes, noise)), spent = 0;
    share();
    fan.light.ring = d.ring;
    bundle_rays r;
    aim_bundle(origins, fan.centre, fan.half_size, light, d, fan.end, r);
    uvec4 counted = choose_samples(p, r, group, light, uvec4(packed)).counted;
    EACH_RAY {
        arrivals[k] = arrival(vec2(0), 0);
        counted[k] |= uint(counted[k] == 0 && HAS_RAY(group, k)) << CENTRE;
    }
    for (; wanted != 0; wanted &= wanted - 1) {
        uint index = uint(findLSB(wanted)), rays = 0;
        EACH_RAY rays |= (is_second_look() && arrivals[k].samples != 0 ? 0 : counted[k] >> index & 1u) << k;
        spent += uint(bitCount(rays));
        if (in_any_lane(rays != 0))
            trace_sample(p, rays, light, index % DISC_SAMPLES, index == CENTRE ? vec2(0) : unpackSnorm2x16(packed),
                         arrivals);
    }
    return spent;
}

uint trace_light(packet p, light_record light, inout uint rays, out float shares[RAYS]) {
    uint index = fan_index(p, light), own_class = class_of(p.work), left = rays, spent = 0, glimpses = 0;
    uint rounds = is_second_look() ? FAN_CLASSES - 1 : p.work.passes;
    EACH_RAY shares[k] = 0;
    do {
        bundle_rays unused;
        uint group = start_bundle(p, left, light, unused);
        share();
        fan = bundle;
        left &= ~group;
        for (uint round = 0; round < rounds; round++) {
            uint pattern = is_second_look() ? (own_class + 1 + round) % FAN_CLASSES : own_class;
            uint wanted = is_second_look() ? glimpses_of(index, pattern) : ALL_SAMPLES | 1u << CENTRE;
            uint pass = is_second_look() ? 0 : p.work.first_pass + round;
            arrival arrivals[RAYS];
            spent += trace_pattern(p, group, light, pattern, pass, subgroupBroadcastFirst(wanted), arrivals);
            EACH_RAY {
                shares[k] += arrivals[k].samples != 0 ? share_of(arrivals[k].sums) : 0;
                glimpses |= bitCount(arrivals[k].samples) == 1 ? arrivals[k].samples : 0;
                group &= ~(uint(is_second_look() && shares[k] > 0) << k);
            }
        }
    } while (in_any_lane(left != 0));
    if (glimpses != 0 && !is_second_look() && may_store(p.work))
        atomicOr(FAN(index).glimpses[own_class / 2], glimpses << own_class % 2 * 16);
    EACH_RAY shares[k] = share_of(vec2(shares[k], p.work.passes));
    return spent;
}

// Returns whether a surface is dark, though another of its block is not. What other second looks store in the meantime
// does not count as lit.
bool needs_second_look(packet p, uint number) {
    vec4 block = read_block_of_shares(entry_at(p.work.entry), p.tile, number);
    vec2 lit = max(block.xy, block.zw), own = (number & 2u) != 0 ? block.zw : block.xy;
    return ((number & 1u) != 0 ? own.y : own.x) == 0 && max(lit.x, lit.y) > 1.5 * LEAST_SHARE;
}

// Shortens a task to the surfaces that there are. Returns this lane's rays among those that the fan must trace.
uint claim_rays(inout packet p) {
    uint index = fan_index(p, FRAME.lights.at[p.work.entry]), first = surface_of_item(p.work.first) % TILE_SAMPLES;
    uint count = min(p.work.count, (max(FAN(index).end, first) - first + FAN_CLASSES - 1) / FAN_CLASSES);
    uint rays = 0;
    p.work.count = max(count, 1);
    EACH_RAY {
        uint number = surface_index(p, k) % TILE_SAMPLES;
        rays |= uint(ray_number(k) < count && is_in_fan(index, number) &&
                     (!is_second_look() || needs_second_look(p, number))) << k;
    }
    return rays;
}

void main() {
    packet p;
    if (!take_task(flat_workgroup(), min(TEAM_RAYS, TILE_SAMPLES / FAN_CLASSES), p.work))
        return;
    p.tile = tile_at(p.work.first / TILE_SAMPLES);
    uint rays = claim_rays(p);
    if (!in_any_lane(rays != 0))
        return;
    load_surfaces(p);
    p.own &= rays;
    finish_filling(p, answer_light(p));
}
