#version 460
#extension GL_GOOGLE_include_directive : require
// Takes the noise out of one light's penumbra in one tile. Each surface fits a plane to the answers of its neighbours
// that lie on it, so a gradient survives a border or a silhouette. The fit is trusted only as far as noise explains
// what it leaves over, so contact and narrow penumbrae stay as they were traced. An answer of 0 always stays, since a
// wall may stand between two neighbours.
#include "shadows/answers/answers.glsl"
#include "shadows/jobs/runner.glsl"
#include "shadows/lights/emitter.glsl"
#include "shadows/penumbra/penumbra.glsl"

layout(local_size_x = GNI_TILE, local_size_y = GNI_TILE) in;

#define NO_ANSWER -1.0

struct tap {
    vec3 origin, normal;
    float light;
    uint number; // the surface's, in the tile
};

shared vec4 tap_points[GNI_TILE_PIXELS]; // the origin and the light
shared uint tap_normals[GNI_TILE_PIXELS]; // The last byte holds the class.

// The task's one item is a tile.
tap read_tap(task work, uint number) {
    tap t = tap(vec3(0), vec3(0), NO_ANSWER, number);
    if (number != GN_NO_SURFACE) {
        surface s = load_surface(work.first * TILE_SAMPLES + number);
        light_record light = FRAME.lights.at[work.entry];
        vec3 direction;
        bool is_reached = is_in_reach(light, s.origin, direction);
        vec2 cosine = cosines(s, direction);
        t = tap(s.origin, smooth_normal_of(s), NO_ANSWER, number);
        if (is_reached && needs_ray(cosine) && is_soft_ray(light, s, cosine))
            t.light = read_share(work.entry, tile_at(work.first), number);
    }
    return t;
}

vec4 in_class(uint number, bool has_classes) {
    return vec4(equal(uvec4(has_classes ? number % FAN_CLASSES : 0), uvec4(0, 1, 2, 3)));
}

// These are sums over the taps of a window, with a component for each class of patterns.
struct window {
    vec4 counts, x, y, differences;
    vec3 moments; // xx, xy and yy
    vec3 products; // each difference times x, y and itself
};

window sum_window(tap own, bool has_classes) {
    float tolerance = 2 * pixel_size_at(distance_along_axis(own.origin - CAMERA.eye));
    // The sums start with the centre's, and with a little damping for neighbours that lie in a line.
    window w = window(in_class(own.number, has_classes), vec4(0), vec4(0), vec4(0), vec3(1e-3, 0, 1e-3), vec3(0));
    [[unroll]] for (int y = -FILTER_RADIUS; y <= FILTER_RADIUS; y++) {
        [[unroll]] for (int x = -FILTER_RADIUS; x <= FILTER_RADIUS; x++) {
            uvec2 at = uvec2(ivec2(gl_LocalInvocationID.xy) + ivec2(x, y));
            uint index = (at.y * GNI_TILE + at.x) % GNI_TILE_PIXELS, packed = tap_normals[index];
            vec4 other = tap_points[index];
            bool is_alike = (x != 0 || y != 0) && max(at.x, at.y) < GNI_TILE && other.w >= 0 &&
                            abs(dot(own.normal, other.xyz - own.origin)) <= tolerance &&
                            dot(own.normal, unpackSnorm4x8(packed).xyz) > 0.9;
            vec4 member = is_alike ? in_class(packed >> 24, has_classes) : vec4(0);
            float difference = is_alike ? other.w - own.light : 0;
            w.counts += member;
            w.x += member * x;
            w.y += member * y;
            w.differences += member * difference;
            w.moments += is_alike ? vec3(x * x, x * y, y * y) : vec3(0);
            w.products += vec3(x, y, difference) * difference;
        }
    }
    return w;
}

// Each class of patterns errs in its own way, but alike all over the window. So the classes' planes share a slope, each
// has its own height, and the answer is their mean, however many taps each has.
float filtered(tap own, bool has_classes) {
    window w = sum_window(own, has_classes);
    vec4 scales = 1 / max(w.counts, 1.0), x = w.x * scales, y = w.y * scales, means = w.differences * scales;
    vec3 moments = w.moments - vec3(dot(x, w.x), dot(x, w.y), dot(y, w.y));
    vec3 products = w.products - vec3(dot(means, w.x), dot(means, w.y), dot(means, w.differences));
    vec2 slope = inverse(mat2(moments.xy, moments.yz)) * products.xy;
    vec4 is_present = min(w.counts, 1.0), heights = means - x * slope.x - y * slope.y;
    float count = dot(w.counts, vec4(1)), classes = dot(is_present, vec4(1)), height = dot(heights, vec4(1)) / classes;
    float mean = own.light + dot(w.differences, vec4(1)) / count, freedom = max(count - classes - 2, 1.0);
    float residual = max(products.z - dot(slope, products.xy), 0.0) / freedom;
    vec4 errors = (heights - height) * is_present;

    // Independent rays would leave this much, and stratified ones leave less.
    float rays = float(push.jobs.passes * (has_classes ? min(DISC_SAMPLES, MAX_FAN_SAMPLES) : DISC_SAMPLES));
    float most = mean * (1 - mean) * count / (freedom * rays), explained = min(residual, most);
    float noise = min(residual + dot(errors, errors) / max(classes - 1, 1.0), most);
    // A steep penumbra is a narrow one, and bends away from a plane by about this much.
    float bend = 5 * dot(slope, slope);
    float trust = noise / (noise + bend * bend + 16 * (residual - explained) + 1e-12);
    return clamp(own.light + height * trust, 0.0, 1.0);
}

void main() {
    task work;
    bool has_task = find_task(flat_workgroup(), 1, work);
    uvec2 pixel = tile_at(work.first) * GNI_TILE + gl_LocalInvocationID.xy;
    uvec4 numbers = uvec4(GN_NO_SURFACE);
    [[unroll]] for (uint s = 0; s < SAMPLES; s++)
        if (has_task && is_in_view(pixel))
            numbers[s] = gn_surface(uvec2(push.frames), pixel, s);

    // One surface stands for the pixel among its neighbours' taps.
    uint number = min(min(numbers.x, numbers.y), min(numbers.z, numbers.w));
    tap own = read_tap(work, number);
    tap_points[gl_LocalInvocationIndex] = vec4(own.origin, own.light);
    tap_normals[gl_LocalInvocationIndex] = packSnorm4x8(vec4(own.normal, 0)) | number << 24;
    uint word = votes_word(entry_at(work.entry), FRAME.lights.at[work.entry], tile_at(work.first));
    bool has_classes = has_task && (ELEMENT(words, FRAME.votes, word) & SAW_CLASSES) != 0;
    barrier();
    while (number != GN_NO_SURFACE) {
        if (own.light > 0)
            replace_share(work.entry, tile_at(work.first), number, own.light, filtered(own, has_classes));
        numbers = mix(numbers, uvec4(GN_NO_SURFACE), equal(numbers, uvec4(number)));
        number = min(min(numbers.x, numbers.y), min(numbers.z, numbers.w));
        if (SAMPLES > 1)
            own = read_tap(work, number);
    }
}
