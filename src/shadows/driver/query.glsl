// One ray through one top level, by a ray query.
#include "shadows/driver/any_hit.glsl"

bool is_blocked(inout passage p, uvec2 structure, uint flags, uint mask, vec3 origin, vec3 direction, float length) {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, accelerationStructureEXT(structure), flags, mask, origin, 0, direction, length);
    while (rayQueryProceedEXT(query))
        if (rayQueryGetIntersectionTypeEXT(query, false) == gl_RayQueryCandidateIntersectionTriangleEXT &&
            cross_hit(p, rayQueryGetIntersectionInstanceCustomIndexEXT(query, false),
                      rayQueryGetIntersectionPrimitiveIndexEXT(query, false),
                      rayQueryGetIntersectionBarycentricsEXT(query, false), rayQueryGetIntersectionTEXT(query, false),
                      !rayQueryGetIntersectionFrontFaceEXT(query, false)))
            rayQueryConfirmIntersectionEXT(query);
    return rayQueryGetIntersectionTypeEXT(query, true) != gl_RayQueryCommittedIntersectionNoneEXT;
}
