add_library(gnomon_sky STATIC map.c prefilter.c reduce.c source.c studio.c sun.c)
target_link_libraries(gnomon_sky PUBLIC gnomon_scene PRIVATE gnomon_shading)

# OpenEXR's C library cannot read DWA compression before release 3.2, so this takes its C++ one.
enable_language(CXX)
pkg_check_modules(OPENEXR REQUIRED IMPORTED_TARGET OpenEXR)
find_path(Stb_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

add_library(gnomon_sky_files STATIC files/exr.cpp files/file.c files/hdr.c files/stb.c)
set_target_properties(gnomon_sky_files PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF CXX_VISIBILITY_PRESET hidden)
target_include_directories(gnomon_sky_files SYSTEM PRIVATE ${Stb_INCLUDE_DIR})
target_link_libraries(gnomon_sky_files PUBLIC gnomon_sky PRIVATE PkgConfig::OPENEXR ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
if(GNOMON_SANITIZE)
    # Clang gives programs that are linked as C no runtime for this check.
    set_source_files_properties(files/exr.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)
endif()
