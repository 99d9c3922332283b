// Calls every function of the public includes. readings.comp compiles this as GLSL, and readings.hlsl as HLSL.
#include "readings.h"

void put_float(uint row, uint word, float value) {
    put(row, word, floatBitsToUint(value));
}

void put_vector(uint row, uint word, vec3 v) {
    for (uint i = 0u; i < 3u; i++)
        put_float(row, word + i, v[i]);
}

void read_colors(uint row, uint index, uvec2 pixel, uint sample_index, gn_lights lights) {
    uint id;
    vec3 color, sum = vec3(0.0, 0.0, 0.0);
    float count = 1.0;
    for (; gn_next_light_color(lights, id, color); count += 1.0)
        sum += color;
    put_vector(row, READ_COLOR, sum / count);
    id = push.first_id + row % push.id_count * push.id_step;
    if (push.of_points != 0u)
        color = gn_point_color_visibility(push.mask, index, id);
    else
        color = gn_color_visibility(push.mask, pixel, sample_index, id);
    put_vector(row, READ_COLOR_BY_ID, color);
}

void read_lights(uint row, uint index, uvec2 pixel, uint sample_index) {
    gn_lights lights;
    if (push.of_points != 0u)
        lights = gn_lights_at_point(push.mask, index);
    else
        lights = gn_lights_at(push.mask, pixel, sample_index);
    read_colors(row, index, pixel, sample_index, lights);
    uint id, lit = 0u, hash = 0u;
    float visibility;
    while (gn_next_light(lights, id, visibility)) {
        lit += visibility > 0.0 ? 1u : 0u;
        hash = (hash * 31u + id) * 31u + uint(visibility * 3060.0 + 0.5); // a mean of up to 4 bytes
    }
    put(row, READ_LIT, lit);
    put(row, READ_WALK, hash);
    for (uint i = 0u; i < READ_LIGHTS; i++) {
        id = push.first_id + (row + i) % push.id_count * push.id_step;
        if (push.of_points != 0u)
            visibility = gn_point_visibility(push.mask, index, id);
        else
            visibility = gn_visibility(push.mask, pixel, sample_index, id);
        put_float(row, READ_BY_ID + i, visibility);
    }
}

void read_openness(uint row, uint index, uvec2 pixel, uint sample_index) {
    gn_openness open;
    if (push.of_points != 0u)
        open = gn_openness_at_point(push.mask, index);
    else
        open = gn_openness_at(push.mask, pixel, sample_index);
    put_float(row, READ_SHARES, open.share);
    put_float(row, READ_SHARES + 1u, open.contact_share);
    put_float(row, READ_SHARES + 2u, open.sum);
    put_vector(row, READ_DIRECTION, open.direction);
    put_vector(row, READ_TINT, open.tint);
}

// These need no mask, so their arguments are made from the row's number. The vector's parts sum to 127 in size, so
// that no rounding of its encoding is a tie.
void read_formulas(uint row, uvec2 pixel) {
    uint word = (row + 1u) * 2654435769u, x = word >> 26, y = word >> 20 & 63u;
    vec3 v = vec3(float(x), float(y), float(127u - x - y));
    for (uint axis = 0u; axis < 3u; axis++)
        v[axis] *= (word >> axis & 1u) != 0u ? -1.0 : 1.0;
    vec4 texel = gn_surface_normals(v, vec3(1.0, 0.0, 0.0), v.yzx * float(row % 3u));
    for (uint i = 0u; i < 4u; i++)
        put_float(row, READ_NORMALS + i, texel[i]);
    put(row, READ_POINT_NORMAL, row == 0u ? GN_NO_NORMAL : gn_point_normal(v));
    put(row, READ_PACKING, gn_packed_pixel(pixel, word).x);
    put(row, READ_PACKING + 1u, gn_packed_pixel(pixel, word).y);
    put(row, READ_PACKING + 2u, gn_packed_rank(word) + GN_PACKED_RANKS);
    put(row, READ_PACKING + 3u, gn_packed_unfinished(word));
}

void read_row(uint row) {
    uint index = row * push.stride, sample_index = index % push.samples, surface = GN_NO_SURFACE, cost = 0u;
    uvec2 pixel = uvec2(index / push.samples % push.width, index / push.samples / push.width);
    if (push.of_points == 0u) {
        surface = gn_surface(push.mask, pixel, sample_index);
        cost = gn_cost(push.mask, pixel, sample_index);
    }
    put(row, READ_SURFACE, surface);
    put(row, READ_COST, cost);
    read_lights(row, index, pixel, sample_index);
    read_openness(row, index, pixel, sample_index);
    read_formulas(row, pixel);
}
