gnomon_internal_library(base origin.c threads.c)
target_link_libraries(gnomon_base PUBLIC Threads::Threads $<$<BOOL:${UNIX}>:m>)

# libgnomon reports its errors to a logger, so only the other users of this folder get a `failure`.
target_sources(gnomon_base PRIVATE failure.c)
