#include "base/origin.h"

// A mesh counts as far if its distance from zero is this many times its size, and also beyond NEAR_DISTANCE.
// The unit may be a kilometre, so at FAR_IN_ANY_UNIT times its size it is far even within that distance.
#define FAR_RATIO 4
#define NEAR_DISTANCE 1024
#define FAR_IN_ANY_UNIT 1024

// At a distance of this many times a mesh's size, rounding offsets its rays' origins by about 1/500 of that
// size.
#define HARMFUL_RATIO 4096

// A mesh has a site at its farther end if it is wider than SITE_DISTANCE, and SITE_RATIO times as wide as
// that end.
#define SITE_DISTANCE 65536
#define SITE_RATIO 64

// Within this fraction of an origin's magnitude, ray offsets are far smaller than the spacing of the original
// floats.
#define ORIGIN_REACH (1.0 / 512)

static double along(dvec3 v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static double largest(dvec3 v) {
    return fmax(v.x, fmax(v.y, v.z));
}

static double size_of(dbox box) {
    return largest(dvec3_sub(box.hi, box.lo));
}

// Measures along the axis that separates the boxes most. The result is not positive if they touch.
static double gap_between(dbox a, dbox b) {
    return fmax(largest(dvec3_sub(a.lo, b.hi)), largest(dvec3_sub(b.lo, a.hi)));
}

static double distance_from(dbox box, vec3 point) {
    return gap_between(box, (dbox){dvec3_from_vec3(point), dvec3_from_vec3(point)});
}

static bool is_far_from(dbox core, vec3 origin) {
    double distance = distance_from(core, origin), size = size_of(core);
    return distance > FAR_RATIO * size && distance > fmin(NEAR_DISTANCE, FAR_IN_ANY_UNIT * size);
}

bool gn_is_far(dbox core) {
    return is_far_from(core, (vec3){0, 0, 0});
}

static void find_site(mesh_extent *extent, const vec3 *positions, const uint32_t *indices,
                      size_t index_count) {
    dbox all = extent->bounds, site = dbox_empty();
    int axis = 0;
    while (along(all.hi, axis) - along(all.lo, axis) < size_of(all))
        axis++;
    double middle = along(dbox_centre(all), axis);
    size_t count = 0;
    for (size_t i = 0; i < index_count; i++) {
        dvec3 v = dvec3_from_vec3(positions[indices[i]]);
        if ((along(v, axis) > middle) == (middle > 0)) {
            site = dbox_with_point(site, v);
            count++;
        }
    }
    if (SITE_RATIO * size_of(site) > size_of(all))
        return;
    extent->site = site;
    extent->core = count > index_count / 2 ? site : extent->core;
}

// This works in floats and with few branches, because this part of adding a mesh runs on one thread.
mesh_extent gn_measure_mesh(const vec3 *positions, const uint32_t *indices, size_t index_count) {
    vec3 lo = {INFINITY, INFINITY, INFINITY}, hi = {-INFINITY, -INFINITY, -INFINITY};
    bool has_zero = false;
    for (size_t i = 0; i < index_count; i++) {
        vec3 v = positions[indices[i]];
        if (is_zero_origin(v)) {
            has_zero = true;
            continue;
        }
        lo = (vec3){lo.x < v.x ? lo.x : v.x, lo.y < v.y ? lo.y : v.y, lo.z < v.z ? lo.z : v.z};
        hi = (vec3){hi.x > v.x ? hi.x : v.x, hi.y > v.y ? hi.y : v.y, hi.z > v.z ? hi.z : v.z};
    }
    dbox core = {dvec3_from_vec3(lo), dvec3_from_vec3(hi)}, zero = {{0, 0, 0}, {0, 0, 0}};
    mesh_extent extent = {has_zero ? dbox_union(core, zero) : core, dbox_empty(),
                          dbox_is_empty(core) ? zero : core};
    if (size_of(extent.bounds) > SITE_DISTANCE)
        find_site(&extent, positions, indices, index_count);
    return extent;
}

// The difference of two floats is exact if neither is more than twice the other (Sterbenz 1974), or one is 0.
static bool is_exact(double lo, double hi, double origin) {
    return origin == 0 || (fmin(lo / origin, hi / origin) >= 0.5 && fmax(lo / origin, hi / origin) <= 2);
}

static float exact_middle(double lo, double hi) {
    float middle = (float)((lo + hi) / 2);
    return is_exact(lo, hi, middle) ? middle : 0;
}

static vec3 own_origin(dbox core) {
    if (!gn_is_far(core))
        return (vec3){0, 0, 0};
    return (vec3){exact_middle(core.lo.x, core.hi.x), exact_middle(core.lo.y, core.hi.y),
                  exact_middle(core.lo.z, core.hi.z)};
}

static bool serves(vec3 origin, dbox core) {
    double reach = ORIGIN_REACH * dvec3_length(dvec3_from_vec3(origin));
    return is_exact(core.lo.x, core.hi.x, origin.x) && is_exact(core.lo.y, core.hi.y, origin.y) &&
           is_exact(core.lo.z, core.hi.z, origin.z) &&
           (!is_far_from(core, origin) || distance_from(core, origin) <= reach);
}

vec3 gn_follow_origin(dbox core, vec3 last) {
    return serves(last, core) ? last : own_origin(core);
}

// ---- Groups of meshes that may touch ----

typedef void group_rule(origin_choice *group, uint32_t count);

static void swap(origin_choice *a, origin_choice *b) {
    origin_choice first = *a;
    *a = *b;
    *b = first;
}

static void sift_down(origin_choice *heap, uint32_t count, uint32_t parent, int axis) {
    for (uint32_t child; (child = 2 * parent + 1) < count; parent = child) {
        child += child + 1 < count && along(heap[child + 1].core.lo, axis) > along(heap[child].core.lo, axis);
        if (along(heap[child].core.lo, axis) <= along(heap[parent].core.lo, axis))
            return;
        swap(&heap[parent], &heap[child]);
    }
}

// This is a heapsort, because qsort may allocate memory without going through the application's allocator.
static void sort_along(origin_choice *choices, uint32_t count, int axis) {
    for (uint32_t i = count / 2; i > 0; i--)
        sift_down(choices, count, i - 1, axis);
    for (; count > 1; count--) {
        swap(&choices[0], &choices[count - 1]);
        sift_down(choices, count - 1, 0, axis);
    }
}

// Splits the meshes at every gap along each axis in turn, which never separates two that touch.
// NOLINTNEXTLINE(misc-no-recursion): once for each axis
static void for_each_group(origin_choice *choices, uint32_t count, int axis, group_rule *rule) {
    if (axis == 3) {
        rule(choices, count);
        return;
    }
    sort_along(choices, count, axis);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        double reach = along(choices[first].core.lo, axis);
        for (; end < count && along(choices[end].core.lo, axis) <= reach; end++)
            reach = fmax(reach, along(choices[end].core.hi, axis));
        for_each_group(choices + first, end - first, axis + 1, rule);
    }
}

// The new meshes take the nearest fixed origin that serves them all, or else one of their own.
static void share_origin(origin_choice *group, uint32_t count) {
    dbox core = dbox_empty();
    for (uint32_t i = 0; i < count; i++)
        core = group[i].is_fixed ? core : dbox_union(core, group[i].core);
    if (dbox_is_empty(core))
        return;
    vec3 origin = own_origin(core);
    double least_gap = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        double gap = gap_between(core, group[i].core);
        if (group[i].is_fixed && gap < least_gap && serves(group[i].origin, core)) {
            least_gap = gap;
            origin = group[i].origin;
        }
    }
    for (uint32_t i = 0; i < count && !is_zero_origin(origin); i++)
        group[i].origin = group[i].is_fixed ? group[i].origin : origin;
}

static void rescue(origin_choice *group, uint32_t count) {
    bool is_harmed = false;
    for (uint32_t i = 0; i < count; i++)
        is_harmed |= distance_from(group[i].core, group[i].origin) > HARMFUL_RATIO * size_of(group[i].core);
    if (is_harmed)
        share_origin(group, count);
}

void gn_choose_origins(origin_choice *choices, uint32_t count) {
    bool is_any_far = false;
    for (uint32_t i = 0; i < count; i++)
        is_any_far |= gn_is_far(choices[i].core);
    if (!is_any_far)
        return;
    for_each_group(choices, count, 0, share_origin);

    // One vast mesh, such as a ground that reaches back to zero, joins all that it touches into a group that
    // no origin serves. Those that are still far are grouped again without it.
    uint32_t still_far = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!choices[i].is_fixed && is_far_from(choices[i].core, choices[i].origin))
            swap(&choices[still_far++], &choices[i]);
    for_each_group(choices, still_far, 0, rescue);
}
