#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_query : require
// Fills the mask with ray queries.
#include "shadows/driver/task.glsl"

layout(local_size_x = DRIVER_GROUP) in;

bool is_blocked(inout passage p, uvec2 tlas, uint flags, uint mask, vec3 origin, vec3 direction, vec2 stretch) {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, accelerationStructureEXT(tlas), flags, mask, origin, stretch.x, direction, stretch.y);
    while (rayQueryProceedEXT(query))
        if (rayQueryGetIntersectionTypeEXT(query, false) == gl_RayQueryCandidateIntersectionTriangleEXT &&
            cross_hit(p, rayQueryGetIntersectionInstanceCustomIndexEXT(query, false),
                      rayQueryGetIntersectionPrimitiveIndexEXT(query, false),
                      rayQueryGetIntersectionBarycentricsEXT(query, false), rayQueryGetIntersectionTEXT(query, false),
                      !rayQueryGetIntersectionFrontFaceEXT(query, false)))
            rayQueryConfirmIntersectionEXT(query);
    return rayQueryGetIntersectionTypeEXT(query, true) != gl_RayQueryCommittedIntersectionNoneEXT;
}

void main() {
    run_task(flat_invocation());
}
