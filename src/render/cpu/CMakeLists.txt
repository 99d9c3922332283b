enable_language(CXX)
find_package(embree CONFIG REQUIRED)
find_package(glm CONFIG REQUIRED)
if(embree_VERSION VERSION_LESS 3.12)
    message(FATAL_ERROR "gnomon needs Embree 3.12 or later, but found ${embree_VERSION}")
endif()

add_library(gnomon_embree INTERFACE)
target_link_libraries(gnomon_embree INTERFACE embree)
target_compile_definitions(gnomon_embree INTERFACE GNOMON_EMBREE=${embree_VERSION_MAJOR})

target_sources(gnomon_render PRIVATE batch.c device.c frame.c renderer.c
    resident/alphas.c resident/bvh.c resident/deformer.c resident/holdings.c resident/instances.c resident/lights.c
    resident/materials.c contacts.c packet_span.c summer.c)
target_link_libraries(gnomon_render PRIVATE gnomon_kernels gnomon_embree gnomon_emitter)

# The kernels are C++, because they are built from the same GLSL as the GPU's.
add_library(gnomon_kernels STATIC kernels/block.cpp kernels/camera_rays.cpp kernels/edges.cpp kernels/labels.cpp
    kernels/lobes.cpp kernels/measures.cpp kernels/penumbra.cpp kernels/pose.cpp kernels/shadow_rays.cpp
    kernels/shadows.cpp kernels/shade.cpp kernels/sky.cpp kernels/sum_origins.cpp kernels/sums.cpp
    kernels/surfaces.cpp kernels/visibility.cpp)
set_target_properties(gnomon_kernels PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF CXX_VISIBILITY_PRESET hidden)
target_compile_options(gnomon_kernels PRIVATE -fno-exceptions -fno-rtti -fno-trapping-math
    $<$<NOT:$<CONFIG:Debug>>:-O3>)
if(GNOMON_SANITIZE)
    # GLSL keeps no pointers, and watching the scope of each of GLM's temporaries doubles the time.
    target_compile_options(gnomon_kernels PRIVATE -fno-sanitize-address-use-after-scope)
endif()
target_include_directories(gnomon_kernels PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(gnomon_kernels PRIVATE gnomon_embree glm::glm)

gnomon_translate_glsl(gnomon_kernels
    base/anchor.h gpu/color.glsl gpu/math.glsl gpu/wrap.glsl render/cpu/kernels/records.h
    shading/brdf.glsl shading/camera.glsl shading/composite.glsl shading/display.glsl shading/false_color.glsl
    shading/cast_shadow.glsl shading/labels.glsl shading/outputs.h
    shading/lighting.glsl shading/material.glsl shading/pose.glsl shading/pose_records.h shading/records.h
    shading/shade.glsl shading/show.glsl shading/sky.glsl shading/sky_map.glsl shading/surface.glsl
    shading/texture.glsl shading/vertex.glsl
    shading/lobes/anisotropy.glsl shading/lobes/clearcoat.glsl shading/lobes/diffuse_transmission.glsl
    shading/lobes/iridescence.glsl shading/lobes/lobe_material.glsl shading/lobes/lobes.glsl shading/lobes/sheen.glsl
    shadows/answers/share.glsl shadows/camera/ties.glsl shadows/constants.glsl shadows/constants.h
    shadows/edges/rule.glsl shadows/sensors/lift.glsl
    shadows/lights/disc.glsl shadows/lights/disc_lines.glsl shadows/lights/emitter.glsl shadows/lights/rays.glsl
    shadows/lights/record.h shadows/penumbra/plane.glsl shadows/penumbra/verdict.glsl shadows/surfaces/surface.glsl
    shadows/surfaces/triangle_point.glsl shadows/sums/merge.glsl shadows/sums/records.h shadows/sums/tally.glsl
    shadows/tracers/passage.glsl
    world/alpha.glsl world/records.h world/triangle.glsl)
