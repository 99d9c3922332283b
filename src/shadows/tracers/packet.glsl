// One lane's share of a packet. The lane holds RAYS surfaces, with one shadow ray from each. A set of its rays has a
// bit for each.
#ifndef GNOMON_SHADOWS_TRACERS_PACKET_GLSL
#define GNOMON_SHADOWS_TRACERS_PACKET_GLSL

#include "shadows/jobs/runner.glsl"
#include "shadows/surfaces/load.glsl"

layout(constant_id = CONSTANT_RAYS) const uint RAYS = 1;

// An array of rays stays in registers only if no index is a variable.
#define EACH_RAY [[unroll]] for (uint k = 0; k < RAYS; k++)
#define HAS_RAY(rays, k) (((rays) >> (k)&1u) != 0)

// This array is written with a variable index, so it lies in memory. Its registers are then free during a walk.
surface own_surfaces[RAYS];

struct packet {
    task work;
    uvec2 tile;
    uint own;         // the rays that have a surface
    uint clear_lifts; // the rays whose lift is known to cross nothing
    uint detoured;    // the rays to the current light that start from their surface's other origin
};

// Returns this invocation's number in its team. Every tracer defines it. Kept in the packet, it would cost a register.
uint own_lane();

// Returns a ray's number among those of the whole team.
uint ray_number(uint ray) {
    return ray * LANES + own_lane();
}

// A task's items are surfaces. A fan's are in another order: all of a tile's first class, then its second, and so on.
uint surface_of_item(uint item) {
    const uint in_class = TILE_SAMPLES / FAN_CLASSES;
    return IS_FAN ? item - item % TILE_SAMPLES + item % in_class * FAN_CLASSES + item % TILE_SAMPLES / in_class : item;
}

// Rays past the task's end have its last surface again.
uint surface_index(packet p, uint ray) {
    return surface_of_item(p.work.first + min(ray_number(ray), p.work.count - 1));
}

vec3 origin_of(packet p, uint ray) {
    surface s = own_surfaces[ray];
    return s.origin + (HAS_RAY(p.detoured, ray) ? s.detour : vec3(0));
}

// Returns how many rays of each lane the task may use.
uint loaded_rays(packet p) {
    return RAYS == 1 ? 1 : (p.work.count + LANES - 1) / LANES;
}

void hold_surface(inout packet p, uint ray, surface s) {
    p.clear_lifts |= uint(HAS_LIFTS && !is_thin(s) && lift_toward_camera(s)) << ray;
    own_surfaces[ray] = s;
}

void load_surfaces(inout packet p) {
    p.own = p.clear_lifts = p.detoured = 0;
    [[dont_unroll]] for (uint k = 0; k < loaded_rays(p); k++) {
        uint index = surface_index(p, k);
        p.own |= uint(ray_number(k) < p.work.count && is_surface(index)) << k;
        hold_surface(p, k, HAS_LEADS ? load_lead(index) : load_surface(index));
    }
}

#endif
