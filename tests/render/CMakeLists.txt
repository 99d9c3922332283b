if(NOT TARGET gnomon_render)
    return()
endif()

add_library(render_test_support STATIC answer.c draw.c picture.c)
target_link_libraries(render_test_support PUBLIC test_support gnomon_cli)

foreach(name baked_scenes cutouts deformation goldens oracle photometry)
    gnomon_test(${name} LIBRARIES render_test_support)
endforeach()
gnomon_test(cases LIBRARIES render_test_support LONG three-hundred-lamps)
gnomon_test(sameness LIBRARIES render_test_support LONG *)
gnomon_test(unfinished LIBRARIES render_test_support shadows_test_support)
gnomon_shader(test_unfinished long_loop.comp)
