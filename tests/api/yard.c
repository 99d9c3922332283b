#include "yard.h"

#include <string.h>

char error[GNR_ERROR_SIZE];
gnr_device *device;

int open_device(void **state) {
    (void)state;
    gnr_device_desc desc = gnr_default_device();
    const char *name = getenv("GNOMON_DEVICE");
    desc.name = name ? name : "cpu";
    device = gnr_open_device(&desc, error);
    if (!device)
        print_error("%s\n", error);
    return !device;
}

gnr_device *open_vulkan_device(void) {
    gnr_device_info info = gnr_default_device_info();
    assert_works(gnr_get_device_info(device, &info, error));
    gnr_device_desc desc = gnr_default_device();
    desc.name = info.is_native ? NULL : getenv("GNOMON_DEVICE");
    desc.needs_vulkan = true;
    gnr_device *vulkan = gnr_open_device(&desc, error);
    assert_works(vulkan);
    return vulkan;
}

int close_device(void **state) {
    (void)state;
    gnr_close_device(device);
    return 0;
}

gnr_scene_info contents_of(const gnr_scene *scene) {
    gnr_scene_info info = gnr_default_scene_info();
    assert_works(gnr_get_scene_info(scene, &info, error));
    return info;
}

gnr_mesh_desc square_mesh(void) {
    static const float positions[] = {-1, 0, -1, -1, 0, 1, 1, 0, 1, 1, 0, -1};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    gnr_mesh_desc mesh = gnr_default_mesh();
    mesh.vertex_count = 4;
    mesh.triangle_count = 2;
    mesh.positions = positions;
    mesh.indices = indices;
    return mesh;
}

gnr_scene *yard_create(double roof_x, double lamp_x) {
    gnr_scene *scene = gnr_create_scene(error);
    gnr_mesh_desc mesh = square_mesh();
    gnr_instance_desc ground = gnr_default_instance(), roof = ground;
    ground.world_from_object[0][0] = ground.world_from_object[2][2] = 5;
    roof.world_from_object[0][3] = roof_x;
    roof.world_from_object[1][3] = 1;
    gnr_light_desc lamp = gnr_default_light();
    lamp.kind = GNR_LIGHT_POINT;
    lamp.position[0] = lamp_x;
    lamp.position[1] = 2;
    assert_works(scene && gnr_add_mesh(scene, &mesh, NULL, error) &&
                 gnr_add_instance(scene, &ground, NULL, error) &&
                 gnr_add_instance(scene, &roof, NULL, error) && gnr_add_light(scene, &lamp, NULL, error));
    return scene;
}

gnr_scene *yard_staged(double roof_x, double lamp_x) {
    gnr_scene *scene = yard_create(roof_x, lamp_x);
    gnr_stage_desc stage = gnr_default_stage();
    stage.key = 30000;
    stage.ground = GNR_GROUND_OFF;
    assert_works(gnr_stage_scene(scene, &stage, error));
    return scene;
}

gnr_camera yard_camera(void) {
    static const double looking_down[3][4] = {{1, 0, 0, 0}, {0, 0, 1, 10}, {0, -1, 0, 0}};
    gnr_camera camera = gnr_default_camera();
    camera.orthographic = true;
    camera.half_height = 4;
    memcpy(camera.world_from_camera, looking_down, sizeof looking_down);
    return camera;
}

gnr_renderer *yard_renderer(gnr_scene *scene) {
    return yard_renderer_on(device, scene);
}

gnr_renderer *yard_renderer_on(gnr_device *on, gnr_scene *scene) {
    gnr_renderer_desc desc = gnr_default_renderer();
    desc.width = desc.height = YARD_SIDE;
    desc.samples = 1;
    gnr_renderer *renderer = gnr_create_renderer(on, scene, &desc, error);
    assert_works(renderer);
    return renderer;
}
