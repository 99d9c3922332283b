// Takes a host's own points as the surfaces, for particles and fog.
#include "shadows/surfaces/input.h"

static const uint32_t points_code[] = {
#include "points.comp.inc"
};

// A tracer's test rounds by a share of the triangle's width. A point does not say which triangle it lies on,
// so its rays clear the widest.
static float triangle_rounding(const gn_world *world) {
    float widest = 0;
    for (const top_level *top = world->tops; top < world->tops + TOP_LEVELS; top++)
        widest = fmaxf(widest, top->whole.widest);
    return widest * 0x1p-22f;
}

// The points are a view of one row, with a tile for each run of them.
gn_result gn_read_points(recording *r, const gn_points_desc *d, surface_input *input) {
    gpu *g = r->g;
    REQUIRE(g, d->count >= 1 && d->count <= GN_MAX_POINTS, "desc.count is %u, not 1 to %d", d->count,
            GN_MAX_POINTS);
    REQUIRE(g, d->points && d->points % 16 == 0, "desc.points is 0, or not a multiple of 16");
    REQUIRE(g, are_coordinates(d->origin), "desc.origin is not finite, or is beyond 1e18");
    REQUIRE(g, d->radius >= 0, "desc.radius is %g, not a length", d->radius);
    REQUIRE(g, d->geometry_gap >= 0 && is_coordinate(d->geometry_gap),
            "desc.geometry_gap is %g, not a length", d->geometry_gap);
    gni_header *header = &r->frame.header;
    header->width = d->count;
    header->tiles_across = divide_up(d->count, GNI_TILE_PIXELS);
    header->height = header->tiles_down = header->samples = r->constants[CONSTANT_SAMPLES] = 1;
    r->constants[CONSTANT_INPUT] = INPUT_POINTS;
    r->points_radius = d->radius;
    r->eye = dvec3_from_doubles(d->origin);
    r->frame.camera =
        (ray_camera){.eye = vec3_rounded(dvec3_sub(r->eye, r->view->world->origin)), .spread = MAX_SPREAD};
    r->frame.points.address = d->points;
    r->frame.has_thin = d->thin;
    r->frame.gbuffer.gap = d->geometry_gap + triangle_rounding(r->view->world);
    *input = (surface_input){.shader = GPU_SHADER(points_code)};
    return GN_SUCCESS;
}
