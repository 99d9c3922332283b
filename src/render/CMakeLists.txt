add_subdirectory(vulkan)
add_subdirectory(cpu)
add_subdirectory(supersampling)

target_sources(gnomon_device PRIVATE device_list.c)
target_sources(gnomon_render PRIVATE device.c planes.c renderer.c series.c unused_gpu.c
    sums/order.c sums/sites.c sums/spans.c sums/starts.c sums/summer.c)

# These prepare a scene and a frame for any device, and call no Vulkan.
target_sources(gnomon_render PRIVATE common/camera.c common/copier.c common/glass_maps.c common/glass_shadow.c
    common/instance_records.c common/look.c common/material_records.c common/mipmaps.c common/opacity.c common/punctual.c common/skin_binding.c
    common/roster.c common/vertices.c)
