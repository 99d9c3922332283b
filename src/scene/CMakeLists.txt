file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(gnomon_scene STATIC ${sources})
target_link_libraries(gnomon_scene PUBLIC gnomon_base PRIVATE gnomon_shading)
