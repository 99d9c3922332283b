#include "gltf/expect.h"

#include <string.h>

static const uint8_t four_pixels[] = {255, 0, 0, 255, 0, 255, 0, 128, 0, 0, 255, 255, 9, 8, 7, 6};

static const scene_material *load_material(const char *json) {
    set("materials/0", "%s", json);
    set(PRIMITIVE "/material", "0");
    return load()->materials;
}

static void use_texture(void) {
    set("materials/0/emissiveTexture/index", "0");
    set(PRIMITIVE "/material", "0");
}

TEST(factors_are_read) {
    const scene_material *m = load_material(
        "{'pbrMetallicRoughness': {'baseColorFactor': [0.1, 0.2, 1.5, 0.4], 'metallicFactor': 0.5, "
        "'roughnessFactor': 0},"
        " 'emissiveFactor': [1, 0.5, 0], 'alphaMode': 'MASK', 'alphaCutoff': 0.25, 'doubleSided': true, "
        "'extensions': {"
        " 'KHR_materials_emissive_strength': {'emissiveStrength': 4}, 'KHR_materials_ior': {'ior': 1.25},"
        " 'KHR_materials_specular': {'specularFactor': 0.75, 'specularColorFactor': [2, 1, 0]},"
        " 'KHR_materials_transmission': {'transmissionFactor': 0.125}, 'KHR_materials_unlit': {}}}");
    assert_floats(m->base_color, 0.1f, 0.2f, 1, 0.4f);
    assert_floats(m->emissive, 4, 2, 0);
    assert_floats(m->specular_color, 2, 1, 0);
    assert_floats(
        ((float[]){m->metallic, m->roughness, m->alpha_cutoff, m->ior, m->specular, m->transmission}), 0.5f,
        0, 0.25f, 1.25f, 0.75f, 0.125f);
    assert_int_equal(m->alpha, SCENE_ALPHA_MASK);
    assert_true(m->double_sided && m->unlit && !m->specular_glossiness);
}

TEST(the_factors_of_further_lobes_are_read) {
    const scene_material *m = load_material(
        "{'extensions': {'KHR_materials_clearcoat': {'clearcoatFactor': 2, 'clearcoatRoughnessFactor': 0.25},"
        " 'KHR_materials_sheen': {'sheenColorFactor': [0.1, 0.2, 0.3], 'sheenRoughnessFactor': 0.5},"
        " 'KHR_materials_anisotropy': {'anisotropyStrength': 0.75, 'anisotropyRotation': -4},"
        " 'KHR_materials_iridescence': {'iridescenceFactor': 0.125, 'iridescenceIor': 1.75,"
        " 'iridescenceThicknessMinimum': 900, 'iridescenceThicknessMaximum': 50},"
        " 'KHR_materials_diffuse_transmission': {'diffuseTransmissionFactor': 0.375,"
        " 'diffuseTransmissionColorFactor': [0.4, 0.5, 0.6]}}}");
    assert_floats(((float[]){m->clearcoat, m->clearcoat_roughness, m->sheen_roughness, m->anisotropy,
                             m->anisotropy_rotation, m->diffuse_transmission}),
                  1, 0.25f, 0.5f, 0.75f, -4, 0.375f);
    assert_floats(((float[]){m->iridescence, m->iridescence_ior, m->iridescence_thickness_min,
                             m->iridescence_thickness_max}),
                  0.125f, 1.75f, 900, 50);
    assert_floats(m->sheen_color, 0.1f, 0.2f, 0.3f);
    assert_floats(m->diffuse_transmission_color, 0.4f, 0.5f, 0.6f);

    m = load_material("{'extensions': {'KHR_materials_iridescence': {}}}");
    assert_floats(((float[]){m->iridescence, m->iridescence_ior, m->iridescence_thickness_min,
                             m->iridescence_thickness_max}),
                  0, 1.3f, 100, 400);
}

TEST(specular_glossiness_replaces_its_fallback) {
    add_image(IMAGE_PNG, 2, 2, four_pixels);
    const scene_material *m = load_material(
        "{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}, 'extensions': "
        "{'KHR_materials_pbrSpecularGlossiness':"
        " {'diffuseFactor': [0.5, 0, 0, 1], 'specularFactor': [0, 0.5, 0], 'glossinessFactor': 0.75,"
        " 'specularGlossinessTexture': {'index': 0}}}}");
    assert_true(m->specular_glossiness);
    assert_floats(m->base_color, 0.5f, 0, 0, 1);
    assert_floats(m->specular_color, 0, 0.5f, 0);
    assert_near(m->roughness, 0.25, 0);
    assert_int_equal(m->textures[SCENE_SLOT_BASE_COLOR].image, SCENE_NONE);
    assert_int_equal(m->textures[SCENE_SLOT_METALLIC_ROUGHNESS].image, 0);
}

TEST(a_volume_is_read) {
    const scene_material *m =
        load_material("{'extensions': {'KHR_materials_volume': {'thicknessFactor': 3,"
                      " 'attenuationDistance': 0.25, 'attenuationColor': [0.5, 0, 2]}}}");
    assert_floats(((float[]){m->thickness, m->attenuation_distance}), 3, 0.25f);
    assert_floats(m->attenuation_color, 0.5f, 0, 1);
    m = load_material("{'extensions': {'KHR_materials_volume': {'attenuationDistance': 0}}}");
    assert_true(m->thickness == 0 && isinf(m->attenuation_distance));
}

TEST(each_texture_reaches_its_slot) {
    for (int i = 0; i < SCENE_SLOT_COUNT; i++)
        add_image(IMAGE_PNG, 1, 1, (uint8_t[4]){(uint8_t)i});
    load_material(
        "{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}, 'metallicRoughnessTexture': {'index': "
        "1}},"
        " 'normalTexture': {'index': 2, 'scale': -2}, 'occlusionTexture': {'index': 3, 'strength': 0.5},"
        " 'emissiveTexture': {'index': 4}, 'extensions': {"
        " 'KHR_materials_specular': {'specularTexture': {'index': 5}, 'specularColorTexture': {'index': 6}},"
        " 'KHR_materials_transmission': {'transmissionTexture': {'index': 7}},"
        " 'KHR_materials_volume': {'thicknessTexture': {'index': 8}},"
        " 'KHR_materials_clearcoat': {'clearcoatTexture': {'index': 9}, 'clearcoatRoughnessTexture':"
        " {'index': 10}, 'clearcoatNormalTexture': {'index': 11, 'scale': 3}},"
        " 'KHR_materials_sheen': {'sheenColorTexture': {'index': 12}, 'sheenRoughnessTexture': {'index': "
        "13}},"
        " 'KHR_materials_anisotropy': {'anisotropyTexture': {'index': 14}},"
        " 'KHR_materials_iridescence': {'iridescenceTexture': {'index': 15},"
        " 'iridescenceThicknessTexture': {'index': 16}},"
        " 'KHR_materials_diffuse_transmission': {'diffuseTransmissionTexture': {'index': 17},"
        " 'diffuseTransmissionColorTexture': {'index': 18}}}}");
    const scene *s = load();
    for (int slot = 0; slot < SCENE_SLOT_COUNT; slot++) {
        uint32_t image = s->materials[0].textures[slot].image;
        assert_in_range(image, 0, s->image_count - 1);
        assert_int_equal(s->images[image].pixels[0], slot);
    }
    assert_near(s->materials[0].normal_scale, -2, 0);
    assert_near(s->materials[0].clearcoat_normal_scale, 3, 0);
    assert_near(s->materials[0].occlusion_strength, 0.5, 0);
}

// A quarter turn about the image's lower left corner lands the unit square on its lower left part.
TEST(samplers_and_transforms_are_read) {
    add_image(IMAGE_PNG, 2, 2, four_pixels);
    set("samplers", "[{'wrapS': 33071, 'wrapT': 33648, 'magFilter': 9728}]");
    set("textures/0/sampler", "0");
    const scene_material *m = load_material(
        "{'emissiveTexture': {'index': 0, 'texCoord': 1, 'extensions': {'KHR_texture_transform':"
        " {'offset': [0, 1], 'rotation': 1.57079632679, 'scale': [0.5, 0.25], 'texCoord': 2}}}}");
    const scene_texture *t = &m->textures[SCENE_SLOT_EMISSIVE];
    assert_true(t->wrap_u == SCENE_WRAP_CLAMP && t->wrap_v == SCENE_WRAP_MIRROR && t->nearest);
    assert_int_equal(t->uv_set, 2);
    assert_floats(t->uv_transform[0], 0, 0.25f, 0);
    assert_floats(t->uv_transform[1], -0.5f, 0, 1);
}

TEST(each_minification_filter_is_read) {
    static const struct {
        const char *code;
        bool is_nearest;
        scene_mipmaps mipmaps;
    } filters[] = {{"9728", true, SCENE_MIPMAPS_NONE},    {"9729", false, SCENE_MIPMAPS_NONE},
                   {"9984", true, SCENE_MIPMAPS_NEAREST}, {"9985", false, SCENE_MIPMAPS_NEAREST},
                   {"9986", true, SCENE_MIPMAPS_LINEAR},  {"9987", false, SCENE_MIPMAPS_LINEAR},
                   {"null", false, SCENE_MIPMAPS_LINEAR}, {"-1", false, SCENE_MIPMAPS_LINEAR}};
    add_image(IMAGE_PNG, 2, 2, four_pixels);
    use_texture();
    set("textures/0/sampler", "0");
    for (size_t i = 0; i < sizeof filters / sizeof *filters; i++) {
        set("samplers", "[{'minFilter': %s}]", filters[i].code);
        const scene_texture *t = &load()->materials[0].textures[SCENE_SLOT_EMISSIVE];
        assert_true(t->minifies_nearest == filters[i].is_nearest && t->mipmaps == filters[i].mipmaps &&
                    !t->nearest);
    }
}

TEST(images_decode_top_row_first_with_straight_alpha) {
    for (image_format format = IMAGE_PNG; format <= IMAGE_WEBP; format++) {
        start_document();
        add_image(format, 1, 4, four_pixels);
        use_texture();
        const scene_image *image = load()->images;
        assert_true(image->width == 1 && image->height == 4);
        for (int i = 0; i < 16; i++) {
            bool lossy = format == IMAGE_JPEG;
            assert_near(image->pixels[i], lossy && i % 4 == 3 ? 255 : four_pixels[i], lossy ? 3 : 0);
        }
    }
}

TEST(only_the_images_in_use_are_read) {
    add_file_image("broken", 6);
    set("textures/0/extensions/EXT_texture_webp/source", "%d", add_image(IMAGE_WEBP, 4, 1, four_pixels));
    use_texture();
    set("materials/1/emissiveTexture/index", "%d", add_file_image("broken", 6));
    const scene *s = load();
    assert_int_equal(s->image_count, 1);
    assert_int_equal(s->images[s->materials[0].textures[SCENE_SLOT_EMISSIVE].image].width, 4);
}

TEST(a_missing_image_is_named_and_the_model_loads) {
    set("images/0/uri", "'wood grain.png'");
    set("textures/0/source", "0");
    use_texture();
    const scene *s = load_with_warnings("images[0]: \"wood grain.png\": No such file or directory\n");
    assert_int_equal(s->materials[0].textures[SCENE_SLOT_EMISSIVE].image, SCENE_NONE);
    assert_int_equal(s->instance_count, 1);
    options.strict = true;
    expect_refusal("images[0]: \"wood grain.png\": No such file or directory");
}

TEST(an_image_that_is_cut_off_warns) {
    static const char *const expected[] = {"images[0]: is a damaged PNG\n", "images[0]: is a damaged JPEG\n",
                                           "images[0]: is a damaged WebP\n"};
    for (image_format format = IMAGE_PNG; format <= IMAGE_WEBP; format++) {
        start_document();
        size_t start = document_buffer().size;
        add_image(format, 2, 2, four_pixels);
        set("bufferViews/1/byteLength", "%zu", document_buffer().size - start - 28);
        use_texture();
        assert_int_equal(load_with_warnings(expected[format])->image_count, 0);
    }
}

TEST(an_enormous_image_is_refused_by_its_header) {
    add_image(IMAGE_JPEG, 2, 2, four_pixels);
    use_texture();
    uint8_t *frame = document_buffer().data;
    while (frame[0] != 0xff || frame[1] != 0xc0)
        frame++;
    memcpy(frame + 5, ARRAY(uint8_t, 0x75, 0x30, 0x4e, 0x20));
    expect_refusal("images[0]: 20000 x 30000 pixels is past the limit of 32768 a side and 268435456 in all");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DOCUMENT_TEST(factors_are_read),
        DOCUMENT_TEST(the_factors_of_further_lobes_are_read),
        DOCUMENT_TEST(specular_glossiness_replaces_its_fallback),
        DOCUMENT_TEST(a_volume_is_read),
        DOCUMENT_TEST(each_texture_reaches_its_slot),
        DOCUMENT_TEST(samplers_and_transforms_are_read),
        DOCUMENT_TEST(each_minification_filter_is_read),
        DOCUMENT_TEST(images_decode_top_row_first_with_straight_alpha),
        DOCUMENT_TEST(only_the_images_in_use_are_read),
        DOCUMENT_TEST(a_missing_image_is_named_and_the_model_loads),
        DOCUMENT_TEST(an_image_that_is_cut_off_warns),
        DOCUMENT_TEST(an_enormous_image_is_refused_by_its_header),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
