if(NOT TARGET gnomon_render)
    return()
endif()

add_library(render_test_support STATIC answer.c draw.c picture.c)
target_link_libraries(render_test_support PUBLIC test_support gnomon_cli)
target_compile_definitions(render_test_support PRIVATE FAILURES_FOLDER="${PROJECT_BINARY_DIR}/tests/failures")

foreach(name cases deformation goldens oracle photometry sameness)
    gnomon_test(${name} LIBRARIES render_test_support)
endforeach()
