#include "shadows/surfaces/input.h"

#include "shadows/pages.h"

static const uint32_t visibility_buffer_code[] = {
#include "visibility_buffer.inc"
};
static const uint32_t visibility_image_code[] = {
#include "visibility_image.inc"
};
static const uint32_t visibility_image_4x_code[] = {
#include "visibility_image_4x.inc"
};
static const uint32_t gbuffer_code[] = {
#include "gbuffer.inc"
};
static const uint32_t gbuffer_4x_code[] = {
#include "gbuffer_4x.inc"
};

static bool can_be_sampled(VkImageLayout layout) {
    switch (layout) {
    case VK_IMAGE_LAYOUT_UNDEFINED:
    case VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL:
    case VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL:
    case VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL:
    case VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL:
    case VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL:
    case VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL:
        return false;
    default:
        return true;
    }
}

static gn_result check_image(const gpu *g, const gn_image *image, const char *name) {
    REQUIRE(g, image->view, "desc.%s.view is null", name);
    REQUIRE(g, can_be_sampled(image->layout), "desc.%s.layout is %d, in which no shader can read it", name,
            (int)image->layout);
    REQUIRE(g, image->format != VK_FORMAT_R8G8B8A8_SRGB && image->format != VK_FORMAT_B8G8R8A8_SRGB,
            "desc.%s.format is sRGB, which is only for colours", name);
    return GN_SUCCESS;
}

gpu_shader gn_choose_input(recording *r, gn_feature input) {
    bool is_multisampled = r->frame.header.samples > 1;
    r->frame.is_gathered = input == GN_FEATURE_VISIBILITY_IMAGE;
    r->constants[CONSTANT_INPUT] = input == GN_FEATURE_SURFACE_NORMALS ? INPUT_SURFACE_NORMALS
                                   : input == GN_FEATURE_GBUFFER       ? INPUT_ONE_NORMAL
                                   : input == GN_FEATURE_DEPTH         ? INPUT_NO_NORMAL
                                                                       : INPUT_TRIANGLES;
    if (input == GN_FEATURE_VISIBILITY_BUFFER)
        return GPU_SHADER(visibility_buffer_code);
    if (input == GN_FEATURE_VISIBILITY_IMAGE)
        return is_multisampled ? GPU_SHADER(visibility_image_4x_code) : GPU_SHADER(visibility_image_code);
    return is_multisampled ? GPU_SHADER(gbuffer_4x_code) : GPU_SHADER(gbuffer_code);
}

static gn_result read_visibility(recording *r, const gn_shadow_desc *d, surface_input *input) {
    gpu *g = r->g;
    REQUIRE(g, !r->view->world->uses_host_tlas,
            "desc.input is VISIBILITY, which names the world's instances, but a host's top level is traced");
    REQUIRE(g, !d->buffer != !d->visibility.view, "one of desc.buffer and desc.visibility must be set");
    REQUIRE(g, d->buffer % 8 == 0, "desc.buffer is not a multiple of 8");
    REQUIRE(g, d->packing % 8 == 0 && (d->buffer || !d->packing),
            "desc.packing is not a multiple of 8, or comes without desc.buffer");
    r->frame.packing = d->packing;
    r->frame.has_thin = r->view->world->has_thin;
    input->shader =
        gn_choose_input(r, d->buffer ? GN_FEATURE_VISIBILITY_BUFFER : GN_FEATURE_VISIBILITY_IMAGE);
    if (d->buffer)
        return gn_borrow_array(r, d->buffer, sample_count(&r->frame.header), sizeof(uvec2),
                               &r->frame.visibility);
    TRY(check_image(g, &d->visibility, "visibility"));
    input->images[0] = d->visibility;
    return gn_reserve_array(r, VIEW_GATHERED, sample_count(&r->frame.header), sizeof(uvec2),
                            &r->frame.visibility);
}

// Depth is out by `step`, and by eight roundings of a float from vertex to point. A matrix that holds a
// translation also rounds each vertex by `slip`, in clip space's z apart from its w.
static gn_result bound_depth_error(recording *r, VkFormat format, float slip) {
    const ray_camera *camera = &r->frame.camera;
    float step = 0, rounding = 0x1p-21f, alpha = fabsf(camera->alpha.z), beta = fabsf(camera->beta);
    switch (format) {
    case VK_FORMAT_D16_UNORM:
    case VK_FORMAT_D16_UNORM_S8_UINT:
    case VK_FORMAT_R16_UNORM:
        step = 0x1p-16f;
        break;
    case VK_FORMAT_X8_D24_UNORM_PACK32:
    case VK_FORMAT_D24_UNORM_S8_UINT:
        step = 0x1p-23f;
        break;
    case VK_FORMAT_D32_SFLOAT:
    case VK_FORMAT_D32_SFLOAT_S8_UINT:
    case VK_FORMAT_R32_SFLOAT:
        break;
    default:
        return GPU_FAIL(r->g, GN_ERROR_ARGUMENT, "desc.depth.format is %d, not one of 16, 24 or 32 bits",
                        (int)format);
    }
    r->frame.gbuffer.depth_error =
        camera->is_orthographic ? (vec3){(step + rounding) / beta + slip, 0, 0}
                                : (vec3){0, rounding + slip * alpha / beta, (step + rounding * alpha) / beta};
    return GN_SUCCESS;
}

static gn_result bound_position_error(recording *r, VkFormat format) {
    REQUIRE(r->g, format == VK_FORMAT_R32G32B32A32_SFLOAT || format == VK_FORMAT_R16G16B16A16_SFLOAT,
            "desc.positions.format is %d, not RGBA in floats of 16 or 32 bits", (int)format);
    r->frame.gbuffer.position_error = format == VK_FORMAT_R16G16B16A16_SFLOAT ? 0x1p-9f : 0x1p-21f;
    return GN_SUCCESS;
}

// A mirroring counts as rigid.
static bool is_rigid(const affine *a) {
    bool is_square = affine_is_finite(a);
    for (int i = 0; i < 3; i++)
        for (int j = i; j < 3; j++)
            is_square =
                is_square && fabs(dvec3_dot(affine_column(a, i), affine_column(a, j)) - (i == j)) < 1e-2;
    return is_square;
}

static gn_result describe_gbuffer(recording *r, const gn_camera *camera, const gn_shadow_desc *d) {
    gpu *g = r->g;
    affine world_from_input;
    memcpy(world_from_input.m, d->world_from_input, sizeof world_from_input.m);
    REQUIRE(g, is_rigid(&world_from_input), "desc.world_from_input is not a rotation and an origin");
    REQUIRE(g, d->geometry_gap >= 0 && is_coordinate(d->geometry_gap),
            "desc.geometry_gap is %g, not a length", d->geometry_gap);
    REQUIRE(g, (uint32_t)d->normal_encoding <= GN_NORMAL_OCTAHEDRAL_UNSIGNED,
            "desc.normal_encoding is no gn_normal_encoding");
    float slip = (float)(dvec3_length(dvec3_sub(r->eye, dvec3_from_doubles(camera->position))) * 0x1p-22);
    gbuffer_record *gbuffer = &r->frame.gbuffer;
    *gbuffer = (gbuffer_record){.gap = (has_traits(d) ? 0 : d->geometry_gap) + slip,
                                .normal_encoding = d->normal_encoding,
                                .has_depth = d->depth.view != VK_NULL_HANDLE,
                                .has_positions = d->input == GN_INPUT_POSITIONS};
    affine_to_rows(&world_from_input, r->eye, gbuffer->from_input);
    return gbuffer->has_positions ? bound_position_error(r, d->positions.format)
                                  : bound_depth_error(r, d->depth.format, slip);
}

static gn_result read_traits(recording *r, const gn_shadow_desc *d) {
    REQUIRE(r->g, d->gap_per_distance >= 0 && d->gap_per_distance <= 0.25f,
            "desc.gap_per_distance is %g, not 0 to 0.25", d->gap_per_distance);
    if (d->thin.view)
        TRY(check_image(r->g, &d->thin, "thin"));
    if (d->gap_scales.view)
        TRY(check_image(r->g, &d->gap_scales, "gap_scales"));
    r->has_traits = has_traits(d);
    if (!r->has_traits)
        return GN_SUCCESS;
    r->frame.has_thin = d->thin.view != VK_NULL_HANDLE;
    r->frame.traits = (traits_record){.scaled_gap = d->geometry_gap,
                                      .gap_per_distance = d->gap_per_distance,
                                      .has_gap_scales = d->gap_scales.view != VK_NULL_HANDLE};
    return gn_reserve_array(r, VIEW_TRAITS, sample_count(&r->frame.header), sizeof(uint32_t),
                            &r->frame.traits.words);
}

static gn_result read_gbuffer(recording *r, const gn_camera *camera, const gn_shadow_desc *d,
                              surface_input *input) {
    const gn_image *source = d->input == GN_INPUT_POSITIONS ? &d->positions : &d->depth;
    TRY(check_image(r->g, source, d->input == GN_INPUT_POSITIONS ? "positions" : "depth"));
    if (d->depth.view)
        TRY(check_image(r->g, &d->depth, "depth"));
    if (d->normals.view || d->input != GN_INPUT_DEPTH)
        TRY(check_image(r->g, &d->normals, "normals"));
    TRY(describe_gbuffer(r, camera, d));
    TRY(read_traits(r, d));
    gn_feature kind = d->input == GN_INPUT_SURFACE_NORMALS ? GN_FEATURE_SURFACE_NORMALS
                      : d->normals.view                    ? GN_FEATURE_GBUFFER
                                                           : GN_FEATURE_DEPTH;
    // Every binding needs an image, even one that is not read.
    *input =
        (surface_input){gn_choose_input(r, kind), {d->depth, d->normals, *source, d->thin, d->gap_scales}};
    for (uint32_t i = 0; i < GPU_SAMPLED_IMAGES; i++)
        input->images[i] = input->images[i].view ? input->images[i] : *source;
    return gn_reserve_array(r, VIEW_GATHERED, sample_count(&r->frame.header), sizeof(uvec4),
                            &r->frame.points);
}

gn_result gn_read_input(recording *r, const gn_camera *camera, const gn_shadow_desc *d,
                        surface_input *input) {
    *input = (surface_input){0};
    REQUIRE(r->g, (uint32_t)d->input <= GN_INPUT_POSITIONS, "desc.input is no gn_input_kind");
    return d->input == GN_INPUT_VISIBILITY ? read_visibility(r, d, input) : read_gbuffer(r, camera, d, input);
}
