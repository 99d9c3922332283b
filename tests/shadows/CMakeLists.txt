add_library(shadows_test_support STATIC answers.c host.c image.c jumble.c mirror.c quality.c room.c shares.c
    verify.c)
target_link_libraries(shadows_test_support PUBLIC test_support gnomon_stage gnomon::render Threads::Threads)
gnomon_shader(shadows_test_support probe.comp)

foreach(name allocation baked_meshes changes hard_rays host_top_level misuse octahedral points random_scenes
        translucency)
    gnomon_test(${name} LIBRARIES shadows_test_support)
endforeach()
gnomon_test(penumbra LIBRARIES shadows_test_support BOTH_DEVICES QUICK_ON_VULKAN)
gnomon_test(soft_scenes LIBRARIES shadows_test_support BOTH_DEVICES)
gnomon_test(tracers LIBRARIES shadows_test_support LONG *)
gnomon_test(views LIBRARIES shadows_test_support LONG a_view_may_be_larger*)
gnomon_test(walls LIBRARIES shadows_test_support BOTH_DEVICES LONG no_fan*)
gnomon_test(trimming SOURCES ${PROJECT_SOURCE_DIR}/src/world/bvh/trim.c LIBRARIES shadows_test_support)
gnomon_test(heavy_walks LIBRARIES shadows_test_support LONG slow_*)
gnomon_test(real_models LIBRARIES shadows_test_support LONG *)
gnomon_shader(test_octahedral octahedral.comp)

# Lavapipe's subgroups have a lane for each 32 bits of this width, which is 256 on most processors.
foreach(lanes 4 16)
    math(EXPR bits "32 * ${lanes}")
    foreach(name hard_rays random_scenes real_models)
        gnomon_test_run(${name}_${lanes}_lanes test_${name} "long;subgroups")
        set_tests_properties(${name}_${lanes}_lanes PROPERTIES ENVIRONMENT LP_NATIVE_VECTOR_WIDTH=${bits})
    endforeach()
endforeach()
