// What a user picks by name: a variant, and parts to hide or to glaze.
#include "gltf/expect.h"

#include <stdio.h>
#include <string.h>

#define NAMES(...)                                                                 \
    (gltf_names) {                                                                 \
        sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *), (const char *[]) { \
            __VA_ARGS__                                                            \
        }                                                                          \
    }

static const scene_material *material_at(const scene *s, uint32_t instance) {
    return &s->materials[s->instances[instance].material];
}

TEST(a_variant_is_found_by_name_before_number) {
    static const struct {
        const char *word;
        float roughness;
    } cases[] = {{"Red", 0.1f}, {"RED", 0.1f}, {"red", 0.2f}, {"0", 0.2f},
                 {"1", 0.2f},   {"2", 0.2f},   {"3", 1}};
    sample_variants();
    assert_true(material_at(load(), 0)->roughness == 1);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        options.choices.variant_name = cases[i].word;
        assert_true(material_at(load(), 0)->roughness == cases[i].roughness);
    }
    options.choices = (gltf_choices){.has_variant = true, .variant = 0};
    assert_true(material_at(load(), 0)->roughness == 0.1f);
    options.choices.variant = 4;
    expect_refusal("no variant '4': the file has 'Red', 'red', '0', 3");
    start_document();
    options.choices = (gltf_choices){.variant_name = "a\nb"};
    expect_refusal("no variant 'a\\x0ab': the file has none");
}

TEST(only_the_chosen_variant_is_read_and_its_tangents_follow_its_own_uvs) {
    sample_variants();
    const scene *s = load();
    assert_true(s->image_count == 0 && s->material_count == 1 && !s->meshes->tangents);
    options.choices.variant_name = "Red";
    s = load();
    assert_true(s->image_count == 1 && s->material_count == 1);
    assert_floats(s->meshes->tangents, 0, 1, 0);
    set(PRIMITIVE "/extensions/KHR_materials_variants/mappings/1/variants", "[4]");
    expect_refusal("meshes[0].primitives[0].extensions.KHR_materials_variants.mappings[1].variants[0]: "
                   "there is no variants[4]; the file has 4");
}

TEST(a_part_is_framed_whole_only_where_variants_differ_in_alpha) {
    sample_variants();
    options.choices.variant_name = "Red";
    assert_false(load()->instances->is_framed_whole);
    set("materials/2/alphaMode", "'MASK'");
    assert_true(load()->instances->is_framed_whole);
    set("materials/0/alphaMode", "'MASK'");
    set("materials/1/alphaMode", "'MASK'");
    assert_false(load()->instances->is_framed_whole);
    set("materials/1/pbrMetallicRoughness/baseColorFactor", "[1, 1, 1, 0]");
    assert_true(load()->instances->is_framed_whole);
}

// The instances are a frame, a pane and edges for each of two windows, and then a wall.
static void build_house(void) {
    set("extensions/KHR_lights_punctual/lights", "[{'type': 'point'}]");
    set("materials", "[{'name': 'Oak'}, {'name': 'Pane [12]'}, {}]");
    set("meshes", "[{'name': 'Window', 'primitives': [{'attributes': {'POSITION': 0}, 'material': 0},"
                  " {'attributes': {'POSITION': 0, 'COLOR_0': 0}, 'material': 1},"
                  " {'attributes': {'POSITION': 0}, 'material': 0, 'mode': 2}]},"
                  " {'primitives': [{'attributes': {'POSITION': 0, 'COLOR_0': 0}, 'material': 2}]}]");
    set("nodes", "[{'name': 'Attic', 'children': [1]},"
                 " {'name': 'Bay.001', 'mesh': 0, 'extensions': {'KHR_lights_punctual': {'light': 0}}},"
                 " {'name': 'Bay.002', 'mesh': 0}, {'name': 'oak', 'mesh': 1}]");
}

// Gives a letter for each instance, which is its node's number, or g where it is glass.
static const char *drawn(gltf_names hidden, gltf_names glass) {
    static char letters[8];
    options.choices.hidden = hidden;
    options.choices.glass = glass;
    const scene *s = load();
    memset(letters, 0, sizeof letters);
    for (uint32_t i = 0; i < s->instance_count; i++)
        letters[i] = (char)(material_at(s, i)->transmission == 1 ? 'g' : '0' + s->instances[i].node);
    return letters;
}

static const gltf_names none;

TEST(a_name_stands_for_nodes_meshes_and_materials) {
    build_house();
    assert_string_equal(drawn(none, none), "1112223");
    assert_string_equal(drawn(NAMES("Attic"), none), "2223");
    assert_int_equal(load()->light_count, 0);
    assert_string_equal(drawn(NAMES("Window"), none), "3");
    assert_int_equal(load()->light_count, 1);
    assert_string_equal(drawn(NAMES("Oak"), none), "123");
    assert_string_equal(drawn(NAMES("OAK"), none), "12");
    assert_string_equal(drawn(NAMES("b*.*2", "materials[2]"), none), "111");
    assert_string_equal(drawn(none, NAMES("Pane [12]")), "1g12g23");
    assert_string_equal(drawn(none, NAMES("Attic")), "gg12223");
    assert_string_equal(drawn(NAMES("Bay.001"), NAMES("Window")), "gg23");
    assert_string_equal(drawn(NAMES("*"), none), "");
    assert_string_equal(report.why_empty, "--hide leaves no mesh");
}

TEST(glass_is_clear_whatever_the_file_painted_on_it) {
    build_house();
    set("images", "[{'uri': 'absent.png'}]");
    set("textures", "[{'source': 0}]");
    set("materials/1/emissiveTexture", "{'index': 0}");
    options.choices.glass = NAMES("Pane*");
    const scene *s = load();
    const scene_material *glass = material_at(s, 1);
    assert_floats(glass->base_color, 1, 1, 1, 1);
    assert_true(glass->metallic == 0 && glass->roughness == 0 && glass->double_sided);
    assert_null(s->meshes[s->instances[1].mesh].colors);
    assert_non_null(s->meshes[s->instances[6].mesh].colors);
}

TEST(an_unknown_name_is_refused_with_the_nearest) {
    build_house();
#define UNKNOWN "': no node, mesh or material has that name; "
    options.choices.hidden = NAMES("Attic", "wnidow");
    expect_refusal("--hide 'wnidow" UNKNOWN "did you mean 'Window'?");
    options.choices = (gltf_choices){.glass = NAMES("bay")};
    expect_refusal("--glass 'bay" UNKNOWN "did you mean 'Bay.001' or 'Bay.002'?");
    options.choices.glass = NAMES("");
    expect_refusal("--glass '" UNKNOWN "'gnomon info' lists the names");
    options.choices.skips_unknown_names = true;
    assert_string_equal(drawn(NAMES("Cellar", "Attic"), none), "2223");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DOCUMENT_TEST(a_variant_is_found_by_name_before_number),
        DOCUMENT_TEST(only_the_chosen_variant_is_read_and_its_tangents_follow_its_own_uvs),
        DOCUMENT_TEST(a_part_is_framed_whole_only_where_variants_differ_in_alpha),
        DOCUMENT_TEST(a_name_stands_for_nodes_meshes_and_materials),
        DOCUMENT_TEST(glass_is_clear_whatever_the_file_painted_on_it),
        DOCUMENT_TEST(an_unknown_name_is_refused_with_the_nearest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
