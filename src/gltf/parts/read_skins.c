#include "gltf/parts/read_skins.h"

#include "gltf/data/accessor.h"

#include <stdlib.h>

static void read_bind_matrices(reader *r, const json_t *json, scene_skin *skin) {
    static const char key[] = "inverseBindMatrices";
    accessor a;
    if (!has(json, key) || !accessor_open(r, json, key, SHAPE_MAT4, &a))
        return;
    if (a.count < skin->joint_count)
        reader_fail(r, json, key, "has %u matrices for %u joints", a.count, skin->joint_count);
    float *matrices = accessor_finite_floats(r, &a, (selection){NULL, skin->joint_count});
    for (size_t i = 0; matrices && i < skin->joint_count; i++) {
        const float *m = matrices + 16 * i;
        skin->joint_from_mesh[i] = affine_from_columns(dvec3_from_floats(m), dvec3_from_floats(m + 4),
                                                       dvec3_from_floats(m + 8), dvec3_from_floats(m + 12));
    }
    free(matrices);
}

static void fill_skin(reader *r, const node_link *links, const json_t *json, scene_skin *skin) {
    json_t *joints = get_array(r, json, "joints");
    size_t count = json_array_size(joints);
    // A vertex's joints are 16 bits, and the last value marks one that does not fit.
    if (count == 0 || count > UINT16_MAX)
        reader_fail(r, json, "joints", "must list from 1 to %d nodes", UINT16_MAX);
    skin->joint_count = (uint32_t)count;
    skin->joints = reader_allocate(r, count, sizeof *skin->joints);
    skin->joint_from_mesh = reader_allocate(r, count, sizeof *skin->joint_from_mesh);
    for (size_t i = 0; i < count; i++) {
        entry joint = entry_at(r, joints, i, LIST_NODES);
        if (r->failed)
            return;
        skin->joints[i] = links[joint.index].node;
        skin->joint_from_mesh[i] = affine_identity();
    }
    read_bind_matrices(r, json, skin);
}

uint32_t read_skin(reader *r, const node_link *links, entry skin) {
    scene *s = r->scene;
    uint32_t *known = reader_slot(r, LIST_SKINS, skin.index, sizeof *known); // It holds the index plus one.
    if (known && !s->skins)
        s->skins = reader_allocate(r, list_size(r, LIST_SKINS), sizeof *s->skins);
    if (!known || !s->skins)
        return SCENE_NONE;
    if (*known == 0) {
        *known = ++s->skin_count;
        fill_skin(r, links, skin.json, &s->skins[*known - 1]);
    }
    return r->failed ? SCENE_NONE : *known - 1;
}
