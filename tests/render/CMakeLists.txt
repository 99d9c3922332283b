pkg_check_modules(SPNG REQUIRED IMPORTED_TARGET spng)

add_library(render_test_support STATIC answer.c draw.c picture.c)
target_link_libraries(render_test_support PUBLIC test_support gnomon_render gnomon_stage gnomon::render PkgConfig::SPNG)

foreach(name baked_scenes cutouts deformation oracle)
    gnomon_test(${name} LIBRARIES render_test_support BOTH_DEVICES)
endforeach()
gnomon_test(photometry SOURCES bsdf.c lobes.c LIBRARIES render_test_support BOTH_DEVICES)
gnomon_test(cases LIBRARIES render_test_support BOTH_DEVICES LONG three-hundred-lamps)
gnomon_test(goldens LIBRARIES render_test_support BOTH_DEVICES)
gnomon_test(sameness LIBRARIES render_test_support BOTH_DEVICES LONG *)
