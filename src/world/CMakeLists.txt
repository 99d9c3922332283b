gnomon_part(world alpha_map.c deform.c instance.c kernels.c light.c mesh.c origins.c pool.c top_level.c translucency.c world.c
    bvh/builder.c bvh/bvh.c bvh/rebraid.c bvh/sah.c bvh/trim.c
    driver/builder.c)
gnomon_shader(gnomon_world deform.comp)
gnomon_shader(gnomon_world bvh/refit.comp)
