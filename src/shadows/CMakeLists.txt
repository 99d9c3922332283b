gnomon_part(shadows camera.c context.c extent.c input.c light_image.c light_lists.c mask.c recording.c stats.c
    tracers.c view.c visibility.c)
foreach(shader beam.comp clearance.comp filter.comp light_image.comp pipeline.rahit pipeline.rgen pipeline.rmiss
        points.comp query.comp visibility.comp)
    gnomon_shader(gnomon_shadows ${shader})
endforeach()
gnomon_shader(gnomon_shadows beam.comp NAME beam_soft DEFINES SOFT)
gnomon_shader(gnomon_shadows query.comp NAME query_soft DEFINES SOFT)
gnomon_shader(gnomon_shadows pipeline.rgen NAME pipeline_soft DEFINES SOFT)
gnomon_shader(gnomon_shadows surfaces.comp NAME surfaces_buffer)
gnomon_shader(gnomon_shadows surfaces.comp NAME surfaces_triangles DEFINES FROM_IMAGES)
gnomon_shader(gnomon_shadows surfaces.comp NAME surfaces_triangles_4x DEFINES FROM_IMAGES MULTISAMPLED)
gnomon_shader(gnomon_shadows surfaces.comp NAME surfaces_points DEFINES FROM_POINTS)
gnomon_shader(gnomon_shadows surfaces.comp NAME surfaces_points_4x DEFINES FROM_POINTS MULTISAMPLED)
