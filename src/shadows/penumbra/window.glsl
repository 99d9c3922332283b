// Fits a plane to one light's answers in the window of pixels around a surface. Only the neighbours that lie on that
// surface count, and only those of its tile. A workgroup takes one tile, with an invocation for each pixel.
#ifndef GNOMON_SHADOWS_PENUMBRA_WINDOW_GLSL
#define GNOMON_SHADOWS_PENUMBRA_WINDOW_GLSL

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
uvec4 surfaces_of_pixel(task work, bool has_task) {
    uvec2 pixel = tile_at(work.first) * GNI_TILE + gl_LocalInvocationID.xy;
    uvec4 numbers = uvec4(GN_NO_SURFACE);
    [[unroll]] for (uint s = 0; s < SAMPLES; s++)
        if (has_task && is_in_view(pixel))
            numbers[s] = gn_surface(uvec2(push.frames), pixel, s);
    return numbers;
}

// Takes the first of a pixel's surfaces out of `numbers`.
tap take_tap(task work, inout uvec4 numbers) {
    uint number = min(min(numbers.x, numbers.y), min(numbers.z, numbers.w));
    numbers = mix(numbers, uvec4(GN_NO_SURFACE), equal(numbers, uvec4(number)));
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

tap take_next_tap(task work, inout uvec4 numbers) {
    return SAMPLES > 1 ? take_tap(work, numbers) : tap(vec3(0), vec3(0), NO_ANSWER, GN_NO_SURFACE);
}

// A pixel's first surface stands for it in its neighbours' windows, after a barrier.
void share_tap(tap own) {
    tap_points[gl_LocalInvocationIndex] = vec4(own.origin, own.light);
    tap_normals[gl_LocalInvocationIndex] = packSnorm4x8(vec4(own.normal, 0)) | own.number << 24;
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
    // The sums start with the centre's, and with a little damping for neighbours that lie in a line.
    window w = window(in_class(own.number, has_classes), vec4(0), vec4(0), vec4(0), vec3(1e-3, 0, 1e-3), vec3(0));
    [[unroll]] for (int y = -FILTER_RADIUS; y <= FILTER_RADIUS; y++) {
        [[unroll]] for (int x = -FILTER_RADIUS; x <= FILTER_RADIUS; x++) {
            uvec2 at = uvec2(ivec2(gl_LocalInvocationID.xy) + ivec2(x, y));
            uint index = (at.y * GNI_TILE + at.x) % GNI_TILE_PIXELS, packed = tap_normals[index];
            vec4 other = tap_points[index];
            bool is_on_surface = are_alike(own.origin, own.normal, other.xyz, unpackSnorm4x8(packed).xyz);
            bool is_alike = (x != 0 || y != 0) && max(at.x, at.y) < GNI_TILE && other.w >= 0 &&
                            is_on_surface;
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

struct plane {
    float height; // above the surface's own answer
    vec2 slope;
    float count, freedom;   // the taps, and those less the fit's unknowns
    float mean, mean_square; // of the answers
    float residual;          // the variance of the answers about the plane
    float class_variance;    // the variance of the classes' heights
    float leverage;          // the share of an answer's variance that is left in the height, if there is one class
    bool is_even;            // All the answers are the same.
};

// Each class of patterns errs in its own way, but alike all over the window. So the classes' planes share a slope, each
// has its own height, and the answer is their mean, however many taps each has.
plane fit_plane(tap own, bool has_classes) {
    window w = sum_window(own, has_classes);
    vec4 scales = 1 / max(w.counts, 1.0), x = w.x * scales, y = w.y * scales, means = w.differences * scales;
    vec3 moments = w.moments - vec3(dot(x, w.x), dot(x, w.y), dot(y, w.y));
    vec3 products = w.products - vec3(dot(means, w.x), dot(means, w.y), dot(means, w.differences));
    mat2 inverse_moments = inverse(mat2(moments.xy, moments.yz));
    plane fit;
    fit.slope = inverse_moments * products.xy;
    vec4 is_present = min(w.counts, 1.0), heights = means - x * fit.slope.x - y * fit.slope.y;
    float classes = dot(is_present, vec4(1));
    fit.height = dot(heights, vec4(1)) / classes;
    fit.count = dot(w.counts, vec4(1));
    fit.freedom = max(fit.count - classes - 2, 1.0);
    fit.mean = own.light + dot(w.differences, vec4(1)) / fit.count;
    fit.mean_square = own.light * (2 * fit.mean - own.light) + w.products.z / fit.count;
    fit.residual = max(products.z - dot(fit.slope, products.xy), 0.0) / fit.freedom;
    vec4 errors = (heights - fit.height) * is_present;
    fit.class_variance = dot(errors, errors) / max(classes - 1, 1.0);
    vec2 middle = vec2(x[0], y[0]);
    fit.leverage = scales[0] + dot(middle, inverse_moments * middle);
    // Behind one pane of glass, rounding alone may part the answers by a step.
    fit.is_even = w.products.z <= (own.light > 0 && own.light < 1 ? fit.count * (1.01 * LEAST_SHARE * LEAST_SHARE) : 0);
    return fit;
}

// Independent rays would leave this residual, and stratified ones leave less.
float most_noise(plane fit, uint rays) {
    return fit.mean * (1 - fit.mean) * fit.count / (fit.freedom * float(rays));
}

#endif
