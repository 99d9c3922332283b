// What kernels make of a host's device buffers, read back from the world's own memory.
#include "base/random.h"
#include "suite.h"
#include "world/world.h"

// The caller frees the result.
static void *read_back(const gpu_range *range, VkDeviceSize offset, size_t size) {
    gpu_range *buffer = host_buffer(&test_host, size);
    gn_gpu_copy(&test_host.own, host_begin(&test_host), range, offset, buffer, 0, size);
    host_submit(&test_host);
    host_finish(&test_host);
    void *bytes = memcpy(zeroed(size, 1), buffer->mapped, size);
    gn_gpu_release(&test_host.own, &buffer);
    return bytes;
}

static void assert_floats(const world_mesh *mesh, VkDeviceSize offset, const float *expected, size_t count) {
    float *found = read_back(mesh->geometry, offset, count * sizeof *found);
    for (size_t i = 0; i < count; i++)
        assert_near(found[i], expected[i], 1e-6 * (1 + fabsf(expected[i])));
    free(found);
}

static gn_mesh_desc deformable_triangle(void) {
    gn_mesh_desc desc = gn_default_mesh();
    desc.vertex_count = 3;
    desc.triangle_count = 1;
    desc.deformable = true;
    return desc;
}

// ---- Formats ----

// Three vertices of three channels, as they are stored and as they are meant.
typedef struct sample {
    VkFormat formats[3]; // of two, three and four channels, or 0
    uint32_t bits;
    bool is_unsigned;
    uint32_t stored[9];
    float meant[9];
} sample;

static const sample samples[] = {
    {{VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R32G32B32_SFLOAT, VK_FORMAT_R32G32B32A32_SFLOAT},
     32,
     false,
     {0x3f800000, 0xc0200000, 0, 0x3e800000, 0x40400000, 0xbf000000, 0x41200000, 0x3f400000, 0xbf800000},
     {1, -2.5f, 0, 0.25f, 3, -0.5f, 10, 0.75f, -1}},
    {{VK_FORMAT_R16G16_SFLOAT, VK_FORMAT_R16G16B16_SFLOAT, VK_FORMAT_R16G16B16A16_SFLOAT},
     16,
     false,
     {0x3c00, 0xc100, 0, 0x3400, 0x4200, 0xb800, 0x4900, 0x3c01, 0xbc00},
     {1, -2.5f, 0, 0.25f, 3, -0.5f, 10, 1 + 0x1p-10f, -1}},
    {{VK_FORMAT_R16G16_SNORM, VK_FORMAT_R16G16B16_SNORM, VK_FORMAT_R16G16B16A16_SNORM},
     16,
     false,
     {0x7fff, 0x8000, 0, 0x8001, 1, 0xffff, 0x4000, 0xc000, 99},
     {1, -1, 0, -1, 1 / 32767.f, -1 / 32767.f, 16384 / 32767.f, -16384 / 32767.f, 99 / 32767.f}},
    {{VK_FORMAT_R16G16_UNORM, VK_FORMAT_R16G16B16_UNORM, VK_FORMAT_R16G16B16A16_UNORM},
     16,
     true,
     {0xffff, 0, 0x8000, 1, 13107, 26214, 39321, 52428, 99},
     {1, 0, 32768 / 65535.f, 1 / 65535.f, 0.2f, 0.4f, 0.6f, 0.8f, 99 / 65535.f}},
    {{0, 0, VK_FORMAT_A2B10G10R10_SNORM_PACK32},
     10,
     false,
     {511, 512, 0, 513, 1, 1023, 73, 146, 951},
     {1, -1, 0, -1, 1 / 511.f, -1 / 511.f, 1 / 7.f, 2 / 7.f, -1 / 7.f}},
    {{0, 0, VK_FORMAT_A2B10G10R10_UNORM_PACK32},
     10,
     true,
     {1023, 0, 341, 682, 1, 93, 186, 33, 512},
     {1, 0, 1 / 3.f, 2 / 3.f, 1 / 1023.f, 1 / 11.f, 2 / 11.f, 1 / 31.f, 512 / 1023.f}},
    {{0, 0, VK_FORMAT_R8G8B8A8_SNORM},
     8,
     false,
     {127, 128, 0, 129, 1, 255, 64, 192, 9},
     {1, -1, 0, -1, 1 / 127.f, -1 / 127.f, 64 / 127.f, -64 / 127.f, 9 / 127.f}},
    {{0, 0, VK_FORMAT_R8G8B8A8_UNORM},
     8,
     true,
     {255, 0, 51, 102, 153, 204, 85, 170, 1},
     {1, 0, 0.2f, 0.4f, 0.6f, 0.8f, 1 / 3.f, 2 / 3.f, 1 / 255.f}},
};

// Every other bit is set, and 16-bit channels start in the middle of a word.
static VkDeviceAddress put_sample(const sample *s, uint32_t stride) {
    uint8_t bytes[64];
    memset(bytes, 0xff, sizeof bytes);
    uint32_t start = s->bits == 16 ? 2 : 4;
    for (uint32_t i = 0; i < 9 * s->bits; i++) {
        uint32_t value = i / s->bits, bit = 8 * (start + value / 3 * stride) + i % (3 * s->bits);
        bytes[bit / 8] ^= (uint8_t)((~s->stored[value] >> i % s->bits & 1) << bit % 8);
    }
    return put_on_device(bytes, sizeof bytes) + start;
}

static void assert_vertices(const world_mesh *mesh, const sample *s, const float scale[3],
                            const float offset[3]) {
    float positions[9], normals[9];
    for (int i = 0; i < 9; i++) {
        positions[i] = s->meant[i] * scale[i % 3] + offset[i % 3];
        normals[i] = s->is_unsigned ? 2 * s->meant[i] - 1 : s->meant[i];
    }
    assert_floats(mesh, mesh->positions_at, positions, 9);
    assert_floats(mesh, mesh->normals_at, normals, 9);
}

static void check_format(gn_world *world, gn_alpha_map map, const sample *s, uint32_t channels) {
    static const float scale[3] = {2, -3, 0.5f}, offset[3] = {1, 0, -4};
    gn_mesh_desc desc = deformable_triangle();
    gn_mesh_buffers buffers = gn_default_mesh_buffers();
    // The positions and normals are packed, so their default strides serve. The UVs lie among them.
    desc.uv_stride = s->bits == 10 ? 4 : channels * s->bits / 8;
    buffers.positions = buffers.normals = buffers.uvs = put_sample(s, desc.uv_stride);
    buffers.position_format = buffers.normal_format = s->formats[channels - 2];
    buffers.uv_format = s->formats[0];
    desc.opacity = buffers.uv_format ? GN_OPACITY_CUTOUT : GN_OPACITY_OPAQUE;
    desc.alpha_map = map;
    gn_deform_desc deform = gn_default_deform();
    for (int i = 0; i < 3; i++) {
        buffers.position_scale[i] = deform.position_offset[i] = scale[i];
        buffers.position_offset[i] = deform.position_scale[i] = offset[i];
        buffers.bounds_min[i] = deform.bounds_min[i] = -50;
        buffers.bounds_max[i] = deform.bounds_max[i] = 50;
    }
    gn_mesh handle;
    assert_ok(gn_add_device_mesh(world, &desc, &buffers, &handle));
    record_world(world, 0);
    const world_mesh *mesh = mesh_at(world, handle.index);
    assert_vertices(mesh, s, scale, offset);
    const float *m = s->meant, uvs[] = {m[0], m[1], m[3], m[4], m[6], m[7]};
    if (buffers.uv_format)
        assert_floats(mesh, mesh->corners_at, uvs, 6);

    deform.positions = deform.normals = buffers.positions;
    deform.position_stride = deform.normal_stride = desc.uv_stride;
    deform.position_format = deform.normal_format = buffers.position_format;
    assert_ok(gn_deform_mesh(world, handle, &deform));
    record_world(world, 0);
    assert_vertices(mesh, s, deform.position_scale, deform.position_offset);
}

GEOMETRY_TEST(every_format_is_read_as_vulkan_defines_it) {
    gn_world *world = open_world(GN_TRACER_BEAM);
    gn_alpha_map_desc texel = gn_default_alpha_map();
    texel.width = texel.height = 1;
    texel.alphas = (const uint8_t[]){255};
    gn_alpha_map map;
    assert_ok(gn_add_alpha_map(world, &texel, &map));
    for (const sample *s = samples; s < samples + COUNT_OF(samples); s++)
        for (uint32_t channels = s->formats[1] ? 3 : 4; channels <= 4; channels++)
            check_format(world, map, s, channels);
    gn_destroy_world(world);
}

GEOMETRY_TEST(a_position_that_is_not_finite_goes_to_the_centre) {
    gn_world *world = open_world(GN_TRACER_BEAM);
    gn_mesh_desc desc = deformable_triangle();
    desc.positions = desc.normals = samples[0].meant;
    gn_mesh handle;
    assert_ok(gn_add_mesh(world, &desc, &handle));
    gn_deform_desc deform = gn_default_deform();
    const float bad[] = {1, NAN, 1, 1, 1, -INFINITY, 2e18f, 1, 1};
    deform.positions = deform.normals = put_on_device(bad, sizeof bad);
    kit_store(deform.bounds_max, (dvec3){3, 4, 6});
    assert_ok(gn_deform_mesh(world, handle, &deform));
    record_world(world, 0);
    const world_mesh *mesh = mesh_at(world, handle.index);
    assert_floats(mesh, mesh->positions_at, (const float[]){2, 2, 3, 2, 2, 3, 2, 2, 3}, 9);
    assert_floats(mesh, mesh->normals_at, (const float[9]){0}, 9);
    gn_destroy_world(world);
}

// The indices have 16 bits and start in the middle of a word. A copy is deformed, so it too must renumber.
GEOMETRY_TEST(a_device_mesh_may_index_a_shared_buffer) {
    enum {
        VERTICES = 50000
    };
    const uint16_t indices[] = {0, 7, 49999, 33000, 33000, 2, 7};
    vec3 *positions = zeroed(VERTICES, sizeof *positions), expected[6];
    for (int i = 0; i < VERTICES; i++)
        positions[i] = (vec3){(float)i, 1, (float)-i};
    gn_mesh_desc desc = deformable_triangle();
    desc.vertex_count = VERTICES;
    desc.triangle_count = 2;
    desc.index_type = VK_INDEX_TYPE_UINT16;
    gn_mesh_buffers buffers = gn_default_mesh_buffers();
    buffers.indices = put_on_device(indices, sizeof indices) + sizeof *indices;
    buffers.positions = put_on_device(positions, VERTICES * sizeof *positions);
    kit_store(buffers.bounds_min, (dvec3){0, 0, -VERTICES});
    kit_store(buffers.bounds_max, (dvec3){VERTICES, 1, 0});
    gn_world *world = open_world(GN_TRACER_BEAM);
    gn_mesh meshes[2];
    assert_ok(gn_add_device_mesh(world, &desc, &buffers, &meshes[0]));
    assert_ok(gn_copy_mesh(world, meshes[0], &meshes[1]));
    for (int i = 0; i < VERTICES; i++)
        positions[i].y = 2;
    desc.positions = &positions->x;
    assert_ok(deform_into(world, meshes[1], &desc));
    record_world(world, 0);
    assert_in_range(world->geometry_bytes, 1, 4096);
    for (int which = 0; which < 2; which++) {
        for (int i = 0; i < 6; i++)
            expected[i] = (vec3){indices[1 + i], (float)(1 + which), -(float)indices[1 + i]};
        const world_mesh *mesh = mesh_at(world, meshes[which].index);
        assert_floats(mesh, mesh->positions_at, &expected->x, 18);
    }
    gn_destroy_world(world);
    free(positions);
}

GEOMETRY_TEST(a_device_mesh_may_be_thin_and_wound_in_reverse) {
    gn_mesh_desc desc = deformable_triangle();
    desc.positions = samples[0].meant;
    desc.indices = (const uint32_t[]){1, 2, 0};
    desc.thin = desc.reversed_winding = true;
    gn_world *world = open_world(GN_TRACER_BEAM);
    gn_instance_desc place = gn_default_instance();
    gn_instance instance;
    assert_ok(add_from_device(world, &desc, &place.mesh));
    assert_ok(gn_add_instance(world, &place, &instance));
    record_world(world, 0);
    const world_mesh *mesh = mesh_at(world, place.mesh.index);
    uint32_t *indices = read_back(mesh->geometry, mesh->indices_at, sizeof(uint32_t[3]));
    assert_memory_equal(indices, ((const uint32_t[]){1, 0, 2}), sizeof(uint32_t[3]));
    instance_record *record =
        read_back(world->instance_buffer, instance.index * sizeof *record, sizeof *record);
    assert_true(world->has_thin && record->flags & INSTANCE_THIN);
    free(record);
    free(indices);
    gn_destroy_world(world);
}

// ---- Trees ----

// Each triangle is a small one at a corner.
static gn_mesh add_specks(gn_world *world, const vec3 *corners, uint32_t count) {
    vec3 *positions = zeroed(count, sizeof(vec3[3]));
    for (uint32_t i = 0; i < 3 * count; i++) {
        vec3 p = corners[i / 3];
        positions[i] = (vec3){p.x + (i % 3 == 1 ? 0.01f : 0), p.y + (i % 3 == 2 ? 0.01f : 0), p.z};
    }
    gn_mesh_desc desc = gn_default_mesh();
    desc.vertex_count = 3 * count;
    desc.triangle_count = count;
    desc.positions = &positions->x;
    gn_mesh mesh;
    assert_ok(add_from_device(world, &desc, &mesh));
    free(positions);
    return mesh;
}

typedef struct tree {
    const bvh_child *children;
    const bvh_triangle *triangles;
    const uint32_t *ids;
    const vec3 *corners;
    uint32_t count, *visits;
} tree;

// Returns the box of what lies below a reference, and asserts that every child has exactly its own.
// NOLINTNEXTLINE(misc-no-recursion): once for each level
static dbox walk(const tree *t, uint32_t reference, uint32_t levels) {
    dbox all = dbox_empty();
    assert_int_equal(REFERENCE_IS_LEAF(reference), levels == 0);
    assert_in_range(REFERENCE_COUNT(reference), 1, bvh_width(&test_host.own));
    for (uint32_t i = REFERENCE_FIRST(reference), end = i + REFERENCE_COUNT(reference); i < end; i++) {
        assert_in_range(i, 0, t->count - 1);
        if (levels == 0) {
            assert_in_range(t->ids[i], 0, t->count - 1);
            assert_memory_equal(&t->triangles[i].a, &t->corners[t->ids[i]], sizeof(vec3));
            t->visits[t->ids[i]]++;
            all = dbox_with_point(all, dvec3_from_floats(&t->triangles[i].b.x));
            all = dbox_with_point(all, dvec3_from_floats(&t->triangles[i].c.x));
        } else {
            const bvh_child *child = &t->children[i];
            dbox below = walk(t, child->reference, levels - 1),
                 own = {dvec3_from_vec3(child->lo), dvec3_from_vec3(child->hi)};
            assert_memory_equal(&below, &own, sizeof own);
            all = dbox_union(all, own);
        }
    }
    return all;
}

// The counts lie on either side of where a level or a pass of the sort is added, and are built in one batch.
GEOMETRY_TEST(a_device_tree_holds_each_triangle_once) {
    const uint32_t width = bvh_width(&test_host.own),
                   counts[] = {1, 2, 4, 5, width, width + 1, width * width, width * width + 1, 3, 4097};
    vec3 *corners = zeroed(4097, sizeof *corners);
    rng random = {1};
    for (uint32_t i = 0; i < 4097; i++)
        corners[i] =
            i % 5 == 4 ? corners[0]
                       : (vec3){(float)rng_between(&random, 0.1, 9), (float)(1 + i % 7), (float)(1 + i % 3)};
    gn_world *world = open_world(GN_TRACER_BEAM);
    gn_mesh meshes[COUNT_OF(counts)];
    for (uint32_t i = 0; i < COUNT_OF(counts); i++)
        meshes[i] = add_specks(world, corners, counts[i]);
    record_world(world, 0);
    for (uint32_t i = 0; i < COUNT_OF(counts); i++) {
        const world_mesh *mesh = mesh_at(world, meshes[i].index);
        char *bytes = read_back(mesh->bvh, 0, mesh->leaf_corners_at);
        tree t = {(const bvh_child *)bytes,
                  (const bvh_triangle *)(bytes + mesh->triangles_at),
                  (const uint32_t *)(bytes + mesh->ids_at),
                  corners,
                  counts[i],
                  zeroed(counts[i], sizeof(uint32_t))};
        walk(&t, mesh->root, mesh->level_count);
        for (uint32_t triangle = 0; triangle < counts[i]; triangle++)
            assert_int_equal(t.visits[triangle], 1);
        free(t.visits);
        free(bytes);
    }
    gn_destroy_world(world);
    free(corners);
}

// On such a curve through a lattice, each step is to a neighbour. The lattice fills a small corner of the
// bounds, so that only the keys' second words tell its points apart.
GEOMETRY_TEST(a_device_tree_follows_a_hilbert_curve) {
    enum {
        SIDE = 8,
        COUNT = SIDE * SIDE * SIDE
    };
    const float sides[] = {SIDE, SIDE << 10};
    vec3 corners[COUNT + 2] = {[COUNT + 1] = {0}};
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t cell = i * 77 % COUNT, x = cell % SIDE, y = cell / SIDE % SIDE, z = cell / (SIDE * SIDE);
        corners[i] = (vec3){(float)x + 0.5f, (float)y + 0.5f, (float)z + 0.5f};
    }
    gn_world *world = open_world(GN_TRACER_BEAM);
    for (uint32_t i = 0; i < COUNT_OF(sides); i++) {
        corners[COUNT + 1].z = sides[i];
        gn_mesh handle = add_specks(world, corners, COUNT + 2);
        record_world(world, 0);
        const world_mesh *mesh = mesh_at(world, handle.index);
        uint32_t *ids = read_back(mesh->bvh, mesh->ids_at, (COUNT + 2) * sizeof *ids), last = COUNT;
        for (uint32_t j = 0; j < COUNT + 2; j++) {
            if (ids[j] >= COUNT)
                continue;
            dvec3 step = dvec3_sub(dvec3_from_vec3(corners[ids[j]]), dvec3_from_vec3(corners[last]));
            assert_true(last == COUNT || dvec3_length(step) == 1);
            last = ids[j];
        }
        free(ids);
    }
    gn_destroy_world(world);
}
