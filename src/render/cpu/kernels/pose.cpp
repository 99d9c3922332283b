// Poses vertices.
#include "render/cpu/kernels/formulas.hpp"

namespace glsl {

void cpu_pose_vertices(const pose_push *job, u32 first, u32 end) {
    for (uint vertex = first; vertex < end; vertex++)
        pose_vertex(*job, vertex);
}

void cpu_morph_values(const morph_push *job, u32 first, u32 end) {
    for (uint index = first; index < end; index++)
        morph_value(*job, index);
}

} // namespace glsl
