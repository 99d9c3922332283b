// KHR_materials_variants: named sets of materials, of which a load takes one.
#ifndef GNOMON_GLTF_PARTS_READ_VARIANTS_H
#define GNOMON_GLTF_PARTS_READ_VARIANTS_H

#include "gltf/json.h"

// Sets `r->variant` to the one that the options ask for. Fails with the file's variants if there is no such.
void choose_variant(reader *r);

// Returns the primitive's material in the chosen variant. Sets `alpha_varies` if one is chosen, and another
// could make other regions of the primitive transparent.
entry variant_material(reader *r, const json_t *primitive, bool *alpha_varies);

#endif
