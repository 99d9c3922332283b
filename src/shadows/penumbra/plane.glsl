// Fits a plane to one light's answers in the window of pixels around a surface. Only the neighbours that lie on that
// surface count, so a gradient survives a border or a silhouette.
#ifndef GNOMON_SHADOWS_PENUMBRA_PLANE_GLSL
#define GNOMON_SHADOWS_PENUMBRA_PLANE_GLSL

#include "shadows/answers/share.glsl"

// Returns whether another surface lies in the plane of the first, and so may share its answers.
bool are_alike(vec3 origin, vec3 normal, vec3 other_origin, vec3 other_normal, float pixel_size) {
    return all(bvec2(abs(dot(normal, other_origin - origin)) <= 2 * pixel_size, dot(normal, other_normal) > 0.9));
}

// These are sums over the taps of a window, with a component for each class of patterns.
struct window {
    vec4 counts, x, y, differences;
    vec3 moments; // xx, xy and yy
    vec3 products; // each difference times x, y and itself
};

// The sums start with the centre's, and with a little damping for neighbours that lie in a line. `member` is 1 for a
// tap's class, and 0 for the others.
window start_window(vec4 member) {
    return window(member, vec4(0), vec4(0), vec4(0), vec3(1e-3, 0, 1e-3), vec3(0));
}

// `step` leads from the centre to the tap, and `difference` is the tap's answer less the centre's.
void add_tap(inout window w, bool is_alike, vec2 step, vec4 member, float difference) {
    member = is_alike ? member : vec4(0);
    difference = is_alike ? difference : 0;
    w.counts += member;
    w.x += member * step.x;
    w.y += member * step.y;
    w.differences += member * difference;
    w.moments += is_alike ? vec3(step.x * step.x, step.x * step.y, step.y * step.y) : vec3(0);
    w.products += vec3(step, difference) * difference;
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
plane fit_window(window w, float light) {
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
    fit.mean = light + dot(w.differences, vec4(1)) / fit.count;
    fit.mean_square = light * (2 * fit.mean - light) + w.products.z / fit.count;
    fit.residual = max(products.z - dot(fit.slope, products.xy), 0.0) / fit.freedom;
    vec4 errors = (heights - fit.height) * is_present;
    fit.class_variance = dot(errors, errors) / max(classes - 1, 1.0);
    vec2 middle = vec2(x[0], y[0]);
    fit.leverage = scales[0] + dot(middle, inverse_moments * middle);
    // Behind one pane of glass, rounding alone may part the answers by a step.
    fit.is_even = w.products.z <= (light > 0 && light < 1 ? fit.count * (1.01 * LEAST_SHARE * LEAST_SHARE) : 0);
    return fit;
}

// Independent rays would leave this residual, and stratified ones leave less.
float most_noise(plane fit, uint rays) {
    return fit.mean * (1 - fit.mean) * fit.count / (fit.freedom * float(rays));
}

// Returns an answer from `rays` rays with its noise taken out. The fit is trusted only as far as noise explains what it
// leaves over, so contact and narrow penumbrae stay as they were traced.
float filtered(plane fit, float light, uint rays) {
    float most = most_noise(fit, rays), explained = min(fit.residual, most);
    float noise = min(fit.residual + fit.class_variance, most);
    // Where each class has few taps, a real difference between them leaves no residual.
    float excess = max(fit.class_variance - most * fit.freedom / fit.count, 0.0);
    // A steep penumbra is a narrow one, and bends away from a plane by about this much.
    float bend = 5 * dot(fit.slope, fit.slope);
    float trust = noise / (noise + bend * bend + 16 * (fit.residual - explained + excess) + 1e-12);
    return clamp(light + fit.height * trust, 0.0, 1.0);
}

#endif
