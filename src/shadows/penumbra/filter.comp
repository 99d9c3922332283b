#version 460
#extension GL_GOOGLE_include_directive : require
// Takes the noise out of one light's penumbra in one tile. Each surface fits a plane to the answers of its neighbours
// that lie on it, so a gradient survives a border or a silhouette. The fit is trusted only as far as noise explains
// what it leaves over, so contact and narrow penumbrae stay as they were traced. An answer of 0 always stays, since a
// wall may stand between two neighbours.
#include "shadows/answers/answers.glsl"
#include "shadows/jobs/runner.glsl"
#include "shadows/lights/emitter.glsl"

layout(local_size_x = GNI_TILE, local_size_y = GNI_TILE) in;

#define NO_ANSWER -1.0

struct tap {
    vec3 origin, normal;
    float light;
};

shared vec4 tap_points[GNI_TILE_PIXELS]; // the origin and the light
shared uint tap_normals[GNI_TILE_PIXELS];

// The task's one item is a tile.
tap read_tap(task work, uint number) {
    tap t = tap(vec3(0), vec3(0), NO_ANSWER);
    if (number != GN_NO_SURFACE) {
        surface s = load_surface(work.first * TILE_SAMPLES + number);
        light_record light = FRAME.lights.at[work.entry];
        vec3 direction;
        bool is_reached = is_in_reach(light, s.origin, direction);
        vec2 cosine = cosines(s, direction);
        t = tap(s.origin, smooth_normal_of(s), NO_ANSWER);
        if (is_reached && needs_ray(cosine) && is_soft_ray(light, s, cosine))
            t.light = read_share(work.entry, tile_at(work.first), number);
    }
    return t;
}

float filtered(tap own) {
    float tolerance = 2 * pixel_size_at(distance_along_axis(own.origin - CAMERA.eye));
    // The moments start with the centre's, and with a little damping for neighbours that lie in a line.
    mat3 moments = mat3(1e-3, 0, 0, 0, 1e-3, 0, 0, 0, 1);
    vec3 sums = vec3(0);
    float squares = 0;
    [[unroll]] for (int y = -FILTER_RADIUS; y <= FILTER_RADIUS; y++) {
        [[unroll]] for (int x = -FILTER_RADIUS; x <= FILTER_RADIUS; x++) {
            uvec2 at = uvec2(ivec2(gl_LocalInvocationID.xy) + ivec2(x, y));
            uint index = (at.y * GNI_TILE + at.x) % GNI_TILE_PIXELS;
            vec4 other = tap_points[index];
            bool is_alike = (x != 0 || y != 0) && max(at.x, at.y) < GNI_TILE && other.w >= 0 &&
                            abs(dot(own.normal, other.xyz - own.origin)) <= tolerance &&
                            dot(own.normal, unpackSnorm4x8(tap_normals[index]).xyz) > 0.9;
            vec3 terms = is_alike ? vec3(x, y, 1) : vec3(0);
            float difference = other.w - own.light;
            moments += outerProduct(terms, vec3(x, y, 1));
            sums += terms * difference;
            squares += terms.z * difference * difference;
        }
    }
    float count = moments[2].z, mean = own.light + sums.z / count;
    vec3 fit = inverse(moments) * sums;
    float freedom = max(count - 3, 1.0), residual = max(squares - dot(fit, sums), 0.0) / freedom;
    // Independent rays would leave this much, and stratified ones leave less.
    float noise = min(residual, mean * (1 - mean) * count / (freedom * float(push.jobs.passes * DISC_SAMPLES)));
    // A steep penumbra is a narrow one, and bends away from a plane by about this much.
    float bend = 5 * dot(fit.xy, fit.xy);
    float trust = noise / (noise + bend * bend + 16 * (residual - noise) + 1e-12);
    return clamp(own.light + fit.z * trust, 0.0, 1.0);
}

void main() {
    task work;
    bool has_task = take_task(flat_workgroup(), 1, work);
    uvec2 pixel = tile_at(work.first) * GNI_TILE + gl_LocalInvocationID.xy;
    uvec4 numbers = uvec4(GN_NO_SURFACE);
    [[unroll]] for (uint s = 0; s < SAMPLES; s++)
        if (has_task && is_in_view(pixel))
            numbers[s] = gn_surface(uvec2(push.frames), pixel, s);

    // One surface stands for the pixel among its neighbours' taps.
    uint number = min(min(numbers.x, numbers.y), min(numbers.z, numbers.w));
    tap own = read_tap(work, number);
    tap_points[gl_LocalInvocationIndex] = vec4(own.origin, own.light);
    tap_normals[gl_LocalInvocationIndex] = packSnorm4x8(vec4(own.normal, 0));
    barrier();
    while (number != GN_NO_SURFACE) {
        if (own.light > 0)
            replace_share(work.entry, tile_at(work.first), number, own.light, filtered(own));
        numbers = mix(numbers, uvec4(GN_NO_SURFACE), equal(numbers, uvec4(number)));
        number = min(min(numbers.x, numbers.y), min(numbers.z, numbers.w));
        if (SAMPLES > 1)
            own = read_tap(work, number);
    }
}
