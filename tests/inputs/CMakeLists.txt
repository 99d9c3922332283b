gnomon_test(inputs
    SOURCES agreement.c cases.c gaps.c gbuffer.c habits.c origins.c pipelines.c queue.c refusals.c sky.c
        slopes.c sphere.c take.c thin.c walls.c
    LIBRARIES shadows_test_support render_test_support
    LONG *)
gnomon_shader(test_inputs draw.frag)
gnomon_shader(test_inputs draw.vert)
gnomon_shader(test_inputs dump.comp DEFINES IMAGE=texture2D)
gnomon_shader(test_inputs dump.comp NAME dump_4x DEFINES IMAGE=texture2DMS)

gnomon_test(far_plane SOURCES habits.c LIBRARIES shadows_test_support)
