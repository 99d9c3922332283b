add_library(renderer_test_support STATIC tabletop.c)
target_link_libraries(renderer_test_support PUBLIC render_test_support)

foreach(name backgrounds cameras cascades filters glass outputs poses)
    gnomon_test(${name} LIBRARIES renderer_test_support)
endforeach()
gnomon_test(pieces LIBRARIES renderer_test_support LONG slow_*)
gnomon_test(contract LIBRARIES renderer_test_support shadows_test_support)
gnomon_shader(test_contract resume.comp)
