// Writes a model with many large textures, on which to measure the peak memory of `gnomon render`. It is a
// row of squares with a PNG each, in one .glb file. Prints the textures' size as RGBA, in bytes.
#include "base/random.h"

#include <jansson.h>
#include <spng.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_TEXTURES = 1024,
    LONGEST_SIDE = 16384,
    FLOAT_COMPONENT = 5126,
    TRIANGLE_STRIP = 5,
};

// Four positions, and then four UVs.
static const float square[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 1, 1, 1, 0, 0, 1, 0};

typedef struct png_file {
    void *data;
    size_t size;
} png_file;

// The grain makes the file about a third of the size of its pixels as RGBA, as that of a photograph is.
static png_file encode_texture(uint32_t side, uint32_t number, uint8_t *pixels) {
    rng r = {number};
    for (size_t i = 0; i < (size_t)side * side; i++) {
        uint64_t grain = rng_next(&r);
        for (size_t k = 0; k < 3; k++)
            pixels[3 * i + k] =
                (uint8_t)(number * 37 * (k + 1) + 128 * (i / side) / side + (grain >> 8 * k & 7));
    }
    png_file file = {0};
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    struct spng_ihdr header = {side, side, .bit_depth = 8, .color_type = SPNG_COLOR_TYPE_TRUECOLOR};
    const int huffman_only = 2; // It is zlib's quickest strategy.
    int error = !png || spng_set_option(png, SPNG_ENCODE_TO_BUFFER, 1) ||
                spng_set_option(png, SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_SUB) ||
                spng_set_option(png, SPNG_IMG_COMPRESSION_STRATEGY, huffman_only) ||
                spng_set_ihdr(png, &header) ||
                spng_encode_image(png, pixels, (size_t)3 * side * side, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    if (!error)
        file.data = spng_get_png_buffer(png, &file.size, &error);
    spng_ctx_free(png);
    return file;
}

static void append(json_t *root, const char *list, json_t *element) {
    if (!json_object_get(root, list))
        json_object_set_new(root, list, json_array());
    json_array_append_new(json_object_get(root, list), element);
}

static void add_view(json_t *root, size_t *offset, size_t size) {
    append(root, "bufferViews",
           json_pack("{si sI sI}", "buffer", 0, "byteOffset", (json_int_t)*offset, "byteLength",
                     (json_int_t)size));
    *offset += size;
}

static void add_square(json_t *root, int number) {
    append(root, "images", json_pack("{si ss}", "bufferView", 2 + number, "mimeType", "image/png"));
    append(root, "textures", json_pack("{si}", "source", number));
    append(root, "materials",
           json_pack("{s{s{si} si}}", "pbrMetallicRoughness", "baseColorTexture", "index", number,
                     "metallicFactor", 0));
    append(root, "meshes",
           json_pack("{s[{s{si si} si si}]}", "primitives", "attributes", "POSITION", 0, "TEXCOORD_0", 1,
                     "mode", TRIANGLE_STRIP, "material", number));
    append(root, "nodes", json_pack("{si s[iii]}", "mesh", number, "translation", number, 0, 0));
}

// Returns the JSON, which the caller frees, and gives the size of the binary chunk before it is padded.
static char *describe(const png_file *files, uint32_t count, size_t *binary_size) {
    json_t *root = json_pack("{s{ss}}", "asset", "version", "2.0");
    *binary_size = 0;
    for (int i = 0; i < 2; i++) {
        add_view(root, binary_size, (i ? 8 : 12) * sizeof(float));
        append(root, "accessors",
               json_pack("{si si si ss}", "bufferView", i, "componentType", FLOAT_COMPONENT, "count", 4,
                         "type", i ? "VEC2" : "VEC3"));
    }
    for (uint32_t i = 0; i < count; i++) {
        add_view(root, binary_size, files[i].size);
        add_square(root, (int)i);
    }
    append(root, "buffers", json_pack("{sI}", "byteLength", (json_int_t)*binary_size));
    char *text = json_dumps(root, JSON_COMPACT);
    json_decref(root);
    return text;
}

static bool write_model(const char *path, const png_file *files, uint32_t count) {
    size_t binary_size;
    char *json = describe(files, count, &binary_size);
    size_t json_size = json ? (strlen(json) + 3) / 4 * 4 : 0, padding = -binary_size % 4;
    size_t total = 28 + json_size + binary_size + padding;
    FILE *file = json && total <= UINT32_MAX ? fopen(path, "wb") : NULL;
    if (file) {
        fputs("glTF", file);
        fwrite((uint32_t[]){2, (uint32_t)total, (uint32_t)json_size}, 4, 3, file);
        fprintf(file, "JSON%-*s", (int)json_size, json);
        fwrite(&(uint32_t){(uint32_t)(binary_size + padding)}, 4, 1, file);
        fwrite("BIN", 1, 4, file);
        fwrite(square, sizeof square, 1, file);
        for (uint32_t i = 0; i < count; i++)
            fwrite(files[i].data, 1, files[i].size, file);
        fwrite("\0\0", 1, padding, file);
    }
    free(json);
    bool is_written = file && !ferror(file);
    return file && fclose(file) == 0 && is_written;
}

// It is 0 unless the text is a number from 1 to `most`.
static uint32_t read_count(const char *text, long most) {
    char *end;
    long count = strtol(text, &end, 10);
    return !*end && count > 0 && count <= most ? (uint32_t)count : 0;
}

int main(int argc, char **argv) {
    uint32_t count = argc == 4 ? read_count(argv[2], MOST_TEXTURES) : 0;
    uint32_t side = argc == 4 ? read_count(argv[3], LONGEST_SIDE) : 0;
    if (!count || !side) {
        fprintf(stderr, "usage: bench_textures FILE.glb COUNT SIDE, up to %d and %d\n", MOST_TEXTURES,
                LONGEST_SIDE);
        return 2;
    }
    png_file files[MOST_TEXTURES] = {0};
    uint8_t *pixels = malloc((size_t)3 * side * side);
    bool ok = pixels != NULL;
    for (uint32_t i = 0; ok && i < count; i++) {
        files[i] = encode_texture(side, i, pixels);
        ok = files[i].data != NULL;
    }
    ok = ok && write_model(argv[1], files, count);
    if (ok)
        printf("%zu\n", (size_t)4 * side * side * count);
    else
        fprintf(stderr, "cannot write %s; it needs the memory, the room, and to be under 4 GiB\n", argv[1]);
    for (uint32_t i = 0; i < count; i++)
        free(files[i].data);
    free(pixels);
    return !ok;
}
