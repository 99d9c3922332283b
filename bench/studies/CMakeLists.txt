add_executable(bench_studies bare.c packing.c sensors.c studies.c)
target_link_libraries(bench_studies PRIVATE gnomon_bench_embree gnomon_study)
