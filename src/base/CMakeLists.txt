gnomon_internal_library(base cores.c origin.c rank_split.c threads.c)
target_link_libraries(gnomon_base PUBLIC Threads::Threads $<$<BOOL:${UNIX}>:m>)

# libgnomon takes no paths and reports its errors to a logger, so only the other users of this folder get these.
target_sources(gnomon_base PRIVATE failure.c name_search.c path.c)
