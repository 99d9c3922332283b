add_library(gnomon_present STATIC screen.c swapchain.c)
target_link_libraries(gnomon_present PUBLIC gnomon_render)
gnomon_shader(gnomon_present compose.comp)
