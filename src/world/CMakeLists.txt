gnomon_part(world alpha_map.c batch.c instance.c kernels.c light.c mesh.c origins.c pool.c records.c scatter.c world.c
    built/blas.c built/built.c built/geometry.c built/numbering.c built/texels.c
    uploads/shipment.c uploads/uploads.c
    bvh/builder.c bvh/bvh.c bvh/hilbert.c bvh/refit.c bvh/sah.c bvh/trim.c
    device/arrays.c device/deform.c device/import.c copies.c layout.c queues.c
    tlas/edit.c tlas/items.c tlas/members.c tlas/nodes.c tlas/rebraid.c tlas/send.c tlas/summary.c tlas/top_level.c tlas/treelet.c
    driver/builder.c)
gnomon_shader(gnomon_world scatter.comp)
gnomon_shader(gnomon_world tlas/shift.comp)
gnomon_shader(gnomon_world driver/members.comp)
gnomon_shader(gnomon_world device/deform.comp)
gnomon_shader(gnomon_world device/import.comp)
gnomon_shader(gnomon_world bvh/hilbert.comp)
gnomon_shader(gnomon_world bvh/refit.comp)
