target_sources(gnomon_render PRIVATE supersampling.c)
target_sources(gnomon_kernels PRIVATE downsample.cpp)
