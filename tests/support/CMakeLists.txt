# Some tests call Vulkan themselves, as a host of libgnomon does.
find_package(Vulkan REQUIRED)

add_library(test_support STATIC coverage.c device.c embree.c posed.c scenes.c sight.c truth.c)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_support PUBLIC gnomon_render gnomon_gltf PkgConfig::CMOCKA Vulkan::Vulkan gnomon_embree)

add_library(quick_jit MODULE quick_jit.c)
set_target_properties(quick_jit PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(quick_jit PRIVATE ${CMAKE_DL_LIBS} Threads::Threads)
