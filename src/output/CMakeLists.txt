pkg_check_modules(ENCODERS REQUIRED IMPORTED_TARGET zlib libturbojpeg libwebp)
# Writing needs only OpenEXR's C library, which has no package file of its own.
find_path(OpenEXRCore_INCLUDE_DIR openexr.h PATH_SUFFIXES OpenEXR REQUIRED)
find_library(OpenEXRCore_LIBRARY OpenEXRCore REQUIRED)

# The command links this one too, for its films.
add_library(gnomon_atomic_file STATIC atomic_file.c)
target_link_libraries(gnomon_atomic_file PUBLIC gnomon_base)

add_library(gnomon_output STATIC exr.c image.c png.c values.c)
target_link_libraries(gnomon_output PUBLIC gnomon_atomic_file PRIVATE PkgConfig::ENCODERS ${OpenEXRCore_LIBRARY})
target_include_directories(gnomon_output SYSTEM PRIVATE ${OpenEXRCore_INCLUDE_DIR})
