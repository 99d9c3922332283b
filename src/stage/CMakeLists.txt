file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(gnomon_stage STATIC ${sources})
target_link_libraries(gnomon_stage PUBLIC gnomon_scene PRIVATE gnomon_sky)
