# The tools in bench/ that work below render.h load their scenes with this too.
add_library(gnomon_source STATIC source.c)
target_include_directories(gnomon_source PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(gnomon_source PUBLIC gnomon_gltf)

# libgnomon-render exports only the functions of render.h and present.h, so its hosts can use nothing else.
add_library(gnomon_render_shared SHARED arguments.c arrays.c cameras.c contents.c defaults.c devices.c drawing.c
    edit_instances.c edit_lights.c edits.c finding.c heatmaps.c image_files.c loading.c models.c numbers.c presenting.c
    sensors.c skies.c staging.c studies.c sun.c views.c weather.c wholes.c)
target_compile_definitions(gnomon_render_shared PRIVATE GNR_BUILD_SHARED)
target_include_directories(gnomon_render_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(gnomon_render_shared PRIVATE gnomon_source gnomon_sky_files gnomon_stage gnomon_study gnomon_present
    gnomon_output)
set_target_properties(gnomon_render_shared PROPERTIES OUTPUT_NAME gnomon-render EXPORT_NAME render
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
add_library(gnomon::render ALIAS gnomon_render_shared)

# The C++ templates that the Draco decoder instantiates would otherwise be exported too.
if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
    target_link_options(gnomon_render_shared PRIVATE LINKER:--exclude-libs,ALL)
endif()
