if(NOT TARGET gnomon_render)
    return()
endif()

add_library(render_test_support STATIC answer.c draw.c picture.c)
target_link_libraries(render_test_support PUBLIC test_support gnomon_cli)

foreach(name baked_scenes cases cutouts deformation goldens oracle photometry sameness)
    gnomon_test(${name} LIBRARIES render_test_support)
endforeach()
