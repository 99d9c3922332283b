// What a host adds to a scene and removes from it, and the numbers and names that it knows them by.
#include "gltf/document.h"
#include "yard.h"

#include <gnomon/study.h>

// The yard is cut into cells of 2 x 2, each of which may hold a tile.
#define CELLS 16

typedef struct frame {
    uint8_t picture[YARD_AREA][4];
    int32_t instances[YARD_AREA], objects[YARD_AREA], materials[YARD_AREA];
} frame;

static gnr_visibility visibility;
static gnr_tracer tracer;

// Without GNOMON_DEVICE it takes a Vulkan device.
static int open_either_device(void **state) {
    if (open_device(state) != 0 || getenv("GNOMON_DEVICE"))
        return !device;
    gnr_device *vulkan = open_vulkan_device();
    gnr_close_device(device);
    device = vulkan;
    return 0;
}

static gnr_renderer *create_renderer(gnr_scene *scene) {
    gnr_renderer_desc desc = gnr_default_renderer();
    desc.width = desc.height = YARD_SIDE;
    desc.samples = 1;
    desc.visibility = visibility;
    desc.tracer = tracer;
    gnr_renderer *r = gnr_create_renderer(device, scene, &desc, error);
    assert_works(r);
    return r;
}

static frame draw(gnr_renderer *r) {
    gnr_camera camera = yard_camera();
    gnr_frame_desc desc = gnr_default_frame();
    desc.outputs =
        GNR_OUTPUT_PICTURE | GNR_OUTPUT_INSTANCE_IDS | GNR_OUTPUT_OBJECT_IDS | GNR_OUTPUT_MATERIAL_IDS;
    desc.keeps_floats = desc.counts_glass = true;
    desc.sky_rays = 0;
    frame f;
    assert_works(
        gnr_draw(r, &camera, &desc, error) &&
        gnr_read(r, GNR_OUTPUT_PICTURE, GNR_FORMAT_SRGB8, f.picture, sizeof f.picture, error) &&
        gnr_read(r, GNR_OUTPUT_INSTANCE_IDS, GNR_FORMAT_VALUES, f.instances, sizeof f.instances, error) &&
        gnr_read(r, GNR_OUTPUT_OBJECT_IDS, GNR_FORMAT_VALUES, f.objects, sizeof f.objects, error) &&
        gnr_read(r, GNR_OUTPUT_MATERIAL_IDS, GNR_FORMAT_VALUES, f.materials, sizeof f.materials, error));
    return f;
}

static frame draw_afresh(gnr_scene *scene) {
    gnr_renderer *r = create_renderer(scene);
    frame f = draw(r);
    gnr_destroy_renderer(r);
    return f;
}

static frame draw_as_afresh(gnr_renderer *r, gnr_scene *scene) {
    frame followed = draw(r), fresh = draw_afresh(scene);
    assert_memory_equal(&followed, &fresh, sizeof fresh);
    return followed;
}

static gnr_stats stats_of(gnr_renderer *r) {
    gnr_stats stats = gnr_default_stats();
    assert_works(gnr_finish(r, &stats, error));
    return stats;
}

static gnr_instance_desc instance_of(const gnr_scene *scene, uint32_t index) {
    gnr_instance_desc instance = gnr_default_instance();
    assert_works(gnr_get_instance(scene, index, &instance, error));
    return instance;
}

static size_t pixel_at(double x, double z) {
    return (size_t)(4 * (z + 4)) * YARD_SIDE + (size_t)(4 * (x + 4));
}

static void assert_refused(bool succeeded, const char *cause) {
    assert_false(succeeded);
    if (!strstr(error, cause))
        fail_msg("'%s' does not say '%s'", error, cause);
}

static void finish_with(gnr_renderer *r, gnr_scene *scene) {
    gnr_destroy_renderer(r);
    gnr_destroy_scene(scene);
}

static gnr_scene *load_document(void) {
    blob file = document_as_binary();
    gnr_load_desc load = gnr_default_load();
    load.path = write_file("edits.glb", file.data, file.size);
    free(file.data);
    gnr_scene *scene = gnr_load_scene(&load, error);
    assert_works(scene);
    return scene;
}

static int add_flat_triangle(float x) {
    return FLOATS("VEC3", x, 0, 0, x, 0, 1, x + 1, 0, 0);
}

// In the group "Room", "Desk" has two primitives at z = 2, "Chairs" has two copies at z = -2, and "Wire" is a
// line.
static gnr_scene *load_room(void) {
    start_document();
    set("materials", "[{'name': 'Oak'}, {}]");
    set("meshes/0/primitives", "[{'material': 0, 'attributes': {'POSITION': %d}}]", add_flat_triangle(0));
    append("meshes/0/primitives", "{'material': 1, 'attributes': {'POSITION': %d}}", add_flat_triangle(2));
    set("meshes/1", "{'name': 'Seat', 'primitives': [{'material': 1, 'attributes': {'POSITION': %d}}]}",
        add_flat_triangle(0));
    set("meshes/2/primitives", "[{'mode': 1, 'material': 0, 'attributes': {'POSITION': %d}}]",
        FLOATS("VEC3", -3, 0, 3, -2, 0, 3));
    set("nodes",
        "[{'name': 'Room', 'children': [1, 2, 3]}, {'name': 'Desk', 'mesh': 0, 'translation': [0, 0, 2]},"
        " {'name': 'Chairs', 'mesh': 1}, {'name': 'Wire', 'mesh': 2}]");
    set("nodes/2/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", "%d",
        FLOATS("VEC3", 0, 0, -2, 2, 0, -2));
    return load_document();
}

static uint32_t find(const gnr_scene *scene, const char *name) {
    bool marks[32];
    uint32_t bits = 0;
    assert_works(gnr_find_instances(scene, name, marks, error));
    for (uint32_t i = 0; i < contents_of(scene).instance_count; i++)
        bits |= (uint32_t)marks[i] << i;
    return bits;
}

TEST(a_node_is_one_object_and_each_of_its_copies_another) {
    static const struct {
        double x, z;
        const char *name, *material;
        uint32_t object;
    } wanted[] = {{0.2, 2.2, "Desk", "Oak", 0},
                  {2.2, 2.2, "Desk", "materials[1]", 0},
                  {0.2, -1.8, "Chairs", "materials[1]", 1},
                  {2.2, -1.8, "Chairs", "materials[1]", 2},
                  {NAN, NAN, "Wire", "Oak", 3},
                  {-3, -3, "ground", "ground", 4}};
    gnr_scene *scene = load_room();
    gnr_stage_desc stage = gnr_default_stage();
    stage.ground = GNR_GROUND_ON;
    assert_works(gnr_stage_scene(scene, &stage, error));
    assert_int_equal(contents_of(scene).object_count, 5);
    frame f = draw_afresh(scene);
    for (uint32_t i = 0; i < 6; i++) {
        gnr_instance_desc instance = instance_of(scene, i);
        const char *material;
        assert_works(gnr_get_material_name(scene, instance.material, &material, error));
        assert_string_equal(instance.name, wanted[i].name);
        assert_string_equal(material, wanted[i].material);
        assert_int_equal(instance.object, wanted[i].object);
        size_t at = isnan(wanted[i].x) ? 0 : pixel_at(wanted[i].x, wanted[i].z);
        assert_true(at == 0 || (f.instances[at] == (int)i + 1 && f.objects[at] == (int)instance.object + 1 &&
                                f.materials[at] == (int)instance.material + 1));
    }
    assert_int_equal(instance_of(scene, 4).material, instance_of(scene, 0).material);

    gnr_instance_desc chair = instance_of(scene, 2);
    chair.world_from_object[0][3] = -2;
    assert_works(gnr_set_instance(scene, 2, &chair, error) && gnr_remove_instance(scene, 4, error));
    assert_true(find(scene, "Room") == 0xf && find(scene, "seat") == 0xc && find(scene, "O*") == 1 &&
                find(scene, "ground") == 0x20);
    assert_refused(gnr_find_instances(scene, "Dusk", (bool[6]){0}, error), "did you mean 'Desk'");
    assert_refused(gnr_find_instances(scene, "Wire", (bool[6]){0}, error), "no node, mesh or material");
    gnr_destroy_scene(scene);
}

static uint32_t roll(uint32_t *seed, uint32_t sides) {
    *seed = *seed * 1664525 + 1013904223;
    return (*seed >> 16) % sides;
}

static void put_in_cell(gnr_instance_desc *tile, uint32_t cell) {
    uint32_t row = cell / 4;
    tile->world_from_object[0][0] = tile->world_from_object[2][2] = 0.5;
    tile->world_from_object[0][3] = 2.0 * (cell % 4) - 3;
    tile->world_from_object[1][3] = 0.5 + 0.03 * cell;
    tile->world_from_object[2][3] = 2.0 * row - 3;
}

// The four materials are opaque, double-sided, cut out at a corner, and translucent. No instance uses the
// last two.
static gnr_scene *build_tiles(uint32_t tiles[CELLS]) {
    static const float colors[] = {1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1, 1, 1, 1, 1, 1};
    gnr_scene *scene = yard_create(0, 0);
    assert_works(gnr_remove_instance(scene, YARD_ROOF, error));
    for (uint32_t i = 1; i < 4; i++) {
        gnr_mesh_desc mesh = square_mesh();
        mesh.colors = colors;
        gnr_material_desc material = gnr_default_material();
        material.double_sided = i == 1;
        material.alpha_mode = (gnr_alpha_mode)(i - 1);
        material.alpha_cutoff = 0.2f;
        assert_works(gnr_add_mesh(scene, &mesh, NULL, error) &&
                     gnr_add_material(scene, &material, NULL, error));
    }
    for (uint32_t cell = 0; cell < CELLS; cell++) {
        gnr_instance_desc tile = gnr_default_instance();
        tile.mesh = 1 + (cell > 0);
        tile.material = cell % 2;
        put_in_cell(&tile, cell);
        tiles[cell] = GNR_NONE;
        assert_works(cell > 3 || gnr_add_instance(scene, &tile, &tiles[cell], error));
    }
    gnr_stage_desc stage = gnr_default_stage();
    stage.key = 30000;
    stage.ground = GNR_GROUND_OFF;
    assert_works(gnr_stage_scene(scene, &stage, error));
    return scene;
}

static void edit_a_tile(gnr_scene *scene, uint32_t tiles[CELLS], uint32_t *seed) {
    uint32_t cell = roll(seed, CELLS), other = roll(seed, CELLS), choice = roll(seed, 4);
    gnr_instance_desc tile =
        tiles[cell] == GNR_NONE ? gnr_default_instance() : instance_of(scene, tiles[cell]);
    if (tiles[cell] == GNR_NONE) {
        tile.mesh = roll(seed, 4);
        tile.material = roll(seed, 4);
        put_in_cell(&tile, cell);
        assert_works(gnr_add_instance(scene, &tile, &tiles[cell], error));
    } else if (choice < 2) {
        assert_works(gnr_remove_instance(scene, tiles[cell], error));
        tiles[cell] = GNR_NONE;
    } else if (tiles[other] != GNR_NONE) {
        tile.material = roll(seed, 4);
        tile.casts_shadow = choice == 2;
        tile.object = roll(seed, 30);
        assert_works(gnr_set_instance(scene, tiles[cell], &tile, error));
    } else {
        put_in_cell(&tile, other);
        tiles[other] = tiles[cell];
        assert_works(choice == 2 ? gnr_copy_instance(scene, tiles[cell], &tile, &tiles[other], error)
                                 : gnr_set_instance(scene, tiles[cell], &tile, error));
        tiles[cell] = choice == 2 ? tiles[cell] : GNR_NONE;
    }
}

static void edit_a_light(gnr_scene *scene, uint32_t *seed) {
    gnr_light_desc light = gnr_default_light();
    light.kind = (gnr_light_kind)roll(seed, 3);
    light.intensity = 4000;
    light.position[0] = roll(seed, 7) - 3.0;
    light.position[1] = 2;
    light.direction[2] = 0.3;
    if (!gnr_remove_light(scene, roll(seed, 8), NULL))
        assert_works(gnr_add_light(scene, &light, NULL, error));
}

static void assert_tiles(const gnr_scene *scene, const frame *f, const uint32_t tiles[CELLS]) {
    for (uint32_t cell = 0; cell < CELLS; cell++) {
        uint32_t number = tiles[cell] == GNR_NONE ? 0 : tiles[cell], row = cell / 4;
        gnr_instance_desc seen = instance_of(scene, number);
        size_t at = pixel_at(2.0 * (cell % 4) - 3, 2.0 * row - 3);
        assert_int_equal(f->instances[at], number + 1);
        assert_int_equal(f->objects[at], seen.object + 1);
        assert_int_equal(f->materials[at], seen.material + 1);
    }
}

// The second renderer draws seldom, so it meets many changes at once.
static void assert_edits_are_followed(void) {
    uint32_t tiles[CELLS], seed = 19;
    gnr_scene *scene = build_tiles(tiles);
    gnr_renderer *r = create_renderer(scene), *late = create_renderer(scene);
    gnr_renderer_desc desc = gnr_default_renderer();
    assert_works(gnr_get_renderer_desc(r, &desc, error));
    for (uint32_t step = 0; step < 60; step++) {
        for (uint32_t edit = 0; edit <= step % 3; edit++)
            edit_a_tile(scene, tiles, &seed);
        edit_a_light(scene, &seed);
        frame f = draw_as_afresh(r, scene);
        assert_tiles(scene, &f, tiles);
        if (step % 20 == 19)
            draw_as_afresh(late, scene);
    }
    // The CPU device has to part the two instances that it had merged.
    assert_in_range(stats_of(r).uploads, 1, desc.tracer == GNR_TRACER_EMBREE ? 4 : 1);
    gnr_destroy_renderer(late);
    finish_with(r, scene);
}

TEST(renderers_follow_any_edits_of_instances_and_lights_without_uploading_again) {
    gnr_device_info info = gnr_default_device_info();
    assert_works(gnr_get_device_info(device, &info, error));
    for (int is_raster = 0; is_raster <= info.has_raster; is_raster++) {
        visibility = is_raster ? GNR_VISIBILITY_RASTER : GNR_VISIBILITY_TRACED;
        assert_edits_are_followed();
    }
    visibility = GNR_VISIBILITY_AUTO;
}

static uint8_t light_under_roof(gnr_renderer *r) {
    gnr_camera camera = yard_camera();
    camera.world_from_camera[1][3] = 0.9;
    camera.near_plane = 0.1;
    gnr_frame_desc desc = gnr_default_frame();
    desc.outputs = GNR_OUTPUT_LIGHT;
    uint8_t light[YARD_AREA][4];
    assert_works(gnr_draw(r, &camera, &desc, error) &&
                 gnr_read(r, GNR_OUTPUT_LIGHT, GNR_FORMAT_SRGB8, light, sizeof light, error));
    return light[pixel_at(0, 0)][0];
}

// The floor comes before the roof in a driver's TLAS.
TEST(an_instance_that_casts_no_shadow_takes_none_from_another) {
    gnr_device_info info = gnr_default_device_info();
    assert_works(gnr_get_device_info(device, &info, error));
    tracer = info.has_query ? GNR_TRACER_QUERY : GNR_TRACER_AUTO;
    gnr_scene *scene = yard_staged(0, 0);
    gnr_renderer *r = NULL;
    for (uint32_t step = 0; step < 3; step++) {
        uint32_t index = step == 0 ? 0 : YARD_ROOF;
        gnr_instance_desc instance = instance_of(scene, index);
        instance.casts_shadow = step == 2;
        assert_works(gnr_set_instance(scene, index, &instance, error));
        r = r ? r : create_renderer(scene);
        assert_int_equal(light_under_roof(r), step == 1 ? 255 : 0);
    }
    tracer = GNR_TRACER_AUTO;
    finish_with(r, scene);
}

TEST(moving_one_still_instance_after_another_takes_few_uploads) {
    gnr_scene *scene = yard_create(0, 0);
    gnr_mesh_desc mesh = square_mesh();
    gnr_instance_desc tile = gnr_default_instance();
    for (uint32_t cell = 0; cell < CELLS; cell++) {
        put_in_cell(&tile, cell);
        assert_works(gnr_add_mesh(scene, &mesh, &tile.mesh, error) &&
                     gnr_add_instance(scene, &tile, NULL, error));
    }
    assert_works(gnr_stage_scene(scene, NULL, error));
    gnr_renderer *r = create_renderer(scene);
    for (uint32_t i = 2; i < 2 + CELLS; i++) {
        tile = instance_of(scene, i);
        tile.world_from_object[0][3] += 0.5;
        assert_works(i % 2 ? gnr_set_instance(scene, i, &tile, error) : gnr_remove_instance(scene, i, error));
        draw_as_afresh(r, scene);
    }
    assert_in_range(stats_of(r).uploads, 1, 4);
    finish_with(r, scene);
}

static void add_draw_and_remove(gnr_scene *scene, gnr_renderer *r, bool makes_assets) {
    static const uint8_t texels[4 * 64] = {0};
    gnr_mesh_desc mesh = square_mesh();
    gnr_material_desc material = gnr_default_material();
    material.texels = texels;
    material.texture_width = material.texture_height = 8;
    gnr_instance_desc tile = gnr_default_instance();
    put_in_cell(&tile, 0);
    uint32_t instance = GNR_NONE, light = GNR_NONE;
    assert_works(!makes_assets || (gnr_add_mesh(scene, &mesh, &tile.mesh, error) &&
                                   gnr_add_material(scene, &material, &tile.material, error)));
    assert_works(gnr_add_instance(scene, &tile, &instance, error) &&
                 gnr_add_light(scene, NULL, &light, error));
    assert_int_equal(draw(r).instances[pixel_at(-3, -3)], 3);
    assert_works(gnr_remove_instance(scene, instance, error) && gnr_remove_light(scene, light, error));
    assert_works(!makes_assets || (gnr_remove_mesh(scene, tile.mesh, error) &&
                                   gnr_remove_material(scene, tile.material, error)));
}

TEST(adding_and_removing_leaves_nothing_behind) {
    for (int makes_assets = 0; makes_assets < 2; makes_assets++) {
        gnr_scene *scene = yard_staged(0, 0);
        gnr_renderer *r = create_renderer(scene);
        frame before = draw(r);
        gnr_scene_info counts[2];
        gnr_stats stats[2];
        for (int round = 0; round < 2; round++) {
            for (int cycle = 0; cycle < 10; cycle++)
                add_draw_and_remove(scene, r, makes_assets);
            counts[round] = contents_of(scene);
            stats[round] = stats_of(r);
        }
        assert_memory_equal(&counts[0], &counts[1], offsetof(gnr_scene_info, generator));
        assert_int_equal(counts[1].triangle_count, 4);
        assert_int_equal(stats[0].memory_bytes[GNR_MEMORY_GEOMETRY],
                         stats[1].memory_bytes[GNR_MEMORY_GEOMETRY]);
        assert_int_equal(stats[1].uploads, makes_assets ? 21 : 1);
        frame after = draw(r);
        assert_memory_equal(&before, &after, sizeof after);
        finish_with(r, scene);
    }
}

TEST(a_removed_number_is_refused_until_it_is_taken_again) {
    gnr_scene *scene = yard_staged(0, 0);
    gnr_renderer *r = create_renderer(scene);
    gnr_instance_desc instance = gnr_default_instance();
    gnr_light_desc light = gnr_default_light();
    gnr_frame_desc shown = gnr_default_frame();
    shown.light = 0;
    assert_refused(gnr_remove_mesh(scene, 0, error), "mesh 0 is still used by 2");
    assert_refused(gnr_remove_material(scene, 0, error), "material 0 is still used by 2");
    assert_refused(gnr_remove_instance(scene, 2, error), "instance_count is 2");
    assert_works(gnr_remove_instance(scene, 0, error) && gnr_remove_light(scene, 0, error));
    assert_refused(gnr_remove_instance(scene, 0, error), "that instance has been removed");
    assert_refused(gnr_get_instance(scene, 0, &instance, error), "that instance has been removed");
    assert_refused(gnr_copy_instance(scene, 0, NULL, NULL, error), "that instance has been removed");
    assert_refused(gnr_set_light(scene, 0, &light, error), "that light has been removed");
    assert_refused(gnr_draw(r, NULL, &shown, error), "that light has been removed");
    assert_int_equal(draw(r).instances[pixel_at(0, 0)], YARD_ROOF + 1);

    assert_works(gnr_remove_instance(scene, YARD_ROOF, error));
    assert_int_equal(draw_as_afresh(r, scene).instances[pixel_at(0, 0)], 0);
    assert_works(gnr_remove_mesh(scene, 0, error) && gnr_remove_material(scene, 0, error) &&
                 gnr_meter_scene(scene, error));
    assert_int_equal(draw_as_afresh(r, scene).instances[pixel_at(0, 0)], 0);
    assert_refused(gnr_add_instance(scene, NULL, NULL, error), "that mesh has been removed");
    gnr_mesh_desc mesh = square_mesh();
    assert_works(gnr_add_mesh(scene, &mesh, NULL, error) && gnr_add_instance(scene, NULL, NULL, error));
    frame f = draw(r);
    assert_true(f.instances[pixel_at(0, 0)] == 1 && f.objects[pixel_at(0, 0)] == 1 &&
                f.materials[pixel_at(0, 0)] == 1);
    finish_with(r, scene);
}

static double exposure_of(const gnr_scene *scene) {
    gnr_stage_info info = gnr_default_stage_info();
    assert_works(gnr_get_stage_info(scene, &info, error));
    return info.exposure;
}

TEST(a_light_that_replaces_the_staged_sun_is_exposed_as_if_it_had_been_staged) {
    for (gnr_light_kind kind = GNR_LIGHT_SUN; kind <= GNR_LIGHT_POINT; kind++) {
        gnr_light_desc light = gnr_default_light();
        light.kind = kind;
        light.position[1] = light.intensity = 3;
        gnr_scene *edited = load_room(), *built = load_room();
        assert_works(gnr_stage_scene(edited, NULL, error) && gnr_add_light(built, &light, NULL, error) &&
                     gnr_stage_scene(built, NULL, error));
        gnr_renderer *r = create_renderer(edited);
        double by_day = exposure_of(edited);
        uint8_t sunlit = draw(r).picture[0][1];
        assert_works(gnr_remove_light(edited, 0, error));
        assert_in_range(draw(r).picture[0][1], 1, sunlit - 20);
        assert_true(exposure_of(edited) == by_day);

        assert_works(gnr_add_light(edited, &light, NULL, error));
        frame f = draw(r), wanted = draw_afresh(built);
        assert_memory_equal(&f, &wanted, sizeof f);
        // From then on the exposure holds, so that a brighter light shows.
        light.intensity *= 2;
        assert_works(gnr_remove_light(edited, 0, error) && gnr_add_light(edited, &light, NULL, error));
        assert_true(draw(r).picture[0][1] > f.picture[0][1] && exposure_of(edited) == exposure_of(built));
        assert_works(gnr_meter_scene(edited, error));
        assert_near(exposure_of(edited), exposure_of(built) + 1, 1e-6);
        assert_int_equal(stats_of(r).uploads, 1);
        finish_with(r, edited);
        gnr_destroy_scene(built);
    }
}

// One triangle is skinned to a joint 2 to the east, and the other is morphed 2 to the west.
static gnr_scene *load_figures(void) {
    start_document();
    int triangle = add_flat_triangle(0), joints = BYTES("VEC4", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    set(PRIMITIVE "/attributes", "{'POSITION': %d, 'JOINTS_0': %d, 'WEIGHTS_0': %d}", triangle, joints,
        FLOATS("VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0));
    set("meshes/1",
        "{'weights': [1], 'primitives': [{'attributes': {'POSITION': %d}, 'targets': [{'POSITION': %d}]}]}",
        triangle, FLOATS("VEC3", -2, 0, 0, -2, 0, 0, -2, 0, 0));
    set("nodes",
        "[{'children': [1, 2, 3]}, {'mesh': 0, 'skin': 0}, {'mesh': 1}, {'translation': [2, 0, 0]}]");
    set("skins", "[{'joints': [3]}]");
    return load_document();
}

TEST(a_second_model_is_placed_as_one_object_before_or_after_staging) {
    for (int is_staged = 0; is_staged < 2; is_staged++) {
        gnr_scene *scene = yard_create(100, 0);
        gnr_stage_desc stage = gnr_default_stage();
        stage.shift[0] = 1e6;
        stage.ground = GNR_GROUND_OFF;
        gnr_model_desc model = gnr_default_model();
        model.world_from_model[0][3] = -1;
        model.world_from_model[1][3] = 0.5;
        uint32_t room[5], figures[2];
        assert_works((!is_staged || gnr_stage_scene(scene, &stage, error)) &&
                     gnr_add_model(scene, load_room(), &model, room, error));
        model.name = "Figures";
        assert_works(gnr_add_model(scene, load_figures(), &model, figures, error) &&
                     (is_staged || gnr_stage_scene(scene, &stage, error)));
        gnr_renderer *r = create_renderer(scene);
        frame f = draw(r);
        assert_true(f.instances[pixel_at(1.2, 2.2)] == (int)room[1] + 1 &&
                    f.objects[pixel_at(1.2, 2.2)] == 3);
        assert_true(f.instances[pixel_at(-0.8, -1.8)] == (int)room[2] + 1 &&
                    f.objects[pixel_at(-0.8, -1.8)] == 3);
        assert_true(f.objects[pixel_at(1.2, 0.2)] == 4 && f.objects[pixel_at(-2.8, 0.2)] == 4);
        assert_int_equal(find(scene, "Figures"), 1u << figures[0] | 1u << figures[1]);
        assert_int_equal(find(scene, "Oak"), 1u << room[0] | 1u << room[4]);
        gnr_instance_desc figure = instance_of(scene, figures[0]);
        assert_refused(gnr_copy_instance(scene, figures[0], &figure, NULL, error), "skinned or morphed");

        // The array of instances moves under the deformers.
        for (int i = 0; i < 40; i++)
            assert_works(gnr_add_instance(scene, NULL, NULL, error));
        assert_works(gnr_remove_instance(scene, figures[1], error));
        f = draw_as_afresh(r, scene);
        assert_true(f.objects[pixel_at(1.2, 0.2)] == 4 && f.objects[pixel_at(-2.8, 0.2)] == 1);
        assert_int_equal(stats_of(r).uploads, 1);
        assert_works(gnr_add_instance(scene, NULL, NULL, error));
        draw_as_afresh(r, scene);
        finish_with(r, scene);
    }
}

static float sky_view_under_roof(gnr_study *study) {
    float share;
    gnr_run_desc run = gnr_default_run();
    run.count = 1;
    run.positions = (const double[]){0, 0.9, 0};
    run.normals = (const float[]){0, 1, 0};
    run.sky_view = &share;
    assert_works(gnr_run_study(study, &run, error));
    return share;
}

TEST(a_study_follows_what_is_added_and_removed) {
    gnr_scene *scene = yard_staged(0, 0);
    gnr_study_desc desc = gnr_default_study();
    desc.measures = GNR_MEASURE_SKY_VIEW;
    gnr_study *study = gnr_create_study(device, scene, &desc, error);
    assert_works(study);
    gnr_instance_desc roof = instance_of(scene, YARD_ROOF);
    float roofed = sky_view_under_roof(study);
    assert_works(gnr_remove_instance(scene, YARD_ROOF, error));
    assert_true(sky_view_under_roof(study) > 50 * roofed);
    roof.name = NULL;
    assert_works(gnr_add_instance(scene, &roof, NULL, error));
    assert_true(sky_view_under_roof(study) == roofed);
    gnr_destroy_study(study);
    gnr_destroy_scene(scene);
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_node_is_one_object_and_each_of_its_copies_another),
        cmocka_unit_test(renderers_follow_any_edits_of_instances_and_lights_without_uploading_again),
        cmocka_unit_test(an_instance_that_casts_no_shadow_takes_none_from_another),
        cmocka_unit_test(moving_one_still_instance_after_another_takes_few_uploads),
        cmocka_unit_test(adding_and_removing_leaves_nothing_behind),
        cmocka_unit_test(a_removed_number_is_refused_until_it_is_taken_again),
        cmocka_unit_test(a_light_that_replaces_the_staged_sun_is_exposed_as_if_it_had_been_staged),
        cmocka_unit_test(a_second_model_is_placed_as_one_object_before_or_after_staging),
        cmocka_unit_test(a_study_follows_what_is_added_and_removed),
    };
    return cmocka_run_group_tests(tests, open_either_device, close_device);
}
