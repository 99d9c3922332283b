# The renderer's CPU device describes its lights and its sky with these too.
gnomon_internal_library(emitter lights/emitter.c sums/directions.c)

gnomon_part(shadows context.c estimate.c mask.c pages.c prepare.c recording.c stats.c variants.c view.c
    answers/answers.c answers/glass_shadows.c answers/images.c
    beam/beam.c beam/fan.c
    camera/camera.c camera/visibility.c
    driver/driver.c
    edges/edges.c
    jobs/relay.c jobs/runner.c
    lights/extent.c lights/light_lists.c
    penumbra/penumbra.c
    sensors/sensors.c sensors/sheaves.c
    surfaces/input.c surfaces/points.c
    sums/sum.c
    tints/tints.c
    tracers/trace.c tracers/tracers.c)

foreach(shader answers/light_image.comp answers/sky_image.comp sums/finish.comp sums/list.comp
        beam/clearance.comp camera/visibility.comp driver/pipeline.rahit driver/pipeline.rgen driver/pipeline.rmiss
        driver/query.comp edges/find.comp penumbra/filter.comp penumbra/review.comp sensors/origins.comp
        surfaces/points.comp tints/keep_channel.comp)
    gnomon_shader(gnomon_shadows ${shader})
endforeach()
foreach(walk edges fan hard sheaf soft sum)
    gnomon_shader(gnomon_shadows beam/${walk}.comp DEFINES WITHOUT_TINTS)
    gnomon_shader(gnomon_shadows beam/${walk}.comp NAME tinted_${walk})
endforeach()
gnomon_shader(gnomon_shadows camera/layers.comp)
gnomon_shader(gnomon_shadows answers/light_image.comp NAME light_color_image DEFINES IN_COLOR)
gnomon_shader(gnomon_shadows surfaces/surfaces.comp NAME visibility_buffer)
gnomon_shader(gnomon_shadows surfaces/surfaces.comp NAME visibility_image DEFINES FROM_IMAGE)
gnomon_shader(gnomon_shadows surfaces/surfaces.comp NAME visibility_image_4x DEFINES FROM_IMAGE MULTISAMPLED)
gnomon_shader(gnomon_shadows surfaces/surfaces.comp NAME gbuffer DEFINES FROM_GBUFFER)
gnomon_shader(gnomon_shadows surfaces/surfaces.comp NAME gbuffer_4x DEFINES FROM_GBUFFER MULTISAMPLED)
