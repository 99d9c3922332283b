// KTX2 images, and what becomes of a texture whose image cannot be decoded. ktx2/README.md describes the
// files.
#include "base/random.h"
#include "gltf/codecs/image_codec.h"
#include "gltf/expect.h"
#include "gltf/ktx2_promises.h"

#include <stdio.h>

#define DAMAGED "is a damaged KTX2"

// These are offsets in the header, and then in the data format descriptor.
enum {
    VK_FORMAT = 12,
    WIDTH = 20,
    HEIGHT = 24,
    LAYER_COUNT = 32,
    FACE_COUNT = 36,
    SCHEME = 44,
    DESCRIPTOR = 48,
    LEVEL = 80,
    LEVEL_SIZE = 88,
    MODEL = 12,
    TRANSFER = 14,
    CHANNEL = 31,
    SECOND_CHANNEL = 47
};

static const char *const names[] = {"etc1s-alpha", "etc1s-grey", "uastc-zstd", "uastc-every-mode"};
#define NAME_COUNT (sizeof names / sizeof *names)

typedef struct file {
    uint8_t data[1 << 14];
    size_t size;
} file;

static file read_sample(const char *name, const char *ending) {
    char path[64];
    snprintf(path, sizeof path, "tests/gltf/ktx2/%s.%s", name, ending);
    FILE *stream = fopen(path, "rb");
    assert_non_null(stream);
    file f = {0};
    f.size = fread(f.data, 1, sizeof f.data, stream);
    fclose(stream);
    return f;
}

static uint32_t get_word(const file *f, size_t offset) {
    uint32_t word;
    memcpy(&word, f->data + offset, sizeof word);
    return word;
}

static void put_word(file *f, size_t offset, uint32_t word) {
    memcpy(f->data + offset, &word, sizeof word);
}

static uint8_t *descriptor_of(file *f) {
    return f->data + get_word(f, DESCRIPTOR);
}

// It holds until the next call.
static scene_image known_pixels(const char *name) {
    static uint8_t pixels[1 << 14];
    file png = read_sample(name, "png");
    scene_image image;
    assert_null(codec_measure((bytes){png.data, png.size}, &image));
    assert_true(4 * image.width * image.height <= sizeof pixels);
    image.pixels = pixels;
    assert_null(codec_decode((bytes){png.data, png.size}, false, &image));
    return image;
}

static void use_image(const file *f, const char *extension, const char *slot) {
    start_document();
    set("textures/0", "{'extensions': {'%s': {'source': %d}}}", extension, add_file_image(f->data, f->size));
    set("materials/0", "{'%s': {'index': 0}}", slot);
    set(PRIMITIVE "/material", "0");
}

static scene_image load_ktx2(const file *f, const char *slot) {
    use_image(f, "KHR_texture_basisu", slot);
    set("extensionsRequired", "['KHR_texture_basisu']");
    return load()->images[0];
}

static void expect_problem(const file *f, const char *cause) {
    char line[256];
    snprintf(line, sizeof line, "images[0]: %s\n", cause);
    use_image(f, "KHR_texture_basisu", "emissiveTexture");
    assert_int_equal(load_with_warnings(line)->image_count, 0);
}

// Returns a file of one UASTC block.
static file lone_block(const uint8_t block[16]) {
    file f = read_sample("uastc-every-mode", "ktx2");
    put_word(&f, WIDTH, 4);
    put_word(&f, HEIGHT, 4);
    put_word(&f, LEVEL_SIZE, 16);
    memcpy(f.data + get_word(&f, LEVEL), block, 16);
    return f;
}

TEST(each_file_has_the_pixels_of_the_reference_transcoder) {
    for (size_t i = 0; i < NAME_COUNT; i++) {
        file f = read_sample(names[i], "ktx2");
        scene_image image = load_ktx2(&f, "emissiveTexture"), known = known_pixels(names[i]);
        assert_true(image.width == known.width && image.height == known.height);
        assert_memory_equal(image.pixels, known.pixels, (size_t)4 * known.width * known.height);
    }
}

// Mode 1 has endpoints of 8 bits from bit 21, and weights of 2 bits from bit 69, of which the first has one.
TEST(uastc_interpolates_by_the_formula_of_its_transfer_function) {
    static const uint32_t weights[] = {0, 21, 43, 64};
    rng random = {5};
    for (uint32_t round = 0; round < 40; round++) {
        uint64_t ends = rng_next(&random) >> 16, indices = 0xe4e4e4e4;
        file f = lone_block((uint8_t *)(uint64_t[]){0x35 | ends << 21, ends >> 43 | indices << 4});
        bool is_srgb = round % 2;
        descriptor_of(&f)[TRANSFER] = is_srgb ? 2 : 1;
        const uint8_t *pixels = load_ktx2(&f, "emissiveTexture").pixels;
        for (uint32_t i = 0; i < 12; i++) {
            uint32_t channel = i % 3, w = weights[i / 3];
            uint32_t low = ends >> 16 * channel & 255, high = ends >> (16 * channel + 8) & 255;
            low = low << 8 | (is_srgb ? 128 : low);
            high = high << 8 | (is_srgb ? 128 : high);
            assert_int_equal(pixels[i / 3 * 4 + channel], (low * (64 - w) + high * w + 32) >> 14);
        }
    }
}

static void expect_two_channels(const char *name, size_t field, uint8_t layout, size_t second) {
    file f = read_sample(name, "ktx2");
    descriptor_of(&f)[field] = layout;
    descriptor_of(&f)[TRANSFER] = 1;
    scene_image known = known_pixels(name);
    for (int is_normal_map = 0; is_normal_map < 2; is_normal_map++) {
        const uint8_t *pixels = load_ktx2(&f, is_normal_map ? "normalTexture" : "occlusionTexture").pixels;
        for (size_t i = 0; i < (size_t)4 * known.width * known.height; i += 4) {
            assert_true(pixels[i] == known.pixels[i] && pixels[i + 1] == known.pixels[i + second]);
            double x = pixels[i] / 127.5 - 1, y = pixels[i + 1] / 127.5 - 1;
            double z = sqrt(fmax(1 - x * x - y * y, 0));
            assert_near(pixels[i + 2], is_normal_map ? 127.5 * (z + 1) : 0, 0.51);
            assert_int_equal(pixels[i + 3], 255);
        }
    }
}

TEST(two_channels_become_red_and_green_and_a_normal_gets_its_z) {
    expect_two_channels("etc1s-alpha", SECOND_CHANNEL, 4, 3);
    expect_two_channels("uastc-zstd", CHANNEL, 5, 3);
    expect_two_channels("uastc-zstd", CHANNEL, 6, 1);
}

TEST(one_channel_stays_grey_and_two_of_colour_are_grey_and_alpha) {
    for (int i = 0; i < 2; i++) {
        file f = read_sample(names[i], "ktx2");
        descriptor_of(&f)[CHANNEL] = 3;
        if (i == 0)
            descriptor_of(&f)[SECOND_CHANNEL] = 4;
        scene_image known = known_pixels(names[i]);
        assert_memory_equal(load_ktx2(&f, "emissiveTexture").pixels, known.pixels,
                            (size_t)4 * known.width * known.height);
    }
}

TEST(a_1d_texture_is_one_row) {
    file f = lone_block((uint8_t[16]){0xf7, 0x1f}); // It is a solid red.
    put_word(&f, HEIGHT, 0);
    scene_image image = load_ktx2(&f, "emissiveTexture");
    assert_true(image.width == 4 && image.height == 1);
    assert_array(uint8_t, image.pixels + 12, 255, 0, 0, 0);
}

TEST(what_gltf_does_not_allow_is_named) {
    static const char other_format[] =
        "is KTX2 in a format other than ETC1S or UASTC, which glTF does not allow";
    static const char not_2d[] = "is a KTX2 array, cube or volume, and glTF needs a 2D image";
    static const struct {
        uint32_t field, value;
        const char *cause;
    } changes[] = {{VK_FORMAT, 43, other_format},
                   {LAYER_COUNT, 2, not_2d},
                   {FACE_COUNT, 6, not_2d},
                   {SCHEME, 3, "is KTX2 with a supercompression that glTF does not allow"}};
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        file f = read_sample("uastc-zstd", "ktx2");
        put_word(&f, changes[i].field, changes[i].value);
        expect_problem(&f, changes[i].cause);
    }
    file hdr = read_sample("uastc-zstd", "ktx2");
    descriptor_of(&hdr)[MODEL] = 167;
    expect_problem(&hdr, other_format);
}

TEST(missing_or_invalid_blocks_are_damage) {
    for (size_t i = 0; i < NAME_COUNT; i++) {
        file cut = read_sample(names[i], "ktx2"), taller = cut;
        cut.size--;
        expect_problem(&cut, DAMAGED);
        put_word(&taller, HEIGHT, 1000);
        expect_problem(&taller, DAMAGED);
    }
    file reserved_mode = lone_block((uint8_t[16]){0x45}),
         twelfth_pattern = lone_block((uint8_t[16]){3, 0, 0xb0});
    expect_problem(&reserved_mode, DAMAGED);
    expect_problem(&twelfth_pattern, DAMAGED);
}

TEST(a_size_counts_against_the_limits_before_it_is_decoded) {
    file f = read_sample("etc1s-grey", "ktx2");
    put_word(&f, WIDTH, UINT32_MAX);
    use_image(&f, "KHR_texture_basisu", "emissiveTexture");
    expect_refusal(
        "images[0]: 4294967295 x 11 pixels is past the limit of 32768 a side and 268435456 in all");
    put_word(&f, WIDTH, 1024);
    put_word(&f, HEIGHT, 1024);
    use_image(&f, "KHR_texture_basisu", "emissiveTexture");
    options.memory_limit = 4 << 20;
    expect_refusal("needs more than the 4 MiB of memory that it may use");
}

TEST(ktx2_is_preferred_to_its_fallback) {
    file f = read_sample("etc1s-grey", "ktx2");
    use_image(&f, "KHR_texture_basisu", "emissiveTexture");
    set("textures/0/source", "%d", add_file_image("broken", 6));
    const scene *s = load();
    assert_true(s->image_count == 1 && s->images[0].width == 34);
}

TEST(a_required_texture_that_cannot_be_decoded_fails_unless_it_has_a_fallback) {
    static const struct {
        const char *extension, *cause;
        file image;
        bool is_supported;
    } cases[] = {{"KHR_texture_basisu", DAMAGED, {"\xabKTX 20\xbb", 8}, true},
                 {"EXT_texture_webp", "is a damaged WebP", {"RIFF", 4}, true},
                 {"EXT_texture_avif", "is not PNG, JPEG, WebP or KTX2", {"\0\0\0 ftypavif", 12}, false},
                 {"MSFT_texture_dds", "is not PNG, JPEG, WebP or KTX2", {"DDS ", 4}, false}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[256];
        use_image(&cases[i].image, cases[i].extension, "emissiveTexture");
        set("images/0/name", "'bark'");
        set("extensionsRequired", "['%s']", cases[i].extension);
        snprintf(text, sizeof text,
                 "images[0]: \"bark\": %s; the file requires %s, and has no usable fallback", cases[i].cause,
                 cases[i].extension);
        expect_refusal(text);

        set("textures/0/source", "%d", add_image(IMAGE_PNG, 1, 1, (uint8_t[]){1, 2, 3, 4}));
        if (cases[i].is_supported)
            snprintf(text, sizeof text, "images[0]: \"bark\": %s\n", cases[i].cause);
        else
            snprintf(text, sizeof text, "extensionsUsed: %s is not supported\n", cases[i].extension);
        const scene *s = load_with_warnings(text);
        assert_array(uint8_t, s->images[s->materials[0].textures[SCENE_SLOT_EMISSIVE].image].pixels, 1, 2, 3,
                     4);
    }
}

// The damage shows only while the first image is decoded, and the fallback's bytes are another image's too.
TEST(a_fallback_is_decoded_after_the_images_that_come_before_it) {
    file f = lone_block((uint8_t[16]){0x45}), png = read_sample("uastc-every-mode", "png");
    use_image(&f, "KHR_texture_basisu", "emissiveTexture");
    set("extensionsRequired", "['KHR_texture_basisu']");
    set("materials/0/occlusionTexture/index", "%d", add_file_image(png.data, png.size));
    append("images", "{'bufferView': 2}");
    set("textures/0/source", "2");
    const scene *s = load_with_warnings("images[0]: " DAMAGED "\n");
    scene_image known = known_pixels("uastc-every-mode");
    assert_memory_equal(s->images[s->materials[0].textures[SCENE_SLOT_EMISSIVE].image].pixels, known.pixels,
                        (size_t)4 * known.width * known.height);
    set("images/2", "{'uri': 'missing.png'}");
    expect_refusal("images[0]: " DAMAGED
                   "; the file requires KHR_texture_basisu, and has no usable fallback");
}

TEST(a_mutated_ktx2_decodes_whole_or_is_refused) {
    enum {
        ROUNDS = 500
    };
    rng random = {17};
    for (size_t i = 0; i < NAME_COUNT; i++) {
        file original = read_sample(names[i], "ktx2");
        uint8_t *data =
            zeroed(original.size - 1, 1); // It has no byte to spare, so ASan sees a read past its end.
        int decoded_count = 0;
        for (int round = 0; round < ROUNDS; round++) {
            memcpy(data, original.data, original.size);
            // Half go to the header and what follows it.
            uint32_t reach = rng_below(&random, 2) ? (uint32_t)original.size : 256;
            for (uint32_t left = 1 + rng_below(&random, 3); left > 0; left--)
                data[rng_below(&random, reach)] ^= (uint8_t)(1 << rng_below(&random, 8));
            bool is_decoded;
            const char *broken = decode_untrusted_ktx2(data, original.size, &is_decoded);
            if (broken)
                fail_msg("%s breaks a promise in round %d: %s", names[i], round, broken);
            decoded_count += is_decoded;
        }
        free(data);
        assert_in_range(decoded_count, ROUNDS / 50, ROUNDS - ROUNDS / 50);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DOCUMENT_TEST(each_file_has_the_pixels_of_the_reference_transcoder),
        DOCUMENT_TEST(uastc_interpolates_by_the_formula_of_its_transfer_function),
        DOCUMENT_TEST(two_channels_become_red_and_green_and_a_normal_gets_its_z),
        DOCUMENT_TEST(one_channel_stays_grey_and_two_of_colour_are_grey_and_alpha),
        DOCUMENT_TEST(a_1d_texture_is_one_row),
        DOCUMENT_TEST(what_gltf_does_not_allow_is_named),
        DOCUMENT_TEST(missing_or_invalid_blocks_are_damage),
        DOCUMENT_TEST(a_size_counts_against_the_limits_before_it_is_decoded),
        DOCUMENT_TEST(ktx2_is_preferred_to_its_fallback),
        DOCUMENT_TEST(a_required_texture_that_cannot_be_decoded_fails_unless_it_has_a_fallback),
        DOCUMENT_TEST(a_fallback_is_decoded_after_the_images_that_come_before_it),
        DOCUMENT_TEST(a_mutated_ktx2_decodes_whole_or_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
