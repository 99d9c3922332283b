// Compiles ahead. Nothing here names a kernel. Instead it rehearses: it runs the code that records, with no
// command buffer, for each situation that the features allow. Whatever new fact a kernel comes to depend on
// must become one of the situations' facts.
#include "gpu/compile.h"
#include "shadows/rehearsals.h"
#include "world/kernels.h"

#define INPUTS ((GN_FEATURE_POINTS << 1) - 1)
#define GBUFFERS (GN_FEATURE_SURFACE_NORMALS | GN_FEATURE_DEPTH | GN_FEATURE_GBUFFER)
#define ALL_FEATURES ((GN_FEATURE_SENSORS << 1) - 1)

// Kernels change with a view's pixels only at wider intervals than this ratio.
#define SIZE_STEP 4

// A situation is a set of these facts.
enum {
    HAS_CUTOUTS = 1 << 0,
    HAS_GLASS = 1 << 1,
    HAS_HARD_LIGHTS = 1 << 2,
    HAS_SOFT_LIGHTS = 1 << 3,
    IS_ANTIALIASED = 1 << 4,
    IS_PACKED = 1 << 5,
    HAS_THIN = 1 << 6,
    HAS_VARYING_GAP = 1 << 7,
    HAS_TINTS = 1 << 8,
};

// The view and the world are shallow copies, which own nothing.
typedef struct rehearsal {
    gn_prepare_desc desc;
    gn_view view;
    gn_world world;
    uint32_t input; // one of the INPUTS, or 0 for camera rays
    uint32_t facts;
} rehearsal;

static uint32_t fact_if(const rehearsal *h, gn_feature feature, uint32_t fact) {
    return h->desc.features & (uint32_t)feature ? fact : 0;
}

static uint32_t possible_facts(const rehearsal *h) {
    uint32_t facts =
        fact_if(h, GN_FEATURE_CUTOUTS, HAS_CUTOUTS) | fact_if(h, GN_FEATURE_TRANSLUCENCY, HAS_GLASS);
    if (h->input == 0 || h->input == GN_FEATURE_VISIBILITY_BUFFER)
        facts |= fact_if(h, GN_FEATURE_PACKING, IS_PACKED);
    // A view that peels has a packing buffer of its own.
    if (h->input == 0)
        facts |= fact_if(h, GN_FEATURE_TRANSLUCENCY, IS_PACKED);
    if (h->input != 0)
        facts |= HAS_HARD_LIGHTS | fact_if(h, GN_FEATURE_SOFT_LIGHTS, HAS_SOFT_LIGHTS) |
                 fact_if(h, GN_FEATURE_THIN, HAS_THIN) | fact_if(h, GN_FEATURE_TINTS, HAS_TINTS);
    if (h->input & GBUFFERS)
        facts |= fact_if(h, GN_FEATURE_VARYING_GAP, HAS_VARYING_GAP);
    if (h->input != 0 && h->input != GN_FEATURE_POINTS && h->view.desc.samples > 1)
        facts |= fact_if(h, GN_FEATURE_ANTIALIASING, IS_ANTIALIASED);
    return facts;
}

static void start_recording(rehearsal *h, recording *r) {
    h->world.uses_host_tlas = false;
    h->world.has_cutouts = h->facts & HAS_CUTOUTS;
    h->world.has_translucency = h->facts & HAS_GLASS;
    h->world.has_tints = h->world.has_translucency && h->facts & HAS_TINTS;
    h->world.fringed_instances = h->world.has_translucency;
    gn_describe_view(&h->view, r);
    r->rehearses_usual_rays = true;
    r->frame.has_thin = h->facts & HAS_THIN;
    r->has_traits = h->input & GBUFFERS && h->facts & (HAS_THIN | HAS_VARYING_GAP);
    r->frame.packing = h->facts & IS_PACKED;
    r->hard_lights_cross_glass = r->soft_lights_cross_glass = h->facts & HAS_GLASS;
    r->color_tiles = h->world.has_tints;
    r->has_hard_lights = h->facts & HAS_HARD_LIGHTS;
    r->edge_tiles = r->has_hard_lights && h->facts & IS_ANTIALIASED;
    r->soft_tiles = r->needs_clearances = h->facts & HAS_SOFT_LIGHTS;
}

static gn_result rehearse_mask(rehearsal *h, uint32_t penumbra_rays, bool is_usual) {
    recording r;
    surface_input input = {0};
    start_recording(h, &r);
    r.penumbra_rays = penumbra_rays;
    r.rehearses_usual_rays = is_usual;
    if (h->input == GN_FEATURE_POINTS) {
        gn_points_desc points = gn_default_points();
        points.count = min_u32(h->view.desc.width * h->view.desc.height, GN_MAX_POINTS);
        points.thin = r.frame.has_thin;
        points.points = 16; // Any address will do, since nothing reads it.
        TRY(gn_read_points(&r, &points, &input));
    } else {
        input.shader = gn_choose_input(&r, (gn_feature)h->input);
    }
    TRY(gn_rehearse_mask(&r, &input));
    if (is_usual && h->desc.features & GN_FEATURE_FAR_SKY && h->input != GN_FEATURE_POINTS)
        TRY(gn_rehearse_sum(&r, true));
    return is_usual && h->desc.features & GN_FEATURE_SKY ? gn_rehearse_sum(&r, false) : GN_SUCCESS;
}

static gn_result rehearse_situation(rehearsal *h) {
    if (h->input == 0) {
        recording r;
        start_recording(h, &r);
        return gn_rehearse_visibility(&r);
    }
    TRY(rehearse_mask(h, h->desc.penumbra_rays, true));
    for (uint32_t rays = 1; h->facts & HAS_SOFT_LIGHTS && rays <= GN_MAX_PENUMBRA_RAYS; rays *= 2)
        TRY(rehearse_mask(h, rays, false));
    return GN_SUCCESS;
}

// No kernel depends on a view's shape, so the view is one row. Its region is a square with about as many
// tiles as a real one.
static void set_pixels(gn_view *view, uint64_t pixels) {
    view->region = gn_default_region();
    view->region.width = view->region.height = (uint32_t)ceil(sqrt((double)pixels));
    view->desc.width = (uint32_t)pixels;
    view->desc.height = 1;
}

static gn_result rehearse_input(rehearsal *h, uint32_t input) {
    h->input = input;
    uint32_t possible = possible_facts(h);
    // Points go by their count and camera rays by the region, so either may be few in any view.
    uint64_t least = input == 0 || input == GN_FEATURE_POINTS ? 1 : max_u32(h->desc.least_pixels, 1);
    for (uint64_t pixels = least; pixels <= (uint64_t)GN_MAX_VIEW_SIZE * GN_MAX_VIEW_SIZE;
         pixels *= SIZE_STEP) {
        set_pixels(&h->view, pixels);
        for (h->facts = 0; h->facts <= possible; h->facts++)
            if ((h->facts & ~possible) == 0)
                TRY(rehearse_situation(h));
    }
    return GN_SUCCESS;
}

static gn_result rehearse_sensors(rehearsal *h) {
    uint32_t possible = fact_if(h, GN_FEATURE_CUTOUTS, HAS_CUTOUTS) |
                        fact_if(h, GN_FEATURE_TRANSLUCENCY, HAS_GLASS) |
                        fact_if(h, GN_FEATURE_TINTS, HAS_TINTS);
    for (h->facts = 0; h->facts <= possible; h->facts++) {
        recording r;
        start_recording(h, &r);
        if ((h->facts & ~possible) == 0)
            TRY(gn_rehearse_sensors(&r));
    }
    return GN_SUCCESS;
}

static gn_result list_kernels(rehearsal *h) {
    uint32_t features = h->desc.features;
    for (world_kernel kernel = 0; kernel < WORLD_KERNELS; kernel++)
        if (gn_world_may_run(&h->world, features, kernel))
            TRY(gn_gpu_list_kernel(h->view.g, gn_world_kernel(kernel)));
    if (features & GN_FEATURE_IMAGES)
        TRY(gn_rehearse_images(&h->view, features & GN_FEATURE_SKY));
    if (features & GN_FEATURE_SENSORS)
        TRY(rehearse_sensors(h));
    if (features & GN_FEATURE_TRACED_VISIBILITY)
        TRY(rehearse_input(h, 0));
    for (uint32_t input = 1; input & INPUTS; input <<= 1)
        if (features & input)
            TRY(rehearse_input(h, input));
    return GN_SUCCESS;
}

static gn_result check_desc(const gn_view *view, const gn_prepare_desc *d) {
    const gpu *g = view->g;
    REQUIRE(g, d->features <= ALL_FEATURES, "desc.features is %#x, which has a bit of no gn_feature",
            d->features);
    // Deforming belongs to the world alone. Any other feature would silently compile nothing without an
    // input.
    REQUIRE(g,
            d->features & (INPUTS | GN_FEATURE_TRACED_VISIBILITY | GN_FEATURE_SENSORS) ||
                d->features == GN_FEATURE_DEFORMING,
            "desc.features names no input, such as GN_FEATURE_DEPTH");
    REQUIRE(g, view->world->has_bvhs || !(d->features & (GN_FEATURE_TRACED_VISIBILITY | GN_FEATURE_SENSORS)),
            "desc.features has TRACED_VISIBILITY or SENSORS, but the world was not created with "
            "traces_visibility");
    REQUIRE(g, d->penumbra_rays >= 1 && d->penumbra_rays <= GN_MAX_PENUMBRA_RAYS,
            "desc.penumbra_rays is %u, not 1 to %d", d->penumbra_rays, GN_MAX_PENUMBRA_RAYS);
    REQUIRE(g, d->least_pixels <= GN_MAX_VIEW_SIZE * GN_MAX_VIEW_SIZE,
            "desc.least_pixels is %u, more than any view has", d->least_pixels);
    return GN_SUCCESS;
}

gn_result gn_prepare_pipelines(gn_view *view, const gn_prepare_desc *desc) {
    if (!view)
        return GN_ERROR_ARGUMENT;
    rehearsal h = {.desc = gn_default_prepare(), .view = *view, .world = *view->world};
    h.view.world = &h.world;
    TRY(GPU_READ_DESC(view->g, &h.desc, desc));
    TRY(check_desc(view, &h.desc));
    if (h.desc.features & GN_FEATURE_TINTS)
        h.desc.features |= GN_FEATURE_TRANSLUCENCY;
    gn_result result = list_kernels(&h);
    if (result == GN_SUCCESS)
        return gn_gpu_compile_listed(view->g);
    gn_gpu_forget_listed(view->g);
    return result;
}
