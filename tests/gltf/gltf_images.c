// An image is used whenever all its pixels are there, and never without a word when they are not.
#include "base/random.h"
#include "gltf/codecs/image_codec.h"
#include "gltf/codecs/image_queue.h"
#include "gltf/expect.h"

#include <string.h>
#include <turbojpeg.h>

#define SIDE 24

typedef struct file {
    uint8_t data[8192];
    size_t size;
} file;

static uint8_t noise[SIDE * SIDE * 4];

static file file_of(const uint8_t *data, size_t size) {
    file f = {.size = size};
    assert_in_range(size, 1, sizeof f.data);
    memcpy(f.data, data, size);
    return f;
}

static void fill_noise(void) {
    for (uint32_t i = 0; i < sizeof noise; i++)
        noise[i] = (uint8_t)(i * i * 2654435761u >> 24);
}

static file encode(image_format format) {
    fill_noise();
    start_document();
    size_t start = document_buffer().size;
    add_image(format, SIDE, SIDE, noise);
    return file_of(document_buffer().data + start, document_buffer().size - start);
}

static file encode_jpeg_as(int pixel_format, int flags) {
    uint8_t *data = NULL;
    unsigned long size = 0;
    tjhandle jpeg = tjInitCompress();
    assert_int_equal(
        tjCompress2(jpeg, noise, SIDE, 0, SIDE, pixel_format, &data, &size, TJSAMP_444, 100, flags), 0);
    file f = file_of(data, size);
    tjFree(data);
    tjDestroy(jpeg);
    return f;
}

static size_t place_of(const file *f, const char *text) {
    size_t at = 0;
    while (at + strlen(text) <= f->size && memcmp(f->data + at, text, strlen(text)) != 0)
        at++;
    assert_in_range(at + strlen(text), 0, f->size);
    return at;
}

static file with_bytes(file f, size_t at, const void *extra, size_t size) {
    assert_in_range(f.size + size, at, sizeof f.data);
    memmove(f.data + at + size, f.data + at, f.size - at);
    memcpy(f.data + at, extra, size);
    f.size += size;
    return f;
}
#define WITH_TEXT(f, at, text) with_bytes(f, at, text, sizeof(text) - 1)

static file cut_to(file f, size_t size) {
    f.size = size;
    return f;
}

static bool decode(file f, uint8_t pixels[sizeof noise]) {
    bytes exact = {zeroed(f.size, 1), f.size};
    memcpy(exact.data, f.data, f.size);
    memset(pixels, 0, sizeof noise);
    scene_image image;
    bool is_used = !codec_measure(exact, &image) && image.width == SIDE && image.height == SIDE &&
                   !codec_decode(exact, false, &(scene_image){SIDE, SIDE, pixels});
    free(exact.data);
    return is_used;
}

// Whether a flawed file is used. If it is, it must have the pixels of the sound one.
static bool is_used(file flawed, file sound) {
    uint8_t got[sizeof noise], expected[sizeof noise];
    assert_true(decode(sound, expected));
    if (!decode(flawed, got))
        return false;
    assert_memory_equal(got, expected, sizeof got);
    return true;
}

// Cut anywhere, it is either right or refused, and it is right from `needed` bytes on.
static void assert_cuts(file flawed, file sound, size_t needed) {
    for (size_t size = 1; size <= flawed.size; size += size + 64 < needed ? 7 : 1)
        if (!is_used(cut_to(flawed, size), sound) && size >= needed)
            fail_msg("refused with %zu of %zu bytes", size, flawed.size);
}

TEST(a_jpeg_needs_only_its_pixels) {
    fill_noise();
    for (int i = 0; i < 3; i++) {
        file sound = encode_jpeg_as(i == 2 ? TJPF_CMYK : TJPF_RGBA, i == 1 ? TJFLAG_PROGRESSIVE : 0);
        file stray = WITH_TEXT(sound, place_of(&sound, "\xff\xc4"), "stray");
        assert_cuts(sound, sound, sound.size - 2);
        assert_cuts(stray, sound, stray.size - 2);
        assert_true(is_used(WITH_TEXT(sound, sound.size, "\xff\xd8 trailer"), sound));
        assert_true(is_used(WITH_TEXT(sound, sound.size - 2, "many bytes of padding"), sound));
        file endless = cut_to(sound, sound.size - 2);
        assert_true(is_used(WITH_TEXT(endless, endless.size, "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"), sound));
        assert_true(is_used(WITH_TEXT(endless, endless.size, "\xff\xc0 trailer"), sound));
        assert_false(is_used(WITH_TEXT(cut_to(stray, stray.size - 20), stray.size - 20, "\xff\xd9"), sound));
    }
}

TEST(a_progressive_jpeg_needs_its_last_scan) {
    fill_noise();
    file sound = encode_jpeg_as(TJPF_RGBA, TJFLAG_PROGRESSIVE);
    size_t last = sound.size - 2;
    while (memcmp(sound.data + last, "\xff\xc4", 2) != 0)
        last--;
    assert_false(is_used(cut_to(sound, last), sound));
}

TEST(a_cmyk_jpeg_becomes_rgb) {
    for (size_t i = 0; i < sizeof noise; i += 4)
        memcpy(noise + i, ARRAY(uint8_t, 255, 128, 0, 200));
    uint8_t pixels[sizeof noise];
    assert_true(decode(encode_jpeg_as(TJPF_CMYK, 0), pixels));
    static const int expected[] = {200, 100, 0, 255};
    for (int i = 0; i < 4; i++)
        assert_near(pixels[i], expected[i], 2);
}

// None of the added chunks has the right checksum.
TEST(a_png_needs_only_its_pixels) {
    file sound = encode(IMAGE_PNG);
    size_t before = place_of(&sound, "IDAT") - 4, after = place_of(&sound, "IEND") - 4;
    assert_cuts(sound, sound, after);
    for (size_t at = before; at <= after; at += after - before) {
        assert_true(is_used(WITH_TEXT(sound, at, "\0\0\0\3tEXta\0bCRC!"), sound));
        assert_true(is_used(WITH_TEXT(sound, at, "\0\0\0\1gAMA\0CRC!"), sound));
        assert_true(is_used(WITH_TEXT(sound, at, "\0\0\0\0pHYsCRC!"), sound));
        assert_true(is_used(WITH_TEXT(sound, at, "\0\0\0\7iCCPa\0\0junkCRC!"), sound));
        assert_true(is_used(WITH_TEXT(sound, at, "\0\0\0\7zTXta\0\0junkCRC!"), sound));
        assert_true(is_used(WITH_TEXT(sound, at, "\0\0\0\4eXIfjunkCRC!"), sound));
        assert_true(is_used(WITH_TEXT(sound, at, "\0\0\0\2tRNS\0\0CRC!"), sound));
        assert_true(is_used(WITH_TEXT(sound, at, "\0\0\0\4ownSdataCRC!"), sound));
    }
    assert_true(is_used(WITH_TEXT(sound, sound.size, "trailer"), sound));
    file corrupt = sound;
    corrupt.data[before + 100] ^= 1;
    assert_false(is_used(corrupt, sound));
}

// Zeros decode as the commonest value, so they fill the last row before the stream and its own checksum end.
TEST(damage_to_the_last_data_of_a_png_is_noticed) {
    rng random = {1};
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = rng_below(&random, 2) ? (uint8_t)rng_next(&random) : 0;
    size_t start = document_buffer().size;
    add_image(IMAGE_PNG, SIDE, SIDE, noise);
    file sound = file_of(document_buffer().data + start, document_buffer().size - start);
    size_t end = place_of(&sound, "IEND") - 4;
    for (size_t at = end - 200; at + 16 <= end; at++) {
        file damaged = sound;
        memset(damaged.data + at, 0, 16);
        assert_false(is_used(damaged, sound));
        assert_false(is_used(cut_to(damaged, end), sound));
    }
    assert_true(is_used(WITH_TEXT(cut_to(sound, end), end, "\0\0\0\0IENDCRC!"), sound));
    assert_true(is_used(WITH_TEXT(cut_to(sound, end), end, "\0\0\0\0\0\0\0\0\0\0\0\0"), sound));
}

TEST(a_webp_needs_only_its_pixels) {
    file sound = encode(IMAGE_WEBP);
    file tagged = WITH_TEXT(sound, sound.size, "XMP \10\0\0\0metadata");
    tagged.data[4] = (uint8_t)(tagged.size - 8);
    tagged.data[5] = (uint8_t)((tagged.size - 8) >> 8);
    assert_cuts(tagged, sound, sound.size);
}

TEST(images_with_the_same_bytes_are_decoded_once) {
    fill_noise();
    const int images[] = {add_image(IMAGE_PNG, 4, 4, noise), add_image(IMAGE_PNG, SIDE, SIDE, noise),
                          add_image(IMAGE_PNG, 4, 4, noise)};
    set(PRIMITIVE "/material", "0");
    set("materials/0",
        "{'emissiveTexture': {'index': %d}, 'occlusionTexture': {'index': %d},"
        "'pbrMetallicRoughness': {'baseColorTexture': {'index': %d}}}",
        images[0], images[1], images[2]);
    const scene *s = load();
    const scene_texture *textures = s->materials[0].textures;
    assert_int_equal(s->image_count, 2);
    assert_true(textures[SCENE_SLOT_EMISSIVE].image == 0 && textures[SCENE_SLOT_BASE_COLOR].image == 0);
    assert_int_equal(textures[SCENE_SLOT_OCCLUSION].image, 1);
    assert_memory_equal(s->images[0].pixels, noise, 4 * 4 * 4);
    assert_memory_equal(s->images[1].pixels, noise, sizeof noise);
}

// The last two images are one PNG, with and without a byte after it. A page that was given back reads as
// zeros.
TEST(encoded_bytes_are_given_back_unless_another_image_shares_them) {
    const uint32_t side = 100;
    size_t size = (size_t)4 * side * side;
    uint8_t *pixels = zeroed(size, 1);
    rng r = {1};
    for (size_t i = 0; i < size; i++)
        pixels[i] = (uint8_t)rng_next(&r);
    size_t start = document_buffer().size;
    add_image(IMAGE_PNG, side, side, pixels);
    size_t length = document_buffer().size - start;
    uint8_t *buffer = zeroed(2 * length + 1, 1);
    memcpy(buffer, document_buffer().data + start, length);
    memcpy(buffer + length, buffer, length);
    queued_image images[] = {{.encoded = {buffer, length}},
                             {.encoded = {buffer + length, length}},
                             {.encoded = {buffer + length, length + 1}}};
    for (size_t i = 0; i < 3; i++)
        images[i].image = (scene_image){side, side, zeroed(size, 1)};
    image_queue_decode((queued_image *[]){images, images + 1, images + 2}, 3, 1);
    for (size_t i = 0; i < 3; i++) {
        assert_null(images[i].problem);
        assert_memory_equal(images[i].image.pixels, pixels, size);
        free(images[i].image.pixels);
    }
    assert_memory_equal(buffer + length / 2, (uint8_t[64]){0}, 64);
    free(buffer);
    free(pixels);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DOCUMENT_TEST(a_jpeg_needs_only_its_pixels),
        DOCUMENT_TEST(a_progressive_jpeg_needs_its_last_scan),
        DOCUMENT_TEST(a_cmyk_jpeg_becomes_rgb),
        DOCUMENT_TEST(a_png_needs_only_its_pixels),
        DOCUMENT_TEST(damage_to_the_last_data_of_a_png_is_noticed),
        DOCUMENT_TEST(a_webp_needs_only_its_pixels),
        DOCUMENT_TEST(images_with_the_same_bytes_are_decoded_once),
        DOCUMENT_TEST(encoded_bytes_are_given_back_unless_another_image_shares_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
