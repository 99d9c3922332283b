add_subdirectory(vulkan)

# What any device needs from a scene and a frame.
target_sources(gnomon_render PRIVATE common/camera.c common/carrier.c common/mips.c)
