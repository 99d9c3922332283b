# Some tests call Vulkan themselves, as a host of libgnomon does.
find_package(Vulkan REQUIRED)

add_library(test_support STATIC coverage.c device.c embree.c posed.c scenes.c sight.c truth.c)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_support PUBLIC gnomon_render gnomon_gltf PkgConfig::CMOCKA Vulkan::Vulkan gnomon_embree)
