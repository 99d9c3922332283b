option(GNOMON_WITH_DRACO "Read meshes compressed with Draco" ON)
option(GNOMON_WITH_MESHOPT "Read buffers compressed with meshoptimizer" ON)

find_package(Threads REQUIRED)
pkg_check_modules(GLTF_LIBRARIES REQUIRED IMPORTED_TARGET jansson spng libturbojpeg libwebp)

add_library(gnomon_gltf STATIC
    accessor.c animation.c buffer.c camera.c codec.c container.c extension.c file.c geometry.c gltf.c image.c instance.c json.c
    jpeg.c light.c material.c mesh.c node.c path.c primitive.c reader.c references.c skin.c tangents.c uri.c)
target_link_libraries(gnomon_gltf PUBLIC gnomon_scene PRIVATE PkgConfig::GLTF_LIBRARIES Threads::Threads)
target_compile_definitions(gnomon_gltf PUBLIC
    GNOMON_WITH_DRACO=$<BOOL:${GNOMON_WITH_DRACO}> GNOMON_WITH_MESHOPT=$<BOOL:${GNOMON_WITH_MESHOPT}>)

if(GNOMON_WITH_DRACO)
    enable_language(CXX)
    pkg_check_modules(DRACO REQUIRED IMPORTED_TARGET draco)
    target_sources(gnomon_gltf PRIVATE draco.cpp)
    set_target_properties(gnomon_gltf PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
    # The programs that read glTF are linked as C, so the C++ runtime has to be named.
    target_link_libraries(gnomon_gltf PRIVATE PkgConfig::DRACO ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
    if(GNOMON_SANITIZE)
        # Clang gives those programs no runtime for this check.
        set_source_files_properties(draco.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)
    endif()
endif()

if(GNOMON_WITH_MESHOPT)
    find_package(meshoptimizer CONFIG REQUIRED)
    target_sources(gnomon_gltf PRIVATE meshopt.c)
    target_link_libraries(gnomon_gltf PRIVATE meshoptimizer::meshoptimizer)
endif()
