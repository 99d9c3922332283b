// Each mistake of a host's gets its error, with a message that names the field, and harms nothing.
#include "answers.h"
#include "image.h"
#include "jumble.h"
#include "openness.h"
#include "probe.h"

static jumble made;
static mirror mirrored;
static gn_world *world;
static sight seen;
static answers before;

static void check_refusal(const char *call, gn_result result, gn_result error, const char *field) {
    if (result != error || !strstr(last_message, field))
        fail_msg("%s gives %d, '%s'; not %d naming %s", call, result, last_message, error, field);
}

#define assert_refused(call, error, field) (last_message[0] = '\0', check_refusal(#call, call, error, field))

// `call` uses `desc`, which is `good` but for one field.
#define assert_bad(type, good, field, value, name, call) \
    do {                                                 \
        type desc = good;                                \
        desc.field = value;                              \
        assert_refused(call, GN_ERROR_ARGUMENT, name);   \
    } while (0)

static int build_world(void **state) {
    (void)state;
    made = jumble_make(11, 12, 3);
    seen = sight_of(&made.scene, 24, 16, 1);
    assert_ok(mirror_open(&mirrored, test_host.context, GN_TRACER_BEAM, &made.scene, &made.masks));
    assert_ok(mirror_put_all(&mirrored));
    world = mirrored.world;
    before = answers_draw(&test_host, &mirrored, &seen);
    return 0;
}

static int check_world_is_unharmed(void **state) {
    (void)state;
    answers after = answers_draw(&test_host, &mirrored, &seen);
    bool is_unharmed = answers_count_differences(&before, &after) == 0 && answers_count_lit(&after) > 0;
    answers_free(&test_host, &before);
    answers_free(&test_host, &after);
    mirror_close(&mirrored);
    scene_free(&made.scene);
    return is_unharmed ? 0 : -1;
}

TEST(bad_contexts) {
    gn_context *context;
    gn_context_desc good = host_context_desc();
#define BAD(field, value) \
    assert_bad(gn_context_desc, good, field, value, #field, gn_create_context(&desc, &context))
    BAD(size, sizeof good + 8);
    BAD(get_instance_proc_addr, NULL);
    BAD(instance, NULL);
    BAD(physical_device, NULL);
    BAD(device, NULL);
    BAD(device_info, NULL);
    BAD(enabled_tracers, 1u << GN_TRACER_BEAM);
    BAD(frames_in_flight, 0);
    BAD(frames_in_flight, GN_MAX_FRAMES_IN_FLIGHT + 1);
    good.device_info = NULL;
    BAD(enabled_tracers, 1u << 31);
#undef BAD
    good.device_info = &(VkDeviceCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO};
    assert_refused(gn_create_context(&good, &context), GN_ERROR_UNSUPPORTED, "device_info does not enable");
    assert_null(context);
}

TEST(a_missing_tracer_names_its_extension) {
    static const char *const extensions[] = {[GN_TRACER_QUERY] = VK_KHR_RAY_QUERY_EXTENSION_NAME,
                                             [GN_TRACER_PIPELINE] =
                                                 VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME};
    gn_context_desc desc = host_context_desc();
    VkDeviceCreateInfo without = *desc.device_info;
    without.enabledExtensionCount = 0;
    desc.device_info = &without;
    gn_context *context;
    assert_ok(gn_create_context(&desc, &context));
    const gnr_device_info *device = render_describe_device(test_device);
    gn_world_desc wanted = gn_default_world();
    for (wanted.tracer = GN_TRACER_QUERY; wanted.tracer <= GN_TRACER_PIPELINE; wanted.tracer++) {
        gn_world *refused;
        assert_refused(gn_create_world(context, &wanted, &refused), GN_ERROR_UNSUPPORTED,
                       extensions[wanted.tracer]);
        gn_needs needs = gn_default_needs();
        if (!(wanted.tracer == GN_TRACER_QUERY ? device->has_query : device->has_pipeline))
            assert_refused(gn_get_needs(&desc, wanted.tracer, &needs), GN_ERROR_UNSUPPORTED,
                           extensions[wanted.tracer]);
    }
    gn_destroy_context(context);
}

static gn_mesh_desc one_triangle(void) {
    static const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    gn_mesh_desc desc = gn_default_mesh();
    desc.vertex_count = 3;
    desc.triangle_count = 1;
    desc.positions = corners;
    return desc;
}

TEST(bad_meshes) {
    const float not_finite[9] = {[4] = NAN};
    const uint32_t past_the_end[] = {0, 1, 3};
    gn_mesh mesh;
#define BAD(field, value, name) \
    assert_bad(gn_mesh_desc, one_triangle(), field, value, name, gn_add_mesh(world, &desc, &mesh))
    BAD(size, 0, "size");
    BAD(size, sizeof(gn_mesh_desc) + 8, "size");
    BAD(triangle_count, 0, "triangle_count");
    BAD(triangle_count, GN_MAX_TRIANGLES + 1, "triangle_count");
    BAD(vertex_count, 2, "vertex_count");
    BAD(positions, NULL, "positions");
    BAD(positions, not_finite, "positions[1]");
    BAD(normals, not_finite, "normals[1]");
    BAD(position_stride, 8, "position_stride");
    BAD(indices, past_the_end, "indices[2]");
    BAD(index_type, VK_INDEX_TYPE_NONE_KHR, "index_type");
    BAD(opacity, (gn_opacity)3, "opacity");
    BAD(alpha, NAN, "alpha");
    BAD(transmittance[1], 1.5f, "transmittance[1]");
#undef BAD
    assert_int_equal(mesh.index, 0);
    assert_refused(gn_add_mesh(world, NULL, &mesh), GN_ERROR_ARGUMENT, "desc");
    assert_refused(gn_remove_mesh(world, mirrored.meshes[0]), GN_ERROR_ARGUMENT, "mesh is still used");
    gn_deform_desc deform = gn_default_deform();
    assert_refused(gn_deform_mesh(world, mirrored.meshes[0], &deform), GN_ERROR_ARGUMENT, "deformable");
}

TEST(bad_builds) {
    gn_build_desc good = gn_default_build();
    assert_refused(gn_get_build_desc(world, NULL), GN_ERROR_ARGUMENT, "build");
    assert_ok(gn_get_build_desc(world, &good));
    gn_mesh_desc triangle = one_triangle();
    gn_built_mesh *built;
    assert_int_equal(gn_build_mesh(NULL, &triangle, NULL, &built), GN_ERROR_ARGUMENT);
    assert_refused(gn_build_mesh(&good, &triangle, NULL, NULL), GN_ERROR_ARGUMENT, "built");
#define BAD(field, value) \
    assert_bad(gn_build_desc, good, field, value, #field, gn_build_mesh(&desc, &triangle, NULL, &built))
    BAD(bvh_width, 1);
    BAD(bvh_width, 33);
#undef BAD
#define BAD(field, value, name) \
    assert_bad(gn_mesh_desc, triangle, field, value, name, gn_build_mesh(&good, &desc, NULL, &built))
    BAD(positions, NULL, "positions");
    BAD(alpha_map.index, 1, "alpha_map");
#undef BAD
    assert_null(built);

    gn_mesh mesh;
    assert_refused(gn_add_built_mesh(world, NULL, (gn_alpha_map){0}, &mesh), GN_ERROR_ARGUMENT, "built");
    good.bvh_width = 0;
    assert_ok(gn_build_mesh(&good, &triangle, NULL, &built));
    assert_refused(gn_add_built_mesh(world, built, (gn_alpha_map){0}, &mesh), GN_ERROR_ARGUMENT, "bvh_width");
    assert_false(gn_is_mesh_ready(world, mesh) || gn_is_mesh_ready(NULL, mirrored.meshes[0]));
    gn_release_built_mesh(built);
    gn_release_built_mesh(NULL);
}

TEST(a_built_mesh_needs_the_map_that_it_was_built_with) {
    gn_build_desc build = gn_default_build();
    assert_ok(gn_get_build_desc(world, &build));
    gn_alpha_map_desc texel = gn_default_alpha_map();
    gn_built_alpha_map *built_map;
    gn_alpha_map own, other;
    assert_refused(gn_build_alpha_map(&build, &texel, &built_map), GN_ERROR_ARGUMENT, "width");
    assert_refused(gn_add_built_alpha_map(world, built_map, &own), GN_ERROR_ARGUMENT, "built");
    texel.width = texel.height = 1;
    texel.alphas = &(uint8_t){255};
    assert_ok(gn_build_alpha_map(&build, &texel, &built_map));
    assert_ok(gn_add_built_alpha_map(world, built_map, &own));
    assert_ok(gn_add_alpha_map(world, &texel, &other));

    gn_mesh_desc leaf = one_triangle();
    leaf.opacity = GN_OPACITY_CUTOUT;
    gn_built_mesh *built;
    gn_mesh mesh;
    assert_refused(gn_build_mesh(&build, &leaf, built_map, &built), GN_ERROR_ARGUMENT, "uvs");
    leaf.uvs = leaf.positions;
    assert_ok(gn_build_mesh(&build, &leaf, built_map, &built));
    gn_release_built_alpha_map(built_map);
    assert_refused(gn_add_built_mesh(world, built, (gn_alpha_map){0}, &mesh), GN_ERROR_HANDLE, "map is null");
    assert_refused(gn_add_built_mesh(world, built, other, &mesh), GN_ERROR_ARGUMENT, "map is not the one");
    assert_ok(gn_add_built_mesh(world, built, own, &mesh));
    assert_refused(gn_remove_alpha_map(world, own), GN_ERROR_ARGUMENT, "map is still used");
    gn_release_built_mesh(built);
}

// No call here succeeds, so no address is read.
TEST(bad_device_geometry) {
    gn_mesh_desc triangle = one_triangle();
    gn_mesh_buffers good = gn_default_mesh_buffers();
    good.positions = 256;
    good.bounds_max[0] = 1;
    gn_mesh mesh;
    assert_refused(gn_add_device_mesh(world, &triangle, &good, &mesh), GN_ERROR_ARGUMENT, "CPU memory");
    triangle.positions = NULL;
    assert_refused(gn_add_device_mesh(world, &triangle, NULL, &mesh), GN_ERROR_ARGUMENT, "buffers");
    assert_refused(gn_add_device_mesh(world, &triangle, &good, NULL), GN_ERROR_ARGUMENT, "mesh is null");
#define BAD(field, value, name) \
    assert_bad(gn_mesh_buffers, good, field, value, name, gn_add_device_mesh(world, &triangle, &desc, &mesh))
    BAD(positions, 0, "buffers.positions");
    BAD(positions, 258, "buffers.positions");
    BAD(normals, 258, "buffers.normals");
    BAD(indices, 258, "buffers.indices");
    BAD(position_format, VK_FORMAT_R32G32_SFLOAT, "buffers.position_format");
    BAD(position_scale[1], NAN, "buffers.position_scale[1]");
    BAD(position_offset[2], INFINITY, "buffers.position_offset[2]");
    BAD(bounds_max[1], -1, "buffers.bounds_max[1]");
#undef BAD
#define BAD(field, value, name) \
    assert_bad(gn_mesh_desc, triangle, field, value, name, gn_add_device_mesh(world, &desc, &good, &mesh))
    BAD(triangle_count, 2, "desc.vertex_count");
    BAD(position_stride, 14, "desc.position_stride");
    good.position_format = VK_FORMAT_R16G16B16_SNORM;
    BAD(position_stride, 4, "desc.position_stride");
    BAD(position_stride, 7, "desc.position_stride");
#undef BAD
    assert_int_equal(mesh.index, 0);

    triangle = one_triangle();
    triangle.deformable = true;
    assert_ok(gn_add_mesh(world, &triangle, &mesh));
    gn_deform_desc deform = gn_default_deform();
    deform.positions = 256;
    deform.bounds_max[0] = 1;
#define BAD(field, value, name) \
    assert_bad(gn_deform_desc, deform, field, value, name, gn_deform_mesh(world, mesh, &desc))
    BAD(position_format, VK_FORMAT_UNDEFINED, "desc.position_format");
    BAD(normals, 256, "desc.normals");
#undef BAD
    gn_mesh copy;
    assert_refused(gn_copy_mesh(world, mesh, NULL), GN_ERROR_ARGUMENT, "copy is null");
    assert_refused(gn_copy_mesh(world, mirrored.meshes[0], &copy), GN_ERROR_ARGUMENT, "deformable");
    assert_ok(gn_remove_mesh(world, mesh));
    assert_refused(gn_copy_mesh(world, mesh, &copy), GN_ERROR_HANDLE, "source");
    assert_int_equal(copy.index, 0);
}

TEST(bad_instances_and_lights) {
    gn_instance_desc instance = gn_default_instance();
    instance.mesh = mirrored.meshes[0];
    assert_bad(gn_instance_desc, instance, world_from_object[1][3], NAN, "world_from_object[1][3]",
               gn_set_instance(world, mirrored.instances[0], &desc));
    gn_instance pair[] = {mirrored.instances[0], {0}};
    affine transforms[] = {affine_identity(), affine_identity()};
    const double *numbers = (const double *)transforms;
    assert_refused(gn_set_transforms(world, 2, NULL, numbers), GN_ERROR_ARGUMENT, "instances");
    assert_refused(gn_set_transforms(world, 2, pair, NULL), GN_ERROR_ARGUMENT, "world_from_object");
    assert_refused(gn_set_transforms(world, 2, pair, numbers), GN_ERROR_HANDLE, "instances[1]");
    pair[1] = pair[0];
    transforms[1].m[2][1] = 1e19;
    assert_refused(gn_set_transforms(world, 2, pair, numbers), GN_ERROR_ARGUMENT,
                   "world_from_object[1][2][1]");
    assert_ok(gn_set_transforms(world, 0, NULL, NULL));
    gn_light_desc spot = gn_default_light();
    spot.kind = GN_LIGHT_SPOT;
#define BAD(field, value, name) \
    assert_bad(gn_light_desc, spot, field, value, name, gn_set_light(world, mirrored.lights[0], &desc))
    BAD(kind, (gn_light_kind)3, "kind");
    BAD(id, LIGHT_ID(1), "id");
    BAD(position[2], INFINITY, "position");
    BAD(direction[1], 0, "direction");
    BAD(range, -1, "range");
    BAD(cone_angle, 4, "cone_angle");
    BAD(radius, NAN, "radius");
    BAD(radius, -1, "radius");
#undef BAD
    assert_bad(gn_light_desc, gn_default_light(), radius, 1.6f, "radius",
               gn_set_light(world, mirrored.lights[0], &desc));
}

// Each slot is in use again by the time that its old handle comes back.
TEST(stale_handles) {
    gn_instance instance = mirrored.instances[1];
    gn_light light = mirrored.lights[1];
    assert_ok(mirror_drop_instance(&mirrored, 1));
    assert_ok(mirror_drop_light(&mirrored, 1));
    assert_refused(gn_remove_instance(world, instance), GN_ERROR_HANDLE, "instance");
    assert_ok(mirror_put_all(&mirrored));
    assert_refused(gn_remove_instance(world, instance), GN_ERROR_HANDLE, "instance");
    assert_refused(gn_remove_light(world, light), GN_ERROR_HANDLE, "light");
    assert_refused(gn_remove_light(world, (gn_light){0}), GN_ERROR_HANDLE, "light");
    assert_refused(gn_remove_alpha_map(world, (gn_alpha_map){1000, 1}), GN_ERROR_HANDLE, "map");

    gn_mesh_desc triangle = one_triangle();
    gn_instance_desc desc = gn_default_instance();
    assert_ok(gn_add_mesh(world, &triangle, &desc.mesh));
    assert_ok(gn_remove_mesh(world, desc.mesh));
    assert_refused(gn_add_instance(world, &desc, &instance), GN_ERROR_HANDLE, "desc.mesh");
}

typedef struct furnished_world {
    gn_world *world;
    gn_alpha_map map;
    gn_instance_desc placed; // with its mesh
    gn_instance instance;
    gn_light light;
} furnished_world;

static furnished_world furnish(gn_context *context) {
    furnished_world f = {.placed = gn_default_instance()};
    gn_world_desc desc = gn_default_world();
    gn_alpha_map_desc texel = gn_default_alpha_map();
    texel.width = texel.height = 1;
    texel.alphas = &(uint8_t){255};
    gn_mesh_desc triangle = one_triangle();
    gn_light_desc sun = gn_default_light();
    assert_ok(gn_create_world(context, &desc, &f.world));
    assert_ok(gn_add_alpha_map(f.world, &texel, &f.map));
    assert_ok(gn_add_mesh(f.world, &triangle, &f.placed.mesh));
    assert_ok(gn_add_instance(f.world, &f.placed, &f.instance));
    assert_ok(gn_add_light(f.world, &sun, &f.light));
    assert_int_equal(f.instance.index, 1);
    return f;
}

static void assert_handles_refused(const furnished_world *own, const furnished_world *other) {
    gn_mesh_desc leaf = one_triangle();
    leaf.opacity = GN_OPACITY_CUTOUT;
    leaf.uvs = leaf.positions;
    leaf.alpha_map = other->map;
    gn_deform_desc deform = gn_default_deform();
    gn_light_desc sun = gn_default_light();
#define BAD(function, name, ...) assert_refused(function(own->world, __VA_ARGS__), GN_ERROR_HANDLE, name)
    BAD(gn_remove_alpha_map, "map", other->map);
    BAD(gn_add_mesh, "desc.alpha_map", &leaf, &(gn_mesh){0});
    BAD(gn_remove_mesh, "mesh", other->placed.mesh);
    BAD(gn_deform_mesh, "mesh", other->placed.mesh, &deform);
    BAD(gn_add_instance, "desc.mesh", &other->placed, &(gn_instance){0});
    BAD(gn_set_instance, "desc.mesh", own->instance, &other->placed);
    BAD(gn_set_instance, "instance", other->instance, &own->placed);
    BAD(gn_remove_instance, "instance", other->instance);
    BAD(gn_set_light, "light", other->light, &sun);
    BAD(gn_remove_light, "light", other->light);
#undef BAD
}

// The worlds are furnished alike, so their handles have the same indices.
TEST(handles_of_other_worlds) {
    gn_context_desc desc = host_context_desc();
    gn_context *contexts[2];
    for (int i = 0; i < 2; i++)
        assert_ok(gn_create_context(&desc, &contexts[i]));
    furnished_world first = furnish(contexts[0]), sibling = furnish(contexts[0]),
                    stranger = furnish(contexts[1]);
    assert_handles_refused(&first, &sibling);
    assert_handles_refused(&first, &stranger);

    // Each of these is likely to get the memory of the one before.
    gn_destroy_world(sibling.world);
    furnished_world heir = furnish(contexts[0]);
    assert_handles_refused(&heir, &sibling);
    gn_destroy_context(contexts[1]);
    assert_ok(gn_create_context(&desc, &contexts[1]));
    heir = furnish(contexts[1]);
    assert_handles_refused(&heir, &stranger);
    for (int i = 0; i < 2; i++)
        gn_destroy_context(contexts[i]);
}

static gn_view *create_view(void) {
    gn_view_desc desc = view_desc_of(&seen);
    gn_view *view;
    assert_ok(gn_create_view(world, &desc, &view));
    return view;
}

TEST(bad_views) {
    gn_view *view;
#define BAD(field, value) \
    assert_bad(gn_view_desc, view_desc_of(&seen), field, value, #field, gn_create_view(world, &desc, &view))
    BAD(width, 0);
    BAD(height, GN_MAX_VIEW_SIZE + 1);
    BAD(samples, 2);
#undef BAD
    assert_refused(gn_resize_view(create_view(), 8, 0), GN_ERROR_ARGUMENT, "height");
}

TEST(regions_that_are_not_whole_tiles) {
    gn_view *view = create_view();
    assert_ok(gn_resize_view(view, 40, 40));
    const struct {
        gn_region region;
        const char *field;
    } cases[] = {{{sizeof(gn_region), 8, 0, 16, 16, 0, 0}, "region.x"},
                 {{sizeof(gn_region), 0, 48, 16, 16, 0, 0}, "region.y"},
                 {{sizeof(gn_region), 16, 0, 20, 16, 0, 0}, "region.width"},
                 {{sizeof(gn_region), 0, 0, 16, 0, 0, 0}, "region.height"},
                 {{sizeof(gn_region), 0, 0, 16, 16, 2, 1}, "region.first_light_id"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(gn_set_region(view, &cases[i].region), GN_ERROR_ARGUMENT, cases[i].field);
}

TEST(bad_recordings) {
    gn_view *view = create_view();
    gn_camera camera = sight_camera(&seen), flat = gn_default_camera();
    gn_shadow_desc good = gn_default_shadows();
    good.buffer = before.visibility->address;
    gn_visibility_desc nowhere = gn_default_visibility();
    assert_refused(mirror_record(&mirrored, test_host.commands[0], &seen), GN_ERROR_ARGUMENT,
                   "gn_begin_frame");

    VkCommandBuffer commands = host_begin(&test_host);
    assert_refused(gn_record_shadows(view, commands, &camera, &good), GN_ERROR_ARGUMENT, "gn_record_world");
    assert_bad(gn_update_desc, gn_default_update(), focus[0], NAN, "focus",
               gn_record_world(world, commands, &desc));
    assert_ok(mirror_record(&mirrored, commands, &seen));
    assert_refused(gn_record_shadows(view, NULL, &camera, &good), GN_ERROR_ARGUMENT, "commands");
    assert_refused(gn_record_shadows(view, commands, &flat, &good), GN_ERROR_ARGUMENT, "clip_from_relative");
    assert_bad(gn_camera, camera, position[1], NAN, "position",
               gn_record_shadows(view, commands, &desc, &good));
    assert_refused(gn_record_visibility(view, commands, &camera, &nowhere), GN_ERROR_ARGUMENT, "visibility");
#define BAD(field, value, name) \
    assert_bad(gn_shadow_desc, good, field, value, name, gn_record_shadows(view, commands, &camera, &desc))
    BAD(input, (gn_input_kind)4, "input");
    BAD(input, GN_INPUT_DEPTH, "depth");
    BAD(buffer, 0, "buffer");
    BAD(penumbra_rays, 0, "penumbra_rays");
    BAD(penumbra_rays, GN_MAX_PENUMBRA_RAYS + 1, "penumbra_rays");
#undef BAD
    nowhere.visibility = good.buffer;
    assert_bad(gn_visibility_desc, nowhere, layer, GN_MAX_LAYERS + 1, "layer",
               gn_record_visibility(view, commands, &camera, &desc));
    assert_ok(gn_record_shadows(view, commands, &camera, &good));
    assert_refused(gn_record_light_image(view, commands, LIGHT_ID(0), VK_NULL_HANDLE), GN_ERROR_ARGUMENT,
                   "image");
    host_submit(&test_host);
}

TEST(bad_points) {
    gn_view *view = create_view();
    gn_points_desc good = gn_default_points();
    good.count = 3;
    good.points = before.visibility->address;
    VkCommandBuffer commands = host_begin(&test_host);
    assert_refused(gn_record_points(view, commands, &good), GN_ERROR_ARGUMENT, "gn_record_world");
    assert_ok(mirror_record(&mirrored, commands, &seen));
    assert_refused(gn_record_points(view, commands, NULL), GN_ERROR_ARGUMENT, "desc");
#define BAD(field, value, name) \
    assert_bad(gn_points_desc, good, field, value, name, gn_record_points(view, commands, &desc))
    BAD(count, 0, "count");
    BAD(count, GN_MAX_POINTS + 1, "count");
    BAD(points, 0, "points");
    BAD(points, good.points + 8, "points");
    BAD(origin[2], NAN, "origin");
    BAD(radius, NAN, "radius");
    BAD(geometry_gap, -1, "geometry_gap");
    BAD(penumbra_rays, 0, "penumbra_rays");
#undef BAD
    // Points have no picture.
    assert_ok(gn_record_points(view, commands, &good));
    assert_bad(gn_sky_desc, gn_default_sky(), far_side, true, "far_side",
               gn_record_sky(view, commands, &desc));
    host_image image = image_create(&test_host, commands, VK_FORMAT_R8_UNORM, seen.width, seen.height);
    assert_refused(gn_record_light_image(view, commands, LIGHT_ID(0), image.view), GN_ERROR_ARGUMENT,
                   "gn_record_shadows");
    host_submit(&test_host);
    host_finish(&test_host);
    image_destroy(&test_host, &image);
}

static const gn_direction zenith = {{0, 1, 0}, 1};

static void record_mask(gn_view *view, VkCommandBuffer commands) {
    gn_camera camera = sight_camera(&seen);
    gn_shadow_desc desc = gn_default_shadows();
    desc.buffer = before.visibility->address;
    assert_ok(gn_record_shadows(view, commands, &camera, &desc));
}

static void assert_sums_refused(gn_view *view, VkCommandBuffer commands, const char *remedy) {
    gn_sum_desc sum = sum_of(&zenith, 1);
    gn_sky_desc sky = gn_default_sky();
    assert_refused(gn_record_sum(view, commands, &sum), GN_ERROR_ARGUMENT, remedy);
    assert_refused(gn_record_sky(view, commands, &sky), GN_ERROR_ARGUMENT, remedy);
}

TEST(sums_out_of_order) {
    gn_view *view = create_view();
    assert_sums_refused(NULL, test_host.commands[0], "");
    assert_sums_refused(view, test_host.commands[0], "gn_begin_frame");
    VkCommandBuffer commands = host_begin(&test_host);
    assert_sums_refused(view, commands, "call gn_record_world");
    assert_ok(mirror_record(&mirrored, commands, &seen));
    assert_sums_refused(view, commands, "call gn_record_shadows");
    host_image image = image_create(&test_host, commands, VK_FORMAT_R8G8B8A8_UNORM, seen.width, seen.height);
    assert_refused(gn_record_sky_image(view, commands, image.view), GN_ERROR_ARGUMENT, "gn_record_shadows");
    record_mask(view, commands);
    assert_sums_refused(view, NULL, "commands");
    assert_refused(gn_record_sky_image(view, commands, VK_NULL_HANDLE), GN_ERROR_ARGUMENT, "image");

    // After each of these the mask's surfaces may name triangles that are no longer there.
    assert_ok(mirror_record(&mirrored, commands, &seen));
    assert_sums_refused(view, commands, "gn_record_world");
    record_mask(view, commands);
    gn_camera camera = sight_camera(&seen);
    gn_visibility_desc visibility = gn_default_visibility();
    visibility.visibility = before.visibility->address;
    assert_ok(gn_record_visibility(view, commands, &camera, &visibility));
    assert_sums_refused(view, commands, "gn_record_visibility");
    record_mask(view, commands);
    host_submit(&test_host);
    commands = host_begin(&test_host);
    assert_ok(mirror_record(&mirrored, commands, &seen));
    assert_sums_refused(view, commands, "call gn_record_shadows");
    host_submit(&test_host);
    host_finish(&test_host);
    image_destroy(&test_host, &image);
}

TEST(bad_sums) {
    gn_view *view = create_view();
    VkCommandBuffer commands = host_begin(&test_host);
    assert_ok(mirror_record(&mirrored, commands, &seen));
    record_mask(view, commands);
    assert_refused(gn_record_sum(view, commands, NULL), GN_ERROR_ARGUMENT, "desc");
    const gn_direction good[] = {zenith, zenith};
#define BAD(field, value, name) \
    assert_bad(gn_sum_desc, sum_of(good, 2), field, value, name, gn_record_sum(view, commands, &desc))
    BAD(size, sizeof(gn_sum_desc) + 8, "size");
    BAD(count, 0, "count");
    BAD(count, GN_MAX_DIRECTIONS + 1, "count");
    BAD(directions, NULL, "directions");
    BAD(reach, -1, "desc.reach");
    BAD(reach, NAN, "desc.reach");
    BAD(contact_reach, NAN, "contact_reach");
    const gn_direction bad[] = {{{0, 0, 0}, 1},  {{1, NAN, 0}, 1}, {{INFINITY, 0, 0}, 1},
                                {{1, 0, 0}, -1}, {{1, 0, 0}, NAN}, {{1, 0, 0}, INFINITY}};
    for (uint32_t i = 0; i < COUNT_OF(bad); i++) {
        const gn_direction pair[] = {zenith, bad[i]};
        BAD(directions, pair, i < 3 ? "directions[1].toward" : "directions[1].weight");
    }
#undef BAD
    host_submit(&test_host);
}

TEST(bad_sensors) {
    gn_view *view = create_view();
    const gn_direction pair[] = {zenith, zenith}, heavy[] = {zenith, {{1, 0, 0}, 1.5f}};
    const gn_direction overflowing[] = {zenith, zenith, zenith, zenith};
    gn_sensors_desc good = gn_default_sensors();
    good.count = 1;
    good.sensors = good.sums = 8;
    good.direction_count = 2;
    good.directions = pair;
    VkCommandBuffer commands = host_begin(&test_host);
    assert_refused(gn_record_sensors(view, commands, &good), GN_ERROR_ARGUMENT, "gn_record_world");
    assert_ok(mirror_record(&mirrored, commands, &seen));
    assert_refused(gn_record_sensors(view, commands, NULL), GN_ERROR_ARGUMENT, "desc");
#define BAD(field, value, name) \
    assert_bad(gn_sensors_desc, good, field, value, name, gn_record_sensors(view, commands, &desc))
    BAD(count, 0, "desc.count");
    BAD(count, GN_MAX_SENSORS + 1, "desc.count");
    BAD(sensors, 0, "desc.sensors");
    BAD(sums, 12, "desc.sums");
    BAD(origin[1], NAN, "desc.origin");
    BAD(direction_count, 0, "direction_count");
    BAD(direction_count, GN_MAX_DIRECTIONS + 1, "direction_count");
    BAD(directions, NULL, "desc.directions");
    BAD(directions, heavy, "directions[1].weight");
    BAD(group_count, 0, "group_count");
    BAD(group_count, GN_MAX_DIRECTIONS + 1, "group_count");
    BAD(groups, ((const uint32_t[]){0, 1}), "groups[1]");
    good.directions = overflowing;
    BAD(direction_count, 4, "group 0");
    good.group_count = GN_MAX_DIRECTIONS;
    BAD(count, GN_MAX_SENSOR_RAYS / GN_MAX_DIRECTIONS + 1, "desc.count");
#undef BAD
    host_submit(&test_host);
}

TEST(bad_skies) {
    gn_view *view = create_view();
    VkCommandBuffer commands = host_begin(&test_host);
    assert_ok(mirror_record(&mirrored, commands, &seen));
    record_mask(view, commands);
    assert_refused(gn_record_sky(view, commands, NULL), GN_ERROR_ARGUMENT, "desc");
    const float even[] = {1, 1}, negative[] = {1, -1}, endless[] = {1, INFINITY}, unknown[] = {1, NAN};
    gn_sky_desc good = gn_default_sky();
    good.brightness = even;
    good.brightness_width = 2;
    good.brightness_height = 1;
#define BAD(field, value, name) \
    assert_bad(gn_sky_desc, good, field, value, name, gn_record_sky(view, commands, &desc))
    BAD(size, 0, "size");
    BAD(rays, 0, "rays");
    BAD(rays, GN_MAX_SKY_RAYS + 1, "rays");
    BAD(reach, NAN, "desc.reach");
    BAD(contact_reach, -1, "contact_reach");
    BAD(brightness_width, 0, "brightness_width");
    BAD(brightness_height, GN_MAX_SKY_SIDE + 1, "_height");
    BAD(brightness, negative, "brightness[1]");
    BAD(brightness, endless, "brightness[1]");
    BAD(brightness, unknown, "brightness[1]");
#undef BAD
    host_submit(&test_host);

    gn_camera camera = sight_camera(&seen);
    gn_estimate estimate = gn_default_estimate();
    good.rays = 0;
    assert_bad(gn_shadow_desc, gn_default_shadows(), estimated_sky, &good, "estimated_sky.rays",
               gn_estimate_shadows(view, &camera, &desc, &estimate));
}

TEST(bad_alpha_maps) {
    gn_alpha_map_desc good = gn_default_alpha_map();
    good.width = good.height = 1;
    good.alphas = &(uint8_t){255};
    gn_mesh_desc leaf = one_triangle();
    leaf.opacity = GN_OPACITY_CUTOUT;
#define BAD(field, value) \
    assert_bad(gn_alpha_map_desc, good, field, value, #field, gn_add_alpha_map(world, &desc, &leaf.alpha_map))
    BAD(width, 0);
    BAD(height, 32769);
    BAD(alphas, NULL);
    BAD(texel_stride, 0);
    BAD(transmittance_stride, 2);
    BAD(wrap_v, (gn_wrap)3);
#undef BAD
    assert_ok(gn_add_alpha_map(world, &good, &leaf.alpha_map));
    gn_mesh mesh;
    assert_refused(gn_add_mesh(world, &leaf, &mesh), GN_ERROR_ARGUMENT, "uvs");
    leaf.uvs = leaf.positions;
    assert_ok(gn_add_mesh(world, &leaf, &mesh));
    assert_refused(gn_remove_alpha_map(world, leaf.alpha_map), GN_ERROR_ARGUMENT, "map is still used");
    assert_ok(gn_remove_mesh(world, mesh));
    assert_ok(gn_remove_alpha_map(world, leaf.alpha_map));
    assert_refused(gn_add_mesh(world, &leaf, &mesh), GN_ERROR_HANDLE, "alpha_map");
}

// A host built with an older header has shorter descriptors. What lies past them is neither read nor written.
TEST(shorter_descriptors_get_the_defaults) {
    gn_mesh_desc triangle = one_triangle();
    triangle.size = offsetof(gn_mesh_desc, opacity);
    memset((char *)&triangle + triangle.size, 0xff, sizeof triangle - triangle.size);
    gn_mesh mesh;
    assert_ok(gn_add_mesh(world, &triangle, &mesh));

    gn_view_desc desc = view_desc_of(&seen);
    desc.size = offsetof(gn_view_desc, samples);
    desc.samples = 99;
    gn_view *view;
    assert_ok(gn_create_view(world, &desc, &view));

    gn_stats stats = {.size = offsetof(gn_stats, geometry_bytes), .geometry_bytes = 12345};
    assert_ok(gn_get_stats(view, &stats));
    assert_int_equal(stats.tracer, GN_TRACER_BEAM);
    assert_int_equal(stats.size, offsetof(gn_stats, geometry_bytes));
    assert_int_equal(stats.geometry_bytes, 12345);
}

TEST(bad_preparations) {
    gn_view_desc size = view_desc_of(&seen);
    gn_view *view;
    assert_ok(gn_create_view(world, &size, &view));
    gn_prepare_desc good = gn_default_prepare();
    good.features = GN_FEATURE_DEPTH;
#define BAD(field, value) \
    assert_bad(gn_prepare_desc, good, field, value, #field, gn_prepare_pipelines(view, &desc))
    BAD(size, 0);
    BAD(features, GN_FEATURE_CUTOUTS);
    BAD(features, GN_FEATURE_DEPTH | 1u << 30);
    BAD(penumbra_rays, 0);
    BAD(penumbra_rays, GN_MAX_PENUMBRA_RAYS + 1);
    BAD(least_pixels, UINT32_MAX);
#undef BAD
    assert_refused(gn_prepare_pipelines(view, NULL), GN_ERROR_ARGUMENT, "desc");
    assert_int_equal(gn_prepare_pipelines(NULL, &good), GN_ERROR_ARGUMENT);
}

#define IN_A_WORLD(test) cmocka_unit_test_setup_teardown(test, build_world, check_world_is_unharmed)

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        IN_A_WORLD(bad_contexts),
        IN_A_WORLD(a_missing_tracer_names_its_extension),
        IN_A_WORLD(bad_meshes),
        IN_A_WORLD(bad_builds),
        IN_A_WORLD(a_built_mesh_needs_the_map_that_it_was_built_with),
        IN_A_WORLD(bad_device_geometry),
        IN_A_WORLD(bad_instances_and_lights),
        IN_A_WORLD(stale_handles),
        IN_A_WORLD(bad_views),
        IN_A_WORLD(bad_preparations),
        IN_A_WORLD(regions_that_are_not_whole_tiles),
        IN_A_WORLD(bad_recordings),
        IN_A_WORLD(bad_points),
        IN_A_WORLD(sums_out_of_order),
        IN_A_WORLD(bad_sums),
        IN_A_WORLD(bad_sensors),
        IN_A_WORLD(bad_skies),
        IN_A_WORLD(handles_of_other_worlds),
        IN_A_WORLD(bad_alpha_maps),
        IN_A_WORLD(shorter_descriptors_get_the_defaults),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_host, close_test_host);
}
