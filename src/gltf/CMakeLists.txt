option(GNOMON_WITH_DRACO "Read meshes compressed with Draco" ON)
option(GNOMON_WITH_MESHOPT "Read buffers compressed with meshoptimizer" ON)

pkg_check_modules(GLTF_LIBRARIES REQUIRED IMPORTED_TARGET jansson spng libturbojpeg libwebp)
add_subdirectory(codecs/ktx2)

add_library(gnomon_gltf STATIC
    gltf.c json.c names.c reader.c
    io/container.c io/file.c io/formats.c io/references.c io/uri.c
    data/accessor.c data/buffer.c
    codecs/image_codec.c codecs/image_queue.c codecs/jpeg.c
    mesh/geometry.c mesh/primitive.c mesh/tangents.c
    parts/object_model.c parts/read_pointers.c
    parts/read_animations.c parts/read_cameras.c parts/read_extensions.c parts/read_images.c parts/read_instances.c
    parts/read_lights.c parts/read_materials.c parts/read_meshes.c parts/read_nodes.c parts/read_skins.c
    parts/read_textures.c parts/read_variants.c
    solids/build.c solids/extent.c solids/solid_materials.c solids/solids.c solids/spacing.c)
target_link_libraries(gnomon_gltf PUBLIC gnomon_scene PRIVATE gnomon_ktx2 PkgConfig::GLTF_LIBRARIES)
target_compile_definitions(gnomon_gltf PUBLIC
    GNOMON_WITH_DRACO=$<BOOL:${GNOMON_WITH_DRACO}> GNOMON_WITH_MESHOPT=$<BOOL:${GNOMON_WITH_MESHOPT}>)

if(GNOMON_WITH_DRACO)
    enable_language(CXX)
    pkg_check_modules(DRACO REQUIRED IMPORTED_TARGET draco)
    target_sources(gnomon_gltf PRIVATE codecs/draco.cpp)
    set_target_properties(gnomon_gltf PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
    # The programs that read glTF are linked as C, so the C++ runtime has to be named.
    target_link_libraries(gnomon_gltf PRIVATE PkgConfig::DRACO ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
    if(GNOMON_SANITIZE)
        # Clang gives those programs no runtime for this check.
        set_source_files_properties(codecs/draco.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)
    endif()
endif()

if(GNOMON_WITH_MESHOPT)
    find_package(meshoptimizer CONFIG REQUIRED)
    target_sources(gnomon_gltf PRIVATE codecs/meshopt.c)
    target_link_libraries(gnomon_gltf PRIVATE meshoptimizer::meshoptimizer)
endif()
