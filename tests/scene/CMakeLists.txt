gnomon_test(shapes LIBRARIES gnomon_scene)
gnomon_test(reference_scenes LIBRARIES gnomon_scene)
gnomon_test(town LIBRARIES gnomon_scene gnomon_embree)
