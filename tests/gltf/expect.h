// Loads the document, or a file, and checks how that went.
#ifndef GNOMON_TESTS_GLTF_EXPECT_H
#define GNOMON_TESTS_GLTF_EXPECT_H

#include "gltf/document.h"
#include "gltf/gltf.h"
#include "gltf/samples.h"
#include "support/unit.h"

// A test that starts with a fresh document and default options.
#define DOCUMENT_TEST(name) cmocka_unit_test_setup(name, start_test)
int start_test(void **state);

// The next load's options, and the last load's report and warnings: a line each, without the file's name.
extern gltf_options options;
extern gltf_report report;
extern char warnings[2048];

// Each gives a scene that holds until the next load. The first two fail the test on any warning.
scene *load(void);
scene *load_file(const char *path);
scene *load_with_warnings(const char *expected);

// `cause` is the whole message but for the file's name.
void expect_refusal(const char *cause);
void expect_file_refusal(const char *path, const char *cause);

// Saves the document as binary glTF.
const char *save(const char *name);

void expect_floats(const float *values, const float *expected, size_t size, int line);
#define assert_floats(values, ...) expect_floats(values, ARRAY(float, __VA_ARGS__), __LINE__)
#define assert_array(type, values, ...) \
    assert_memory_equal(values, ((type[]){__VA_ARGS__}), sizeof((type[]){__VA_ARGS__}))

void expect_point(dvec3 point, dvec3 expected, int line);
#define assert_point(point, ...) expect_point(point, (dvec3){__VA_ARGS__}, __LINE__)

dvec3 node_point(const scene *s, uint32_t node, double x, double y, double z);

#endif
