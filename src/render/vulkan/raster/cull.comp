// Switches each draw on or off for one phase of occlusion culling (Haar and Aaltonen 2015). Draws are not
// compacted, so their order is the same in every frame.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "shading/camera.glsl"
#include "render/vulkan/raster/pyramid.glsl"

layout(local_size_x = CULL_GROUP) in;
PUSH_CONSTANTS(draw_push)

// An instance's bounding box, projected onto the screen.
struct screen_box {
    bool is_outside; // It lies wholly outside the frustum.
    bool is_cut;     // It crosses the near plane, so the fields below mean nothing.
    vec2 lo, hi;     // They are in pixels.
    float nearest;   // Depth is reversed, so this is the greatest.
};

screen_box project(uint instance) {
    vec4 rows[3] = relative_rows(push.camera, push.instances, instance);
    vec3 lo = push.instances.at[instance].lo, hi = push.instances.at[instance].hi;
    vec3 rounding = (abs(lo) + abs(hi)) / 1048576.0;
    screen_box box = screen_box(false, false, vec2(HUGE), vec2(-HUGE), 0.0);
    vec4 inside_sides = vec4(-HUGE);
    vec2 inside_ends = vec2(-HUGE);
    for (uint i = 0u; i < 8u; i++) {
        vec3 corner = mix(lo - rounding, hi + rounding, notEqual(uvec3(i) & uvec3(1, 2, 4), uvec3(0)));
        vec4 clip = to_clip(push.camera, push.depth, place_point(rows, corner));
        inside_sides = max(inside_sides, clip.w + vec4(clip.xy, -clip.xy));
        inside_ends = max(inside_ends, vec2(clip.w - clip.z, clip.z));
        box.is_cut = box.is_cut || clip.z >= clip.w;
        vec2 pixel = (clip.xy / clip.w + 1.0) * 0.5 * vec2(size_of(push.camera));
        box.lo = min(box.lo, pixel);
        box.hi = max(box.hi, pixel);
        box.nearest = max(box.nearest, clip.z / clip.w);
    }
    box.is_outside = any(lessThan(inside_sides, vec4(0))) || any(lessThan(inside_ends, vec2(0)));
    return box;
}

// Reads up to 4 x 4 cells of the depth pyramid. The margins cover the rasteriser's vertex snapping and the
// rounding of its depths.
bool is_occluded(screen_box box) {
    vec2 last = vec2(size_of(push.camera) - 1u);
    uvec2 lo = uvec2(clamp(box.lo - 1.0, vec2(0), last)) >> PYRAMID_SHIFT;
    uvec2 hi = uvec2(clamp(box.hi + 1.0, vec2(0), last)) >> PYRAMID_SHIFT;
    uint level = uint(findMSB((max(max(hi.x - lo.x, hi.y - lo.y), 1u) - 1u) / 3u) + 1);
    uint start = level_start(size_of(push.camera), level), pitch = level_size(size_of(push.camera), level).x;
    float farthest = 1.0;
    for (uint y = lo.y >> level; y <= hi.y >> level; y++)
        for (uint x = lo.x >> level; x <= hi.x >> level; x++)
            farthest = min(farthest, push.pyramid.at[start + y * pitch + x]);
    return box.nearest * 1.001 < farthest;
}

bool faces_as(uint flags, uint facing) {
    return (facing & MESH_DOUBLE_SIDED) != 0u || (flags & MESH_MIRRORED) == facing;
}

void main() {
    uint index = flat_invocation();
    if (index >= DRAW_COUNT_OF(push.work))
        return;
    uint phase = STEP_OF(push.work);
    draw_record draw = push.draws.at[index];
    bool is_drawn = faces_as(push.instances.at[draw.instance].flags, draw.facing);
    if (phase != PHASE_ALL) {
        screen_box box = project(draw.instance);
        bool is_visible = is_drawn && !box.is_outside;
        if (phase == PHASE_LATE) {
            if (is_visible && !box.is_cut)
                is_visible = !is_occluded(box);
            push.draws.at[index].was_visible = uint(is_visible);
        }
        uint own_phase = draw.was_visible != 0u ? PHASE_EARLY : PHASE_LATE;
        is_drawn = is_visible && (phase == PHASE_IN_VIEW || phase == own_phase);
    }
    push.draws.at[index].instance_count = uint(is_drawn);
    if (is_drawn && !IS_NULL(push.drawn_count))
        atomicAdd(push.drawn_count.at[0], 1u);
}
