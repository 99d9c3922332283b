#include "gltf/document.h"

#include "gltf/data/accessor.h"
#include "support/unit.h"

#include <ftw.h>
#include <spng.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <turbojpeg.h>
#include <webp/encode.h>

static json_t *root;
static uint8_t buffer[1 << 16];
static size_t buffer_size;
static char folder[512];

static json_t *parse(const char *format, va_list arguments) {
    char text[4096];
    vsnprintf(text, sizeof text, format, arguments);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    json_t *value = json_loads(text, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    if (!value)
        fail_msg("not JSON: %s", text);
    return value;
}

static bool is_position(const char *step) {
    return step[0] >= '0' && step[0] <= '9';
}

// Gives the value at `path` below `owner`. `value` goes there if there is none, or if `replace` says so.
static json_t *reach(json_t *owner, const char *path, json_t *value, bool replace) {
    size_t length = strcspn(path, "/"), position = strtoul(path, NULL, 10);
    const char *rest = path[length] ? path + length + 1 : NULL;
    json_t *child =
        is_position(path) ? json_array_get(owner, position) : json_object_getn(owner, path, length);
    if (!child || (replace && !rest)) {
        child = json_incref(value);
        if (rest) {
            json_decref(child);
            child = is_position(rest) ? json_array() : json_object();
        }
        if (!is_position(path))
            assert_int_equal(json_object_setn_new(owner, path, length, child), 0);
        else if (position == json_array_size(owner))
            assert_int_equal(json_array_append_new(owner, child), 0);
        else
            assert_int_equal(json_array_set_new(owner, position, child), 0);
    }
    return rest ? reach(child, rest, value, replace) : child;
}

void set(const char *path, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json_t *value = parse(format, arguments);
    va_end(arguments);
    reach(root, path, value, true);
    json_decref(value);
}

void append(const char *path, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json_t *empty = json_array();
    assert_int_equal(json_array_append_new(reach(root, path, empty, false), parse(format, arguments)), 0);
    json_decref(empty);
    va_end(arguments);
}

static int last_of(const char *name) {
    return (int)json_array_size(json_object_get(root, name)) - 1;
}

void start_document(void) {
    json_decref(root);
    root = json_object();
    buffer_size = 0;
    memset(buffer, 0, sizeof buffer);
    set("asset/version", "'2.0'");
    set(PRIMITIVE "/attributes/POSITION", "%d", FLOATS("VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0));
    set("nodes/0/mesh", "0");
}

int add_view(const void *data, size_t size) {
    assert_true(size <= sizeof buffer - buffer_size);
    memcpy(buffer + buffer_size, data, size);
    append("bufferViews", "{'buffer': 0, 'byteOffset': %zu, 'byteLength': %zu}", buffer_size, size);
    buffer_size += (size + 3) / 4 * 4;
    set("buffers/0/byteLength", "%zu", buffer_size);
    return last_of("bufferViews");
}

int add_accessor(const char *shape_name, component type, const void *data, size_t size) {
    size_t width = shape_name[0] == 'M' ? 16 : 1;
    if (shape_name[0] == 'V')
        width = (size_t)(shape_name[3] - '0');
    append("accessors", "{'bufferView': %d, 'type': '%s', 'componentType': %d, 'count': %zu}",
           add_view(data, size), shape_name, type, size / width / component_size(type));
    return last_of("accessors");
}

void add_pointer_channel(const char *pointer, const char *interpolation, int times, int values) {
    append("animations/0/samplers", "{'input': %d, 'output': %d, 'interpolation': '%s'}", times, values,
           interpolation);
    append("animations/0/channels",
           "{'sampler': %zu, 'target': {'path': 'pointer', 'extensions':"
           " {'KHR_animation_pointer': {'pointer': '%s'}}}}",
           json_array_size(reach(root, "animations/0/samplers", NULL, false)) - 1, pointer);
}

int add_file_image(const void *data, size_t size) {
    append("images", "{'bufferView': %d}", add_view(data, size));
    append("textures", "{'source': %d}", last_of("images"));
    return last_of("images");
}

static blob encode_png(uint32_t width, uint32_t height, const uint8_t *rgba) {
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_option(png, SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_ihdr(png, &(struct spng_ihdr){.width = width,
                                           .height = height,
                                           .bit_depth = 8,
                                           .color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA});
    int error = spng_encode_image(png, rgba, (size_t)width * height * 4, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    blob file = {0};
    file.data = spng_get_png_buffer(png, &file.size, &error);
    spng_ctx_free(png);
    return file;
}

static blob encode_jpeg(uint32_t width, uint32_t height, const uint8_t *rgba) {
    unsigned long size = tjBufSize((int)width, (int)height, TJSAMP_444);
    uint8_t *data = malloc(size);
    tjhandle jpeg = tjInitCompress();
    assert_int_equal(tjCompress2(jpeg, rgba, (int)width, 0, (int)height, TJPF_RGBA, &data, &size, TJSAMP_444,
                                 100, TJFLAG_NOREALLOC),
                     0);
    tjDestroy(jpeg);
    return (blob){data, size};
}

static blob encode_webp(uint32_t width, uint32_t height, const uint8_t *rgba) {
    blob file = {0};
    file.size = WebPEncodeLosslessRGBA(rgba, (int)width, (int)height, 4 * (int)width, &file.data);
    return file;
}

int add_image(image_format format, uint32_t width, uint32_t height, const uint8_t *rgba) {
    static blob (*const encoders[])(uint32_t, uint32_t, const uint8_t *) = {encode_png, encode_jpeg,
                                                                            encode_webp};
    blob file = encoders[format](width, height, rgba);
    assert_non_null(file.data);
    int index = add_file_image(file.data, file.size);
    (format == IMAGE_WEBP ? WebPFree : free)(file.data);
    return index;
}

blob document_buffer(void) {
    return (blob){buffer, buffer_size};
}

blob document_as_binary(void) {
    size_t text_size = (json_dumpb(root, NULL, 0, JSON_COMPACT) + 3) / 4 * 4,
           size = 28 + text_size + buffer_size;
    uint8_t *data = malloc(size);
    assert_non_null(data);
    memcpy(data, ARRAY(uint32_t, 0x46546c67, 2, (uint32_t)size, (uint32_t)text_size, 0x4e4f534a));
    memset(data + 20, ' ', text_size);
    json_dumpb(root, (char *)data + 20, text_size, JSON_COMPACT);
    memcpy(data + 20 + text_size, ARRAY(uint32_t, (uint32_t)buffer_size, 0x004e4942));
    memcpy(data + 28 + text_size, buffer, buffer_size);
    return (blob){data, size};
}

blob document_as_text(void) {
    static char escaped[3 * sizeof buffer + 1];
    for (size_t i = 0; i < buffer_size; i++)
        snprintf(escaped + 3 * i, 4, "%%%02x", buffer[i]);
    json_t *copy = json_deep_copy(root), *first = json_array_get(json_object_get(copy, "buffers"), 0);
    if (!json_object_get(first, "uri"))
        json_object_set_new(first, "uri", json_sprintf("data:application/gltf-buffer,%s", escaped));
    char *text = json_dumps(copy, JSON_COMPACT);
    json_decref(copy);
    return (blob){(uint8_t *)text, strlen(text)};
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *path_of(const char *name) {
    static char path[1024];
    if (!folder[0]) {
        const char *temporary = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/gnomon-gltf-XXXXXX", temporary ? temporary : "/tmp");
        assert_non_null(mkdtemp(folder));
        atexit(remove_folder);
    }
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

const char *write_file(const char *name, const void *data, size_t size) {
    const char *path = path_of(name);
    // A file that is truncated and rewritten goes to the disk at once; a new one does not.
    remove(path);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(data, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return path;
}
