add_executable(bench_load load.c)
target_link_libraries(bench_load PRIVATE gnomon_gltf)

pkg_check_modules(TEXTURE_WRITERS REQUIRED IMPORTED_TARGET jansson spng)
add_executable(bench_textures textures.c)
target_link_libraries(bench_textures PRIVATE PkgConfig::TEXTURE_WRITERS)

add_library(gnomon_bench STATIC request.c variant.c)
target_link_libraries(gnomon_bench PUBLIC gnomon_host)

add_executable(bench_suite suite.c)
target_link_libraries(bench_suite PRIVATE gnomon_bench)

# Embree is kept out of bench_suite, so that it runs on machines that have only what gnomon needs. These
# tools set parts of gnomon beside it, so they work below render.h.
add_library(gnomon_bench_embree STATIC flat.c tiles.c)
target_link_libraries(gnomon_bench_embree PUBLIC gnomon_bench gnomon_source gnomon_device gnomon_embree)
target_include_directories(gnomon_bench_embree PUBLIC ${PROJECT_SOURCE_DIR}/tests)

foreach(name embree trees)
    add_executable(bench_${name} ${name}.c)
    target_link_libraries(bench_${name} PRIVATE gnomon_bench_embree)
endforeach()

add_subdirectory(streaming)
add_subdirectory(studies)
