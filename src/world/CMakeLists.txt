gnomon_part(world alpha_map.c deform.c instance.c light.c mesh.c mesh_build.c bvh/rebraid.c origins.c pool.c
    bvh/sah.c driver/structures.c top_level.c bvh/bvh.c world.c)
gnomon_shader(gnomon_world deform.comp)
