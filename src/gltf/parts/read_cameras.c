#include "gltf/parts/read_cameras.h"

#include "gltf/parts/read_pointers.h"

// Exporters write 0, -1 or text for a value that they do not have. Those read as 0.
static double get_positive(const json_t *lens, const char *key) {
    return fmax(json_number_value(json_object_get(lens, key)), 0);
}

static void read_perspective(reader *r, const json_t *lens, scene_camera *camera) {
    require(r, lens, "yfov");
    camera->vertical_fov = get_number(r, lens, "yfov", 1);
    if (!(camera->vertical_fov > 0 && camera->vertical_fov < PI))
        reader_fail(r, lens, "yfov", "must be an angle between 0 and pi, in radians");
    // Reverse-Z needs a near plane, so one at the eye keeps the default.
    double near = get_number(r, lens, "znear", 0);
    if (near > 0)
        camera->near = near;
    camera->aspect = get_positive(lens, "aspectRatio");
}

static void read_orthographic(reader *r, const json_t *lens, scene_camera *camera) {
    require(r, lens, "ymag");
    camera->orthographic = true;
    camera->half_height = fabs(get_number(r, lens, "ymag", 1));
    camera->near = get_number(r, lens, "znear", 0);
    if (camera->half_height == 0)
        reader_fail(r, lens, "ymag", "must not be zero");
    else
        camera->aspect = fabs(json_number_value(json_object_get(lens, "xmag"))) / camera->half_height;
}

static void read_camera(reader *r, entry source, const node_link *link, bool is_repeat) {
    static const char *const kinds[] = {"perspective", "orthographic", NULL};
    const json_t *json = source.json;
    scene_camera *camera = reader_allocated(r, scene_add_camera(r->scene, link->node));
    if (!camera)
        return;
    camera->name = is_repeat ? copy_name(r, link->json, json) : copy_name(r, json, link->json);
    require(r, json, "type");
    int kind = get_choice(r, json, "type", kinds, 0);
    require(r, json, kinds[kind]);
    const json_t *lens = get_object(r, json, kinds[kind]);
    (kind == 0 ? read_perspective : read_orthographic)(r, lens, camera);
    double far = get_positive(lens, "zfar");
    camera->far = far > camera->near ? far : 0;
    if (!isfinite(camera->aspect))
        camera->aspect = 0;
    camera->properties = animate_element(r, LIST_CAMERAS, source, camera);
}

static entry camera_at(reader *r, const node_link *link) {
    return get_entry(r, link->shown ? link->json : NULL, "camera", LIST_CAMERAS);
}

// Each camera comes at its first node, in the file's order. Its further nodes follow them all, and are told
// apart by their own names.
void read_cameras(reader *r, const node_link *links) {
    // Each is a node plus one.
    uint32_t *users = reader_scratch(r, list_size(r, LIST_CAMERAS), sizeof *users);
    for (uint32_t i = 0; i < list_size(r, LIST_NODES) && !r->failed; i++) {
        entry camera = camera_at(r, &links[i]);
        if (camera.json && users[camera.index] == 0)
            users[camera.index] = i + 1;
    }
    for (uint32_t i = 0; i < list_size(r, LIST_CAMERAS) && !r->failed; i++)
        if (users[i] > 0)
            read_camera(r, (entry){i, json_array_get(r->lists[LIST_CAMERAS], i)}, &links[users[i] - 1],
                        false);
    for (uint32_t i = 0; i < list_size(r, LIST_NODES) && !r->failed; i++) {
        entry camera = camera_at(r, &links[i]);
        if (camera.json && users[camera.index] != i + 1)
            read_camera(r, camera, &links[i], true);
    }
}
