pkg_check_modules(CLI REQUIRED IMPORTED_TARGET jansson spng libturbojpeg libwebp)
# OpenEXR's own package files bring in its C++ libraries, or need a C++ compiler.
find_path(OpenEXRCore_INCLUDE_DIR openexr.h PATH_SUFFIXES OpenEXR REQUIRED)
find_library(OpenEXRCore_LIBRARY OpenEXRCore REQUIRED)

add_library(gnomon_cli STATIC
    batch.c bench.c devices.c exr.c film.c flags.c help.c image.c info.c inputs.c mp4.c naming.c options.c outline.c
    output.c pattern.c progress.c recite.c render.c results.c results_table.c shot.c text.c values.c)
target_compile_definitions(gnomon_cli PUBLIC GNOMON_VERSION="${PROJECT_VERSION}")
target_link_libraries(gnomon_cli PUBLIC gnomon_gltf gnomon_stage gnomon_render PkgConfig::CLI PRIVATE ${OpenEXRCore_LIBRARY})
target_include_directories(gnomon_cli SYSTEM PRIVATE ${OpenEXRCore_INCLUDE_DIR})

# The target named gnomon is the library.
add_executable(gnomon_command main.c)
set_target_properties(gnomon_command PROPERTIES OUTPUT_NAME gnomon)
target_link_libraries(gnomon_command PRIVATE gnomon_viewer gnomon_cli)
