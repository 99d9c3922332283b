#include "stage/edits/sites.h"

#include "base/origin.h"
#include "stage/edits/submesh.h"
#include "stage/sight/posed.h"

#include <stdlib.h>

// Leaves the site's triangles in a new mesh and the others in the old one's place. `site` is SCENE_NONE where
// there is nothing to split.
static bool split_site(scene *s, uint32_t index, uint32_t *site) {
    const scene_mesh *mesh = &s->meshes[index];
    *site = SCENE_NONE;
    dbox box =
        gn_measure_mesh((const vec3 *)mesh->positions, mesh->indices, 3 * (size_t)mesh->triangle_count).site;
    if (dbox_is_empty(box))
        return true;
    bool *is_on_site = calloc(mesh->triangle_count, sizeof *is_on_site);
    uint32_t count = 0;
    for (uint32_t t = 0; is_on_site && t < mesh->triangle_count; t++) {
        is_on_site[t] = true;
        for (int corner = 0; corner < 3; corner++)
            is_on_site[t] &= dbox_holds(box, posed_corner(mesh, mesh->positions, t, corner));
        count += is_on_site[t];
    }
    bool ok = is_on_site != NULL;
    if (count > 0 && count < mesh->triangle_count) {
        *site = submesh_add(s, index, is_on_site, true);
        ok = *site != SCENE_NONE && submesh_keep(s, index, is_on_site, false);
        s->meshes[index].split_part = ok ? *site : 0;
    }
    free(is_on_site);
    return ok;
}

bool sites_split(scene *s) {
    uint32_t mesh_count = s->mesh_count, instance_count = s->instance_count;
    uint32_t *sites = malloc(((size_t)mesh_count + 1) * sizeof *sites);
    bool ok = sites != NULL;
    for (uint32_t i = 0; ok && i < mesh_count; i++)
        ok = split_site(s, i, &sites[i]);
    for (uint32_t i = 0; ok && i < instance_count; i++) {
        uint32_t site = sites[s->instances[i].mesh];
        ok = site == SCENE_NONE || submesh_add_instance(s, i, site);
    }
    free(sites);
    return ok;
}
