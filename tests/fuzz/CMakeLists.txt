option(GNOMON_FUZZ "Build the glTF reader's libFuzzer target; needs Clang" OFF)

add_executable(fuzz_seeds seeds.c)
target_link_libraries(fuzz_seeds PRIVATE gltf_test_support)

if(GNOMON_FUZZ)
    foreach(part gnomon_gltf gnomon_scene)
        target_compile_options(${part} PRIVATE -fsanitize=fuzzer-no-link)
    endforeach()
    add_executable(fuzz_gltf gltf.c)
    target_link_options(fuzz_gltf PRIVATE -fsanitize=fuzzer)
else()
    # Compiled all the same, so that it keeps up with the reader.
    add_library(fuzz_gltf OBJECT gltf.c)
endif()
target_link_libraries(fuzz_gltf PRIVATE gltf_test_support)
