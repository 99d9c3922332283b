find_library(Vulkan_LIBRARY NAMES vulkan vulkan-1 HINTS $ENV{VULKAN_SDK}/lib REQUIRED)

add_library(gnomon_device STATIC device.c instance.c queue.c survey.c)
target_link_libraries(gnomon_device PUBLIC gnomon_static gnomon_base ${Vulkan_LIBRARY})

add_library(gnomon_render STATIC backend.c camera.c carrier.c cascade_fit.c cascades.c casters.c deform.c draws.c frame.c
    images.c instances.c lights.c materials.c meshes.c mips.c raster.c raster_pipeline.c readback.c renderer.c seen.c
    setup.c shading.c target.c)
target_link_libraries(gnomon_render PUBLIC gnomon_device gnomon_scene)

foreach(shader cull.comp morph.comp pose.comp raster.frag raster.vert)
    gnomon_shader(gnomon_render ${shader})
endforeach()
gnomon_shader(gnomon_render raster.frag NAME raster_cutout DEFINES CUTOUT)
gnomon_shader(gnomon_render raster.frag NAME depth_cutout DEFINES CUTOUT DEPTH_ONLY)
foreach(samples 1 4)
    gnomon_shader(gnomon_render pyramid.comp NAME pyramid_${samples} DEFINES SAMPLES=${samples})
endforeach()
foreach(name cascades shade show)
    gnomon_shader(gnomon_render ${name}.comp NAME ${name}_buffer)
    foreach(samples 1 4)
        gnomon_shader(gnomon_render ${name}.comp NAME ${name}_image_${samples} DEFINES FROM_IMAGE_${samples})
    endforeach()
endforeach()
