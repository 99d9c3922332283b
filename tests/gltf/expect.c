#include "gltf/expect.h"

#include "gltf/promises.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

gltf_options options;
gltf_report report;
char warnings[2048];

static scene loaded;
static const char *loading;

static const char *without_file(const char *message) {
    size_t length = strlen(loading);
    if (strncmp(message, loading, length) != 0 || strncmp(message + length, ": ", 2) != 0)
        fail_msg("does not start with the file: %s", message);
    return message + length + 2;
}

static void keep_warning(void *user, const char *message) {
    size_t length = strlen(user);
    snprintf((char *)user + length, sizeof warnings - length, "%s\n", without_file(message));
}

int start_test(void **state) {
    (void)state;
    options = (gltf_options){.warn = keep_warning, .user = warnings};
    start_document();
    return 0;
}

const char *save(const char *name) {
    blob file = document_as_binary();
    const char *path = write_file(name, file.data, file.size);
    free(file.data);
    return path;
}

static bool try_load(const char *path, failure *why) {
    scene_free(&loaded);
    gltf_report_free(&report);
    warnings[0] = '\0';
    loading = path;
    return gltf_load(path, &options, &loaded, &report, why);
}

static scene *load_expecting(const char *path, const char *expected_warnings) {
    failure why;
    if (!try_load(path, &why))
        fail_msg("%s", why.message);
    assert_string_equal(warnings, expected_warnings);
    const char *broken = broken_promise(&loaded);
    if (broken)
        fail_msg("broken promise: %s", broken);
    return &loaded;
}

scene *load_file(const char *path) {
    return load_expecting(path, "");
}

scene *load_with_warnings(const char *expected) {
    return load_expecting(save("model.glb"), expected);
}

scene *load(void) {
    return load_with_warnings("");
}

void expect_file_refusal(const char *path, const char *cause) {
    failure why;
    if (try_load(path, &why))
        fail_msg("loaded, and should have said: %s", cause);
    assert_string_equal(without_file(why.message), cause);
    assert_true(!loaded.nodes && !loaded.meshes && loaded.node_count == 0 && !report.extensions);
}

void expect_refusal(const char *cause) {
    expect_file_refusal(save("model.glb"), cause);
}

void expect_floats(const float *values, const float *expected, size_t size, int line) {
    for (size_t i = 0; i < size / sizeof(float); i++)
        if (!values || !(fabsf(values[i] - expected[i]) <= 1e-6f))
            fail_msg("line %d: value %zu is %.9g, not %.9g", line, i, values ? values[i] : NAN, expected[i]);
}

void expect_point(dvec3 point, dvec3 expected, int line) {
    if (!(dvec3_length(dvec3_sub(point, expected)) <= 1e-6))
        fail_msg("line %d: the point is (%.9g, %.9g, %.9g)", line, point.x, point.y, point.z);
}

dvec3 node_point(const scene *s, uint32_t node, double x, double y, double z) {
    return affine_point(&s->nodes[node].world_from_node, (dvec3){x, y, z});
}
