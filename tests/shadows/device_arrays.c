#include "device_arrays.h"

#define MAX_BUFFERS 1024

static gpu_range *buffers[MAX_BUFFERS];
static uint32_t buffer_count;

VkDeviceAddress put_on_device(const void *bytes, size_t size) {
    if (!bytes)
        return 0;
    assert_in_range(buffer_count, 0, MAX_BUFFERS - 1);
    gpu_range *buffer = buffers[buffer_count++] = host_buffer(&test_host, size);
    memcpy(buffer->mapped, bytes, size);
    return buffer->address;
}

void release_device_arrays(void) {
    while (buffer_count > 0)
        gn_gpu_release(&test_host.own, &buffers[--buffer_count]);
}

static size_t floats_before(size_t vertex, uint32_t stride, uint32_t floats) {
    return vertex * (stride ? stride / sizeof(float) : floats);
}

static VkDeviceAddress put_attribute(const gn_mesh_desc *d, const float *first, uint32_t stride,
                                     uint32_t floats) {
    return put_on_device(first,
                         (floats_before(d->vertex_count - 1, stride, floats) + floats) * sizeof(float));
}

// Positions that are not finite are left out.
static void find_bounds(const gn_mesh_desc *d, float lo[3], float hi[3]) {
    dbox bounds = dbox_empty();
    for (size_t i = 0; i < d->vertex_count; i++) {
        dvec3 position = dvec3_from_floats(d->positions + floats_before(i, d->position_stride, 3));
        if (isfinite(dvec3_length(position)))
            bounds = dbox_with_point(bounds, position);
    }
    kit_store(lo, bounds.lo);
    kit_store(hi, bounds.hi);
}

gn_result add_from_device(gn_world *world, const gn_mesh_desc *desc, gn_mesh *mesh) {
    gn_mesh_desc d = *desc;
    gn_mesh_buffers b = gn_default_mesh_buffers();
    b.indices = put_on_device(d.indices, d.triangle_count * sizeof(uint32_t[3]));
    b.positions = put_attribute(&d, d.positions, d.position_stride, 3);
    b.normals = put_attribute(&d, d.normals, d.normal_stride, 3);
    b.uvs = put_attribute(&d, d.uvs, d.uv_stride, 2);
    b.vertex_alphas = put_attribute(&d, d.vertex_alphas, d.vertex_alpha_stride, 1);
    b.vertex_transmittances = put_attribute(&d, d.vertex_transmittances, d.vertex_transmittance_stride, 3);
    find_bounds(&d, b.bounds_min, b.bounds_max);
    d.indices = d.positions = d.normals = d.uvs = d.vertex_alphas = d.vertex_transmittances = NULL;
    return gn_add_device_mesh(world, &d, &b, mesh);
}

gn_result deform_into(gn_world *world, gn_mesh mesh, const gn_mesh_desc *pose) {
    gn_deform_desc d = gn_default_deform();
    d.position_stride = pose->position_stride;
    d.normal_stride = pose->normal_stride;
    d.positions = put_attribute(pose, pose->positions, pose->position_stride, 3);
    d.normals = put_attribute(pose, pose->normals, pose->normal_stride, 3);
    find_bounds(pose, d.bounds_min, d.bounds_max);
    return gn_deform_mesh(world, mesh, &d);
}
