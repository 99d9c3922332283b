// The materials of points and lines, which glTF lights only as far as their attributes allow.
#ifndef GNOMON_GLTF_SOLIDS_SOLID_MATERIALS_H
#define GNOMON_GLTF_SOLIDS_SOLID_MATERIALS_H

#include "gltf/json.h"

// Returns the scene's material if it suits the primitive, and otherwise a copy that does. `copies` is an
// object that remembers them, and `is_default` says that the file gives no material.
uint32_t solid_material(reader *r, json_t *copies, uint32_t material, bool is_default,
                        const json_t *primitive);

#endif
