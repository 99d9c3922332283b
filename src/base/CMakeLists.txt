gnomon_part(origin origin.c)
gnomon_part(threads threads.c)

if(GNOMON_BUILD_COMMAND)
    add_library(gnomon_base STATIC failure.c)
    target_link_libraries(gnomon_base PUBLIC m)
endif()
