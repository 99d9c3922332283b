# Sun studies: the sun's place, weather, sensors, the directions of each measure, and the results' geometry.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(gnomon_study STATIC ${sources})
target_include_directories(gnomon_study PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(gnomon_study PUBLIC gnomon_render gnomon_stage gnomon_scene gnomon_base)

# A heatmap is written as glTF.
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
target_link_libraries(gnomon_study PRIVATE gnomon_output PkgConfig::JANSSON)
