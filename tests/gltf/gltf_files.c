#include "gltf/expect.h"
#include "gltf/io/references.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void write_triangle(const char *name) {
    write_file(name, ARRAY(float, 7, 0, 0, 1, 0, 0, 0, 1, 0));
}

static void expect_triangle(const char *path) {
    assert_floats(load_file(path)->meshes[0].positions, 7, 0, 0, 1, 0, 0, 0, 1, 0);
}

TEST(the_content_decides_and_not_the_name) {
    assert_int_equal(load_file(save("binary.gltf"))->instance_count, 1);
    blob text = document_as_text();
    char marked[2048];
    int size = snprintf(marked, sizeof marked, "\xef\xbb\xbf\r\n%s\r\n%c", (char *)text.data, 0);
    free(text.data);
    assert_floats(load_file(write_file("TEXT.GLB", marked, (size_t)size))->meshes[0].positions, 0, 0, 0, 1, 0,
                  0);
}

TEST(base64_is_decoded) {
    set("buffers/0/uri",
        "'data:application/octet-stream;base64,AADgQAAAAAAAAAAAAACAPwAAAAAAAAAA\\nAAAAAAAAgD8AAAAAAA=='");
    expect_triangle(save("model.glb"));
    set("buffers/0/uri", "'data:;base64,AAD*'");
    expect_refusal("buffers[0].uri: \"data:...\": is not valid base64");
}

TEST(names_may_hold_spaces_escapes_and_any_script) {
    static const char *const cases[][2] = {
        {"a b.bin", "a b.bin"},         {"c d.bin", "./c%20d.bin"},
        {"100%.bin", "100%.bin"},       {"\xe6\x97\xa5.bin", "\\u65e5.bin"},
        {"\xc3\xa9.bin", "%C3%a9.bin"}, {"parts/e.bin", "parts\\\\e.bin"}};
    assert_int_equal(mkdir(path_of("parts"), 0700), 0);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_triangle(cases[i][0]);
        set("buffers/0/uri", "'%s'", cases[i][1]);
        expect_triangle(save("model.glb"));
    }
}

static void expect_uri_refusal(const char *model, const char *uri, const char *cause) {
    failure expected;
    failure_set(&expected, "buffers[0].uri: \"%s\": %s", uri, cause);
    set("buffers/0/uri", "'%s'", uri);
    expect_file_refusal(save(model), expected.message);
}

TEST(only_relative_paths_to_regular_files_are_opened) {
    static const char *const forms[] = {"%s", "file://%s", "%%2F%s", "scheme:%s", "C:%s"};
    write_triangle("there.bin");
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        char uri[600];
        snprintf(uri, sizeof uri, forms[i], path_of("there.bin"));
        expect_uri_refusal("model.glb", uri, "only relative paths and data URIs are read");
    }
    expect_uri_refusal("model.glb", "there.bin%00.png", "a path cannot hold a zero byte");
    expect_uri_refusal("model.glb", "absent.bin", "No such file or directory");
    assert_int_equal(mkfifo(path_of("pipe"), 0600), 0);
    expect_uri_refusal("model.glb", "pipe", "is not a regular file");
}

static const char outside_own_folder[] = "leads outside the model's folder; to allow that, give --asset-root "
                                         "a folder that holds the model's files "
                                         "and their links' targets";

static void make_link(const char *target, const char *name) {
    char copy[1024];
    snprintf(copy, sizeof copy, "%s", target);
    assert_int_equal(symlink(copy, path_of(name)), 0);
}

static void expect_uri_to_load(const char *model, const char *uri) {
    set("buffers/0/uri", "'%s'", uri);
    expect_triangle(save(model));
}

// Each way out comes twice: past something that is there, and past something that is not.
static void expect_confinement(const char *cause) {
    static const char *const ways_out[] = {"../upload-2/other.bin",
                                           "../upload-2/absent.bin",
                                           "%2e%2e/upload-2/other.bin",
                                           "%2e%2e%2fabsent/other.bin",
                                           "link.bin",
                                           "dangling.bin",
                                           "door/other.bin",
                                           "door/absent.bin",
                                           "../upload-2/../upload/own.bin",
                                           "../absent/../upload/own.bin",
                                           "round-trip.bin",
                                           "lost-trip.bin"};
    for (size_t i = 0; i < sizeof ways_out / sizeof *ways_out; i++)
        expect_uri_refusal("upload/model.glb", ways_out[i], cause);
    expect_uri_refusal("upload/model.glb", "absent/own.bin", "No such file or directory");
    expect_uri_refusal("upload/model.glb", "loop.bin", cause);
    expect_uri_to_load("upload/model.glb", "../upload/own.bin");
    expect_uri_to_load("upload/model.glb", "absolute.bin");
    expect_uri_to_load("alias/model.glb", "own.bin");
}

TEST(uris_stay_inside_the_models_folder_or_the_asset_root) {
    assert_int_equal(mkdir(path_of("upload"), 0700), 0);
    assert_int_equal(mkdir(path_of("upload-2"), 0700), 0);
    write_triangle("upload/own.bin");
    write_triangle("upload-2/other.bin");
    make_link("upload", "alias");
    make_link("../upload-2/other.bin", "upload/link.bin");
    make_link("../upload-2/absent.bin", "upload/dangling.bin");
    make_link("../upload-2", "upload/door");
    make_link("../upload-2/../upload/own.bin", "upload/round-trip.bin");
    make_link("../absent/../upload/own.bin", "upload/lost-trip.bin");
    make_link("loop.bin", "upload/loop.bin");
    make_link(path_of("alias/own.bin"), "upload/absolute.bin");
    expect_confinement(outside_own_folder);

    static char root[1024];
    options.asset_root = root;
    snprintf(root, sizeof root, "%s", path_of("alias/"));
    expect_confinement("leads outside the folder of --asset-root");
    expect_uri_to_load("upload-2/model.glb", "../upload/own.bin");
    expect_uri_refusal("upload-2/model.glb", "other.bin", "leads outside the folder of --asset-root");
    snprintf(root, sizeof root, "%s", path_of("."));
    expect_uri_to_load("upload/model.glb", "../upload-2/other.bin");
    options.asset_root = "/";
    expect_uri_to_load("upload/model.glb", "link.bin");
}

TEST(a_model_that_is_a_link_opens_no_other_folder) {
    assert_int_equal(mkdir(path_of("store"), 0700), 0);
    assert_int_equal(mkdir(path_of("snapshot"), 0700), 0);
    write_triangle("store/2");
    make_link("../store/1", "snapshot/model.glb");
    make_link("../store/2", "snapshot/model.bin");
    expect_uri_refusal("snapshot/model.glb", "model.bin", outside_own_folder);
    static char root[1024];
    snprintf(root, sizeof root, "%s", path_of("store"));
    options.asset_root = root;
    expect_uri_to_load("snapshot/model.glb", "model.bin");
}

TEST(an_image_outside_is_left_out_with_a_warning) {
    set("images/0/uri", "'../photo.png'");
    set("textures/0/source", "0");
    set("materials/0/emissiveTexture/index", "0");
    set(PRIMITIVE "/material", "0");
    failure expected;
    failure_set(&expected, "images[0]: \"../photo.png\": %s\n", outside_own_folder);
    assert_int_equal(load_with_warnings(expected.message)->image_count, 0);
}

static bool note_name(void *names, const char *path) {
    size_t length = strlen(names), folder_length = strlen(path_of(""));
    snprintf((char *)names + length, 256 - length, "%s;",
             path + (strlen(path) > folder_length ? folder_length : 0));
    return true;
}

static void expect_references(const char *path, const char *expected) {
    char copy[1024], names[256] = "";
    snprintf(copy, sizeof copy, "%s", path);
    assert_true(gltf_list_references(copy, note_name, names));
    assert_string_equal(names, expected);
}

TEST(references_are_listed_from_the_json_alone_even_if_it_is_broken) {
    add_view("\"uri\":\"in-the-buffer\"", 21);
    set("images",
        "[{'name': 'uri', 'uri': 'a%%20b\\\\c.png'}, {'uri': 'data:,x'}, {'uri': 'file:///d.png'}]");
    set("extensions/ACME_lamps/profiles/0/uri", "'../\\u00e9.ies'");
    // None is there, so each is followed by the file of its name beside the model.
    expect_references(save("model.glb"), "a b/c.png;c.png;/d.png;d.png;../\xc3\xa9.ies;\xc3\xa9.ies;");
    static const char broken[] =
        "{\"a\\\"\": [\"uri\", \"no\"],, \"\\u0075ri\"\n: \"caf\xe9.png\", \"uri\": \"cu";
    expect_references(write_file("broken.gltf", broken, strlen(broken)), "caf\xe9.png;caf\xe9.png;");
}

static void expect_text_refusal(const char *text, const char *cause) {
    expect_file_refusal(write_file("text.gltf", text, strlen(text)), cause);
}

TEST(what_is_not_gltf_is_named_as_such) {
    expect_file_refusal(path_of("absent.glb"), "No such file or directory");
    expect_file_refusal(path_of("."), "is a folder, not a file");
    expect_text_refusal("", "is empty");
    expect_text_refusal("v 0 0 0\n", "is not glTF: it holds no JSON object");
    expect_text_refusal("{}", "is not glTF: its JSON has no \"asset\"");
    expect_text_refusal("\xff\xfe{", "is UTF-16 or UTF-32 text; glTF must be saved as UTF-8");
    expect_text_refusal("{\n\"asset\": ",
                        "is cut off at line 2, column 9: unexpected token near end of file");
    expect_text_refusal("{\"asset\": {},}",
                        "invalid JSON at line 1, column 14: string or '}' expected near '}'");
}

TEST(a_binary_file_that_is_cut_off_anywhere_is_refused) {
    blob file = document_as_binary();
    for (size_t size = 4; size < file.size; size++) {
        failure expected;
        failure_set(&expected, "is cut off: it has %zu of its %zu bytes", size, file.size);
        expect_file_refusal(write_file("cut.glb", file.data, size),
                            size < 12 ? "is cut off inside its header" : expected.message);
    }
    file.data[15] = 1;
    file.data[12] = file.data[13] = 0;
    expect_file_refusal(write_file("cut.glb", file.data, file.size),
                        "a chunk of 16777216 bytes runs past the end of the file");
    file.data[4] = 1;
    expect_file_refusal(write_file("old.glb", file.data, file.size),
                        "is binary glTF 1; only version 2 is supported");
    free(file.data);
}

TEST(a_buffer_that_is_cut_off_is_refused) {
    write_file("short.bin", "12345", 5);
    set("buffers/0/uri", "'short.bin'");
    expect_refusal("buffers[0]: \"short.bin\" is cut off: it has 5 of its 36 bytes");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DOCUMENT_TEST(the_content_decides_and_not_the_name),
        DOCUMENT_TEST(base64_is_decoded),
        DOCUMENT_TEST(names_may_hold_spaces_escapes_and_any_script),
        DOCUMENT_TEST(only_relative_paths_to_regular_files_are_opened),
        DOCUMENT_TEST(uris_stay_inside_the_models_folder_or_the_asset_root),
        DOCUMENT_TEST(a_model_that_is_a_link_opens_no_other_folder),
        DOCUMENT_TEST(an_image_outside_is_left_out_with_a_warning),
        DOCUMENT_TEST(references_are_listed_from_the_json_alone_even_if_it_is_broken),
        DOCUMENT_TEST(what_is_not_gltf_is_named_as_such),
        DOCUMENT_TEST(a_binary_file_that_is_cut_off_anywhere_is_refused),
        DOCUMENT_TEST(a_buffer_that_is_cut_off_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
