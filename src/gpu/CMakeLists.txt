gnomon_internal_library(gpu barrier.c compile.c debug.c descriptors.c features.c gpu.c
    host_memory.c memory.c pipeline.c queries.c upload.c)
