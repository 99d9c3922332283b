add_library(gnomon_device STATIC device/device.c device/instance.c device/loader.c device/physical_devices.c
    device/memory_cache.c device/queue.c)
target_link_libraries(gnomon_device PUBLIC gnomon_shared gnomon_gpu gnomon_base PRIVATE ${CMAKE_DL_LIBS})

add_library(gnomon_render STATIC choices.c frame.c glass.c nearest.c readback.c renderer.c series.c
    device/timer.c device/workspace.c)
target_link_libraries(gnomon_render PUBLIC gnomon_device gnomon_scene)

target_sources(gnomon_render PRIVATE pieces/pieces.c pieces/speed.c pieces/sweep.c)

target_sources(gnomon_render PRIVATE resident/caster_maps.c resident/casters.c resident/deformer.c resident/images.c resident/instances.c
    resident/lights.c resident/materials.c resident/meshes.c resident/sky.c)
gnomon_shader(gnomon_render resident/morph.comp)
gnomon_shader(gnomon_render resident/pose.comp)

target_sources(gnomon_render PRIVATE sums/summer.c)
gnomon_shader(gnomon_render sums/fold.comp)

target_sources(gnomon_render PRIVATE raster/attachment.c raster/draw_list.c raster/pipelines.c raster/raster.c)
gnomon_shader(gnomon_render raster/cull.comp)
gnomon_shader(gnomon_render raster/raster.vert)
gnomon_shader(gnomon_render raster/raster.frag)
gnomon_shader(gnomon_render raster/raster.frag NAME raster_cutout DEFINES CUTOUT)
gnomon_shader(gnomon_render raster/raster.frag NAME depth_cutout DEFINES CUTOUT DEPTH_ONLY)
foreach(samples 1 4)
    gnomon_shader(gnomon_render raster/pyramid.comp NAME pyramid_${samples} DEFINES SAMPLES=${samples})
endforeach()

# A shader that includes shade/layer.glsl is built once for each place that visibility can come from.
function(gnomon_layer_shader file)
    get_filename_component(name ${file} NAME_WE)
    gnomon_shader(gnomon_render ${file} NAME ${name}_buffer)
    foreach(samples 1 4)
        gnomon_shader(gnomon_render ${file} NAME ${name}_image_${samples} DEFINES FROM_IMAGE_${samples})
    endforeach()
endfunction()

target_sources(gnomon_render PRIVATE shade/layer.c shade/outputs.c shade/plane.c shade/shading.c)
gnomon_shader(gnomon_render shade/far_sky.comp)
gnomon_shader(gnomon_render shade/labels.comp)
gnomon_shader(gnomon_render shade/nearest.comp)
gnomon_layer_shader(shade/shade.comp)
gnomon_layer_shader(shade/measures.comp)

target_sources(gnomon_render PRIVATE cascades/cascades.c cascades/fit.c)
gnomon_layer_shader(cascades/lookup.comp)
