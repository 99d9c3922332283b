// Real files, from the folder that GNOMON_MODELS names.
#include "gltf/expect.h"
#include "gltf/mesh/tangents.h"
#include "gltf/promises.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *model_path(const char *name) {
    static char path[1024];
    const char *folder = getenv("GNOMON_MODELS");
    if (!folder)
        skip();
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

TEST(every_model_loads_soundly) {
    glob_t found;
    assert_int_equal(glob(model_path("*/*.gl[bt]*"), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        scene s;
        failure why;
        if (gltf_load(found.gl_pathv[i], NULL, &s, NULL, &why)) {
            const char *broken = s.instance_count > 0 ? broken_promise(&s) : "something is drawn";
            if (broken)
                fail_msg("%s: %s", found.gl_pathv[i], broken);
            scene_free(&s);
        } else if (!strstr(why.message, "_compression is not supported") ||
                   (GNOMON_WITH_DRACO && GNOMON_WITH_MESHOPT)) {
            fail_msg("%s", why.message);
        }
    }
    globfree(&found);
}

// This model has mirrored UVs, and the tangents that Blender's MikkTSpace gave it.
TEST(generated_tangents_match_an_exporters) {
    scene_mesh *mesh = load_file(model_path("NormalTangentMirrorTest/NormalTangentMirrorTest.gltf"))->meshes;
    float *supplied = mesh->tangents;
    uint32_t count = mesh->vertex_count;
    mesh->tangents = NULL;
    failure why;
    reader r = {.path = "", .why = &why, .options.memory_limit = UINT64_MAX};
    generate_tangents(&r, mesh, 0);
    assert_int_equal(mesh->vertex_count, count);
    for (size_t i = 0; i < 4 * (size_t)count; i++)
        assert_near(mesh->tangents[i], supplied[i], 0.001);
    free(supplied);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DOCUMENT_TEST(every_model_loads_soundly),
        DOCUMENT_TEST(generated_tangents_match_an_exporters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
