gnomon_internal_library(gpu descriptors.c features.c gpu.c host_memory.c memory.c pipeline.c queries.c upload.c)
