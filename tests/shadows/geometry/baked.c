// Meshes with map coordinates in their vertices, and meshes that a host deforms.
#include "base/anchor.h"
#include "shadows/jumble.h"
#include "suite.h"
#include "support/baking.h"

#define MAX_MESHES 8

static void verify_and_free(jumble *j) {
    sight v = sight_of(&j->scene, 64, 40, 1);
    tally sum = {0};
    verify_scene(&j->scene, &j->masks, &v, &sum);
    assert_mostly_judged(&sum, 0.95);
    scene_free(&j->scene);
}

// A jumble's nodes turn, stretch and mirror their meshes.
GEOMETRY_TEST(nodes_may_cancel_or_scale_the_coordinates) {
    const struct {
        dvec3 shift;
        double scale;
    } bakings[] = {{MAP_SITE, 1}, {{0, 0, 130000}, 1}, {{4e7, 3e5, -7e7}, 1000}, {{40, 0.3, -70}, 0.001}};
    for (uint32_t i = 0; i < COUNT_OF(bakings); i++) {
        jumble j = jumble_make(2 * i + 1, 24, 3);
        bake_coordinates(&j.scene, bakings[i].shift, bakings[i].scale);
        verify_and_free(&j);
    }
}

static void append_vertex(scene_mesh *mesh, dvec3 position) {
    float **arrays[] = {&mesh->positions, &mesh->normals};
    for (int i = 0; i < 2 && *arrays[i]; i++) {
        float *longer = zeroed(mesh->vertex_count + 1, sizeof(vec3));
        memcpy(longer, *arrays[i], mesh->vertex_count * sizeof(vec3));
        free(*arrays[i]);
        *arrays[i] = longer;
    }
    kit_store(mesh->positions + 3 * (size_t)mesh->vertex_count++, position);
}

// Each mesh's buffer also holds a vertex of another site, and a triangle that has collapsed at zero.
GEOMETRY_TEST(unused_and_stray_vertices_do_no_harm) {
    jumble j = jumble_make(3, 24, 3);
    bake_coordinates(&j.scene, MAP_SITE, 1);
    for (scene_mesh *mesh = j.scene.meshes; mesh < j.scene.meshes + j.scene.mesh_count; mesh++) {
        if (mesh->colors)
            continue;
        append_vertex(mesh, (dvec3){-9e5, 1, 3});
        append_vertex(mesh, (dvec3){0, 0, 0});
        if (mesh->triangle_count > 2)
            mesh->indices[0] = mesh->indices[1] = mesh->indices[2] = mesh->vertex_count - 1;
    }
    verify_and_free(&j);
}

// With the scene's vertices as they are, from a buffer that the caller releases.
static gpu_range *deform(const mirror *m, uint32_t index, bool with_normals) {
    const scene_mesh *mesh = &m->scene->meshes[index];
    size_t size = mesh->vertex_count * sizeof(vec3);
    gpu_range *buffer = host_buffer(&test_host, 2 * size);
    gn_deform_desc desc = gn_default_deform();
    desc.positions = buffer->address;
    memcpy(buffer->mapped, mesh->positions, size);
    if (with_normals) {
        desc.normals = buffer->address + size;
        memcpy(buffer->mapped + size, mesh->normals, size);
    } else {
        desc.normal_stride = 64;
    }
    assert_int_equal(gn_deform_mesh(m->world, m->meshes[index], &desc),
                     GN_ERROR_ARGUMENT); // It has no bounds yet.
    dbox bounds = dbox_empty();
    for (size_t i = 0; i < mesh->vertex_count; i++)
        bounds = dbox_with_point(bounds, dvec3_from_floats(mesh->positions + 3 * i));
    kit_store(desc.bounds_min, bounds.lo);
    kit_store(desc.bounds_max, bounds.hi);
    assert_ok(gn_deform_mesh(m->world, m->meshes[index], &desc));
    return buffer;
}

static mirror mirror_deformable(gn_tracer tracer, const scene *s, const shadow_masks *masks) {
    mirror m;
    assert_ok(mirror_open(&m, test_host.context, tracer, s, masks));
    m.is_deformable = true;
    assert_ok(mirror_put_all(&m));
    return m;
}

// The first move comes before the trees are built. The vertices end near zero again.
static void deform_across_the_map(gn_tracer tracer) {
    const dvec3 moves[] = {MAP_SITE, {3, 0, 1}, {-90000, 0, 0}, {49997, -300, 69999}};
    jumble j = jumble_make(5, 24, 3);
    assert_in_range(j.scene.mesh_count, 1, MAX_MESHES);
    mirror m = mirror_deformable(tracer, &j.scene, &j.masks);
    sight v = sight_of(&j.scene, 64, 40, 1);
    tally sum = {0};
    for (uint32_t step = 0; step < COUNT_OF(moves); step++) {
        bake_coordinates(&j.scene, moves[step], 1);
        assert_ok(mirror_put_all(&m));
        gpu_range *buffers[MAX_MESHES] = {0};
        for (uint32_t i = 0; i < j.scene.mesh_count; i++)
            buffers[i] = m.meshes[i].index ? deform(&m, i, false) : NULL;
        answers a = answers_draw(&test_host, &m, &v);
        truth t = truth_trace(&j.scene, &j.masks, &v);
        verify_answers(&a, &m, &t, &sum);
        truth_free(&t);
        answers_free(&test_host, &a);
        for (uint32_t i = 0; i < j.scene.mesh_count; i++)
            gn_gpu_release(&test_host.own, &buffers[i]);
    }
    assert_mostly_judged(&sum, 0.95);
    mirror_close(&m);
    scene_free(&j.scene);
}

GEOMETRY_TEST(deformed_vertices_may_hold_map_coordinates) {
    for_each_tracer(deform_across_the_map);
}

GEOMETRY_TEST(device_meshes_may_hold_map_coordinates) {
    jumble j = jumble_make(5, 24, 3);
    bake_coordinates(&j.scene, MAP_SITE, 1);
    sight v = sight_of(&j.scene, 64, 40, 1);
    tally sum = {0};
    verify_added_by(add_from_device, &j.scene, &j.masks, &v, &sum);
    assert_mostly_judged(&sum, 0.95);
    scene_free(&j.scene);
}

static size_t count_lit(const mirror *m, const sight *v) {
    answers a = answers_draw(&test_host, m, v);
    size_t lit = answers_count_lit(&a);
    answers_free(&test_host, &a);
    return lit;
}

// The new normals turn from a low sun.
GEOMETRY_TEST(a_second_deformation_keeps_the_first_ones_normals) {
    scene s;
    kit k = kit_begin(&s);
    shape_plane(&k.shape, 9, 9);
    kit_place(&k, kit_mesh(&k, SHAPE_NORMALS), kit_material(&k, paint_grey(1), 1), affine_identity());
    kit_sun(&k, (dvec3){1, -0.2, 0}, paint_grey(1), 1);
    finish_with_camera(&k, (dvec3){0, 3, 1}, (dvec3){0, 0, 0});
    sight v = sight_of(&s, 8, 8, 1);
    mirror m = mirror_deformable(GN_TRACER_BEAM, &s, NULL);
    assert_int_equal(count_lit(&m, &v), sight_sample_count(&v));

    for (size_t i = 0; i < s.meshes->vertex_count; i++)
        kit_store(s.meshes->normals + 3 * i, (dvec3){0.6, 0.8, 0});
    gpu_range *first = deform(&m, 0, true), *second = deform(&m, 0, false);
    assert_int_equal(count_lit(&m, &v), 0);
    gn_gpu_release(&test_host.own, &first);
    gn_gpu_release(&test_host.own, &second);
    mirror_close(&m);
    scene_free(&s);
}
