// A study against Embree, on a street from the folder that GNOMON_MODELS names.
#include "oracle.h"
#include "support/scenes.h"

#include <stdio.h>

TEST(a_real_street_matches_embree) {
    const char *folder = getenv("GNOMON_MODELS");
    if (!folder)
        skip();
    char path[1024];
    snprintf(path, sizeof path, "%s/BistroStreet/BistroStreet.glb", folder);
    gnr_load_desc load = gnr_default_load();
    load.path = path;
    scene plain = load_model(path);
    assert_study_matches_embree(&load, &plain, 128);
    scene_free(&plain);
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_real_street_matches_embree)};
    return cmocka_run_group_tests(tests, site_open_device, site_close_device);
}
