add_library(study_test_support STATIC oracle.c site.c)
target_link_libraries(study_test_support PUBLIC gnomon::render test_support gltf_test_support)

gnomon_test(study_errors LIBRARIES study_test_support)
foreach(topic measures models scenes)
    gnomon_test(study_${topic} LIBRARIES study_test_support BOTH_DEVICES)
endforeach()
