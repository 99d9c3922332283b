gnomon_part(shadows camera/camera.c context.c lights/extent.c surfaces/input.c answers/light_image.c lights/light_lists.c mask.c recording.c stats.c
    tracers/tracers.c view.c camera/visibility.c)
foreach(shader beam/beam.comp beam/clearance.comp penumbra/filter.comp answers/light_image.comp driver/pipeline.rahit driver/pipeline.rgen driver/pipeline.rmiss
        surfaces/points.comp driver/query.comp camera/visibility.comp)
    gnomon_shader(gnomon_shadows ${shader})
endforeach()
gnomon_shader(gnomon_shadows beam/beam.comp NAME beam_soft DEFINES SOFT)
gnomon_shader(gnomon_shadows driver/query.comp NAME query_soft DEFINES SOFT)
gnomon_shader(gnomon_shadows driver/pipeline.rgen NAME pipeline_soft DEFINES SOFT)
gnomon_shader(gnomon_shadows surfaces/surfaces.comp NAME surfaces_buffer)
gnomon_shader(gnomon_shadows surfaces/surfaces.comp NAME surfaces_triangles DEFINES FROM_IMAGES)
gnomon_shader(gnomon_shadows surfaces/surfaces.comp NAME surfaces_triangles_4x DEFINES FROM_IMAGES MULTISAMPLED)
gnomon_shader(gnomon_shadows surfaces/surfaces.comp NAME surfaces_points DEFINES FROM_POINTS)
gnomon_shader(gnomon_shadows surfaces/surfaces.comp NAME surfaces_points_4x DEFINES FROM_POINTS MULTISAMPLED)
