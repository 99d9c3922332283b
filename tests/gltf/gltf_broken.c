#include "gltf/expect.h"
#include "gltf/mutate.h"
#include "gltf/promises.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

TEST(one_wrong_value_gives_its_path_and_the_cause) {
    static const char *const cases[][3] = {
        {"asset/version", "'1.0'", "asset.version: is 1.0; only glTF 2 is supported"},
        {"asset/minVersion", "'2.1'", "asset.minVersion: is 2.1; only glTF 2.0 is supported"},
        {"extensionsRequired", "['EXT_new']", "extensionsRequired: EXT_new is not supported"},
        {"nodes", "{}", "nodes: must be an array"},
        {"nodes/0", "7", "nodes[0]: must be an object"},
        {"nodes/0/mesh", "1", "nodes[0].mesh: there is no meshes[1]; the file has 1"},
        {"nodes/0/mesh", "0.5", "nodes[0].mesh: must be an index into meshes"},
        {"nodes/0/mesh", "-1", "nodes[0].mesh: must be an index into meshes"},
        {"nodes/0/scale", "[1, 1]", "nodes[0].scale: must be 3 numbers"},
        {"nodes/0/children", "[0]", "nodes[0]: is its own ancestor: the nodes form a cycle"},
        {"nodes/0/children", "[4]", "nodes[0].children[0]: there is no nodes[4]; the file has 1"},
        {"nodes", "[{}, {'children': [2]}, {'children': [1]}]",
         "nodes[1]: is its own ancestor: the nodes form a cycle"},
        {"nodes", "[{}, {'children': [0]}, {'children': [0]}]",
         "nodes[2].children: nodes[0] is already a child of nodes[1]"},
        {"nodes", "[{'scale': [1e200, 1, 1]}, {'children': [0], 'scale': [1e200, 1, 1]}]",
         "nodes[0]: its transform overflows"},
        {"animations", "[{'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'Scale'}}]}]",
         "animations[0].channels[0].target.path: \"Scale\" is not a value that glTF defines"},
        {"animations", "[{'channels': [{'sampler': 0, 'target': {'node': 0}}]}]",
         "animations[0].channels[0].target.path: is missing"},
        {"scene", "0", "scene: there is no scenes[0]; the file has 0"},
        {PRIMITIVE "/mode", "7", "meshes[0].primitives[0].mode: 7 is not a value that glTF defines"},
        {PRIMITIVE "/attributes/TEXCOORD_0", "0",
         "meshes[0].primitives[0].attributes.TEXCOORD_0: accessors[0] is VEC3, not VEC2"},
        {"accessors/0/count", "null", "accessors[0].count: is missing"},
        {"accessors/0/count", "36", "accessors[0]: 36 values run past the end of bufferViews[0]"},
        {"accessors/0/count", "1e300", "accessors[0].count: must be a whole number from 0 to 2^53"},
        {"accessors/0/byteOffset", "4294967296", "accessors[0]: 3 values run past the end of bufferViews[0]"},
        {"accessors/0/byteOffset", "1", "accessors[0]: 3 values run past the end of bufferViews[0]"},
        {"accessors/0/componentType", "5130",
         "accessors[0].componentType: 5130 is not a value that glTF defines"},
        {"accessors/0/type", "'VEC5'", "accessors[0].type: \"VEC5\" is not a value that glTF defines"},
        {"bufferViews/0/byteStride", "8",
         "accessors[0]: values of 12 bytes overlap at the stride of bufferViews[0], 8"},
        {"bufferViews/0/byteStride", "9007199254740992",
         "accessors[0]: 3 values run past the end of bufferViews[0]"},
        {"bufferViews/0/byteOffset", "4",
         "bufferViews[0]: 36 bytes at offset 4 run past the end of buffers[0], which has 36"},
        {"buffers/0/byteLength", "1e15",
         "buffers[0]: \"BIN\" is cut off: it has 36 of its 1000000000000000 bytes"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        start_document();
        set(cases[i][0], "%s", cases[i][1]);
        expect_refusal(cases[i][2]);
    }
}

TEST(broken_geometry_is_refused) {
    set(PRIMITIVE "/attributes/NORMAL", "%d", FLOATS("VEC3", 0, 0, 1));
    expect_refusal("meshes[0].primitives[0].attributes.NORMAL: has 1 values for 3 vertices");
    set(PRIMITIVE "/attributes/POSITION", "%d", FLOATS("VEC3", 0, 0, 0, 0, NAN, 0, 0, 0, 0));
    expect_refusal("accessors[2]: value 1 is NaN");
    set(PRIMITIVE "/indices", "%d", BYTES("SCALAR", 0, 3, 1));
    expect_refusal("meshes[0].primitives[0].indices: index 1 is 3, but there are 3 vertices");
}

TEST(text_from_the_file_cannot_drive_a_terminal) {
    set("extensionsUsed", "['a\\u001b[2J\\n\\u009b\\u202e\\u00e9']");
    load_with_warnings("extensionsUsed: a\\x1b[2J\\x0a\\xc2\\x9b\\xe2\\x80\\xae\xc3\xa9 is not supported\n");
    set("nodes/0/extensions/EXT_mesh_gpu_instancing/attributes", "{'\\r': 9}");
    expect_refusal("nodes[0].extensions.EXT_mesh_gpu_instancing.attributes.\\x0d: there is no accessors[9]; "
                   "the file has 1");
}

// So little memory is allowed that a limit checked late would give another message.
TEST(limits_refuse_before_anything_large_is_allocated) {
    options.memory_limit = 1 << 20;
    set("accessors/0", "{'type': 'VEC3', 'componentType': 5126, 'count': 96000003}");
    expect_refusal("meshes[0].primitives[0]: brings the triangles to 32000001, past the limit of 32000000");
    set("accessors/0/count", "96000000");
    expect_refusal("needs more than the 1 MiB of memory that it may use");
    set("accessors/0/count", "1048577");
    set("nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", "0");
    expect_refusal("nodes[0]: brings the instances to 1048577, past the limit of 1048576");
}

#if GNOMON_WITH_DRACO

#define DRACO PRIMITIVE "/extensions/KHR_draco_mesh_compression"
#define AT_DRACO "meshes[0].primitives[0].extensions.KHR_draco_mesh_compression: "

static long peak_kibibytes(void) {
    struct rusage usage;
    assert_int_equal(getrusage(RUSAGE_SELF, &usage), 0);
    return usage.ru_maxrss;
}

static void expect_draco_refusal(const uint8_t *stream, size_t size, const char *cause) {
    set(DRACO "/bufferView", "%d", add_view(stream, size));
    expect_refusal(cause);
}

#define STREAM(minor, method, flags, ...) \
    ARRAY(uint8_t, 'D', 'R', 'A', 'C', 'O', 2, minor, 1, method, 0, flags, __VA_ARGS__)
#define SEQUENTIAL(...) STREAM(2, 0, 0, __VA_ARGS__)
#define EDGEBREAKER(...) STREAM(2, 1, 0, 0, __VA_ARGS__)
#define TIMES_2_TO_THE_21(n) 0x80, 0x80, 0x80, n // as a varint

// The streams end after their counts, so a limit checked late would call them damaged. This case runs first,
// while the peak of memory is low.
TEST(draco_streams_count_against_the_limits_before_they_are_decoded) {
    long peak = peak_kibibytes();
    expect_file_refusal(
        "tests/gltf/files/draco-bomb.glb",
        AT_DRACO "holds 8380418 triangles and 4194304 vertices, past the limit for accessors that declare "
                 "1 and 3");

    static const char too_many[] =
        "meshes[0].primitives[0]: brings the triangles to 33554432, past the limit of 32000000",
                      too_large[] = "needs more than the 64 MiB of memory that it may use";
    sample_draco();
    options.memory_limit = 64 << 20;
    expect_draco_refusal(SEQUENTIAL(TIMES_2_TO_THE_21(16), 3), too_many);
    expect_draco_refusal(EDGEBREAKER(3, TIMES_2_TO_THE_21(16), 0), too_many);
    expect_draco_refusal(STREAM(1, 0, 0, 0, 0, 0, 2, 3, 0, 0, 0), too_many);
    expect_draco_refusal(STREAM(1, 1, 0, 0, 0, 3, TIMES_2_TO_THE_21(16), 0), too_many);
    // Metadata comes first: an attribute's with one entry, and the mesh's with one record inside.
    expect_draco_refusal(
        STREAM(2, 0, 0x80, 1, 7, 1, 1, 'k', 1, 'v', 0, 0, 1, 1, 's', 0, 0, TIMES_2_TO_THE_21(16), 3),
        too_many);
    expect_draco_refusal(SEQUENTIAL(1, TIMES_2_TO_THE_21(65)),
                         AT_DRACO "136314880 vertices are past the limit of 134217728");

    // Accessors that tell the truth leave the limit on memory: 2^21 triangles; 2^14 with 255 sets of seams;
    // and 24,576 points, each with two attributes of 255 floats.
    set("accessors/0/count", "%d", 1 << 21);
    expect_draco_refusal(EDGEBREAKER(3, TIMES_2_TO_THE_21(1), 0), too_large);
    expect_draco_refusal(EDGEBREAKER(3, 0x80, 0x80, 1, 255), too_large);
    static const uint8_t attributes[] = {1, 2, 0, 9, 255, 0, 0, 4, 9, 255, 0, 1, 0, 0};
    static uint8_t wide[17 + 8192 * 6 + sizeof attributes];
    memcpy(wide, SEQUENTIAL(0x80, 0x40, 0x80, 0xc0, 1, 1));
    memcpy(wide + sizeof wide - sizeof attributes, attributes, sizeof attributes);
    expect_draco_refusal(wide, sizeof wide, too_large);
    assert_in_range(peak_kibibytes() - peak, 0, 32 << 10);
}

#endif

#if GNOMON_WITH_MESHOPT

TEST(meshopt_views_count_against_the_limits_before_they_are_decoded) {
    sample_meshopt();
    options.memory_limit = 1 << 20;
    set("bufferViews/2/extensions/EXT_meshopt_compression/count", "100000");
    expect_refusal("needs more than the 1 MiB of memory that it may use");
    set("bufferViews/2/extensions/EXT_meshopt_compression/count", "134217729");
    expect_refusal(
        "bufferViews[2].extensions.EXT_meshopt_compression.count: 134217729 is past the limit of 134217728");
}

#endif

TEST(the_last_light_and_texture_within_the_limits_load) {
    static const char lamp[] = "{'extensions': {'KHR_lights_punctual': {'light': 0}}}";
    set("extensions/KHR_lights_punctual/lights/0/type", "'point'");
    for (int i = 0; i < GLTF_MAX_LIGHTS; i++)
        append("nodes", lamp);
    for (int i = 0; i < GLTF_MAX_TEXTURES; i++)
        append("textures", "{}");
    assert_int_equal(load()->light_count, GLTF_MAX_LIGHTS);
    append("nodes", lamp);
    expect_refusal("nodes[65537]: brings the lights past the limit of 65536");
    append("textures", "{}");
    expect_refusal("textures: 16385 are past the limit of 16384");
}

// Each allocation that counts against the limit is, in one of these loads, the one that fails.
TEST(running_out_of_memory_at_any_point_is_a_clean_failure) {
    sample_everything();
    const char *path = save("model.glb");
    scene s;
    failure why;
    gltf_options tight = {.memory_limit = 1};
    for (; !gltf_load(path, &tight, &s, NULL, &why); tight.memory_limit += 8) {
        assert_non_null(strstr(why.message, ": needs more than the 0 MiB"));
        assert_null(s.nodes);
    }
    assert_true(tight.memory_limit > 1000);
    assert_null(broken_promise(&s));
    scene_free(&s);
}

static size_t mutate_bytes(rng *random, uint8_t *data, size_t size) {
    // Half go to the buffer, which ends the file.
    size_t reach = rng_below(random, 2) ? size : document_buffer().size;
    for (uint32_t left = 1 + rng_below(random, 3); left > 0; left--)
        data[size - 1 - rng_below(random, (uint32_t)reach)] = (uint8_t)rng_next(random);
    return size;
}

static void try_mutations(rng *random, blob original, bool is_text) {
    enum {
        ROUNDS = 600
    };
    static uint8_t data[1 << 15];
    int loaded_count = 0;
    for (int round = 0; round < ROUNDS; round++) {
        memcpy(data, original.data, original.size);
        size_t size = is_text ? mutate_json(random, data, original.size, sizeof data)
                              : mutate_bytes(random, data, original.size);
        bool loaded;
        const char *broken = load_untrusted(data, size, &loaded);
        if (broken)
            fail_msg("round %d breaks a promise: %s", round, broken);
        loaded_count += loaded;
    }
    free(original.data);
    assert_in_range(loaded_count, ROUNDS / 50, ROUNDS - ROUNDS / 50);
}

TEST(a_mutated_file_loads_soundly_or_is_refused) {
    rng random = {2024};
    for (int i = 0; samples[i]; i++) {
        samples[i]();
        try_mutations(&random, document_as_text(), true);
        try_mutations(&random, document_as_binary(), false);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
#if GNOMON_WITH_DRACO
        DOCUMENT_TEST(draco_streams_count_against_the_limits_before_they_are_decoded),
#endif
#if GNOMON_WITH_MESHOPT
        DOCUMENT_TEST(meshopt_views_count_against_the_limits_before_they_are_decoded),
#endif
        DOCUMENT_TEST(one_wrong_value_gives_its_path_and_the_cause),
        DOCUMENT_TEST(broken_geometry_is_refused),
        DOCUMENT_TEST(text_from_the_file_cannot_drive_a_terminal),
        DOCUMENT_TEST(limits_refuse_before_anything_large_is_allocated),
        DOCUMENT_TEST(the_last_light_and_texture_within_the_limits_load),
        DOCUMENT_TEST(running_out_of_memory_at_any_point_is_a_clean_failure),
        DOCUMENT_TEST(a_mutated_file_loads_soundly_or_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
