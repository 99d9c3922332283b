# What the command, the viewer and the benchmarks share. Like them, it reaches the renderer only through render.h.
add_library(gnomon_host STATIC calendar.c choices.c device.c interrupts.c names.c process.c shot.c suggestion.c
    sunlight.c terminal.c times.c zone.c)
target_link_libraries(gnomon_host PUBLIC gnomon::render gnomon_base)
