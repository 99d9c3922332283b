add_executable(bench_load load.c)
target_link_libraries(bench_load PRIVATE gnomon_gltf)

add_library(gnomon_bench STATIC request.c scenes.c)
target_link_libraries(gnomon_bench PUBLIC gnomon_cli)

add_executable(bench_suite suite.c)
target_link_libraries(bench_suite PRIVATE gnomon_bench)
