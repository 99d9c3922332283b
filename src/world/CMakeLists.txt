gnomon_part(world alpha_map.c deform.c instance.c light.c mesh.c mesh_build.c opening.c origins.c pool.c
    split.c structures.c top_level.c tree.c world.c)
gnomon_shader(gnomon_world deform.comp)
